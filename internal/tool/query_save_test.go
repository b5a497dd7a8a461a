package tool

import (
	"archive/zip"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/text"
)

func (b *bench) workbookParts(name string) map[string]string {
	b.t.Helper()
	archive, err := zip.OpenReader(filepath.Join(b.dir, name))
	if err != nil {
		b.t.Fatal(err)
	}
	defer archive.Close()
	parts := map[string]string{}
	for _, file := range archive.File {
		part, err := file.Open()
		if err != nil {
			b.t.Fatal(err)
		}
		content, _ := io.ReadAll(part)
		parts[file.Name] = string(content)
	}
	return parts
}

func (b *bench) saves(sql, to string, ok bool, parts ...string) {
	b.t.Helper()
	b.tableCall("query", `{"sql": `+text.JSON(sql)+`, "save": `+text.JSON(to)+`}`, ok, parts...)
}

func TestAQuerySavesANewSheet(t *testing.T) {
	b := ledgerBench(t)
	b.put("new.csv", "code;day;sum;=memo\n00721;31.01.2024;1.200,50 €;=1+1\n00015;01.02.2024;7,00 €;@SUM(A1)\n")
	before := b.workbookParts("book.xlsx")
	b.saves(`select new.*, n from 'new.csv', 'book.xlsx#2024'`, "book.xlsx#Q#1 & more", true, "Q#1 & more", "2 rows")
	added := ""
	for name, part := range b.workbookParts("book.xlsx") {
		switch old, was := before[name]; {
		case !strings.HasPrefix(name, "xl/worksheets/"):
		case !was:
			added += part
		case old != part:
			t.Errorf("%s has changed", name)
		}
	}
	if strings.Contains(added, "<f") || !strings.Contains(added, "<v>45322</v>") || !strings.Contains(added, "<v>1200.5</v>") || strings.Contains(added, "<v>721</v>") {
		t.Errorf("the new sheet is %s", added)
	}
	b.gives(`select * from 'book.xlsx#Q#1 & more'`, "00721,2024-01-31,1200.5,=1+1,40|00015,2024-02-01,7,@SUM(A1),40")

	if plan, err := b.plan("query", `{"sql": "select 1", "save": "book.xlsx#One"}`); err != nil || plan.Title != `Add the sheet "One" to book.xlsx, with 1 row` {
		t.Errorf("the card says %q, %v", plan.Title, err)
	}
	b.saves(`select 1 as n`, "fresh.xlsx#One", true)
	b.gives(`select n from 'fresh.xlsx#One'`, "1")
	b.saves(`select no from 'invoices.csv' where sum < 0`, "fresh.xlsx#None", true, "0 rows")
	b.saves(`select 1`, "book.xlsx#2024", false, "2024")
	b.saves(`select 1`, "book.xlsx#", false, "book.xlsx#Result")
	b.saves(`select 1`, "book.xlsx", false, "never replaced", "book.xlsx#Result")
	b.saves(`select * from 'book.xlsx'`, "book.xlsx", false, "being queried", "book.xlsx#Result")
	b.put("~$book.xlsx", "Ann")
	b.saves(`select 1`, "book.xlsx#Late", false, "open")
}

func TestANewSheetKeepsSecrets(t *testing.T) {
	b := newBench(t, map[string]string{"logins.csv": "user,password\nann,sunflower\n", ".env": "k,v\na,b\n", "book.xlsx": oneSheet([]any{"n"}, []any{1})})
	b.env.Masks = &mask.Set{}
	plan, err := b.plan("query", `{"sql": "select nothing from '.env'", "save": "book.xlsx#Keys"}`)
	if err != nil || !slices.Contains(plan.Needs, secretNeed(".env")) || len(plan.Diffs) > 0 {
		t.Errorf("the plan needs %v, %v", plan.Needs, err)
	}
	saved, _ := b.call("query", `{"sql": "select user, password as word from 'logins.csv'", "save": "book.xlsx#Words"}`)
	b.env.Masks = &mask.Set{} // as after a restart
	shown, _ := b.call("query", `{"sql": "select * from 'book.xlsx#Words'"}`)
	if strings.Contains(saved+shown, "sunflower") || !strings.Contains(shown, mask.Marker) {
		t.Errorf("got %s\n%s", saved, shown)
	}
}

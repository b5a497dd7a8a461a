package tool

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"alcove/internal/document/documenttest"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/sheettest"
	"alcove/internal/workspace/journal"
)

func merging(template, sql, to string) string {
	return fmt.Sprintf(`{"template": %q, "sql": %q, "to": %q}`, template, sql, to)
}

func (b *bench) wantOnDisk(name, want string) {
	b.t.Helper()
	if got := string(b.onDisk(name)); got != want {
		b.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestMergeIsOnePlanAndOneUndo(t *testing.T) {
	table := "Name,Fee,Town\n"
	for i := range 12 {
		table += fmt.Sprintf("Ann %d,1.50,%s\n", i+1, map[bool]string{true: "A & <B>"}[i != 4])
	}
	b := newBench(t, map[string]string{"t.csv": table, "letter.docx": string(documenttest.Docx("Dear {{name}},", "«Fee» in [Town] [sic]"))})
	const call = `{"template": "letter.docx", "path": "t.csv", "to": "out/{row} {Name}.docx"}`
	plan, err := b.plan("merge", call)
	if err != nil || len(plan.Diffs) != 12 {
		t.Fatalf("the plan is %+v, %v", plan, err)
	}
	if !strings.Contains(plan.Diffs[0].Unified, "+Dear Ann 1,\n+1.50 in A & <B> [sic]") || !strings.Contains(plan.Diffs[4].Unified, "+1.50 in  [sic]") ||
		plan.Diffs[1].Note != "Ann 2 · 1.50 · A & <B>" || !strings.Contains(plan.Note, "Town is blank in 1 file: out/05 Ann 5.docx.") {
		t.Errorf("the card has %q and %+v", plan.Note, plan.Diffs)
	}
	b.documentCall("merge", call, true, "Created 12 files from letter.docx")
	b.documentCall("read", `{"path": "out/12 Ann 12.docx"}`, true, "Dear Ann 12,")
	b.documentCall("merge", call, false, "never replaces a file")
	if _, err := b.env.Journal.Undo(t.Context(), journal.Selection{Turn: "turn"}); err != nil {
		t.Fatal(err)
	}
	if left, _ := fs.Glob(os.DirFS(b.dir), "out/*"); len(left) > 0 {
		t.Errorf("undo left %q", left)
	}
}

func TestMergeGivesValuesAsTheWorkbookShowsThem(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"Name", "Fee", "Due", "Rate", "Zip"}, {"Ann", 1234.5, 46027, 0.125, 721}, {"Bob", 1234.5, 46028, 0.2, 10115}} {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row)
	}
	for cells, code := range map[string]string{"B2:B2": `"£"#,##0.00`, "B3:B3": `#,##0.00 "€"`, "C2:C3": "d mmmm yyyy", "D2:D3": "0.0%", "E2:E3": "00000"} {
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		_ = book.SetCellStyle("Sheet1", cells[:2], cells[3:], style)
	}
	b := newBench(t, map[string]string{"t.txt": "{{Fee}}|{{Due}}|{{Rate}}|{{Zip}}\r\n"})
	if err := book.SaveAs(filepath.Join(b.dir, "fees.xlsx")); err != nil {
		t.Fatal(err)
	}
	b.documentCall("merge", `{"template": "t.txt", "path": "fees.xlsx", "to": "{Name}.txt"}`, true, "Created 2")
	b.wantOnDisk("Ann.txt", "£1,234.50|5 January 2026|12.5%|00721\r\n")
	b.wantOnDisk("Bob.txt", "1,234.50 €|6 January 2026|20.0%|10115\r\n")
	for i, from := range []string{"'fees.xlsx'", "'f*.xlsx'", "(select * from 'fees.xlsx' limit 5)"} {
		b.documentCall("merge", merging("t.txt", "select * from "+from+" where Rate > 0.15 and Fee > 1000", fmt.Sprint(i, ".txt")), true, "Created 1")
	}
	b.wantOnDisk("0.txt", string(b.onDisk("Bob.txt")))
	b.wantOnDisk("1.txt", string(b.onDisk("Bob.txt")))
	b.wantOnDisk("2.txt", "1234.5|6 January 2026|20.0%|10115\r\n") // which row's currency is no longer known
}

func TestMergedValuesStayText(t *testing.T) {
	b := newBench(t, map[string]string{"t.csv": "Name,Fee\n<b>*A*</b> {{Fee}},5\n", "t.html": "<p>{{Name}}</p>", "t.md": "# Hello\n\n**{{Name}}** owes {{Fee}}"})
	b.documentCall("merge", merging("t.html", "select * from 't.csv'", "a.html"), true, "Created")
	b.wantOnDisk("a.html", "<p>&lt;b&gt;*A*&lt;/b&gt; {{Fee}}</p>")
	b.documentCall("merge", merging("t.html", "select '2026/17: ok?' as Name", "{Name}.html"), true, "t.html: 2026-17- ok-.html.")
	b.documentCall("merge", merging("t.md", "select * from 't.csv'", "a.docx"), true, "Created")
	b.documentCall("read", `{"path": "a.docx"}`, true, "<b>*A*</b> {{Fee}} owes 5")
}

func TestMergeCopiesDatesThatItMustNotGuessAt(t *testing.T) {
	b := newBench(t, map[string]string{"t.csv": "\ufeffDue;Fee\r\n01/02/2026;1.200,50\r\n03/04/2026;3,00\r\n", "bill.txt": "{{Due}} {{Fee}}"})
	if told, _ := b.call("merge", merging("bill.txt", "select * from 't.csv'", "out/")); told != "Created 2 files from bill.txt: out/bill 1.txt, out/bill 2.txt." {
		t.Errorf("the model is told %q", told)
	}
	b.wantOnDisk("out/bill 1.txt", "01/02/2026 1.200,50")
	b.documentCall("merge", merging("bill.txt", "select * from 't.csv' where Due < '2026-03-10'", "early/"), false, "is ambiguous")
}

func TestMergeFindsWhatIsWrongBeforeItWrites(t *testing.T) {
	files := map[string]string{
		"t.csv":    "Name,Town,Fee,Password,Path,Device,Dots\nAnn,York,5,tulipGarden7,../a,con,..\nBob,york,#N/A,roseGarden8,b,x,y\nCy,,7,lilyGarden9,c,y,z\n",
		"name.txt": "{{Name}}", "fee.txt": "{{Fee}}", "age.txt": "{{Age}}", "key.txt": "{{Password}}", "plain.txt": "Hello", "run.sh": "{{Name}}",
		"BOB.txt": "theirs", ".env": "A={{Name}}", "plain.docx": string(documenttest.Docx("Hello")),
	}
	files["pins.xlsx"] = string(sheettest.XLSX(sheettest.Sheet{Name: "S", XML: `<row r="1">` + textCell("A1", "Name") + textCell("B1", "Password") + `</row>` +
		`<row r="2">` + textCell("A2", "Ann") + `<c r="B2" s="3"><v>48151623</v></c></row>`}))
	b := newBench(t, files)
	b.env.Masks = new(mask.Set)
	const all = "select * from 't.csv'"
	for _, one := range [][4]string{
		{"name.txt", all, "{Town}.txt", "rows 1 and 2 would both be"},
		{"name.txt", all, "same.txt", "as in same {row}.txt"},
		{"name.txt", all + " where Town is null", "{Town}.txt", "Town is blank in row 1"},
		{"name.txt", all, "{Name}.txt", "these exist: Bob.txt"},
		{"name.txt", all, "{Path}.txt", `the name "..-a.txt"`},
		{"name.txt", all, "{Device}.txt", "not every system allows"},
		{"name.txt", all, "a/{Dots}/{row}.txt", "not every system allows"},
		{"name.txt", all, "{Nom}.txt", "to asks for Nom"},
		{"name.txt", all, "{Password}.txt", "holds a secret"},
		{"name.txt", all, "../{row}.txt", "outside"},
		{"name.txt", all, "{row}.pdf", "to must end in"},
		{"name.txt", all + " where 0", "{row}.txt", "no rows"},
		{"name.txt", "select Name, Town as name_ from 't.csv'", "{row}.txt", "any of the columns"},
		{"name.txt", "with recursive n(Name) as (select 1 union all select Name + 1 from n limit 2001) select * from n", "{row}.txt", "at most 2000"},
		{"fee.txt", all, "{row}.txt", "#N/A in row 2"},
		{"age.txt", all, "{row}.txt", "asks for Age, but the columns are Name, Town"},
		{"key.txt", all, "{row}.txt", "holds a secret"},
		{"key.txt", "select * from 'pins.xlsx'", "{row}.txt", "holds a secret"},
		{"plain.txt", all, "{row}.txt", "no placeholder"},
		{"plain.docx", all, "{row}.docx", "no placeholder"},
		{"run.sh", all, "{row}.sh", "the template must be"},
		{".env", all, "{row}.txt", "secret file"},
	} {
		b.documentCall("merge", merging(one[0], one[1], one[2]), false, one[3])
	}
	if entries, _ := os.ReadDir(b.dir); len(entries) != len(files) {
		t.Errorf("the folder holds %v", entries)
	}
}

package tool

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/sheettest"
	"alcove/internal/workspace/journal"
)

var budgetBook = string(sheettest.XLSX(sheettest.Sheet{Name: "Plan", Rows: [][]any{
	{"Item", "Cost"}, {"Rent", 500}, {"Food", 120}, {"All", sheettest.Formula("SUM(B2:B3)")},
}}))

func TestCellsShowsWhatFollowsAndUndoes(t *testing.T) {
	b := newBench(t, map[string]string{"b.xlsx": budgetBook, "a.csv": "a\n", "o.xlsx": budgetBook, "~$o.xlsx": ""})
	plan, err := b.plan("cells", `{"path": "b.xlsx", "at": "B2", "values": 550}`)
	if want := "-Plan!B2 (Rent, Cost): 500\n+Plan!B2 (Rent, Cost): 550\n-Plan!B4 (All, Cost): 620\n+Plan!B4 (All, Cost): 670\n"; err != nil || plan.Diffs[0].Unified != want {
		t.Fatalf("the card is %+v (%v)", plan.Diffs, err)
	}
	b.put("~$b.xlsx", "")
	if _, err := plan.Apply(t.Context()); err == nil || os.Remove(filepath.Join(b.dir, "~$b.xlsx")) != nil {
		t.Error("a workbook that was opened meanwhile was changed")
	}
	b.tableCall("cells", `{"path": "b.xlsx", "at": "A4", "insert": 1, "values": "Bus\t30"}`, true, "Inserted row 4 and set 2 cells", "follow:\nPlan!B5 (All, Cost): 650 (was 620)")
	if card := b.env.ReadableDiff(t.Context(), journal.FileChange{Path: "b.xlsx"}, []byte(budgetBook), b.onDisk("b.xlsx")); !strings.Contains(card.Unified, "+Bus\t30") {
		t.Errorf("the turn's card has %+v", card)
	}
	b.tableCall("read", `{"path": "b.xlsx"}`, true, "4\tBus,30\n5\tAll,650")
	b.tableCall("cells", `{"path": "b.xlsx", "at": "B4", "values": "30"}`, true, "nothing was changed")
	b.tableCall("cells", `{"path": "b.xlsx", "at": "D1:D5000", "values": "=B$5+1"}`, true, "more cells")
	b.tableCall("cells", `{"path": "b.xlsx", "at": "A9", "values": "Tea,5"}`, true, "Only tabs")
	b.tableCall("cells", `{"path": "b.xlsx", "at": "B4"}`, false, "values is missing")
	b.tableCall("cells", `{"path": "o.xlsx", "at": "B4", "values": ""}`, false, "open in Office")
	b.tableCall("cells", `{"path": "a.csv", "at": "A1", "values": "1"}`, false, "edit or append")
	b.tableCall("cells", `{"path": "bb.xlsx", "at": "B2", "values": "1"}`, false, "starts at A1")
	b.tableCall("cells", `{"path": "n.xlsx", "at": "A1", "values": [["a", 1], [null, 2]]}`, true, "a new workbook", "Sheet1!B2: 2")
	if _, err := b.env.Journal.Undo(t.Context(), journal.Selection{Turn: b.env.Turn}); err != nil {
		t.Fatal(err)
	}
	if string(b.onDisk("b.xlsx")) != budgetBook {
		t.Error("undo did not give the same bytes")
	}
}

func TestSetCellAndNewSheet(t *testing.T) {
	b := newBench(t, map[string]string{"b.xlsx": budgetBook})
	version := journal.VersionOf([]byte(budgetBook), 0).Hash
	if _, err := b.env.SetCell(t.Context(), "b.xlsx", version, "Plan", "A2", "a\tb"); err != nil {
		t.Fatal(err)
	}
	if _, err := b.env.SetCell(t.Context(), "b.xlsx", version, "Plan", "A2", "c"); !errors.Is(err, journal.ErrChanged) {
		t.Errorf("an old version gave %v", err)
	}
	added := sheetapi.NewSheet{Name: "Open"}
	added.Rows.Add([]sheetapi.TypedValue{{Kind: cell.Text, Text: "=due"}})
	plan, err := b.env.planNewSheet(t.Context(), "b.xlsx", added, "1 row")
	if err == nil {
		_, err = plan.Apply(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	b.tableCall("read", `{"path": "b.xlsx"}`, true, `"a\tb",500`)
	b.tableCall("read", `{"path": "b.xlsx", "sheet": "Open"}`, true, "1\t=due")
}

func TestCellsKeepsSecrets(t *testing.T) {
	const password = "tulip7"
	b := newBench(t, map[string]string{"p.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "S", Rows: [][]any{
		{"User", "Password", "Rate"}, {"ann", password, 1}, {nil, "otherWord9", 2},
	}}))})
	b.env.Masks = new(mask.Set)
	marker := b.env.Masks.MarkerOf(password)
	for args, want := range map[string]policy.Scope{
		`"at": "C2:C3", "values": "5"`: "", `"at": "A2", "values": "anna\t` + marker + `\t9"`: "", `"at": "D2", "values": "=C2*2"`: "",
		`"at": "B2", "values": "x"`: policy.DropSecret, `"at": "B2", "values": "` + password + `"`: policy.DropSecret,
		`"at": "B1", "values": "Word"`: policy.DropSecret, `"at": "A2", "delete": 1`: policy.DropSecret,
		`"at": "D2", "values": "=LEFT(B2,3)"`: policy.Secret, `"at": "D2", "values": "=LEFT(OFFSET(A2,0,E1),3)"`: policy.Secret,
	} {
		plan, err := b.plan("cells", `{"path": "p.xlsx", `+args+`}`)
		if err != nil {
			t.Fatal(err)
		}
		var got policy.Scope
		if at := slices.IndexFunc(plan.Needs, func(need policy.Need) bool { return need.Scope != policy.Change }); at >= 0 {
			got = plan.Needs[at].Scope
		}
		if card := plan.Diffs[0].Unified; got != want || strings.Contains(card, password) || strings.Contains(card, "otherWord9") {
			t.Errorf("%s needs %q, want %q, and shows\n%s", args, got, want, card)
		}
	}
	b.tableCall("cells", `{"path": "p.xlsx", "at": "D2", "values": "`+marker+`"}`, false, "hidden value")
}

func TestSplitValues(t *testing.T) {
	for typed, want := range map[string][][]string{
		"": {{""}}, "a\t\r\n\tb\n": {{"a", ""}, {"", "b"}}, "\"a\n\"\"b\"\"\"\tc": {{"a\n\"b\"", "c"}}, "\"a\"\t5\"\n\"open": {{`"a"`, `5"`}, {`"open`}},
		`["a", 1.50]`: {{"a", "1.50"}}, "[1]": {{"[1]"}}, "[x]": {{"[x]"}},
	} {
		if got := splitValues(typed); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}

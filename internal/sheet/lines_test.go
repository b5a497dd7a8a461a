package sheet

import (
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
	"alcove/internal/sheet/sheettest"
)

func TestLinesNameTheirCells(t *testing.T) {
	raw := sheettest.XLSX(
		sheettest.Sheet{Name: "Stock", Rows: [][]any{{"item", "n"}, {"blue\tkettle\nwith lid", 4}, {}, {}, {nil, nil, "late"}}},
		sheettest.Sheet{Name: "Logins", Rows: [][]any{{"site", "Password"}, {"bank", "hunter2"}}},
	)
	text, err := Lines(t.Context(), documentapi.File{Path: "a.xlsx", Data: raw})
	want := "[Sheet Stock]\nitem\tn\nblue kettle with lid\t4\n\t\tlate\n[Sheet Logins]\nsite\tPassword\nbank\t[withheld]\n"
	if err != nil || string(text.Lines) != want || len(text.Places) != 5 {
		t.Fatalf("got %q, %v, %v", text.Lines, text.Places, err)
	}
	for word, want := range map[string]string{"4": "Stock!B2", "lid": "Stock!A2", "late": "Stock!C5", "Logins": "sheet Logins", "bank": "Logins!A2"} {
		before, _, _ := strings.Cut(string(text.Lines), word)
		if got := text.Where(strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n")-1); got != want {
			t.Errorf("%s is at %s, want %s", word, got, want)
		}
	}
	if _, err := Lines(t.Context(), documentapi.File{Path: "a.xlsx", Data: raw[:99]}); err == nil || !strings.HasPrefix(err.Error(), "damaged") {
		t.Errorf("a cut file gives %v", err)
	}
}

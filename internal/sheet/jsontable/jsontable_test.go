package jsontable

import (
	"encoding/json"
	"testing"

	"alcove/internal/sheet/cell"
)

func FuzzValidJSONIsReadAndTheRestIsRefused(f *testing.F) {
	for _, seed := range []string{
		`[{"a": 1, "a": "x\"", "b": {"c": [1, 2]}}, {}, 3]`, "{\"a\": 1}\n{\"b\": null}", `{"n": 1, "d": {"rows": [[1], []]}}`, `[{"a": }]`, `[]`, ` `,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source, err := Open(t.Context(), "t.json", text)
		if err != nil {
			if json.Valid([]byte(text)) {
				t.Fatalf("%q was refused: %v", text, err)
			}
			return
		}
		for sheet := range source.Sheets() {
			want, got := len(source.records[sheet]), 0
			if source.Layout(sheet).Records {
				want++ // the keys
			}
			if _, err := source.Rows(t.Context(), sheet, func(int, []cell.Cell) error { got++; return nil }); err != nil || got != want {
				t.Fatalf("%q gave %d of %d rows, %v", text, got, want, err)
			}
		}
	})
}

package cell

import (
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestStoredNumbers(t *testing.T) {
	for _, c := range []struct {
		stored string
		id     int
		code   string
		want   Cell
	}{
		{"18264", 14, "", Cell{Kind: Date, Text: "1950-01-01"}},
		{"45292.5", 14, "", Cell{Kind: Date, Text: "2024-01-01 12:00:00"}},
		{"45292", 22, "", Cell{Kind: Date, Text: "2024-01-01 00:00:00"}},
		{"45292.999999999", 14, "", Cell{Kind: Date, Text: "2024-01-02"}},
		{"45292.500001447", 22, "", Cell{Kind: Date, Text: "2024-01-01 12:00:00.125"}},
		{"1", 14, "", Cell{Kind: Date, Text: "1900-01-01"}},
		{"60", 14, "", Cell{Kind: Date, Text: "1900-02-29"}},
		{"61", 14, "", Cell{Kind: Date, Text: "1900-03-01"}},
		{"-1", 14, "", Cell{Kind: Date, Text: "1899-12-29"}},
		{"0", 14, "", Cell{Kind: Number, Text: "0"}},
		{"2958466", 14, "", Cell{Kind: Number, Text: "2958466"}},
		{"45292", 164, `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, Cell{Kind: Date, Text: "2024-01-01"}},
		{"45292", 164, "MMM", Cell{Kind: Date, Text: "2024-01-01"}},
		{"45292", 14, "0", Cell{Kind: Number, Text: "45292"}},
		{"0.5", 164, "h:mm", Cell{Kind: Date, Text: "12:00"}},
		{"0.5", 164, "h:mm:ss AM/PM", Cell{Kind: Date, Text: "12:00:00"}},
		{"0.500011574074074", 20, "", Cell{Kind: Date, Text: "12:00:01"}},
		{"0.000005787", 164, "mm:ss.00", Cell{Kind: Date, Text: "00:00:00.500"}},
		{"1.5", 164, "[h]:mm", Cell{Kind: Date, Text: "36:00"}},
		{"-0.25", 46, "", Cell{Kind: Date, Text: "-06:00:00"}},
		{"3", 164, `0 "days"`, Cell{Kind: Number, Text: "3"}},
		{"3", 164, `[Red]General\d`, Cell{Kind: Number, Text: "3"}},
		{"3", 164, "0.0 m", Cell{Kind: Number, Text: "3"}},
		{"3", 164, "#,##0 USD", Cell{Kind: Number, Text: "3"}},
		{"3", 164, "0.00E+00", Cell{Kind: Number, Text: "3"}},
		{"0.30000000000000004", 0, "", Cell{Kind: Number, Text: "0.3"}},
		{"12345678901234567891", 0, "", Cell{Kind: Number, Text: "12345678901234567891"}},
		{"1.234567890123456E+15", 0, "", Cell{Kind: Number, Text: "1234567890123456"}},
		{"9.9999999999999995E-8", 0, "", Cell{Kind: Number, Text: "0.0000001"}},
		{"1E+100", 0, "", Cell{Kind: Number, Text: "1e+100"}},
		{"-0", 0, "", Cell{Kind: Number, Text: "0"}},
		{"5.0", 0, "", Cell{Kind: Number, Text: "5"}},
		{"NaN", 0, "", Cell{Kind: Error, Text: "#NUM!"}},
		{"501", 164, "00000", Cell{Kind: Number, Text: "00501"}},
		{"-7", 164, "000", Cell{Kind: Number, Text: "-007"}},
		{"1.5", 164, "00000", Cell{Kind: Number, Text: "1.5"}},
		{"1234.5678", 164, "#,##0.00", Cell{Kind: Number, Text: "1234.5678"}},
	} {
		if got, _ := ParseFormat(c.id, c.code).NumberText(c.stored, false); got.Kind != c.want.Kind || got.Text != c.want.Text {
			t.Errorf("%s as %d %q: got %v, want %v", c.stored, c.id, c.code, got, c.want)
		}
	}
}

func TestTheShortCutSpellsLikeTheLongWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{1,15}(\.[0-9]{0,17})?`).Draw(t, "text")
		value, _ := strconv.ParseFloat(text, 64)
		if got, _ := (Format{}).NumberText(text, false); got != (Format{}).Number(value, false) {
			t.Fatalf("got %v, want %s", got, spell(value))
		}
	})
}

func TestMomentsSurviveBothDateSystems(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		moment := time.Unix(rapid.Int64Range(-2e9, 2e11).Draw(t, "seconds"), 0).UTC()
		format, want := ParseFormat(22, ""), moment.Format(time.DateTime)
		if a, b := format.Number(Serial(moment), false), format.Number(Serial(moment)-1462, true); a.Text != want || b.Text != want {
			t.Fatalf("got %v and %v, want %s", a, b, want)
		}
	})
}

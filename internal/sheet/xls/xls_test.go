package xls

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/sheet/cell"
)

// read gives each value as "sheet!A1 kind text", and then the notes.
func read(raw []byte) (values []string, err error) {
	source, err := Open(raw)
	if err != nil {
		return nil, err
	}
	for i, sheet := range source.Sheets() {
		notes, err := source.Rows(context.Background(), i, func(row int, cells []cell.Cell) error {
			for column, c := range cells {
				if c.Kind != cell.Empty {
					values = append(values, fmt.Sprintf("%s!%s %c %s", sheet.Name, cell.Name(row, column), " tndbe"[c.Kind], c.Text))
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		values = append(values, notes...)
	}
	return values, nil
}

func expect(t *testing.T, raw []byte, want ...string) {
	t.Helper()
	if got, err := read(raw); err != nil || !slices.Equal(got, want) || !Is(raw) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func formula(row int, result any) []byte { return rec(idFormula, row, 0, 0, result, make([]byte, 8)) }

func everyKind() []byte {
	return oneSheet(
		[][]byte{
			rec(idFormat, 164, wide("00000")), rec(idXF, 0, 0), rec(idXF, 0, 14), rec(idXF, 0, 164),
			sharedStrings([]string{"007", "größer 😀"}, 4),
		},
		rec(idLabelSST, 1, 1, 0, uint32(1)), rec(idLabelSST, 1, 0, 0, uint32(0)),
		rec(idNumber, 0, 0, 0, 0.30000000000000004), rec(idNumber, 0, 1, 1, 18264.0), rec(idRK, 0, 2, 2, uint32(501<<2|2)),
		rec(idMulRK, 2, 1, 0, int32(-725<<2|3), 0, uint32(0x3FF80000), 0, uint32(0x3FF80001), 3),
		rec(idLabel, 3, 0, 0, wide("label")), rec(idRString, 3, 1, 0, wide("rich"), 1, 0, 0),
		rec(idBoolErr, 4, 0, 0, "\x01\x00"), rec(idBoolErr, 4, 1, 0, "\x07\x01"),
		formula(5, 6.0), formula(6, "\x01\x00\x00\x00\x00\x00\xff\xff"), formula(7, "\x02\x00\x2a\x00\x00\x00\xff\xff"),
		formula(8, "\x03\x00\x00\x00\x00\x00\xff\xff"),
		formula(9, "\x00\x00\x00\x00\x00\x00\xff\xff"), rec(0x04BC, 0), rec(idString, 4, "\x00ab"), rec(idContinue, "\x01c\x00d\x00"),
		substream(versionBIFF8, 0x20, rec(idNumber, 0, 0, 0, 99.0)),
	)
}

func TestEveryKindOfCell(t *testing.T) {
	expect(t, contained("Workbook", everyKind()),
		"S!A1 n 0.3", "S!B1 d 1950-01-01", "S!C1 n 00501", "S!A2 t 007", "S!B2 t größer 😀",
		"S!B3 n -7.25", "S!C3 n 1.5", "S!D3 n 0.015", "S!A4 t label", "S!B4 t rich", "S!A5 b TRUE", "S!B5 e #DIV/0!",
		"S!A6 n 6", "S!A7 b FALSE", "S!A8 e #N/A", "S!A10 t abcd")
}

func TestDatesFrom1904(t *testing.T) {
	expect(t, oneSheet([][]byte{rec(idDate1904, 1), rec(idXF, 0, 14)}, rec(idNumber, 0, 0, 0, 43830.0)), "S!A1 d 2024-01-01")
}

func TestHiddenSheetsAreListedAndChartsAreNot(t *testing.T) {
	source, err := Open(book(versionBIFF8, nil,
		testSheet{name: "a"}, testSheet{name: "chart", kind: 2}, testSheet{name: "b", visibility: 1}, testSheet{name: "c", visibility: 2}))
	if err != nil || fmt.Sprint(source.Sheets()) != "[{a false} {b true} {c true}]" {
		t.Errorf("got %v, %v", source, err)
	}
}

func TestBIFF5CodePages(t *testing.T) {
	for page, text := range map[int][2]string{
		1252: {"\x80", "€"}, 1251: {"\xc4\xe0", "Да"}, 932: {"\x93\xfa", "日"}, 10000: {"\x8e", "é"}, 850: {"\x82", "é"}, 874: {"\xa1", "ก"},
	} {
		globals := [][]byte{rec(idCodePage, page), rec(idFormat, 200, "\x04yyyy"), rec(idXF, 0, 200)}
		records := [][]byte{rec(idLabel, 0, 0, 0, len(text[0]), text[0]), rec(idNumber, 0, 1, 0, 45292.0)}
		expect(t, contained("Book", book(versionBIFF5, globals, testSheet{name: text[0], records: records})),
			text[1]+"!A1 t "+text[1], text[1]+"!B1 d 2024-01-01")
	}
}

func TestSharedStringsSplitAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("abcdé日😀")))).Draw(t, "texts")
		source, err := Open(oneSheet([][]byte{sharedStrings(texts, rapid.IntRange(1, 40).Draw(t, "size"))}))
		if err != nil || !slices.Equal(source.shared, texts) {
			t.Fatalf("got %v, %v", source, err)
		}
	})
}

func TestRefusalsSayWhy(t *testing.T) {
	patched := func(at int, value uint32) []byte {
		raw := contained("Workbook", everyKind())
		little.PutUint32(raw[at:], value)
		return raw
	}
	for name, test := range map[string]struct {
		raw  []byte
		want string
	}{
		"encrypted":        {oneSheet([][]byte{rec(idFilePass, 1)}), "password-protected"},
		"encrypted xlsx":   {contained("EncryptedPackage", nil), "password-protected"},
		"Word":             {contained("WordDocument", nil), "no workbook"},
		"BIFF2":            {rec(0x0009, 2, 0x10), "Excel 4 or older"},
		"BIFF4":            {rec(0x0409, 0, 0x10, 0), "Excel 4 or older"},
		"code page":        {book(versionBIFF5, [][]byte{rec(idCodePage, 7)}), "code page 7"},
		"no such string":   {oneSheet(nil, rec(idLabelSST, 1, 2, 0, uint32(0))), "C2 is missing"},
		"no result":        {oneSheet(nil, formula(0, "\x00\x00\x00\x00\x00\x00\xff\xff")), "A1 is missing"},
		"short cell":       {oneSheet(nil, rec(idNumber, 0, 0, 0, 1)), "cut short"},
		"short run":        {oneSheet(nil, rec(idMulRK, 0, 0, 0, uint32(2), 5)), "numbers are missing"},
		"blanked":          {oneSheet(nil, make([]byte, 64)), "blank"},
		"far cell":         {oneSheet(nil, rec(idNumber, 65535, 16000, 0, 1.0)), "too large"},
		"looped data":      {patched(sectorSize+4*3, 2), "out of place"},
		"looped directory": {patched(sectorSize+4*1, 1), "damaged"},
		"huge stream":      {patched(2*sectorSize+128+120, 0xFFFFFF00), "cut short"},
	} {
		if _, err := read(test.raw); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, raw := range [][]byte{everyKind(), contained("Workbook", everyKind())} {
		for size := range raw {
			if values, err := read(raw[:size]); err == nil {
				t.Fatalf("%d of %d bytes gave %q", size, len(raw), values)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(everyKind())
	f.Add(contained("Workbook", everyKind()))
	f.Add(book(versionBIFF5, [][]byte{rec(idCodePage, 932)}, testSheet{name: "a", records: [][]byte{rec(idLabel, 0, 0, 0, 1, "x")}}))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if values, _ := read(raw); len(values) > len(raw) {
			t.Errorf("%d values from %d bytes", len(values), len(raw))
		}
	})
}

func TestMergedRangesAndHiddenRows(t *testing.T) {
	source, err := Open(oneSheet(nil, rec(idRow, 0, 0, 1, 255, 0, 0, 0x100, 15), rec(idRow, 2, 0, 1, 255, 0, 0, 0x120, 15),
		rec(idNumber, 0, 0, 0, 1.0), rec(idMergeCells, 2, 0, 2, 0, 0, 4, 4, 1, 3)))
	if err == nil {
		_, err = source.Rows(t.Context(), 0, func(int, []cell.Cell) error { return nil })
	}
	if got := fmt.Sprint(cell.LayoutOf(source, 0)); err != nil || got != "{[{0 0 2 0} {4 1 4 3}] [2] false}" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFillersAreNoResults(t *testing.T) {
	const empty = "\x03\x00\x00\x00\x00\x00\xff\xff"
	withTokens := func(row int, result any, flags int, tokens string) []byte {
		return rec(idFormula, row, 0, 0, result, flags, uint32(0), len(tokens), tokens)
	}
	const sum, blank = "\x1e\x01\x00\x1e\x02\x00\x03", "\x17\x00\x00"
	var unknown cell.List
	unknown.Add("A1")
	unknown.Add("A2")
	expect(t, oneSheet(nil, withTokens(0, empty, 0, sum), withTokens(1, 0.0, 2, sum), withTokens(2, empty, 0, blank)),
		"S!A1 e #UNCALCULATED", "S!A2 e #UNCALCULATED", cell.UncalculatedNote(unknown))
	expect(t, oneSheet(nil, withTokens(0, 0.0, 2, sum), withTokens(1, 3.0, 2, sum)), "S!A1 n 0", "S!A2 n 3")
}

package xlsxedit

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/sheettest"
)

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func must(t fataler, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatalf("%v", err)
	}
}

const sheet1 = "xl/worksheets/sheet1.xml"

// request reads "B2" or "Plan!B2", which "+2" or "-2" may follow to insert or delete rows.
func request(at, values string) (edit sheetapi.CellEdit) {
	var moved int
	edit.At, _, _ = strings.Cut(at, " ")
	_, _ = fmt.Sscan(strings.TrimPrefix(at, edit.At), &moved)
	edit.Insert, edit.Delete = max(moved, 0), max(-moved, 0)
	for line := range strings.SplitSeq(values, "\n") {
		if moved == 0 || values != "" {
			edit.Values = append(edit.Values, strings.Split(line, "\t"))
		}
	}
	return edit
}

func try(raw []byte, at, values string) (sheetapi.Changed, error) {
	return SetCells(context.Background(), sheetapi.Change[sheetapi.CellEdit]{Raw: raw, Edit: request(at, values)})
}

// change also checks that every part is still well-formed.
func change(t fataler, raw []byte, at, values string) sheetapi.Changed {
	t.Helper()
	changed, err := try(raw, at, values)
	if err != nil {
		t.Fatalf("%s %q: %v", at, values, err)
	}
	if changed.Body == nil {
		changed.Body = raw
	}
	for name, content := range unzip(t, changed.Body) {
		decoder := xml.NewDecoder(strings.NewReader(content))
		for err = nil; err == nil && strings.HasSuffix(name, ".xml"); {
			if _, err = decoder.Token(); err != nil && !errors.Is(err, io.EOF) {
				t.Fatalf("%s %q spoils %s: %v\n%s", at, values, name, err, content)
			}
		}
	}
	return changed
}

func refused(t *testing.T, raw []byte, at, values, words string) {
	t.Helper()
	if _, err := try(raw, at, values); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%s %q gave %v, want a refusal with %q", at, values, err, words)
	}
}

func unzip(t fataler, raw []byte) map[string]string {
	t.Helper()
	reader, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	must(t, err)
	parts := map[string]string{}
	for _, file := range reader.File {
		source, err := file.Open()
		must(t, err)
		content, err := io.ReadAll(source)
		must(t, err)
		parts[file.Name] = string(content)
	}
	return parts
}

// holds checks a part for texts. One that starts with ! must be absent.
func holds(t *testing.T, raw []byte, part string, texts ...string) {
	t.Helper()
	content := unzip(t, raw)[part]
	for _, text := range texts {
		if text, isAbsent := strings.CutPrefix(text, "!"); strings.Contains(content, text) == isAbsent {
			t.Errorf("%s should have %s (%t):\n%s", part, text, !isAbsent, content)
		}
	}
}

// values gives a sheet's cells as Alcove's reader sees them.
func values(t fataler, raw []byte, index int) map[string]cell.Cell {
	t.Helper()
	source, err := sheet.Open(context.Background(), "t.xlsx", raw, sheet.Options{})
	must(t, err)
	all := map[string]cell.Cell{}
	_, err = source.Rows(context.Background(), index, func(row int, cells []cell.Cell) error {
		for column, c := range cells {
			if c.Text != "" {
				all[cell.Name(row, column)] = c
			}
		}
		return nil
	})
	must(t, err)
	return all
}

func listed(changed sheetapi.Changed) (all string) {
	for _, c := range changed.Cells {
		all += fmt.Sprintf("%s %s>%s; ", c.Place, c.Before, c.After)
	}
	return all + strings.Join(changed.Notes, " ")
}

func reports(t *testing.T, changed sheetapi.Changed, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if text, isAbsent := strings.CutPrefix(text, "!"); strings.Contains(listed(changed), text) == isAbsent {
			t.Errorf("the report should have %s (%t): %s", text, !isAbsent, listed(changed))
		}
	}
}

func label(at, text string) string {
	return `<c r="` + at + `" t="inlineStr"><is><t>` + text + `</t></is></c>`
}

// budget has a list with a shared formula and a total, and a second sheet that reads it.
func budget() map[string]string {
	return sheettest.Book{Sheets: []sheettest.Sheet{
		{Name: "Plan", XML: `<row r="1">` + label("A1", "Item") + label("B1", "Cost") + label("C1", "Year") + `</row>` +
			`<row r="2" ht="20" customHeight="1">` + label("A2", "Rent") + `<c r="B2" s="3"><v>500</v></c><c r="C2"><f t="shared" ref="C2:C4" si="0">B2*12</f><v>6000</v></c></row>` +
			`<row r="3">` + label("A3", "Food") + `<c r="B3" s="3"><v>120</v></c><c r="C3"><f t="shared" si="0"/><v>1440</v></c></row>` +
			`<row r="4" ht="18" customHeight="1">` + label("A4", "Bus") + `<c r="B4" s="3"><v>30</v></c><c r="C4"><f t="shared" si="0"/><v>360</v></c></row>` +
			`<row r="5">` + label("A5", "All") + `<c r="B5" s="3"><f>SUM(B2:B4)</f><v>650</v></c></row>`},
		{Name: "Sum up", XML: `<row r="1"><c r="A1"><f>Plan!B5*2</f><v>1300</v></c><c r="B1"><f>MAX(Plan!$C$2:$C$4)</f><v>6000</v></c></row>`},
	}}.Parts()
}

// with puts text before the first place in a part that has a mark.
func with(parts map[string]string, part, mark, text string) map[string]string {
	parts[part] = strings.Replace(parts[part], mark, text+mark, 1)
	return parts
}

func withFrame(parts map[string]string, text string) map[string]string {
	return with(parts, sheet1, "</worksheet>", text)
}

// attach adds a part that another leads to.
func attach(parts map[string]string, from, kind, name, content string) map[string]string {
	cut := strings.LastIndex(from, "/")
	links := from[:cut] + "/_rels" + from[cut:] + ".rels"
	if parts[links] == "" {
		parts[links] = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>`
	}
	parts[name] = content
	return with(parts, links, "</Relationships>", `<Relationship Id="`+kind+`" Type="http://x/`+kind+`" Target="/`+name+`"/>`)
}

// oneSheet is a workbook of the XML inside sheetData.
func oneSheet(rows string) map[string]string {
	return sheettest.Book{Sheets: []sheettest.Sheet{{Name: "S", XML: rows}}}.Parts()
}

var zipped = sheettest.Zip

// Package xlsxedit changes cells, rows and sheets of a workbook in its bytes, so that whatever is not asked for stays as it is.
package xlsxedit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/document/officepatch"
	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/splice"
	"alcove/internal/sheet/xlsx"
)

// maxUnpacked is for all the parts that one change reads. The tab holds them twice, in at most 4 GB.
const maxUnpacked = 512 << 20

type workbook struct {
	ctx   context.Context
	pacer pace.Pacer
	parts *officepatch.Package
	room  int // what is left of maxUnpacked

	documents []*document
	main      *document
	links     []officepatch.Relationship
	sheets    []*worksheet
	styles    *styles
	strings   sharedStrings

	date1904 bool
	// distrusted is set if the workbook asks to be recalculated, as those do whose writer stores 0 for every result.
	distrusted bool
}

// A document is a part that is written back if its root has changed.
type document struct {
	name string
	raw  []byte
	root splice.Element
}

func open(ctx context.Context, raw []byte) (*workbook, error) {
	switch {
	case bytes.HasPrefix(raw, []byte("PK")):
	case xlsx.IsEncrypted(raw):
		return nil, errors.New("it is password-protected. Save a copy without the password, and change that")
	default:
		return nil, errOtherFormat
	}
	parts, err := officepatch.Open(raw)
	if err != nil {
		return nil, err
	}
	roots, err := parts.Relationships("")
	main := cmp.Or(targetOf(roots, "officeDocument"), "xl/workbook.xml")
	if err != nil || !parts.Has(main) || path.Ext(main) == ".bin" {
		return nil, cmp.Or(err, errOtherFormat)
	}
	w := &workbook{ctx: ctx, parts: parts, room: maxUnpacked}
	if w.main, err = w.document(main); err != nil {
		return nil, err
	}
	if !w.main.root.Is("workbook") {
		return nil, errOtherFormat
	}
	if sharing := w.main.root.Child("fileSharing"); sharing.Attr("reservationPassword")+sharing.Attr("hashValue") != "" {
		return nil, errors.New("it is protected: changing it takes a password. Ask the user to save a copy without one")
	}
	w.date1904 = w.main.root.Child("workbookPr").Flag("date1904", false)
	w.distrusted = w.main.root.Child("calcPr").Flag("fullCalcOnLoad", false)
	if w.links, err = parts.Relationships(main); err != nil {
		return nil, err
	}
	return w, cmp.Or(w.readStyles(), w.readStrings(), w.readSheets())
}

var errOtherFormat = errors.New("it is not an .xlsx workbook inside, whatever its name. Ask the user to save it as .xlsx in a spreadsheet program")

func damaged(format string, args ...any) error {
	return fmt.Errorf("it is damaged: %s. Open it in a spreadsheet program and save it again", fmt.Sprintf(format, args...))
}

func targetOf(links []officepatch.Relationship, kind string) string {
	for _, link := range links {
		if link.Kind == kind && !link.External {
			return link.Target
		}
	}
	return ""
}

// partOf gives the workbook's part of a kind, or "". Some writers leave out the link to one with the usual name.
func (w *workbook) partOf(kind string) string {
	if name := cmp.Or(targetOf(w.links, kind), path.Join(path.Dir(w.main.name), kind+".xml")); w.parts.Has(name) {
		return name
	}
	return ""
}

var declaredEncoding = regexp.MustCompile(`^\W*<\?xml[^>]*encoding\s*=\s*["']([^"']*)`)

func (w *workbook) read(name string) ([]byte, error) {
	raw, err := w.parts.Read(name, w.room)
	if err != nil {
		return nil, err
	}
	w.room -= len(raw)
	start := raw[:min(len(raw), 200)]
	if found := declaredEncoding.FindSubmatch(start); bytes.IndexByte(start, 0) >= 0 || found != nil && !strings.EqualFold(string(found[1]), "utf-8") {
		return nil, fmt.Errorf("its part %.80s is not in UTF-8. Open it in a spreadsheet program and save it again", name)
	}
	return raw, w.pacer.Breathe(w.ctx)
}

func (w *workbook) document(name string) (*document, error) {
	if at := slices.IndexFunc(w.documents, func(d *document) bool { return strings.EqualFold(d.name, name) }); at >= 0 {
		return w.documents[at], nil
	}
	raw, err := w.read(name)
	if err != nil {
		return nil, err
	}
	root, _ := splice.Root(raw)
	if root == nil {
		return nil, damaged("the part %.80s is empty", name)
	}
	w.documents = append(w.documents, &document{name, raw, root})
	return w.documents[len(w.documents)-1], nil
}

// linked gives the parts of some kinds that another leads to.
func (w *workbook) linked(from string, kinds ...string) (all []*document, err error) {
	links, err := w.parts.Relationships(from)
	for _, link := range links {
		if slices.Contains(kinds, link.Kind) && !link.External && w.parts.Has(link.Target) {
			one, err := w.document(link.Target)
			if err != nil {
				return nil, err
			}
			all = append(all, one)
		}
	}
	return all, err
}

// readSheets reads them all, since any may have a formula that rests on the change.
func (w *workbook) readSheets() error {
	for i, entry := range w.main.root.Child("sheets").All("sheet") {
		s := &worksheet{
			workbook: w, index: i, name: xlsx.Unescape(entry.Attr("name")), id: entry.Int("sheetId", 0),
			hidden: strings.HasSuffix(strings.ToLower(entry.Attr("state")), "hidden"),
		}
		w.sheets = append(w.sheets, s)
		at := slices.IndexFunc(w.links, func(link officepatch.Relationship) bool { return link.ID == entry.Attr(":id") })
		if at < 0 {
			continue
		}
		if s.part = w.links[at].Target; w.links[at].Kind != "worksheet" {
			continue
		}
		raw, err := w.read(s.part)
		if err == nil {
			err = s.parse(raw)
		}
		if err == nil {
			err = s.readTables()
		}
		if err != nil {
			return err
		}
	}
	if len(w.sheets) == 0 {
		return damaged("it has no sheets")
	}
	return nil
}

func (w *workbook) hasMacros() bool { return targetOf(w.links, "vbaProject") != "" }

// save gives nil if nothing has changed.
func (w *workbook) save() ([]byte, error) {
	changed := false
	for _, s := range w.sheets {
		if s.changed {
			w.parts.Set(s.part, s.bytes())
			changed = true
		}
	}
	for _, d := range w.documents {
		if old, _ := splice.Root(d.raw); !bytes.Equal(old, d.root) && w.parts.Has(d.name) {
			w.parts.Set(d.name, splice.WithRoot(d.raw, d.root))
			changed = true
		}
	}
	if err := w.pacer.Breathe(w.ctx); err != nil || !changed {
		return nil, err
	}
	return w.parts.Bytes()
}

func spell(cells cell.Range) string {
	first, last := cell.Name(cells.FirstRow, cells.FirstColumn), cell.Name(cells.LastRow, cells.LastColumn)
	if first == last {
		return first
	}
	return first + ":" + last
}

func overlap(a, b cell.Range) bool {
	return a.FirstRow <= b.LastRow && b.FirstRow <= a.LastRow && a.FirstColumn <= b.LastColumn && b.FirstColumn <= a.LastColumn
}

func covers(outer, inner cell.Range) bool {
	return outer.FirstRow <= inner.FirstRow && inner.LastRow <= outer.LastRow && outer.FirstColumn <= inner.FirstColumn && inner.LastColumn <= outer.LastColumn
}

func hull(a, b cell.Range) cell.Range {
	return cell.Range{
		FirstRow: min(a.FirstRow, b.FirstRow), FirstColumn: min(a.FirstColumn, b.FirstColumn),
		LastRow: max(a.LastRow, b.LastRow), LastColumn: max(a.LastColumn, b.LastColumn),
	}
}

func oneCell(row, column int) cell.Range {
	return cell.Range{FirstRow: row, FirstColumn: column, LastRow: row, LastColumn: column}
}

func wholeRows(first, count int) cell.Range {
	return cell.Range{FirstRow: first, LastRow: first + count - 1, LastColumn: cell.MaxColumns - 1}
}

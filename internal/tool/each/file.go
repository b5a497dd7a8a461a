package each

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/cite"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

const (
	// smallExcerpt is what a small model gets at once. It reads slowly, and loses its way in more.
	smallExcerpt = 2000
	// largeExcerpt holds most contracts whole.
	largeExcerpt = 120_000
)

// reading is one file on its way to a row.
type reading struct {
	*Run
	path string
	passages
	unnumbered bool
	room       int
	columns    []column
}

type column struct {
	read  map[int]bool
	found []located
}

// located is a finding, with the bytes of the text at which its quote starts, or -1.
type located struct {
	finding
	at int
}

// answer reads the passages that fit each column, and then the rest of the file for the columns that are still open.
func (r *Run) answer(ctx context.Context, path string, file File) ([]Cell, error) {
	if _, err := r.wordings(ctx); err != nil {
		return nil, err
	}
	// Half of the window is left for the reply, and for text that takes more tokens than prose does.
	room := min(r.Model.Window*3/2, largeExcerpt)
	if r.Model.Small {
		room = min(room, smallExcerpt)
	}
	for room = max(room, passageSize); room >= passageSize; room /= 2 {
		f := reading{Run: r, path: path, passages: cut(file.Text), unnumbered: file.Unnumbered, room: room}
		cells, err := f.cells(ctx)
		if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Cause != llm.CauseOverflow {
			return cells, err
		}
	}
	return nil, errTooLong
}

func (f *reading) cells(ctx context.Context) ([]Cell, error) {
	var every []int
	for i := range max(len(f.Columns), 1) {
		every, f.columns = append(every, i), append(f.columns, column{read: map[int]bool{}})
	}
	for _, group := range f.groups(every) {
		for _, excerpt := range f.excerpts(f.fitting(xslices.Map(group, func(i int) wording { return f.worded[i] }), f.room), f.room) {
			if err := f.read(ctx, excerpt, group); err != nil {
				return nil, err
			}
		}
	}
	if err := f.readRest(ctx, every); err != nil {
		return nil, err
	}
	cells := make([]Cell, len(every))
	for i := range every {
		if err := f.settle(ctx, i); err != nil {
			return nil, err
		}
		cells[i] = f.cell(i)
	}
	return cells, nil
}

// groups gives the columns that are asked together. A small model gets one at a time.
func (f *reading) groups(columns []int) [][]int {
	size := max(len(columns), 1)
	if f.Model.Small {
		size = 1
	}
	return slices.Collect(slices.Chunk(columns, size))
}

// readRest shows each excerpt for all open columns in a row, so that a server reads it only once.
func (f *reading) readRest(ctx context.Context, every []int) error {
	lacking := func(passages ...int) []int {
		return xslices.Filter(every, func(i int) bool {
			return !f.columns[i].isAnswered() && slices.ContainsFunc(passages, func(at int) bool { return !f.columns[i].read[at] })
		})
	}
	var rest []int
	for at := range f.all {
		if len(lacking(at)) > 0 {
			rest = append(rest, at)
		}
	}
	for _, excerpt := range f.excerpts(rest, f.room) {
		for _, group := range f.groups(lacking(excerpt...)) {
			if err := f.read(ctx, excerpt, group); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c column) isAnswered() bool {
	return slices.ContainsFunc(c.found, func(one located) bool { return one.at >= 0 })
}

func (f *reading) read(ctx context.Context, excerpt, columns []int) error {
	findings, err := f.put(ctx, f.path, f.texts(excerpt), columns)
	for n, found := range findings {
		column := &f.columns[columns[n]]
		for _, at := range excerpt {
			column.read[at] = true
		}
		if found.answer != "" {
			column.found = append(column.found, located{found, f.locate(found.quote, f.all[excerpt[0]].Start)})
		}
	}
	return err
}

// locate prefers the place of a quote in what was shown.
func (f *reading) locate(quote string, shown int) int {
	for _, from := range []int{shown, 0} {
		if spans, ok := cite.Find(f.text.Lines[from:], quote); ok {
			return from + spans[0].Start
		}
	}
	return -1
}

// settle shows the model the passages of differing answers side by side, as of a clause and its amendment.
func (f *reading) settle(ctx context.Context, i int) error {
	column := &f.columns[i]
	if column.isAnswered() {
		column.found = xslices.Filter(column.found, func(one located) bool { return one.at >= 0 })
	}
	for column.isAnswered() && slices.ContainsFunc(column.found, func(one located) bool { return !strings.EqualFold(one.answer, column.found[0].answer) }) {
		rivals := column.found[:min(len(column.found), max(f.room/passageSize, 2))]
		others := slices.Clone(column.found[len(rivals):])
		excerpt := slices.Compact(slices.Sorted(slices.Values(xslices.Map(rivals, func(one located) int { return f.holding(one.at) }))))
		column.found = nil
		if err := f.read(ctx, excerpt, []int{i}); err != nil {
			return err
		}
		if !column.isAnswered() {
			column.found = []located{rivals[0]}
		}
		column.found = append(column.found, others...)
	}
	return nil
}

func (f *reading) cell(i int) Cell {
	column := f.columns[i]
	if len(column.found) == 0 {
		return Cell{}
	}
	found := column.found[0]
	cell := Cell{Answer: found.answer, Quote: found.quote, Checked: found.at >= 0, Excerpted: len(column.read) < len(f.all)}
	if cell.Checked {
		before := f.text.Lines[:found.at]
		cell.Line, before = 1+bytes.Count(before, []byte("\n")), before[bytes.LastIndexByte(before, '\n')+1:]
		place := f.text.PlaceOf(cell.Line)
		cell.Place, cell.Page = cmp.Or(place.Where(cell.Line, before), fmt.Sprint("line ", cell.Line)), place.Page
		if f.unnumbered {
			cell.Line, cell.Place = 0, cmp.Or(place.Label, "in the page's text")
		}
		if place.Attachment == "" {
			cell.Sheet, cell.At = place.Sheet, place.Cell(cell.Line, before)
		}
		if place.Recognised {
			cell.Place += ", recognised from a picture"
		}
	}
	return cell
}

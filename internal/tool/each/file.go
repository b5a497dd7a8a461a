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
	"alcove/internal/document/documentapi"
	"alcove/internal/document/passage"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

const (
	passageSize = 600
	// smallExcerpt is what a small model gets at once. It reads slowly, and loses its way in more.
	smallExcerpt = 2000
	// largeExcerpt holds most contracts whole.
	largeExcerpt = 120_000
	// A passage fits the question if it scores at least this share of the best.
	fittingShare = 0.6
)

// reading is one file on its way to a row. Passages are known by their places in all.
type reading struct {
	*Run
	path    string
	text    documentapi.Text
	all     []passage.Passage
	room    int
	columns []column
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
func (r *Run) answer(ctx context.Context, path string, text documentapi.Text) ([]Cell, error) {
	// Half of the window is left for the reply, and for text that takes more tokens than prose does.
	room := min(r.Model.Window*3/2, largeExcerpt)
	if r.Model.Small {
		room = min(room, smallExcerpt)
	}
	for ; ; room /= 2 {
		f := reading{Run: r, path: path, text: text, all: passage.Split(text, passageSize), room: room}
		cells, err := f.cells(ctx)
		if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Cause != llm.CauseOverflow || room < passageSize {
			return cells, err
		}
	}
}

func (f *reading) cells(ctx context.Context) ([]Cell, error) {
	var every []int
	for i := range max(len(f.Columns), 1) {
		every, f.columns = append(every, i), append(f.columns, column{read: map[int]bool{}})
	}
	for _, group := range f.groups(every) {
		for _, excerpt := range f.excerpts(f.fitting(group)) {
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

// fitting gives the passages that fit some columns, and as many of the next best as fill an excerpt. The first passage
// leads those, since it says whose file this is in words that no question has.
func (f *reading) fitting(columns []int) (chosen []int) {
	scores := make([]float64, len(f.all))
	for _, column := range columns {
		own := f.scores(f.Ask, 1)
		if len(f.Columns) > 0 {
			for i, score := range f.scores(f.Columns[column], 2) {
				own[i] += score
			}
		}
		best := slices.Max(append(own, 0))
		for i := range scores {
			scores[i] = max(scores[i], own[i]/cmp.Or(best, 1))
		}
	}
	order := make([]int, len(f.all))
	for i := range order {
		order[i] = i
	}
	if len(scores) > 0 {
		scores[0] = max(scores[0], fittingShare*0.99)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	used := 0
	for _, i := range order {
		if used += f.size(i); scores[i] < fittingShare && used > f.room && len(chosen) > 0 {
			break
		}
		chosen = append(chosen, i)
	}
	return chosen
}

// scores gives each passage's score for some words, with the best at top.
func (f *reading) scores(words string, top float64) []float64 {
	scores, ranked := make([]float64, len(f.all)), passage.Rank(f.text, words, passageSize)
	for _, one := range ranked {
		scores[f.holding(one.Start)] = top * one.Score / ranked[0].Score
	}
	return scores
}

func (f *reading) holding(offset int) int {
	at, _ := slices.BinarySearchFunc(f.all, offset, func(one passage.Passage, offset int) int { return cmp.Compare(one.End-1, offset) })
	return at
}

func (f *reading) size(i int) int { return f.all[i].End - f.all[i].Start }

// excerpts packs passages in the order given, and puts those of each excerpt in the file's order.
func (f *reading) excerpts(passages []int) (all [][]int) {
	used := 0
	for _, i := range passages {
		if used += f.size(i); len(all) == 0 || used > f.room {
			all, used = append(all, nil), f.size(i)
		}
		all[len(all)-1] = append(all[len(all)-1], i)
	}
	for _, excerpt := range all {
		slices.Sort(excerpt)
	}
	return all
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
	for _, excerpt := range f.excerpts(rest) {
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
	var texts [][]byte
	for n, at := range excerpt {
		start := f.all[at].Start
		if n > 0 && excerpt[n-1] == at-1 { // a sentence may run on from the passage before
			start, texts = start-len(texts[len(texts)-1]), texts[:len(texts)-1]
		}
		texts = append(texts, f.text.Lines[start:f.all[at].End])
	}
	findings, err := f.put(ctx, f.path, texts, columns)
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
		if place.Attachment == "" {
			cell.Sheet, cell.At = place.Sheet, place.Cell(cell.Line, before)
		}
		if place.Recognised {
			cell.Place += ", recognised from a picture"
		}
	}
	return cell
}

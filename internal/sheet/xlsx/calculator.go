package xlsx

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/cell"
)

const (
	// maxModelCells bounds both a workbook whose formulas are computed and what one formula reads.
	maxModelCells = 500_000
	// computeTime is for all of a workbook's formulas.
	computeTime = 20 * time.Second
)

// A calculator has excelize compute formulas in a model of the workbook's values. It goes in order of dependency, so
// that each call is short, and so that nothing is computed from a cycle or from a formula that failed.
type calculator struct {
	*Workbook
	model *excelize.File // nil if the workbook is too large for one
	jobs  map[address]*job
	traps map[address]trap // of the cells that hold a value
	last  address          // the greatest row and column of any sheet
	spent time.Duration
}

type progress uint8

const (
	waiting progress = iota
	started
	finished
)

// A job is a formula to compute. A stored error or ISO date, which the model cannot hold, is a job that has failed.
type job struct {
	address
	formula formula
	stored  string // its stored result, if that is more than a filler
	text    string
	reads   []area
	state   progress
	value   cell.Cell
	ok      bool
	// disputed is set if the stored result and the computed one differ and either could be wrong, here or in an input.
	disputed bool
}

func modelName(sheet int) string { return "Sheet" + strconv.Itoa(sheet+1) }

func newCalculator(ctx context.Context, w *Workbook) *calculator {
	c, start := &calculator{Workbook: w, model: excelize.NewFile(), jobs: map[address]*job{}, traps: map[address]trap{}}, time.Now()
	if c.loadValues(ctx) != nil || c.loadFormulas(ctx) != nil {
		c.model, c.jobs = nil, nil
	}
	c.spent = time.Since(start)
	return c
}

var errNoModel = errors.New("too many cells to compute")

// measure is a quick pass, which spares a large workbook the slow one.
func (c *calculator) measure(ctx context.Context) error {
	size := 0
	for sheet := range c.sheets {
		row, width := -1, 0
		size += 1000 // what an empty sheet costs
		_, err := c.walk(ctx, sheet, func(s *stored) error {
			if s.row != row {
				size, row, width = size+max(s.row-row, 1), s.row, 0
			}
			size, width = size+max(s.column+1-width, 1), max(width, s.column+1)
			c.last.row, c.last.column = max(c.last.row, s.row), max(c.last.column, s.column)
			if size > maxModelCells {
				return errNoModel
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *calculator) loadValues(ctx context.Context) error {
	if err := errors.Join(c.measure(ctx), c.model.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &c.date1904})); err != nil {
		return err
	}
	var kept arena
	for sheet := range c.sheets {
		if _, err := c.model.NewSheet(modelName(sheet)); err != nil {
			return err
		}
		if _, err := c.walk(ctx, sheet, func(s *stored) error { return c.loadCell(ctx, sheet, s, &kept) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *calculator) loadCell(ctx context.Context, sheet int, s *stored, kept *arena) error {
	own, name := address{sheet, s.row, s.column}, cell.Name(s.row, s.column)
	if s.formula != nil {
		// A formula that is not computed here still feeds others, if its stored result can be believed.
		believed, err := c.believes(ctx, sheet, s)
		if believed {
			_, _, computable := c.translate(*s.formula, own)
			believed = !computable
		}
		if !believed {
			c.jobs[own] = &job{address: own, formula: *s.formula}
			if err == nil && !s.isFiller() {
				var value cell.Cell
				value, err = c.Workbook.value(s, cell.Format{}, kept)
				c.jobs[own].stored = value.Text
			}
			return err
		}
	}
	value, err := c.Workbook.value(s, cell.Format{}, kept)
	if trap := trapOf(value); trap != 0 {
		c.traps[own] = trap
	}
	switch {
	case err != nil:
		return err
	case value.Kind == cell.Number:
		return c.model.SetCellDefault(modelName(sheet), name, string(s.value))
	case value.Kind == cell.Bool:
		return c.model.SetCellBool(modelName(sheet), name, value == cell.Boolean(true))
	case value.Kind == cell.Text:
		return c.model.SetCellStr(modelName(sheet), name, value.Text)
	}
	c.jobs[own] = &job{state: finished}
	return nil
}

// loadFormulas comes before any computing, since each change empties excelize's caches.
func (c *calculator) loadFormulas(ctx context.Context) error {
	start := time.Now()
	for _, j := range c.jobs {
		if err := c.pacer.Breathe(ctx); err != nil || time.Since(start) > computeTime {
			return errNoModel
		}
		var ok bool
		j.text, j.reads, ok = c.translate(j.formula, j.address)
		size := 0
		for _, read := range j.reads {
			size += (read.last.row - read.first.row + 1) * (read.last.column - read.first.column + 1)
		}
		if !ok || size > maxModelCells {
			j.state = finished
		} else if err := c.model.SetCellFormula(modelName(j.sheet), cell.Name(j.row, j.column), j.text); err != nil {
			return err
		}
	}
	return nil
}

// value reports false for a formula that cannot be computed, or not in the time that is left.
func (c *calculator) value(ctx context.Context, own address) (cell.Cell, bool) {
	wanted, start := c.jobs[own], time.Now()
	if wanted == nil {
		return cell.Cell{}, false
	}
	for stack := []*job{wanted}; len(stack) > 0 && c.spent+time.Since(start) < computeTime && c.pacer.Breathe(ctx) == nil; {
		j := stack[len(stack)-1]
		switch j.state {
		case waiting:
			j.state = started
			for _, input := range c.inputs(j) {
				if input.state == waiting {
					stack = append(stack, input)
				}
			}
		case started:
			j.value, j.ok = c.evaluate(j)
			if j.ok && j.stored != "" && !agree(j.stored, j.value.Text) && !isPlain(j.text) {
				j.ok, j.disputed = false, true
			}
			j.state, c.traps[j.address] = finished, trapOf(j.value)
		case finished:
			stack = stack[:len(stack)-1]
		}
	}
	c.spent += time.Since(start)
	return wanted.value, wanted.ok
}

func (c *calculator) inputs(j *job) (inputs []*job) {
	for _, read := range j.reads {
		for at := read.first; at.row <= read.last.row; at.row++ {
			for at.column = read.first.column; at.column <= read.last.column; at.column++ {
				if input := c.jobs[at]; input != nil {
					inputs = append(inputs, input)
				}
			}
		}
	}
	return inputs
}

func (c *calculator) evaluate(j *job) (value cell.Cell, ok bool) {
	usable := true
	for _, input := range c.inputs(j) {
		// excelize passes over errors inside a range, where Excel does not.
		usable = usable && input.ok && input.value.Kind != cell.Error
		j.disputed = j.disputed || input.disputed
	}
	if !usable || c.isTrapped(j) {
		return cell.Cell{}, false
	}
	defer func() { ok = recover() == nil && ok }()
	text, err := c.model.CalcCellValue(modelName(j.sheet), cell.Name(j.row, j.column), excelize.Options{RawCellValue: true})
	switch {
	case err != nil && err.Error() == "#DIV/0!":
		return cell.Cell{Kind: cell.Error, Text: err.Error()}, true
	case err != nil || len(text) > maxFormula:
		return cell.Cell{}, false
	case text == "" && lonePattern.MatchString(j.text):
		if input := c.jobs[j.reads[0].first]; input != nil {
			return input.value, true
		}
		return cell.Cell{Kind: cell.Number, Text: "0"}, true
	case text == "":
		// excelize also gives nothing for some formulas that it cannot compute.
		return cell.Cell{}, strings.Contains(j.formula.text, `""`)
	}
	return typed(text), true
}

// agree allows for the last digits of a number.
func agree(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || errA == nil && errB == nil && math.Abs(x-y) <= 1e-12*max(math.Abs(x), 1)
}

func (c *calculator) disputes(own address) bool { return c.jobs[own] != nil && c.jobs[own].disputed }

// typed recovers the type that excelize drops. Only its own spellings of a number count, so "007" stays text.
func typed(text string) cell.Cell {
	if text == "TRUE" || text == "FALSE" {
		return cell.Cell{Kind: cell.Bool, Text: text}
	}
	number, err := strconv.ParseFloat(text, 64)
	if err == nil && (text == strconv.FormatFloat(number, 'f', -1, 64) || text == fmt.Sprintf("%.15G", number)) {
		return cell.Cell{Kind: cell.Number, Text: text}
	}
	return cell.Cell{Kind: cell.Text, Text: text}
}

package xlsxedit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/splice"
)

// maxCells is how many one call may set.
const maxCells = 250_000

var errManyCells = fmt.Errorf("one call sets at most %d cells. Split it", maxCells)

// A job is one change to one sheet, with what follows from it.
type job struct {
	*workbook
	target  *worksheet
	isNew   bool
	before  *version
	secrets *secrets
	merged  []cell.Range

	move     move
	edit     recalc.Edit
	appended []int // the rows that were blank below one with values
	result   *recalc.Result
	changed  sheetapi.Changed
	// holdsData is set for a new sheet of values alone, which may be long.
	holdsData bool
}

func (j *job) note(format string, args ...any) {
	j.changed.Notes = append(j.changed.Notes, fmt.Sprintf(format, args...))
}

func (j *job) set(row, column int, c splice.Element) {
	j.target.put(row, column, c)
	j.edit.Set = append(j.edit.Set, recalc.Address{Sheet: j.target.index, Row: row, Column: column})
}

// start opens or makes the workbook, and the sheet that find gives. It adds one if that is nil.
func start[Edit any](ctx context.Context, change sheetapi.Change[Edit], name string, find func(*workbook, string) (*worksheet, error)) (j *job, err error) {
	j = &job{secrets: &secrets{masks: change.Masks, revealed: change.Revealed}, isNew: true}
	if len(change.Raw) == 0 {
		if j.workbook, err = create(ctx, cmp.Or(name, "Sheet1")); err == nil {
			j.target = j.sheets[0]
		}
		return j, err
	}
	if j.workbook, err = open(ctx, change.Raw); err != nil {
		return nil, err
	}
	if j.target, err = find(j.workbook, name); err != nil {
		return nil, err
	}
	if j.isNew = j.target == nil; j.isNew {
		j.target, err = j.addSheet(name)
	}
	return j, err
}

// AddSheet serves sheetapi.AddSheet.
func AddSheet(ctx context.Context, change sheetapi.Change[sheetapi.NewSheet]) (sheetapi.Changed, error) {
	j, err := start(ctx, change, change.Edit.Name, func(*workbook, string) (*worksheet, error) { return nil, nil })
	if err != nil {
		return sheetapi.Changed{}, err
	}
	j.before = j.outline()
	if err := j.fill(&change.Edit.Rows); err != nil {
		return sheetapi.Changed{}, err
	}
	j.changed.Done = fmt.Sprintf("Added the sheet %q", j.target.name)
	j.holdsData = true
	return j.finish()
}

// SetCells serves sheetapi.SetCells.
func SetCells(ctx context.Context, change sheetapi.Change[sheetapi.CellEdit]) (sheetapi.Changed, error) {
	name, b, err := locate(change.Edit)
	if err != nil {
		return sheetapi.Changed{}, err
	}
	j, err := start(ctx, change, name, (*workbook).findSheet)
	if err == nil {
		err = j.apply(b, change.Edit.Insert-change.Edit.Delete)
	}
	if err != nil {
		return sheetapi.Changed{}, err
	}
	return j.finish()
}

// locate checks a request, and gives its sheet and its block.
func locate(edit sheetapi.CellEdit) (name string, b block, err error) {
	at := strings.TrimSpace(edit.At)
	if cut := strings.LastIndexByte(at, '!'); cut > 0 {
		if name, at = at[:cut], at[cut+1:]; len(name) > 2 && name[0] == '\'' {
			name = strings.ReplaceAll(name[1:len(name)-1], "''", "'")
		}
	}
	if name != "" && edit.Sheet != "" && !strings.EqualFold(name, edit.Sheet) {
		return "", b, fmt.Errorf("at names the sheet %.40q, and sheet names %.40q", name, edit.Sheet)
	}
	if isDigits(at) {
		at = "A" + at
	}
	ref, ok := formula.ParseRef(at)
	b = block{ref.Range(), edit.Values}
	width := 1
	for _, values := range edit.Values {
		width = max(width, len(values))
	}
	rows, columns := recalc.Area{Range: b.Range}.Size()
	if !b.isFill() {
		b.LastRow, b.LastColumn = b.FirstRow+max(len(edit.Values), 1)-1, b.FirstColumn+width-1
	}
	switch height, width := (recalc.Area{Range: b.Range}).Size(); {
	case !ok || ref.Shape == formula.WholeColumns || ref.Shape == formula.WholeRows && b.isFill():
		err = fmt.Errorf("at is %.40q, but must be a cell such as B2, or a range such as B2:B9", edit.At)
	case edit.Insert < 0 || edit.Delete < 0 || edit.Delete > 0 && (edit.Insert > 0 || len(edit.Values) > 0):
		err = errors.New("insert and delete are numbers of rows, and delete goes alone, without values")
	case edit.Insert > 0 && height > edit.Insert:
		err = fmt.Errorf("values has %d rows, but insert makes room for %d", height, edit.Insert)
	case edit.Delete > 0 && rows > 1 && rows != edit.Delete:
		err = fmt.Errorf("%s has %d rows, but delete is %d", at, rows, edit.Delete)
	case ref.Shape != formula.OneCell && !covers(ref.Range(), b.Range):
		err = fmt.Errorf("values has %d rows and %d columns, but %s has %d and %d. Give only its first cell", height, width, at, rows, columns)
	case b.LastRow >= cell.MaxRows || b.LastColumn >= cell.MaxColumns:
		err = errors.New("the values reach past the edge of the sheet")
	case height*width > maxCells || edit.Insert > maxCells:
		err = errManyCells
	}
	return cmp.Or(name, edit.Sheet), b, err
}

func (j *job) apply(b block, moved int) (err error) {
	s := j.target
	if j.isNew && moved < 0 {
		return fmt.Errorf("it has no sheet %q. The sheets are %s", s.name, (&workbook{sheets: j.sheets[:s.index]}).sheetList())
	}
	if j.before, err = j.version(); err != nil {
		return err
	}
	j.secrets.find(j.before)
	if moved != 0 {
		if err := j.moveRows(move{sheet: s, at: b.FirstRow, count: moved}, b); err != nil {
			return err
		}
	}
	if len(b.values) > 0 {
		if err := j.setCells(b); err != nil {
			return err
		}
	}
	j.changed.Done = j.summary()
	for _, t := range s.tables {
		j.fillColumns(t)
		if err := j.followLabels(t); err != nil {
			return err
		}
	}
	if !s.changed {
		return nil
	}
	if len(j.appended) > 0 {
		j.growRules()
		j.noteLeftOut(b)
		j.noteUnfilled()
	}
	j.noteUnlisted()
	after, err := j.version()
	if err != nil {
		return err
	}
	j.secrets.check(j, after)
	return cmp.Or(j.recompute(after), s.followChain(j.move), j.notePivots())
}

func (j *job) summary() string {
	var done []string
	if m := j.move; m.count != 0 {
		rows := "row " + strconv.Itoa(m.at+1)
		if count := max(m.count, -m.count); count > 1 {
			rows = fmt.Sprintf("rows %d to %d", m.at+1, m.at+count)
		}
		done = append(done, map[bool]string{true: "inserted ", false: "deleted "}[m.count > 0]+rows)
	}
	if count := len(j.edit.Set); count == 1 {
		done = append(done, "set 1 cell")
	} else if count > 1 || done == nil {
		done = append(done, fmt.Sprintf("set %d cells", count))
	}
	text, which := strings.Join(done, " and "), "the"
	if j.isNew {
		which = "the new"
	}
	return fmt.Sprintf("%s%s in %s sheet %q", strings.ToUpper(text[:1]), text[1:], which, j.target.name)
}

func (j *job) finish() (_ sheetapi.Changed, err error) {
	if j.isNew {
		j.target.fitColumns()
	}
	if j.target.changed {
		j.target.fitDimension()
	}
	j.report()
	j.changed.Body, err = j.save()
	return j.changed, err
}

package xlsxedit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/splice"
)

// A block is typed values and their place. Its rows may be ragged, and a single value fills all of it.
type block struct {
	cell.Range
	values [][]string
}

func (b block) isFill() bool { return len(b.values) == 1 && len(b.values[0]) == 1 }

func isFormula(typed string) bool { return len(typed) > 1 && typed[0] == '=' }

// at copies a formula that fills the block, as a spreadsheet does.
func (b block) at(row, column int) (typed string, given bool) {
	down, right := row-b.FirstRow, column-b.FirstColumn
	switch {
	case !overlap(b.Range, oneCell(row, column)) || len(b.values) == 0:
		return "", false
	case !b.isFill() && right >= len(b.values[down]):
		return "", false
	case !b.isFill():
		return b.values[down][right], true
	case isFormula(b.values[0][0]):
		if copied, err := formula.Copy(b.values[0][0][1:], down, right); err == nil {
			return "=" + copied, true
		}
	}
	return b.values[0][0], true
}

// hasTotal reports whether a row has a formula over its own column or a table's, and so is no row of the list above it.
func (b block) hasTotal(row int) bool {
	for column := b.FirstColumn; column <= b.LastColumn; column++ {
		typed, _ := b.at(row, column)
		if !isFormula(typed) {
			continue
		}
		overTable := strings.Contains(typed, "[") && !strings.Contains(typed, "[@") && !strings.Contains(typed, formula.ThisRow)
		if _, found := totalledBy(typed[1:], row, column); found || overTable {
			return true
		}
	}
	return false
}

// A typist puts a block's values into their cells.
type typist struct {
	*job
	block
	columns   []splice.Element
	protected bool
	tracer    recalc.Tracer
	asText    cell.List
	comma     commaUse
}

func (j *job) setCells(b block) error {
	s := j.target
	for _, merged := range s.frame.Child("mergeCells").All("mergeCell") {
		if cells, ok := rangeIn(merged, "ref"); ok && overlap(cells, b.Range) {
			j.merged = append(j.merged, cells)
		}
	}
	if err := s.refusePivots(func(pivot cell.Range) bool { return overlap(pivot, b.Range) }); err != nil {
		return err
	}
	t := &typist{job: j, block: b, columns: s.frame.Child("cols").All("col"), protected: s.isProtected(), comma: b.commas()}
	if !t.protected {
		j.growLists(b)
	}
	if err := s.release(t.replaces); err != nil {
		return err
	}
	t.tracer = recalc.NewTracer(j.ctx, &j.outline().Book)
	model := s.modelFor(b.FirstRow - 1)
	for number := b.FirstRow; number <= b.LastRow; number++ {
		above := model
		if !s.row(number).isBlank() || t.protected {
			above, model = nil, s.modelFor(number)
		}
		if err := t.setRow(number, above); err != nil {
			return err
		}
	}
	if t.asText.Total > 0 {
		j.note("These are stored as text, which sums leave out: %s. Write a number as 1234.5, and a date as YYYY-MM-DD.", t.asText)
	}
	return nil
}

func (s *worksheet) isProtected() bool { return s.frame.Child("sheetProtection").Flag("sheet", false) }

// modelFor gives a row as it is now, if new rows below it should look like it. They should not look like headings.
func (s *worksheet) modelFor(number int) *row {
	r := s.row(number)
	if r.isBlank() || slices.ContainsFunc(s.tables, func(t *table) bool { return t.Headers > 0 && t.FirstRow == number }) {
		return nil
	}
	isFirst := s.rows[slices.IndexFunc(s.rows, func(r *row) bool { return !r.isBlank() })] == r
	if isFirst && !slices.ContainsFunc(r.all(), func(c rowCell) bool { return s.valueOf(c.xml).Kind == recalc.Number }) {
		return nil
	}
	model := *r
	model.cells = slices.Clone(r.cells)
	return &model
}

// replaces is false for a secret's marker that is typed over that secret.
func (t *typist) replaces(row, column int) bool {
	typed, given := t.at(row, column)
	return given && (t.secrets.masks == nil || !strings.Contains(typed, mask.Marker) || typed != t.secrets.hide(t.textOf(t.target.cell(row, column))))
}

// setRow takes the row above if this one is appended to it.
func (t *typist) setRow(number int, above *row) error {
	hasValues := false
	for column := t.FirstColumn; column <= t.LastColumn && !hasValues; column++ {
		typed, _ := t.at(number, column)
		hasValues = typed != ""
	}
	if above != nil && hasValues {
		t.target.copyLook(number, above)
		if !t.hasTotal(number) {
			t.appended = append(t.appended, number)
		}
	}
	for column := t.FirstColumn; column <= t.LastColumn; column++ {
		if !t.replaces(number, column) {
			continue
		}
		if err := cmp.Or(t.setCell(number, column, above.cell(column)), t.pacer.Step(t.ctx)); err != nil {
			return fmt.Errorf("%s: %w", t.target.place(oneCell(number, column)), err)
		}
	}
	return nil
}

var errMarker = errors.New("a marker like " + mask.Marker + "NAME] stands for a hidden value, and is kept only in the cell that has that value")

func (t *typist) setCell(row, column int, above splice.Element) error {
	s := t.target
	typed, _ := t.at(row, column)
	old, styleIndex := s.cellOrNew(row, column), s.styleAt(row, column, t.columns)
	in := setting{style: t.styles.at(styleIndex), usual: t.valueOf(old), comma: t.comma}
	if above != nil {
		in.usual, in.borrowed = t.valueOf(above), above.Int("s", 0) == styleIndex
	}
	if labelled, _ := s.labelledBy(row, column); labelled != nil {
		in.isText = true
	}
	if t.secrets.masks != nil && strings.Contains(typed, mask.Marker) {
		return errMarker
	}
	// Whether a guess at a secret changes the cell must not show.
	isSecret := t.secrets.isSecret(t.textOf(old)) || t.secrets.isSecret(old.Child("f").Text())
	if isSecret {
		in.usual = recalc.Value{}
	}
	c, code, err := t.filled(old.Without("f").Set("cm", ""), typed, in, row, column)
	if err != nil {
		return err
	}
	isSame := code == "" && old.Child("f") == nil && c.Child("f") == nil && t.valueOf(c) == t.valueOf(old)
	if isSame && !isSecret {
		return nil
	}
	if err := t.refuseCell(row, column, in, typed); err != nil {
		return err
	}
	if code != "" {
		styleIndex = t.editStyles().withFormat(styleIndex, code)
	}
	if t.valueOf(c).Kind == recalc.Text && in.usual.Kind == recalc.Number && !in.isText && typed[0] != '\'' && strings.ContainsAny(typed, "0123456789") {
		t.asText.Add(cell.Name(row, column))
	}
	t.secrets.dropped = t.secrets.dropped || isSecret
	t.set(row, column, styled(c, styleIndex))
	return nil
}

func (t *typist) refuseCell(row, column int, in setting, typed string) error {
	if t.protected && !in.isOpen {
		return errors.New("the cell is locked, and its sheet is protected. Ask the user to lift the protection")
	}
	for _, merged := range t.merged {
		if typed != "" && overlap(merged, oneCell(row, column)) && (row != merged.FirstRow || column != merged.FirstColumn) {
			return fmt.Errorf("it is hidden inside the merged cells %s, whose value stands in %s", spell(merged), cell.Name(merged.FirstRow, merged.FirstColumn))
		}
	}
	return nil
}

// resultFormats are those that Excel gives a cell without one, by its formula's function.
var resultFormats = map[string]string{
	"DATE": dateCode, "EDATE": dateCode, "EOMONTH": dateCode, "TODAY": dateCode, "WORKDAY": dateCode, "NOW": dateTimeCode, "TIME": "hh:mm:ss",
}

// filled gives a cell with what was typed, and the number format that this needs.
func (t *typist) filled(c splice.Element, typed string, in setting, row, column int) (_ splice.Element, code string, err error) {
	if !isFormula(typed) {
		value, code, err := t.interpret(typed, in)
		return withValue(c, value, false), code, err
	}
	stored, err := formula.Store(typed[1:], scope{t.target, oneCell(row, column)})
	if err != nil {
		return nil, "", fmt.Errorf("the formula is not valid: %w. For a text that starts with =, put ' before it", err)
	}
	at := recalc.Address{Sheet: t.target.index, Row: row, Column: column}
	isArray, spills := t.tracer.Shape(&recalc.Formula{At: at, Text: stored.Text, Fills: at.Area()})
	if spills {
		return nil, "", errors.New("the formula gives several values, and a cell holds one. Give at as a range, such as C2:C9, and the formula for its first cell")
	}
	if in.isGeneral {
		code = cmp.Or(resultFormats[stored.Outer], t.inheritedFormat(stored.Text))
	}
	return withFormula(c, stored.Text, isArray || stored.HasArrays, row, column), code, nil
}

// laterDay is a formula such as C2, C2+30 or C2+D2.
var laterDay = regexp.MustCompile(`^([$A-Z]+\d+)(?: *[-+] *(?:[\d.]+|([$A-Z]+\d+)))?$`)

// inheritedFormat keeps a date a date when days are added to it. Between two dates lies a number.
func (t *typist) inheritedFormat(text string) string {
	styleOf := func(name string) (found style) {
		if ref, ok := formula.ParseRef(name); ok {
			found = t.styles.at(t.target.cell(ref.Range().FirstRow, ref.Range().FirstColumn).Int("s", 0))
		}
		return found
	}
	parts := laterDay.FindStringSubmatch(text)
	if parts == nil || !styleOf(parts[1]).isTime || parts[2] != "" && styleOf(parts[2]).isTime {
		return ""
	}
	return cmp.Or(styleOf(parts[1]).code, dateCode)
}

func withFormula(c splice.Element, text string, isArray bool, row, column int) splice.Element {
	f := c.New("f")
	if isArray {
		f = c.New("f", "t", "array", "ref", cell.Name(row, column))
	}
	return withValue(c, unknown, true).With(withFormulaText(f, text), "extLst")
}

// refusePivots refuses a change that touches a pivot table, which is drawn anew from its source.
func (s *worksheet) refusePivots(touches func(cell.Range) bool) error {
	pivots, err := s.linked(s.part, "pivotTable")
	for _, pivot := range pivots {
		if cells, ok := rangeIn(pivot.root.Child("location"), "ref"); ok && touches(cells) {
			return fmt.Errorf("%s is a pivot table. Change the cells that it sums up instead", s.place(cells))
		}
	}
	return err
}

// noteUnlisted names the values that a cell's drop-down list lacks, since Excel checks only what is typed in it.
func (j *job) noteUnlisted() {
	for _, check := range j.target.frame.Child("dataValidations").All("dataValidation") {
		choices, isSpelled := strings.CutPrefix(strings.TrimSuffix(check.Child("formula1").Text(), `"`), `"`)
		if check.Attr("type") != "list" || !isSpelled {
			continue
		}
		var unlisted cell.List
		for text := range strings.FieldsSeq(check.Attr("sqref")) {
			ref, ok := formula.ParseRef(text)
			for _, at := range j.edit.Set {
				if !ok || !overlap(ref.Range(), at.Area().Range) {
					continue
				}
				value := j.textOf(j.target.cell(at.Row, at.Column))
				if value != "" && !slices.ContainsFunc(strings.Split(choices, ","), func(choice string) bool { return strings.TrimSpace(choice) == value }) {
					unlisted.Add(cell.Name(at.Row, at.Column))
				}
			}
		}
		if unlisted.Total > 0 {
			j.note("The drop-down list of %s offers only: %s.", unlisted, choices)
		}
	}
}

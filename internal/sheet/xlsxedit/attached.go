package xlsxedit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/splice"
)

// moveAttached moves all that is tied to a sheet's rows and is no formula: merges, links, filters, tables, comments, drawings and pivots.
func (j *job) moveAttached(m move) error {
	s := j.target
	for _, name := range []string{"scenarios", "dataConsolidate", "oleObjects"} {
		if s.frame.Child(name) != nil {
			return fmt.Errorf("the sheet %q has scenarios, a consolidation or embedded objects, which could not follow the rows", s.name)
		}
	}
	s.setFrame(s.frame.MapAll(m.element))
	for _, t := range s.tables {
		cells, _ := m.cells(t.Range)
		t.part.root = t.part.root.MapAll(m.element)
		if cells != t.Range {
			t.resize(cells)
		}
	}
	parts, err := s.linked(s.part, "comments", "threadedComment", "drawing", "vmlDrawing", "pivotTable")
	for _, part := range parts {
		part.root = part.root.MapAll(m.element)
	}
	j.moveLinks(m)
	return cmp.Or(err, j.movePivotSources(m))
}

// lists must not be empty, and have a count that must be true.
var lists = strings.Fields("mergeCells hyperlinks dataValidations conditionalFormattings ignoredErrors protectedRanges cellWatches rowBreaks " +
	"sparklines sparklineGroups")

// element gives nil for one that is gone with its rows.
func (m move) element(e splice.Element) splice.Element {
	switch name := e.Name(); name {
	case "autoFilter", "sortState", "sortCondition":
		return m.filter(e)
	case "mergeCell", "hyperlink", "comment", "threadedComment", "location":
		return m.placed(e, "ref")
	case "cellWatch":
		return m.placed(e, "r")
	case "ignoredError", "protectedRange":
		if moved := m.ranges(e.Attr("sqref")); moved != "" {
			return e.Set("sqref", moved)
		}
		return nil
	case "pane":
		return m.pane(e)
	case "twoCellAnchor", "oneCellAnchor", "anchor":
		return m.drawing(e)
	case "shape":
		return m.legacyShape(e)
	case "sparklineGroup":
		if e.Child("sparklines") == nil {
			return nil
		}
	case "rowBreaks":
		e = m.breaks(e)
	case "ext", "extLst":
		if len(strings.TrimSpace(string(e.Inner()))) == 0 && (e.Attr("uri") != "" || name == "extLst") {
			return nil
		}
	}
	if !slices.Contains(lists, e.Name()) {
		return e
	}
	for range e.Children() {
		return e.Counted()
	}
	return nil
}

func (m move) placed(e splice.Element, attribute string) splice.Element {
	old, ok := rangeIn(e, attribute)
	switch cells, stays := m.cells(old); {
	case !ok || cells == old:
		return e
	case !stays || e.Is("mergeCell") && cells == oneCell(cells.FirstRow, cells.FirstColumn):
		return nil
	default:
		return e.Set(attribute, spell(cells))
	}
}

func (m move) filter(e splice.Element) splice.Element {
	old, ok := rangeIn(e, "ref")
	cells, stays := m.grown(old)
	if _, keepsHeadings := m.row(old.FirstRow); ok && (!stays || !keepsHeadings && e.Is("autoFilter")) {
		return nil
	}
	if !ok || cells == old {
		return e
	}
	return e.Set("ref", spell(cells))
}

// edge gives the row at which something now starts or ends that did so at a row, even a deleted one.
func (m move) edge(number int) int {
	if number < m.at {
		return number
	}
	return min(max(number+m.count, m.at), cell.MaxRows-1)
}

func (m move) breaks(list splice.Element) splice.Element {
	previous := 0
	list = list.Map(func(one splice.Element) splice.Element {
		number := m.edge(one.Int("id", 0))
		if number == previous {
			return nil
		}
		previous = number
		return one.SetInt("id", number)
	})
	return list.SetInt("manualBreakCount", min(list.Int("manualBreakCount", 0), len(list.All("brk"))))
}

// pane keeps the same rows frozen.
func (m move) pane(e splice.Element) splice.Element {
	frozen := e.Int("ySplit", 0)
	if !strings.HasPrefix(e.Attr("state"), "frozen") || m.at >= frozen {
		return e
	}
	frozen = max(m.edge(frozen), 1)
	corner, _ := rangeIn(e, "topLeftCell")
	return e.SetInt("ySplit", frozen).Set("topLeftCell", cell.Name(frozen, corner.FirstColumn))
}

func numberIn(e splice.Element) int {
	number, _ := strconv.Atoi(strings.TrimSpace(e.Text()))
	return number
}

// drawing moves a chart or a picture with its first row. It keeps its size.
func (m move) drawing(e splice.Element) splice.Element {
	top := numberIn(e.Child("from").Child("row"))
	if m.edge(top) == top || e.Attr("editAs") == "absolute" {
		return e
	}
	return e.Map(func(corner splice.Element) splice.Element {
		if row := corner.Child("row"); row != nil {
			return corner.With(row.WithText(strconv.Itoa(numberIn(row) + m.edge(top) - top)))
		}
		return corner
	})
}

var anchorNumber = regexp.MustCompile(`\d+`)

// legacyShape moves a comment's box or a button, whose anchor has rows as its third and seventh number.
func (m move) legacyShape(e splice.Element) splice.Element {
	data := e.Child("ClientData")
	corners := data.Child("Anchor")
	numbers := anchorNumber.FindAllString(corners.Text(), -1)
	top := 0
	if len(numbers) > 2 {
		top, _ = strconv.Atoi(numbers[2])
	}
	if row := data.Child("Row"); row != nil {
		moved, stays := m.row(numberIn(row))
		if top = numberIn(row); !stays {
			return nil
		}
		data = data.With(row.WithText(strconv.Itoa(moved)))
	}
	if m.edge(top) == top {
		return e
	}
	if index := 0; corners != nil {
		data = data.With(corners.WithText(anchorNumber.ReplaceAllStringFunc(corners.Text(), func(text string) string {
			number, _ := strconv.Atoi(text)
			if index++; index == 3 || index == 7 {
				number = max(number+m.edge(top)-top, 0)
			}
			return strconv.Itoa(number)
		})))
	}
	return e.With(data)
}

// moveLinks has the links that lead to a cell follow it. One to a deleted cell leads to what takes its place.
func (j *job) moveLinks(m move) {
	for _, s := range j.sheets {
		s.setFrame(s.frame.MapAll(func(e splice.Element) splice.Element {
			if !e.Is("hyperlink") || e.Attr(":id") != "" {
				return e
			}
			if tokens, err := formula.Tokens(e.Attr("location")); err == nil && len(tokens) == 1 && m.follow(&tokens[0], origin{sheet: s, row: -1}) == nil {
				return e.Set("location", formula.Join(tokens))
			}
			return e
		}))
	}
}

func (j *job) movePivotSources(m move) error {
	caches, err := j.linked(j.main.name, "pivotCacheDefinition")
	for _, cache := range caches {
		cache.root = cache.root.MapAll(func(e splice.Element) splice.Element {
			old, ok := rangeIn(e, "ref")
			if !ok || !strings.EqualFold(e.Attr("sheet"), m.sheet.name) || e.Attr(":id") != "" {
				return e
			}
			cells, _ := m.grown(old)
			if _, stays := m.row(old.FirstRow); !stays {
				err = fmt.Errorf("a pivot table takes its headings from row %d, which would be gone", old.FirstRow+1)
			}
			if cells == old {
				return e
			}
			return e.Set("ref", spell(cells))
		})
	}
	return err
}

// notePivots says so if a pivot table sums up what has changed, since its cells keep their values.
func (j *job) notePivots() error {
	caches, err := j.linked(j.main.name, "pivotCacheDefinition")
	for _, cache := range caches {
		source := cache.root.Child("cacheSource").Child("worksheetSource")
		s, t := j.sheetNamed(source.Attr("sheet")), j.tableNamed(source.Attr("name"))
		if t != nil {
			s = j.sheets[t.Sheet]
		}
		if source != nil && (s == nil || s.changed) && !cache.root.Flag("refreshOnLoad", false) {
			j.note("A pivot table may sum up these cells. It shows the old figures until it is refreshed in a spreadsheet program.")
			break
		}
	}
	return err
}

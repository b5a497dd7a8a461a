package markup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"alcove/internal/sheet/cell"
)

const maxNestedTables = 32

// page follows the tokens of a document, since a tree of them would take many times its size.
type page struct {
	tokens *html.Tokenizer
	open   []*table // outermost first
	source *Source
	names  map[string]bool
	unseen bool // the next text is a script or the like
	spans  int  // columns covered by merged cells so far, which take time but no input
}

func openHTML(text []byte) (*Source, error) {
	p := page{source: &Source{untyped: true}, names: map[string]bool{}}
	p.tokens = html.NewTokenizer(bytes.NewReader(text))
	for kind := p.tokens.Next(); kind != html.ErrorToken; kind = p.tokens.Next() {
		if err := p.token(kind); err != nil {
			return nil, err
		}
	}
	if len(p.open) > 0 {
		return nil, errors.New("it ends in the middle of an HTML table, so rows may be missing; download or export it again")
	}
	if len(p.source.sheets) == 0 {
		return nil, errors.New("it is HTML or XML with no table in it, perhaps an error page or the index of a workbook saved as a web page; export it again as .xlsx or CSV")
	}
	return p.source, nil
}

func (p *page) token(kind html.TokenType) error {
	unseen := p.unseen
	p.unseen = false
	switch kind {
	case html.TextToken:
		if !unseen && len(p.open) > 0 {
			p.current().text.write(p.tokens.Text())
		}
	case html.SelfClosingTagToken:
		p.tokens.NextIsNotRawText()
		return p.start(p.tag())
	case html.StartTagToken:
		tag := p.tag()
		p.unseen = tag == atom.Script || tag == atom.Style || tag == atom.Noscript || tag == atom.Iframe
		return p.start(tag)
	case html.EndTagToken:
		return p.end(p.tag())
	}
	return nil
}

func (p *page) tag() atom.Atom {
	name, _ := p.tokens.TagName()
	return atom.Lookup(name)
}

func (p *page) current() *table { return p.open[len(p.open)-1] }

func (p *page) start(tag atom.Atom) error {
	if tag == atom.Table {
		return p.startTable()
	}
	if len(p.open) == 0 {
		return nil
	}
	t := p.current()
	switch tag {
	case atom.Td, atom.Th:
		shape := p.shape()
		if p.spans += shape.across - 1; p.spans > cell.MaxCells {
			return fmt.Errorf("%w: merged cells cover more than %d columns in all", cell.ErrTooLarge, cell.MaxCells)
		}
		return t.startCell(shape)
	case atom.Caption:
		err := t.endRow()
		t.inCaption = true
		return err
	case atom.Tr:
		err := t.endRow()
		if t.inRow = true; p.shape().hidden {
			t.layout.Hide(t.row)
		}
		return err
	case atom.Br:
		t.text.breaks++
		return nil
	}
	return t.boundary(tag)
}

func (p *page) end(tag atom.Atom) error {
	if len(p.open) == 0 {
		return nil
	}
	switch tag {
	case atom.Table:
		return p.endTable()
	case atom.Body, atom.Html:
		// The page is whole, and only its author forgot to close the table.
		if len(p.open) == 1 && !p.current().inCell {
			return p.endTable()
		}
	case atom.Td, atom.Th, atom.Caption:
		return p.current().endCell()
	}
	return p.current().boundary(tag)
}

// shape is what the attributes of a row or a cell say about its place.
type shape struct {
	across, down int
	hidden       bool
	overflows    bool // Excel spans the empty cells that a long text runs into, and marks that as no merge
}

// shape takes a rowspan of 0 to run to the end of its group of rows.
func (p *page) shape() shape {
	s := shape{across: 1, down: 1}
	for more := true; more; {
		var name, value []byte
		switch name, value, more = p.tokens.TagAttr(); string(name) {
		case "colspan":
			s.across = max(span(value, cell.MaxColumns), 1)
		case "rowspan":
			s.down = cmp.Or(span(value, cell.MaxRows), cell.MaxRows)
		case "hidden":
			s.hidden = true
		case "style":
			style := strings.ToLower(strings.Join(strings.Fields(string(value)), ""))
			s.hidden = s.hidden || strings.Contains(style, "display:none")
			s.overflows = strings.Contains(style, "mso-ignore:colspan")
		}
	}
	return s
}

func span(value []byte, most int) int {
	count, err := strconv.Atoi(strings.TrimSpace(string(value)))
	if err != nil || count < 0 {
		return 1
	}
	return min(count, most)
}

func (p *page) startTable() error {
	// As in a browser, a table that starts between the cells of another ends that one.
	if len(p.open) > 0 && !p.current().inCell {
		if err := p.endTable(); err != nil {
			return err
		}
	}
	if len(p.open) == maxNestedTables {
		return fmt.Errorf("%w: tables are nested more than %d deep", cell.ErrTooLarge, maxNestedTables)
	}
	p.open = append(p.open, &table{})
	return nil
}

func (p *page) endTable() error {
	t := p.current()
	p.open = p.open[:len(p.open)-1]
	if err := t.endGroup(); err != nil {
		return err
	}
	t = t.unwrapped()
	if len(p.open) > 0 {
		return p.current().nest(t)
	}
	name := t.caption
	for n := len(p.source.sheets) + 1; name == "" || p.names[strings.ToLower(name)]; n++ {
		name = fmt.Sprint("Table ", n)
	}
	p.names[strings.ToLower(name)] = true
	finished := &sheet{Sheet: cell.Sheet{Name: name}, grid: t.grid, layout: t.layout}
	if t.nested != nil {
		finished.notes = []string{"A table inside a cell was read as the text of that cell."}
	}
	p.source.sheets = append(p.source.sheets, finished)
	return nil
}

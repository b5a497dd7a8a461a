package newdocx

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"alcove/internal/document/alphabet"
)

const (
	// Word has no wider tables.
	mostColumns = 63
	// cellPadding is that of the table's style on both sides together, and letterWidth that of a digit.
	cellPadding, letterWidth = 230, 112
	// A longer word may be broken, and a longer cell claims no more room.
	longestWord, longestCell = 24, 60
)

// column is what the cells of one have in common.
type column struct {
	// least is the width of its longest word, and wanted that of its longest cell.
	least, wanted, width int
	figures, words       int
}

func (w *writer) table(table *extast.Table, around setting) {
	if len(table.Alignments) > mostColumns {
		w.refuse(table, "a table in Word has at most %d columns. Split it", mostColumns)
		return
	}
	if strings.HasSuffix(w.body.String(), "</w:tbl>") {
		w.body.WriteString("<w:p/>") // Word would join the two.
	}
	columns, room := w.measure(table), textWidth-around.indent
	share(columns, room)
	rightToLeft, headed := alphabet.StartsRightToLeft(w.plain(table.FirstChild())), w.plain(table.FirstChild()) != "" || table.ChildCount() == 1
	fmt.Fprintf(&w.body, `<w:tbl><w:tblPr><w:tblStyle w:val="Table"/>%s<w:tblW w:w="%d" w:type="dxa"/><w:tblInd w:w="%d" w:type="dxa"/>`+
		`<w:tblLayout w:type="fixed"/><w:tblLook w:val="%s"/></w:tblPr><w:tblGrid>`,
		when(rightToLeft, "<w:bidiVisual/>"), room, around.indent, when(headed, "0620")+when(!headed, "0600"))
	for _, one := range columns {
		fmt.Fprintf(&w.body, `<w:gridCol w:w="%d"/>`, one.width)
	}
	w.body.WriteString("</w:tblGrid>")
	for row := range children(table) {
		if w.checkRow(row); headed || row != table.FirstChild() {
			w.row(row, table.Alignments, columns, rightToLeft)
		}
	}
	w.body.WriteString("</w:tbl>")
}

func (w *writer) row(row ast.Node, alignments []extast.Alignment, columns []column, rightToLeft bool) {
	// A row of more letters may be higher than a page.
	const shortRow = 400
	isHeader, at := row.Kind() == extast.KindTableHeader, 0
	w.body.WriteString("<w:tr><w:trPr>" + when(len(w.plain(row)) < shortRow, "<w:cantSplit/>") + when(isHeader, "<w:tblHeader/>") + "</w:trPr>")
	for cell := range children(row) {
		p := paragraph{setting: setting{style: "TableText"}, keepNext: isHeader, rightToLeft: rightToLeft}
		// In a right-to-left paragraph, Word's "right" is the end of the line.
		switch one := columns[at]; {
		case alignments[at] == extast.AlignCenter:
			p.align = "center"
		case alignments[at] == extast.AlignRight && !rightToLeft, alignments[at] == extast.AlignLeft && rightToLeft,
			alignments[at] == extast.AlignNone && !rightToLeft && at > 0 && one.figures > 0 && one.words == 0:
			p.align = "right"
		}
		fmt.Fprintf(&w.body, `<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/></w:tcPr>`, columns[at].width)
		p.rightToLeft = rightToLeft || p.align == "" && alphabet.StartsRightToLeft(w.plain(cell))
		w.open(p)
		w.runs(w.spansOf(cell, columns[at].width-cellPadding), p.rightToLeft)
		w.body.WriteString("</w:p></w:tc>")
		at++
	}
	w.body.WriteString("</w:tr>")
}

// checkRow refuses cells beyond the header's, which Markdown drops without a word.
func (w *writer) checkRow(row ast.Node) {
	if last := row.LastChild().Lines(); last.Len() > 0 {
		if rest, _, _ := bytes.Cut(w.source[last.At(0).Stop:], []byte("\n")); len(bytes.Trim(rest, "| \t")) > 0 {
			w.refuse(row, `this row has more cells than the table's header. Add a column, or write \| for a bar inside a cell`)
		}
	}
}

func (w *writer) measure(table *extast.Table) []column {
	columns := make([]column, len(table.Alignments))
	for row := range children(table) {
		at := 0
		for cell := range children(row) {
			one, text := &columns[at], w.plain(cell)
			letters := lettersIn(text)
			walk(cell, func(node ast.Node) {
				if node.Kind() == ast.KindImage {
					letters = longestCell
				}
			})
			one.wanted = max(one.wanted, widthOf(min(letters, longestCell)))
			one.least = max(one.least, widthOf(2))
			for word := range strings.FieldsFuncSeq(text, func(char rune) bool { return char == ' ' || alphabet.IsEastAsian(char) }) {
				one.least = max(one.least, widthOf(min(lettersIn(word), longestWord)))
			}
			switch {
			case row.Kind() == extast.KindTableHeader || strings.Trim(text, "-–—") == "":
			case isFigure(text):
				one.figures++
			default:
				one.words++
			}
			at++
		}
	}
	return columns
}

// widthOf gives a letter to spare, for bold type and other fonts.
func widthOf(letters int) int { return (max(letters, 2)+1)*letterWidth + cellPadding }

// lettersIn counts wide letters as more than one.
func lettersIn(text string) int {
	thirds := 0
	for _, char := range text {
		switch thirds += 3; {
		case alphabet.IsEastAsian(char):
			thirds += 3
		case unicode.IsUpper(char) || strings.ContainsRune("mw%@", char):
			thirds++
		}
	}
	return (thirds + 2) / 3
}

// isFigure takes numbers, amounts and percentages, but not dates with hyphens or codes with leading zeros.
func isFigure(text string) bool {
	digits := strings.TrimFunc(text, func(char rune) bool {
		return unicode.Is(unicode.Sc, char) || strings.ContainsRune("+-−()% \u00a0", char)
	})
	isCode := len(digits) > 1 && digits[0] == '0' && digits[1] >= '0'
	return strings.ContainsAny(digits, "0123456789") && strings.Trim(digits, "0123456789.,' \u00a0\u202f") == "" && !isCode
}

// share divides the room as a browser does: first so that no word breaks, and then by how much each column wants.
func share(columns []column, room int) {
	least, wanted := 0, 0
	for _, one := range columns {
		least, wanted = least+one.least, wanted+one.wanted
	}
	for i, one := range columns {
		switch {
		case wanted <= room:
			columns[i].width = one.wanted * room / wanted
		case least >= room:
			columns[i].width = one.least * room / least
		default:
			columns[i].width = one.least + (one.wanted-one.least)*(room-least)/(wanted-least)
		}
	}
}

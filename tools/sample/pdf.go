package main

import (
	"fmt"
	"strings"

	"alcove/internal/document/documenttest"
)

// lineLength is how many letters of 12 point Helvetica fit between the margins, with some to spare.
const lineLength = 80

var escapePDF = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "'", `\222`)

// typeset makes a PDF of ASCII Markdown that has only headings, paragraphs, and rules where a page ends.
func typeset(markdown string) []byte {
	var pages []string
	for page := range strings.SplitSeq(markdown, "\n---\n") {
		var drawing strings.Builder
		y := 740
		show := func(line string, size, above int) {
			const filled, bold = 0, 2 // there is no bold font, so headings are stroked as well
			mode := filled
			if size > 12 {
				mode = bold
			}
			y -= above + size + 5
			fmt.Fprintf(&drawing, "BT 0.45 w %d Tr /F1 %d Tf 72 %d Td (%s) Tj ET\n", mode, size, y, escapePDF.Replace(line))
		}
		for block := range strings.SplitSeq(strings.TrimSpace(page), "\n\n") {
			switch mark, title, _ := strings.Cut(block, " "); mark {
			case "#":
				show(title, 22, 0)
				y -= 10
			case "##":
				show(title, 14, 14)
			default:
				y -= 5
				for _, line := range wrap(block) {
					show(line, 12, 0)
				}
			}
		}
		pages = append(pages, drawing.String())
	}
	return documenttest.DrawnPDF("", pages...)
}

func wrap(paragraph string) (lines []string) {
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < lineLength {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

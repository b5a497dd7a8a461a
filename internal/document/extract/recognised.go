package extract

import (
	"bytes"

	"alcove/internal/document/documentapi"
)

func linesOf(seen documentapi.Recognition) []byte {
	lines := []byte("[Recognised from a picture by OCR]\n")
	for _, line := range seen.Lines {
		for _, word := range line.Words {
			lines = append(append(lines, word.Text...), ' ')
		}
		lines = append(bytes.TrimRight(lines, " "), '\n')
	}
	return lines
}

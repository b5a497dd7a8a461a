package sheet

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
)

// CSVOptions change how CSV is written.
type CSVOptions struct {
	// KeepFormulas leaves out the apostrophe before text that a spreadsheet would run as a formula.
	KeepFormulas bool
}

// CSV gives the rectangle from A1 to a sheet's last value, in UTF-8 with commas and line feeds. A sheet without
// values gives no bytes.
func CSV(ctx context.Context, source cell.Source, sheet int, options CSVOptions) (data []byte, notes []string, err error) {
	lines := csvLines{options: options}
	notes, err = source.Rows(ctx, sheet, func(row int, cells []cell.Cell) error {
		if cells = cell.Trim(cells); len(cells) == 0 {
			return nil
		}
		lines.add(row, cells)
		if lines.size > cell.MaxText {
			return fmt.Errorf("%w: the CSV would pass %d MB; split the sheet", cell.ErrTooLarge, cell.MaxText>>20)
		}
		return cell.CheckSize(lines.height, lines.width)
	})
	if err != nil {
		return nil, nil, err
	}
	if hidden := lines.among(cell.LayoutOf(source, sheet).HiddenRows); hidden.Total > 0 {
		notes = append(notes, fmt.Sprintf("Rows that are hidden or filtered out in the workbook are included: %s.", hidden))
	}
	return lines.rectangle(), notes, nil
}

// WriteCSV gives rows as CSV, padded to the widest.
func WriteCSV(rows [][]cell.Cell, options CSVOptions) []byte {
	lines := csvLines{options: options}
	for row, cells := range rows {
		lines.add(row, cells)
	}
	return lines.rectangle()
}

const blockSize = 64 << 10

// csvLines holds unpadded lines until the width is known. Blocks spare it the copies of one growing buffer.
type csvLines struct {
	options             CSVOptions
	blocks              []csvBlock
	size, height, width int
}

type csvBlock struct {
	text  []byte
	lines []csvLine
}

type csvLine struct{ row, commas, end int32 }

func (l *csvLines) add(row int, cells []cell.Cell) {
	if len(l.blocks) == 0 || len(l.blocks[len(l.blocks)-1].text) >= blockSize {
		l.blocks = append(l.blocks, csvBlock{text: make([]byte, 0, blockSize+blockSize/8)})
	}
	block := &l.blocks[len(l.blocks)-1]
	text := block.text
	for i, value := range cells {
		if i > 0 {
			text = append(text, ',')
		}
		text = l.options.appendField(text, value)
	}
	l.size += len(text) - len(block.text)
	l.height, l.width = row+1, max(l.width, len(cells), 1)
	block.text = text
	block.lines = append(block.lines, csvLine{int32(row), int32(max(len(cells)-1, 0)), int32(len(text))})
}

// among names those of some ascending rows that have a line.
func (l *csvLines) among(rows []int) (found cell.List) {
	for _, block := range l.blocks {
		for _, line := range block.lines {
			if _, is := slices.BinarySearch(rows, int(line.row)); is {
				found.Add(strconv.Itoa(int(line.row) + 1))
			}
		}
	}
	return found
}

func (l *csvLines) rectangle() []byte {
	if l.height == 0 {
		return nil
	}
	size := l.size + l.height*l.width
	for _, block := range l.blocks {
		for _, line := range block.lines {
			size -= int(line.commas)
		}
	}
	out, blank, row := make([]byte, 0, size), strings.Repeat(",", l.width-1)+"\n", int32(0)
	for _, block := range l.blocks {
		start := int32(0)
		for _, line := range block.lines {
			for ; row < line.row; row++ {
				out = append(out, blank...)
			}
			out = append(append(out, block.text[start:line.end]...), blank[line.commas:]...)
			start, row = line.end, row+1
		}
	}
	return out
}

func (o CSVOptions) appendField(out []byte, value cell.Cell) []byte {
	text := value.Text
	if !o.KeepFormulas && value.Kind != cell.Number && runsAsFormula(text) {
		text = "'" + text
	}
	for i := range len(text) {
		if c := text[i]; c <= ',' && (c == ',' || c == '"' || c == '\n' || c == '\r') {
			return append(append(append(out, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
		}
	}
	return append(out, text...)
}

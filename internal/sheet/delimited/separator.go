package delimited

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

const (
	// separators are in order of preference. Prose and numbers hold commas, so those lose a tie.
	separators = "\t;|,"
	sampleRows = 1000
)

// declaredSeparator reads the "sep=;" line that Excel honours, and says where the rows start.
func declaredSeparator(text string) (separator byte, start int, found bool) {
	s := scanner{text: text}
	first, err := s.row(nil)
	if err != nil {
		return 0, 0, false
	}
	line := first[0].Text
	const prefix = "sep="
	if len(line) <= len(prefix) || !strings.EqualFold(line[:len(prefix)], prefix) {
		return 0, 0, false
	}
	separator = line[len(prefix)]
	padded := strings.Trim(line[len(prefix):], string(separator)+" ") == ""
	return separator, s.at, padded && separator != '"'
}

// trial is the start of the file, less its blank lines, as cut by one separator.
type trial struct {
	separator byte
	rows      [][]cell.Cell
	quoted    int
	broke     bool // a quote in it is never closed
}

func try(text string, separator byte) trial {
	s := scanner{text: text, separator: separator}
	var rows [][]cell.Cell
	broke := false
	for !s.done() && len(rows) < sampleRows {
		row, err := s.row(nil)
		if err != nil {
			// The wrong separator, or a fault that reading will report: judge by what came before.
			rows, broke = append(rows, append(row, cell.Cell{})), true
			break
		}
		if len(row) > 1 || strings.TrimSpace(row[0].Text) != "" {
			rows = append(rows, row)
		}
	}
	return trial{separator, rows, s.quoted, broke}
}

func isSplit(row []cell.Cell) bool { return len(row) > 1 }

// score ranks a trial by whether it is a flawless rectangle, then by its longest run of split rows, then by the
// quotes that it makes sense of, then by the rows that agree in width. It is nil when the rows do not look like a table.
func (t trial) score() []int {
	first := slices.IndexFunc(t.rows, isSplit)
	if first < 0 {
		return nil
	}
	var split, run, longest, agreeing int
	widths := map[int]int{}
	for _, row := range t.rows {
		if !isSplit(row) {
			run = 0
			continue
		}
		split++
		run++
		widths[len(row)]++
		longest, agreeing = max(longest, run), max(agreeing, widths[len(row)])
	}
	mostBelowTitles := split > 1 && 2*split > len(t.rows)-first
	if first > 0 && !mostBelowTitles {
		return nil
	}
	flawless := 0
	if !t.broke && agreeing == len(t.rows) && agreeing > 1 {
		flawless = 1
	}
	return []int{flawless, longest, t.quoted, agreeing}
}

// width is that of most split rows, or of the first among equals. It is 0 if there are none.
func (t trial) width() (commonest int) {
	counts := map[int]int{}
	for i, row := range t.rows {
		if isSplit(row) && (!t.broke || i < len(t.rows)-1) {
			if counts[len(row)]++; counts[len(row)] > counts[commonest] {
				commonest = len(row)
			}
		}
	}
	return commonest
}

// findSeparator returns oneColumn when nothing separates, with a note if a header shows the commas to be
// part of the values. Without a header, nothing does.
func findSeparator(text string, namedTSV bool) (separator byte, notes []string, err error) {
	var best trial
	var bestScore []int
	for _, candidate := range []byte(separators) {
		t := try(text, candidate)
		score := t.score()
		if score != nil && candidate == '\t' && namedTSV {
			return candidate, nil, nil
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = t, score
		}
	}
	if best.separator != ',' || best.quoted > try(text, oneColumn).quoted {
		return best.separator, nil, nil
	}
	if value := best.valueWithComma(); value != "" {
		if commaNumber.MatchString(joined(best.rows[0])) {
			return 0, nil, fmt.Errorf("it has no header, so %q could be one number or two columns. "+
				"Add a first line that names the column or columns, or one that says sep=,", value)
		}
		return oneColumn, []string{fmt.Sprintf(
			"Read as one column, taking %q for one value. If the comma separates columns, add a first line that says sep=, or a header for each column.", value)}, nil
	}
	return ',', nil, nil
}

// commaNumber matches 1,5 and 1.234,50 € and $1,234,567.5.
var commaNumber = regexp.MustCompile(
	`^[-+−(\p{Sc}\p{Zs}]*(\d+([.'\p{Zs}]\d{3})*,\d+([eE][-+]?\d+)?|\d{1,3}(,\d{3})+(\.\d+)?)[-)%\p{Sc}\p{Zs}]*$`)

// valueWithComma returns an example if the commas belong to the values of a single column:
// numbers with no header for a second column, or names like "Smith, Ann" under one header.
func (t trial) valueWithComma() string {
	var number, phrase string
	prose := !isSplit(t.rows[0])
	for _, row := range t.rows {
		if !isSplit(row) {
			continue
		}
		line := joined(row)
		switch {
		case commaNumber.MatchString(line):
			number = line
		case isPhrase(row) && number == "":
			phrase = line
			prose = prose && !slices.ContainsFunc(row, isNumeral)
		default:
			return ""
		}
	}
	if number == "" && prose {
		return phrase
	}
	return number
}

// isPhrase reports whether every comma of the row has a space after it, as in prose.
func isPhrase(row []cell.Cell) bool {
	return !slices.ContainsFunc(row[1:], func(c cell.Cell) bool { return !strings.HasPrefix(c.Text, " ") })
}

func isNumeral(c cell.Cell) bool { return strings.Trim(c.Text, " 0123456789.-") == "" }

func joined(row []cell.Cell) string {
	fields := make([]string, len(row))
	for i, c := range row {
		fields[i] = c.Text
	}
	return strings.Join(fields, ",")
}

package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"alcove/internal/sheet/cell"
)

const (
	// DataName is the second name of the first table with values.
	DataName = "data"
	// AllSuffix makes, of a table's name, that of the table with the rows that it leaves out.
	AllSuffix = "_all"
)

// keywords are the words that SQLite does not take for a name unless they are quoted.
const keywords = " add all alter and as autoincrement between case cast check collate commit constraint create cross" +
	" current_date current_time current_timestamp default deferrable delete distinct drop else escape except exists" +
	" foreign from full group having if in index inner insert intersect into is isnull join left limit natural not" +
	" nothing notnull null on or order outer primary raise references returning right select set table then to" +
	" transaction union unique update using values when where with "

// Quote spells a name as it must be typed in SQL, with quotes only if it needs them.
func Quote(name string) string {
	plain := name != "" && !isDigit(name[0]) && !strings.Contains(keywords, " "+strings.ToLower(name)+" ") &&
		!strings.ContainsFunc(name, func(r rune) bool {
			return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Names gives each sheet's table name.
func Names(source cell.Source) []string {
	var names []string
	for i, sheet := range source.Sheets() {
		name := tidyName(sheet.Name)
		switch {
		case name == "":
			name = "Sheet" + strconv.Itoa(i+1)
		case strings.HasPrefix(strings.ToLower(name), "sqlite_"): // reserved
			name = "_" + name
		}
		names = append(names, name)
	}
	return distinct(names)
}

// DataOrder lists the sheets that may be called data; the first of them with values is. A sheet of that very name
// keeps it, and hidden sheets come last.
func DataOrder(source cell.Source) []int {
	if own := slices.IndexFunc(Names(source), func(name string) bool { return strings.EqualFold(name, DataName) }); own >= 0 {
		return []int{own}
	}
	var shown, hidden []int
	for i, sheet := range source.Sheets() {
		if sheet.Hidden {
			hidden = append(hidden, i)
		} else {
			shown = append(shown, i)
		}
	}
	return append(shown, hidden...)
}

// MarkData sets Data on the one schema, among those of all sheets, that is also called data.
func MarkData(source cell.Source, schemas []Schema) {
	for _, sheet := range DataOrder(source) {
		if len(schemas[sheet].Columns) > 0 {
			schemas[sheet].Data = true
			return
		}
	}
}

func tidyName(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return isPadding(r) || unicode.IsControl(r) }), " ")
}

// distinct numbers the repeats of a name, which SQL compares without case, and leaves every first use alone.
func distinct(names []string) []string {
	taken, last := map[string]bool{}, map[string]int{}
	for _, name := range names {
		taken[strings.ToLower(name)] = true
	}
	for i, name := range names {
		key := strings.ToLower(name)
		last[key]++
		if last[key] == 1 {
			continue
		}
		for taken[key+"_"+strconv.Itoa(last[key])] {
			last[key]++
		}
		names[i] += "_" + strconv.Itoa(last[key])
		taken[strings.ToLower(names[i])] = true
	}
	return names
}

// shown quotes a value for a note.
func shown(text string) string {
	if runes := []rune(text); len(runes) > 40 {
		text = string(runes[:40]) + "…"
	}
	return strconv.Quote(text)
}

// tally counts cases and keeps the first few as examples.
type tally struct {
	count    int
	examples []string
}

const maxExamples = 3

func (t *tally) add(example func() string) {
	if t.count++; t.count <= maxExamples {
		t.examples = append(t.examples, example())
	}
}

func (t *tally) addCell(line, column int, text string) {
	t.add(func() string { return shown(text) + " in " + cell.Name(line-1, column) })
}

func (t *tally) addRow(r row) {
	t.add(func() string { return "row " + strconv.Itoa(r.line) + " (" + shown(r.first()) + ")" })
}

func (t *tally) addWholeRow(r row) {
	t.add(func() string { return "row " + strconv.Itoa(r.line) + " (" + r.shown() + ")" })
}

func (t *tally) merge(other tally) {
	t.count += other.count
	t.examples = append(t.examples, other.examples...)
}

func (t *tally) String() string {
	list := strings.Join(t.examples, ", ")
	if more := t.count - len(t.examples); more > 0 {
		list += " and " + strconv.Itoa(more) + " more"
	}
	return list
}

// note adds a sentence about the cases, if there were any.
func (t *tally) note(notes *[]string, opening string) {
	if t.count > 0 {
		*notes = append(*notes, opening+": "+t.String()+".")
	}
}

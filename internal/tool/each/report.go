package each

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A column is counted by answer if it has at most this many different ones.
const maxTallied = 6

// Summary says what a model must not work out from a page of rows: how many there are, of each answer too, and what is amiss.
func (t Table) Summary() string {
	var unread, partial, unchecked, excerpted int
	for _, row := range t.Rows {
		unread += count(row.Problem != "")
		partial += count(row.Note != "")
		excerpted += count(slices.ContainsFunc(row.Cells, func(cell Cell) bool { return cell.Excerpted }))
		for _, cell := range row.Cells {
			unchecked += count(cell.Answer != "" && !cell.Checked)
		}
	}
	sentences := []string{fmt.Sprintf("Asked %d of %d files.", len(t.Rows)-unread, t.Files)}
	for i := range t.Columns {
		sentences = append(sentences, t.tally(i)...)
	}
	for _, fact := range []struct {
		count int
		words string
	}{
		{unread, "Files that gave no answer, each with its reason: %d."},
		{partial, "Files of which a part could not be read: %d."},
		{unchecked, "Answers whose quote is not in the file, and which may be wrong: %d."},
		{excerpted, "Long files that were answered from the passages that fit the question: %d."},
	} {
		if fact.count > 0 {
			sentences = append(sentences, fmt.Sprintf(fact.words, fact.count))
		}
	}
	return strings.Join(sentences, " ")
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

func (t Table) tally(column int) []string {
	counts, answered := map[string]int{}, 0
	for _, row := range t.Rows {
		if row.Problem == "" {
			counts[strings.ToLower(strings.TrimSuffix(row.Cells[column].answer(), "."))]++
			answered++
		}
	}
	if len(counts) > maxTallied || len(counts) == answered {
		return nil
	}
	answers := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, answer := range answers {
		answers[i] = fmt.Sprintf("%.60q in %d", answer, counts[answer])
	}
	return []string{fmt.Sprintf("For %s: %s.", t.Columns[column], strings.Join(answers, ", "))}
}

// Pages cuts the rows into texts of about size bytes, each under the headings. They have quotes if all then fit on one.
func (t Table) Pages(size int) []string {
	if pages := t.pages(size, true); len(pages) == 1 {
		return pages
	}
	return t.pages(size, false)
}

func (t Table) pages(size int, quotes bool) []string {
	heading := "file\t" + strings.Join(t.Columns, "\t")
	pages := []string{heading}
	for _, row := range t.Rows {
		line := "\n" + row.line(quotes)
		if last := pages[len(pages)-1]; len(last)+len(line) > size && last != heading {
			pages = append(pages, heading)
		}
		pages[len(pages)-1] += line
	}
	return pages
}

func (r Row) line(quotes bool) string {
	fields := []string{r.Path}
	for _, cell := range r.Cells {
		source := cell.place()
		if quotes && cell.Checked {
			source += ": “" + cell.Quote + "”"
		}
		if source != "" {
			source = " (" + source + ")"
		}
		fields = append(fields, cell.answer()+source)
	}
	if remark := cmp.Or(r.Problem, r.Note); remark != "" {
		fields = append(fields, "["+remark+"]")
	}
	return strings.Join(fields, "\t")
}

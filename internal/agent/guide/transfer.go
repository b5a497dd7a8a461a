package guide

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

// transfer takes an entry or a function out of one file and puts it into another. Alcove carries the text, so none is lost on the way.
func (j *job) transfer(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err == nil && len(o.Matches) > 0 && !isEditable(o.Matches[0].Path) && !slices.Contains(s.tried, "move") {
		return j.as(ctx, "move", s) // no text can be taken out of it
	}
	return j.transferText(ctx, s)
}

func (j *job) transferText(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, isEditable)
	if err != nil || len(o.choices) == 0 {
		return cmp.Or(err, error(errNoFiles))
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "transfer", label: "Finding the place", message: o.text + j.wish(s), files: o.hinted,
		form: oneOf(shape{field("From", o.choices...), field("To")}),
	})
	if err != nil {
		return err
	}
	from, to := answers.Get("From"), strings.TrimSpace(answers.Get("To"))
	if known := look.Named(to, j.files); len(known) == 1 {
		to = known[0]
	} else if !strings.Contains(to, "/") {
		to = path.Join(path.Dir(from), to)
	}
	// A time or a date is moved too, and then the model makes up a file for it.
	if !j.is(ctx, to, workspace.File) && !codeFile.MatchString(from) && len(look.TermsOf(strings.TrimSuffix(to, path.Ext(to))).Missing(j.text+j.earlier+s.task+" "+path.Dir(from))) > 0 ||
		isWord(from) && from == to {
		return j.as(ctx, "edit", s)
	}
	if isWord(from) {
		return &halt{"Moving text out of a Word file could lose its pictures and notes. Please do that in Word.", code(from)}
	}
	if filetype.IsTable(from) && filetype.IsTable(to) && !j.is(ctx, to, workspace.File) {
		return j.saveRows(ctx, s, from, to)
	}
	inside := from == to || path.Ext(to) == ""
	if filetype.IsWorkbook(from) || inside && !isProse(from) {
		s.files = []string{from}
		return j.as(ctx, "edit", s)
	}
	excerpt, err := j.pageOf(ctx, from, look.Focus{Terms: o.Terms, Room: editBytes})
	if err != nil || len(entriesOf([]page{excerpt})) == 0 {
		return cmp.Or(err, error(errNoFiles))
	}
	q := question{
		lesson: "take", label: "Working on " + from, message: excerpt.String() + j.wish(s), files: []string{from},
		form: oneOf(shape{upTo(maxEntries, field("Take"))}),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		moved, kept := split(excerpt.Lines, takenLines(excerpt, answers.All("Take"), o.Terms))
		if len(moved) == 0 {
			return errMisfit
		}
		if inside {
			return j.moveUnderHeading(ctx, from, excerpt.Lines, moved, kept, o.Terms)
		}
		if len(definedIn(from, strings.Join(moved, "\n"))) > 0 {
			return j.moveDefinitions(ctx, from, to, excerpt.Lines, moved, kept)
		}
		if there, _ := j.pageOf(ctx, to, look.Focus{}); codeFile.MatchString(from) || there.grid != nil && len(fieldsOf(moved[0], there.separator)) != len(there.rows[there.header]) {
			return errMisfit // a part of a definition, or rows of another table
		}
		return j.stage(ctx, j.addCall(ctx, to, moved), editCall(from, excerpt.Lines, kept))
	})
}

// takenLines gives those of the entries whose first lines the model has copied. Further ones need a word of the request.
func takenLines(p page, copies []string, terms look.Terms) map[int]bool {
	taken := map[int]bool{}
	for _, text := range copies {
		piece, found := nearest(entriesOf([]page{p}), text, terms)
		if !found || piece.Own == 0 && len(taken) > 0 {
			continue
		}
		for line, end := entryAt(p.Lines, piece.Line, isProse(p.path)); line < end; line++ {
			taken[line] = true
		}
	}
	return taken
}

// moveUnderHeading puts some lines at the end of the one other section whose heading the request names.
func (j *job) moveUnderHeading(ctx context.Context, name string, lines, moved, kept []string, terms look.Terms) error {
	var results [][]string
	for n, line := range kept {
		_, end := entryAt(kept, n, true)
		if n == 0 || !strings.HasPrefix(line, "#") || terms.Held(line) == 0 {
			continue
		}
		for strings.TrimSpace(kept[end-1]) == "" {
			end--
		}
		if from, to := entryAt(lines, slices.Index(lines, line), true); !slices.Contains(lines[from:to], moved[0]) {
			results = append(results, slices.Concat(kept[:end], moved, kept[end:]))
		}
	}
	if len(results) != 1 {
		return &halt{why: noPlace}
	}
	return j.stage(ctx, editCall(name, lines, results[0]))
}

// entryAt gives a line with what belongs to it: a heading's section, or a definition's comment, body and closing bracket.
func entryAt(lines []string, line int, prose bool) (first, end int) {
	first, end = line, line+1
	if level, _, _ := strings.Cut(lines[line], " "); prose && level != "" && strings.Trim(level, "#") == "" {
		for end < len(lines) && (!strings.HasPrefix(lines[end], "#") || strings.HasPrefix(lines[end], level+"#")) {
			end++
		}
		return first, end
	}
	for !prose && first > 0 && lineAbove.MatchString(lines[first-1]) {
		first--
	}
	for next := end; next < len(lines); next++ {
		if strings.TrimSpace(lines[next]) == "" {
			continue
		}
		depth := len(indentOf(lines[next])) - len(indentOf(lines[line]))
		if depth < 0 || depth == 0 && (prose || !strings.ContainsAny(strings.TrimSpace(lines[next])[:1], "})]")) {
			break
		}
		end = next + 1
	}
	return first, end
}

// lineAbove is a comment or a decorator.
var lineAbove = lazyregexp.New(`^(?://|#|@|/\*| \*)`)

// split also drops the blank lines that would be left doubled.
func split(lines []string, taken map[int]bool) (moved, kept []string) {
	gap := false
	for n, line := range lines {
		switch {
		case taken[n]:
			moved, gap = append(moved, line), len(kept) == 0 || kept[len(kept)-1] == ""
		case line != "" || !gap:
			kept, gap = append(kept, line), false
		}
	}
	for gap && len(kept) > 0 && kept[len(kept)-1] == "" {
		kept = kept[:len(kept)-1]
	}
	return moved, kept
}

func (j *job) addCall(ctx context.Context, name string, lines []string) llm.Call {
	text := strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n"
	switch {
	case !j.is(ctx, name, workspace.File):
		return call("write", "path", name, "content", text)
	case len(lines) > 1 && !isWord(name) && !filetype.IsTable(name) && (!listMark.MatchString(lines[0]) || lines[0][0] == '#'):
		text = "\n" + text
	}
	return call("append", "path", name, "text", text)
}

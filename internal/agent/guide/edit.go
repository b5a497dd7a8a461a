package guide

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

const (
	// editBytes is what a line is chosen from. It is twice that where no line fits well.
	editBytes     = 650
	maxAddedLines = 12
)

func isWord(name string) bool { return filetype.Named(name) == filetype.Word }

// removes is true of a step that was taken for a removal at some point.
func (s step) removes() bool {
	return slices.Contains(s.tried, "remove") || slices.Contains(s.tried, "delete")
}

// remove takes out an entry, unless the name of a file fits better than any line.
func (j *job) remove(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil {
		return err
	}
	own, byName, byLine := o.Terms.Own(), 0, 1
	for _, one := range o.Matches {
		byName, byLine = max(byName, own.Held(one.Path)), max(byLine, own.Held(one.Line+"\n"+one.Path)*min(own.Held(one.Line), 1))
	}
	if len(o.Matches) > 0 && len(j.named(ctx, s)) == 0 && (o.Matches[0].Line == "" || !isEditable(o.Matches[0].Path) || byName > 1 && byName >= byLine) {
		return j.organise(ctx, s)
	}
	return j.edit(ctx, s)
}

// edit changes, adds or deletes single lines or rows. The model first picks them, and then sees each alone.
func (j *job) edit(ctx context.Context, s step) error {
	return j.inPlace(ctx, s, func(s step, o overview, files []string) error {
		pages, err := j.pagesOf(ctx, files, o, look.Focus{Room: o.roomFor(editBytes), End: s.kind == "add"})
		if err != nil {
			return err
		}
		tables := xslices.Filter(pages, func(p page) bool {
			return p.grid != nil && (p.share >= nearlyBest || p.share >= closeTable && s.kind == "add" || p.path == pages[0].path)
		})
		if pages[0].grid != nil && !slices.ContainsFunc(pages, func(p page) bool { return p.grid == nil && p.share >= nearlyBest }) {
			return j.changeRows(ctx, s, tables, o.Terms)
		}
		entries, grows, err := j.pickEntries(ctx, s, pages, o.Terms)
		switch {
		case errors.Is(err, errWholeFile):
			return j.as(ctx, "delete", s)
		case grows != nil && grows.grid != nil:
			return j.changeRows(ctx, s, append([]page{*grows}, xslices.Filter(tables, func(p page) bool { return p.path != grows.path })...), o.Terms)
		case grows != nil:
			j.guessed = j.guessed || s.kind != "add" && len(grows.Pieces) > 0 || grows.share < leading
			return j.add(ctx, s, *grows)
		}
		// From the bottom up, so that the lines keep their numbers.
		slices.SortFunc(entries, func(a, b entry) int { return slices.Compare([]int{b.Line, b.Start}, []int{a.Line, a.Start}) })
		for i := 0; err == nil && i < len(entries); i++ {
			one := entries[i]
			if i > 0 {
				if one.page, err = j.pageOf(ctx, one.path, look.Focus{Terms: o.Terms, Room: editBytes}); err != nil {
					return err
				}
			}
			if s.kind == "edit" && one.isLogic() && !slices.Contains(s.tried, "rewrite") {
				s.files = []string{one.path}
				return j.as(ctx, "rewrite", s)
			}
			err = j.changeLine(ctx, s, one)
		}
		return err
	})
}

func (j *job) changeLine(ctx context.Context, s step, e entry) error {
	shapes := []shape{{field("To")}, {field("Cannot")}}
	switch {
	case s.kind == "comment" && isWord(e.path):
		shapes = []shape{{field("Comment")}}
	// An entry goes whole, but a box may be ticked and an enumeration may lose some words.
	case s.removes() && !strings.Contains(e.Text, ", ") && !strings.Contains(e.Text, "[ ]"):
		return j.stage(ctx, e.editing(s, ""))
	case s.removes():
		shapes = append(shapes, shape{field("Delete", "the whole line")})
	}
	place := e.path
	if e.Heading != "" && e.Heading != e.Text {
		place += ", section " + strings.Trim(e.Heading, "#[]:{ ")
	}
	q := question{
		lesson: "edit", label: "Working on " + e.path, files: []string{e.path}, form: oneOf(shapes...),
		message: j.standing + j.today() + j.wish(s) + "\nFile " + place + "\nLine: " + e.Text,
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		to := withoutRemark(strings.TrimSpace(answers[0].Value), e.Text, j.text)
		switch answers[0].Name {
		case "Comment":
			return j.stage(ctx, call("edit", "path", e.path, "old_string", e.Text, "new_string", e.Text, "comment", answers[0].Value))
		case "Delete":
			return j.stage(ctx, e.editing(s, ""))
		case "Cannot":
			to = e.Text
		}
		if to = withMarksOf(e.Text, to); to == e.Text {
			return j.unchanged(e.Text)
		}
		if err := j.checkGrounds(ctx, s, e, lineChange{e.Text, to}); err != nil {
			return err
		}
		// A small model tacks the request on to a line that it does not fit, and overwrites one where it should add.
		grown := strings.HasPrefix(to, strings.TrimRight(e.Text, "."))
		j.guessed = j.guessed || grown != (s.kind == "add") && (grown || isProse(e.path)) || grown && strings.HasSuffix(e.Text, ".")
		return j.stage(ctx, e.editing(s, to))
	})
}

// withMarksOf gives a new line the bullet and the closing comma of the old one. A box that is ticked gets no remark.
func withMarksOf(old, line string) string {
	if !listMark.MatchString(line) {
		line = listMark.FindString(old) + line
	}
	if end := old[len(old)-1:]; (end == "," || end == ";") && !strings.HasSuffix(line, end) {
		line += end
	}
	if ticked := strings.Replace(old, "[ ]", "[x]", 1); ticked != old && strings.HasPrefix(line, ticked) && len(ungrounded(line, ticked)) == 0 {
		return ticked
	}
	return line
}

// add puts new lines below the one that the model names.
func (j *job) add(ctx context.Context, s step, p page) error {
	q := question{
		lesson: "add", label: "Working on " + p.path, files: []string{p.path}, message: j.standing + j.around(s, p.String()+j.today(), "What is the new line?"),
		form: oneOf(shape{upTo(maxAddedLines, field("Add")), field("Below")}),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		all := entriesOf([]page{p})
		if len(all) == 0 {
			return j.stage(ctx, call("append", "path", p.path, "text", strings.Join(answers.All("Add"), "\n")))
		}
		above, found := nearest(all, answers.Get("Below"), j.terms(s))
		if !found {
			above = all[len(all)-1]
		}
		lines, mark := []string{p.Lines[above.Line]}, listMark.FindString(above.Text)
		for _, added := range answers.All("Add") {
			if added = withoutHeading(withoutRemark(added, above.Text, j.text), above.Heading); strings.ContainsAny(mark, "-*+") && !listMark.MatchString(strings.TrimSpace(added)) {
				added = strings.NewReplacer("x", " ", "X", " ").Replace(mark) + added
			}
			// Having written the new line, a small model may go on to copy old ones.
			if len(lines) == 1 || !slices.Contains(p.Lines, added) || len(look.TermsOf(added)) == 0 {
				lines = append(lines, indentOf(lines[0])+added)
			}
		}
		if err := j.checkGrounds(ctx, s, above, lineChange{updated: strings.Join(lines[1:], "\n")}); err != nil {
			return err
		}
		j.guessed = j.guessed || s.fullNames != "" && look.TermsOf(s.fullNames).Held(strings.Join(slices.Concat(p.Lines, lines), "\n")) == 0
		// A list takes any new entry, but among paragraphs one may already say otherwise.
		j.guessed = j.guessed || mark == "" && len(lines[0]) > hintBytes && !strings.HasPrefix(lines[0], "|")
		return j.stage(ctx, p.replacing(above.Line, lines...))
	})
}

// unchanged explains a reply that leaves its line as it is: an earlier step has seen to it, the request has no new value,
// or the place is another.
func (j *job) unchanged(line string) error {
	switch {
	case slices.ContainsFunc(j.diffs, func(diff tool.Diff) bool { return slices.Contains(linesOf(diff, '+'), line) }):
		return nil
	case !digitRun.MatchString(j.text) && digitRun.MatchString(line):
		return askValue(line)
	}
	return errElsewhere
}

var remark = lazyregexp.New(` +(?:\([^()]*\)|(?:#|//) .*)$`)

// withoutRemark cuts off a comment that the model has put at the end of a new line, in words of its own.
func withoutRemark(line, like, request string) string {
	if words := look.TermsOf(remark.FindString(line)); !remark.MatchString(like) && words.Held(request) < len(words) {
		return remark.ReplaceAllString(line, "")
	}
	return line
}

// withoutHeading cuts off the end of a new line that only repeats the heading above it.
func withoutHeading(line, heading string) string {
	if at := strings.LastIndex(line, ", "); at > 0 && strings.EqualFold(line[at+len(", "):], strings.Trim(heading, "#: ")) {
		return line[:at]
	}
	return line
}

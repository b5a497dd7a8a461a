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
	// editBytes is what a line is chosen from.
	editBytes     = 620
	maxLineEdits  = 8
	maxAddedLines = 12
)

func isWord(name string) bool { return filetype.Named(name) == filetype.Word }

// remove takes out an entry, unless what fits best is the name of a file.
func (j *job) remove(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err == nil && len(o.Matches) > 0 && len(j.named(ctx, s)) == 0 && (o.Matches[0].Line == "" || !isEditable(o.Matches[0].Path)) {
		return j.organise(ctx, s)
	}
	if err != nil {
		return err
	}
	return j.edit(ctx, s)
}

// edit changes, adds or deletes single lines, which the model picks from the real ones.
func (j *job) edit(ctx context.Context, s step) error {
	return j.inPlace(ctx, s, func(s step, name string) error {
		if filetype.IsWorkbook(name) {
			return j.editCells(ctx, s, name)
		}
		return j.editLines(ctx, s, name)
	})
}

// setsValue is a line of code that can be changed by itself. Logic takes its whole function.
var setsValue = lazyregexp.New(`^(?:#|//)|[^=!<>][=:] *(?:-?\d|["'\[]|(?i:true|false)\b)`)

func (j *job) editLines(ctx context.Context, s step, name string) error {
	excerpt, err := j.excerpt(ctx, name, look.Focus{Terms: j.terms(s), Room: editBytes, End: true})
	if err != nil {
		return err
	}
	if s.kind == "edit" && codeFile.MatchString(name) && !slices.Contains(s.tried, "rewrite") && !setsValue.MatchString(excerpt.Best().Text) {
		s.files = []string{name}
		return j.as(ctx, "rewrite", s)
	}
	changing, adding := shape{field("Change"), field("To")}, shape{upTo(maxAddedLines, field("Add")), field("Below")}
	if s.kind == "comment" && isWord(name) {
		changing = shape{field("On"), field("Comment")}
	}
	q := question{
		lesson: "edit", label: "Working on " + name, files: []string{name}, message: j.standing + shown(name, excerpt) + j.today() + j.wish(s),
		form: j.editForm(s, name, excerpt, changing, adding),
	}
	return j.fillOnLines(ctx, q, excerpt, func(answers llm.Answers) error {
		// Every change then starts with the line that it is about.
		if at := slices.IndexFunc(answers, func(one llm.Answer) bool { return one.Name == "Below" }); at > 0 {
			answers = slices.Concat(answers[at:at+1], answers[:at])
		}
		picked, err := j.pickedLines(ctx, s, name, excerpt, parts(withoutRemarks(answers, j.text), "Change", "Below", "Delete", "On"))
		if err != nil {
			return err
		}
		calls, err := lineCalls(name, excerpt, picked, s.kind)
		if err != nil {
			return j.unchanged(err, picked[0][0].Value)
		}
		changes := xslices.Map(picked, func(one llm.Answers) lineChange {
			if one[0].Name == "Below" {
				return lineChange{"", strings.Join(one.All("Add"), "\n")}
			}
			return lineChange{one[0].Value, one.Get("To")}
		})
		if err := j.checkGrounds(ctx, s, name, excerpt, changes); err != nil && s.kind != "comment" {
			return err
		}
		return j.stage(ctx, calls...)
	})
}

// unchanged explains a reply that leaves its line as it is: an earlier step has seen to it, the request has no new value,
// or the place is another.
func (j *job) unchanged(err error, line string) error {
	switch {
	case !errors.Is(err, errNoChange):
		return err
	case slices.ContainsFunc(j.diffs, func(diff tool.Diff) bool { return slices.Contains(linesOf(diff, '+'), line) }):
		return nil
	case !digitRun.MatchString(j.text) && digitRun.MatchString(line):
		return askValue(line)
	}
	return errElsewhere
}

// editForm lets the model change, add or delete an entry, and go on for as many lines as fit the request.
func (j *job) editForm(s step, name string, excerpt look.Excerpt, changing, adding shape) llm.Form {
	fitting := xslices.Filter(excerpt.Pieces, func(piece look.Piece) bool {
		return piece.Own > excerpt.Best().Own/3 && piece.Text[0] != '#' && (piece.Line > 0 || !filetype.IsTable(name))
	})
	anyLine := func(test func(line string) bool) bool {
		return slices.ContainsFunc(fitting, func(piece look.Piece) bool { return test(piece.Text) })
	}
	deleting := shape{field("Delete")}
	first, further := []shape{changing, adding, deleting}, changing
	switch {
	case len(excerpt.Pieces) == 0:
		return oneOf(adding[:1])
	case slices.Contains(s.tried, "remove"), slices.Contains(s.tried, "delete"):
		// An entry goes whole, but a box may be ticked and an enumeration may lose some words.
		if first, further = []shape{deleting}, deleting; !filetype.IsTable(name) && anyLine(func(line string) bool { return strings.Contains(line, ", ") || strings.Contains(line, "[ ]") }) {
			first = append(first, changing)
		}
	case s.kind == "add" && len(fitting) == 0:
		first = []shape{adding}
	case s.kind == "add":
		first = first[:2]
	case anyLine(func(line string) bool { return j.terms(s).Own().Held(line) > 1 }):
		first = []shape{changing, deleting} // the entry is there
	}
	form := oneOf(append(first, shape{field("Cannot")})...)
	if len(fitting) > 1 && s.kind != "add" {
		form = append(form, llm.Section{Shapes: []shape{further}, Most: min(len(fitting)-1, maxLineEdits), Optional: true})
	}
	return form
}

var remark = lazyregexp.New(` +(?:\([^()]*\)|(?:#|//) .*)$`)

// withoutRemarks cuts off a comment that the model has put at the end of a new line, in words of its own.
func withoutRemarks(answers llm.Answers, request string) llm.Answers {
	answers = slices.Clone(answers)
	for i, one := range answers {
		words := look.TermsOf(remark.FindString(one.Value))
		if (one.Name == "To" || one.Name == "Add") && i > 0 && !remark.MatchString(answers[i-1].Value) && words.Held(request) < len(words) {
			answers[i].Value = remark.ReplaceAllString(one.Value, "")
		}
	}
	return answers
}

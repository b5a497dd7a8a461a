package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

const (
	// editBytes is what a line is chosen from.
	editBytes     = 900
	maxLineEdits  = 8
	maxAddedLines = 12
)

func isWord(name string) bool { return filetype.Named(name) == filetype.Word }

// isEditable leaves out what only its name could tell of.
func isEditable(name string) bool {
	_, foreign := filetype.ForeignOf(name, nil)
	return isWord(name) || filetype.IsTable(name) || !filetype.MayBeReadable(name) && !foreign && !isPhoto.MatchString(name)
}

var isPhoto = lazyregexp.New(`(?i)\.(?:jpe?g|png|gif|webp|heic|tiff?|bmp)$`)

// inPlace does a step in the file that the model chooses.
func (j *job) inPlace(ctx context.Context, s step, change func(name string, terms look.Terms) error) error {
	if named := j.named(ctx, s); len(named) > 0 && !slices.ContainsFunc(named, isEditable) {
		return &halt{"I cannot change that kind of file.", code(named[0])}
	}
	q := quest{most: 1, passes: j.mayChange, missing: "I could not find the place for this. Which file and which entry do you mean?"}
	return j.locate(ctx, s, q, func(chosen []string, o overview) error { return change(chosen[0], o.Terms) })
}

// edit changes, adds or deletes single lines, which the model picks from the real ones.
func (j *job) edit(ctx context.Context, s step) error {
	return j.inPlace(ctx, s, func(name string, terms look.Terms) error {
		if filetype.IsWorkbook(name) {
			return j.editCells(ctx, s, name, terms)
		}
		return j.editLines(ctx, s, name, terms)
	})
}

// setsValue is a line of code that can be changed by itself. Logic takes its whole function.
var setsValue = lazyregexp.New(`^(?:#|//)|[^=!<>][=:] *(?:-?\d|["'\[]|(?i:true|false)\b)`)

func (j *job) editLines(ctx context.Context, s step, name string, terms look.Terms) error {
	excerpt, err := j.excerpt(ctx, name, look.Focus{Terms: terms, Room: editBytes, End: true})
	if err != nil {
		return err
	}
	if s.kind == "edit" && codeFile.MatchString(name) && !slices.Contains(s.tried, "rewrite") && !setsValue.MatchString(excerpt.Best().Text) {
		s.files = []string{name}
		return j.as(ctx, "rewrite", s)
	}
	adding := shape{upTo(maxAddedLines, field("Add")), field("Below", excerpt.Texts()...)}
	if len(excerpt.Pieces) == 0 {
		adding = adding[:1]
	}
	q := question{
		lesson: "edit", label: "Working on " + name, files: []string{name}, message: j.standing + shown(name, excerpt) + j.today() + j.wish(s),
		form: editForm(s, name, excerpt, terms, func(lines []string) []shape {
			if isWord(name) {
				return []shape{{field("Change", lines...), field("To"), optional(field("Tracked", "yes"))}, {field("On", lines...), field("Comment")}}
			}
			return []shape{{field("Change", lines...), field("To")}}
		}, adding),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		if answers[0].Name == "Cannot" {
			return errElsewhere
		}
		answers, err := j.settleRivals(ctx, s, excerpt, answers)
		if err != nil {
			return err
		}
		// Every change then starts with the line that it is about.
		if at := slices.IndexFunc(answers, func(one llm.Answer) bool { return one.Name == "Below" }); at > 0 {
			answers = slices.Concat(answers[at:at+1], answers[:at])
		}
		calls, err := lineCalls(name, excerpt, parts(withoutRemarks(answers, j.text), "Change", "Below", "Delete", "On"), s.kind == "add")
		if errors.Is(err, errNoChange) {
			return cmp.Or(j.needValue(ctx, answers[0].Value), err)
		}
		if err != nil {
			return err
		}
		return j.stageChecked(ctx, s, calls...)
	})
}

// editForm lets the model change, add or delete an entry. Left free, a small model goes on down the file, so what
// it alters must hold a word of the step, unless that is the one line of a change.
func editForm(s step, name string, excerpt look.Excerpt, terms look.Terms, changing func(lines []string) []shape, adding shape) llm.Form {
	all := excerpt.Texts()
	if len(all) == 0 {
		return oneOf(adding)
	}
	best := slices.Max(xslices.Map(all, terms.Fit))
	fitting := xslices.Filter(all, func(line string) bool { return terms.Fit(line) > best/3 && !strings.HasPrefix(line, "## ") })
	var first, further []shape
	if len(fitting) > 0 {
		further = changing(fitting)
	}
	switch {
	case slices.Contains(s.tried, "remove"), slices.Contains(s.tried, "delete"):
		// A row goes whole, while a sentence may only lose some words.
		if first = []shape{{field("Delete", all...)}}; !filetype.IsTable(name) {
			first = append(first, changing(all)...)
		}
		if further = nil; len(fitting) > 0 {
			further = []shape{{field("Delete", fitting...)}}
		}
	case s.kind == "add":
		first = append(slices.Clip(further), adding)
	default:
		first = append(changing(all), adding, shape{field("Delete", all...)})
	}
	form := oneOf(append(first, shape{field("Cannot")})...)
	if len(fitting) > 1 {
		form = append(form, llm.Section{Shapes: further, Most: min(len(fitting)-1, maxLineEdits), Optional: true})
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

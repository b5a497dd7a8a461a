package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

const (
	// listingBytes is about 300 tokens, or twelve seconds of reading on two cores.
	listingBytes = 1100
	// maxHints is how many files are shown with a line, and hintBytes how much of each.
	maxHints  = 4
	hintBytes = 110
	// closeSecond is the share of the best score from which another file is worth showing.
	closeSecond = 0.45
	wordsTokens = 28
	none        = "none"
)

// named gives the files that a step spells out, or else those that the user attached.
func (j *job) named(ctx context.Context, s step) []string {
	if len(s.files) > 0 {
		return s.files
	}
	// The model may make up a name, so the request must have it too, or an earlier turn.
	named := look.Named(j.words(s), j.files)
	real := look.Named(j.text+" "+j.earlier+" "+j.open.Path, j.files)
	if named = xslices.Filter(named, func(name string) bool { return slices.Contains(real, name) }); len(named) > 0 {
		return named
	}
	for _, one := range j.attached {
		named = append(named, one.Path)
	}
	if len(named) == 0 { // it may be one that git ignores
		named = xslices.Map(strings.Fields(j.words(s)), func(word string) string { return strings.TrimRight(strings.Trim(word, "`\"'(),:;?!"), ".") })
		named = xslices.Filter(named, func(word string) bool { return strings.Contains(word, ".") && strings.Contains(j.text, word) })
	}
	return slices.Compact(slices.Sorted(slices.Values(xslices.Filter(named, func(name string) bool { return j.is(ctx, name, workspace.File) }))))
}

func (j *job) is(ctx context.Context, typed string, kind workspace.Kind) bool {
	name, err := workspace.CleanIn(j.env.Files, typed)
	if err != nil {
		return false
	}
	info, err := j.ahead.Files.Stat(ctx, name)
	return err == nil && info.Kind == kind
}

func anyFile(string) bool { return true }

// errElsewhere says that the step is not about the files that were tried.
var errElsewhere = errors.New("the place is not in this file")

// maxPlaces is how often the model may choose files for one step.
const maxPlaces = 3

// A quest says what locate looks for.
type quest struct {
	// most is how many files may be chosen at once, among those that pass and the extra choices.
	most   int
	passes func(string) bool
	extra  func(overview) []string
	// missing is what the user hears if none will do.
	missing string
}

// locate has the model choose files and hands them to use. If that fails with errElsewhere, the model chooses among the rest.
func (j *job) locate(ctx context.Context, s step, q quest, use func(chosen []string, o overview) error) (err error) {
	named := xslices.Filter(j.named(ctx, s), q.passes)
	if s, err = j.synonyms(ctx, s); err != nil {
		return err
	}
	var tried []string
	if len(named) > 0 && len(named) <= q.most {
		if err := use(named, overview{Ranking: look.Ranking{Terms: look.TermsOf(j.words(s))}}); !errors.Is(err, errElsewhere) {
			return err
		}
		tried = named
	}
	o, err := j.overview(ctx, s, q.passes)
	if q.extra != nil {
		o.choices = slices.Concat(o.choices, q.extra(o))
	}
	for try := min(len(tried), 1); err == nil && try < maxPlaces; try++ {
		choices := slices.DeleteFunc(slices.Clone(o.choices), func(name string) bool { return slices.Contains(tried, name) })
		if len(choices) == 0 {
			break
		}
		// The model is a poor judge of files, so the best matches get their turn before it chooses again.
		if untried := xslices.Filter(o.hinted, func(name string) bool { return slices.Contains(choices, name) }); try == 1 && len(untried) > 0 {
			untried = untried[:min(len(untried), q.most)]
			if err := use(untried, overview{Ranking: o.Ranking}); !errors.Is(err, errElsewhere) {
				return err
			}
			tried = append(tried, untried[0])
			continue
		}
		message := o.text + j.wish(s)
		if len(tried) > 0 {
			message += "\nIt is not in " + strings.Join(tried, ", ") + "."
		}
		var answers llm.Answers
		settled := try == 0 && o.isClear() && j.earlier == ""
		if !settled || q.extra != nil {
			answers, err = j.answersTo(ctx, question{
				lesson: "locate", label: "Finding the place", message: message, files: o.hinted, form: oneOf(shape{upTo(q.most, field("File", choices...))}),
			})
		}
		chosen := slices.Compact(answers.All("File"))
		if settled && !slices.ContainsFunc(chosen, isCollection) && !slices.Contains(chosen, o.hinted[0]) {
			chosen = o.hinted[:1:1]
		}
		if tried = append(tried, chosen...); err == nil {
			if err := use(chosen, o); !errors.Is(err, errElsewhere) {
				return err
			}
		}
	}
	return cmp.Or(err, error(&halt{q.missing, strings.TrimSpace(j.stepNamed(ctx, s) + " " + asText(o.Unread))}))
}

func (j *job) stepNamed(ctx context.Context, s step) string {
	if len(j.steps) < 2 {
		return ""
	}
	return "(" + asText(j.say(ctx, s.task)) + ")"
}

// excerpt gives the lines of a file that fit some terms, as the staged calls will leave it.
func (j *job) excerpt(ctx context.Context, name string, focus look.Focus) (look.Excerpt, error) {
	if j.env.Withheld(name) {
		return look.Excerpt{}, &halt{"That is a secret file, so I did not open it. You can open it in the editor.", code(name)}
	}
	view, err := j.ahead.ViewAttached(ctx, name)
	if err != nil {
		return look.Excerpt{}, unreadable(ctx, err)
	}
	for line := j.open.First; name == j.open.Path && line > 0 && line <= min(j.open.Last, view.LineCount()); line++ {
		focus.Pinned = append(focus.Pinned, line-1)
	}
	focus.Room = min(focus.Room, j.env.Budget/2)
	return look.Choose(view.Lines(1, view.LineCount()), focus), nil
}

func unreadable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &halt{"I could not read the file.", asText(firstLine(err.Error()))}
}

func shown(name string, excerpt look.Excerpt) string {
	return "File " + name + ":\n" + excerpt.String() + "\n\n"
}

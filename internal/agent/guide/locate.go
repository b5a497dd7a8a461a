package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

const none = "none"

// named gives the files that a step spells out, or else those that the user attached.
func (j *job) named(ctx context.Context, s step) []string {
	if len(s.files) > 0 {
		return slices.Sorted(slices.Values(s.files))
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
		named = xslices.Filter(typedWords(j.words(s)), func(word string) bool { return strings.Contains(word, ".") && strings.Contains(j.text, word) })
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

// pickShare is what the model's choice adds to a file's score. By names alone it is right about half of the time.
const pickShare = 0.5

// locate ranks the files that pass. Unless the request names them or one fits far better than the rest, the model proposes
// other words, which is how "car" finds "vehicle", and picks a file or a collection. It is not shown the ranking, so that
// each can make up for the other.
func (j *job) locate(ctx context.Context, s *step, passes func(string) bool, collections bool) (o overview, picked string, err error) {
	if named := xslices.Filter(j.named(ctx, *s), passes); len(named) > 0 {
		o, err = j.rankOnly(ctx, *s, named)
		return o, "", err
	}
	o, err = j.overview(ctx, *s, passes)
	if s.fullNames = o.FullNames(j.text); s.fullNames != "" {
		o, err = j.overview(ctx, *s, passes)
	}
	if err != nil || o.isClear() && (collections || o.isSure()) || len(o.choices) == 0 {
		return o, "", err
	}
	choices := o.choices
	if collections {
		choices = slices.Concat(choices, j.collections(o))
	}
	task := s.task // in English, or the model would take the request's language for the folder's
	if j.words(*s) == j.text {
		task = brief(j.text, planBytes)
	} else if len(j.steps) > 1 && j.inEnglish() {
		task = cmp.Or(brief(s.said, planBytes), task)
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "locate", label: "Finding the place", message: "Folder:\n" + o.Text + "\nTask: " + task,
		form: oneOf(shape{field("Language"), field("Words"), field("File", choices...)}),
	})
	if _, failed := errors.AsType[fault](err); err != nil && !failed {
		return o, "", err
	}
	s.synonyms, picked = answers.Get("Words"), answers.Get("File")
	o, err = j.overview(ctx, *s, passes)
	favoured, share := j.matching(picked), pickShare
	if namesakes := j.namesakes(picked); collections && len(namesakes) >= minCollection {
		favoured = namesakes // which the model cannot tell apart by their names
	}
	if len(o.Matches) > 0 && o.Terms.Own().Held(o.Matches[0].Line) > 1 && !collections {
		share /= 2
	}
	o.Favour(xslices.Filter(favoured, passes), share)
	return o, picked, err
}

// rankOnly is an overview of files that are all meant, or one of which is.
func (j *job) rankOnly(ctx context.Context, s step, files []string) (o overview, err error) {
	o.Ranking, err = look.Rank(ctx, j.ahead, files, j.terms(s))
	o.Keep(files, 1)
	return o, err
}

// notThere is the end of a search for a step's place.
func (j *job) notThere(ctx context.Context, s step, o overview, why string) error {
	return &halt{why, strings.TrimSpace(j.stepNamed(ctx, s) + " " + asText(o.Unread))}
}

func (j *job) stepNamed(ctx context.Context, s step) string {
	if len(j.steps) < 2 {
		return ""
	}
	return "(" + j.wording(ctx, s) + ")"
}

// wording is a step as the user is shown it.
func (j *job) wording(ctx context.Context, s step) string {
	if j.inEnglish() || s.said == "" {
		return asText(j.say(ctx, s.task))
	}
	return asText(s.said)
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

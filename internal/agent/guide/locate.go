package guide

import (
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

// locate ranks the files that pass. Unless the request names them, the model proposes other
// words, which is how "car" finds "vehicle". It is not asked to pick a file: by their names it misses two times in three.
func (j *job) locate(ctx context.Context, s *step, passes func(string) bool) (o overview, err error) {
	if named := xslices.Filter(j.named(ctx, *s), passes); len(named) > 0 {
		return j.rankOnly(ctx, *s, named)
	}
	o, err = j.overview(ctx, *s, passes)
	if s.fullNames = o.FullNames(j.text); s.fullNames != "" {
		j.quoted = append(j.quoted, o.Paths()...)
	}
	if err != nil || o.isClear() && s.fullNames == "" || len(o.choices) == 0 {
		return o, err
	}
	if err = j.propose(ctx, s, o); err != nil {
		return o, err
	}
	return j.overview(ctx, *s, passes)
}

// rankOnly is an overview of files that are all meant, or one of which is.
func (j *job) rankOnly(ctx context.Context, s step, files []string) (o overview, err error) {
	o.Ranking, err = look.Rank(ctx, j.ahead, files, j.terms(s))
	o.Keep(files, 1)
	o.named = true
	return o, err
}

// notThere is the end of a search for a step's place.
func (j *job) notThere(ctx context.Context, s step, o overview, why string) error {
	detail := j.stepNamed(ctx, s)
	if len(o.Unread) > 0 {
		detail += " " + j.say(ctx, "I could not read all of these:") + list(xslices.Map(o.Unread, code))
	}
	return &halt{why, strings.TrimSpace(detail)}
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

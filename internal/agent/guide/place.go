package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

const noPlace = "I could not find the place for this. Which file and which entry do you mean?"

func isEditable(name string) bool {
	return isWord(name) || filetype.IsTable(name) || look.HasText(name) && !filetype.MayBeReadable(name)
}

// inPlace does a step in the file that fits best, or in a close second if it is not in that one.
func (j *job) inPlace(ctx context.Context, s step, change func(s step, name string) error) error {
	const closeEnough = 0.6
	if named := j.named(ctx, s); len(named) > 0 && !slices.ContainsFunc(named, isEditable) {
		return &halt{"I cannot change that kind of file.", code(named[0])}
	}
	o, picked, err := j.locate(ctx, &s, j.mayChange, false)
	if err != nil {
		return err
	}
	// No check can tell that new code is in the wrong file, so one word in common must not be all that speaks for it.
	if best := first(o.Paths(), 1); picked != "" && len(best) > 0 && best[0] != picked && codeFile.MatchString(best[0]) && j.earlier == "" && j.failure == nil &&
		o.Terms.Own().Held(best[0]+"\n"+j.contentOf(ctx, best[0])) < 2 && o.Terms.Held(best[0]+"\n"+o.Matches[0].Line) < 2 {
		return j.notThere(ctx, s, o, noPlace)
	}
	if twins := o.Twins(); len(twins) > 1 && len(s.files) == 0 && j.earlier == "" && s.kind != "add" {
		if all, err := j.meansAll(ctx, s); err != nil || !all {
			return cmp.Or(err, askWhich(xslices.Map(twins, code)))
		}
		for _, name := range twins {
			if err = change(s, name); err != nil {
				break
			}
		}
		if !errors.Is(err, errElsewhere) {
			return err
		}
		return j.notThere(ctx, s, o, noPlace)
	}
	for _, name := range first(o.Near(closeEnough), maxTries) {
		if err := change(s, name); !errors.Is(err, errElsewhere) {
			return err
		}
	}
	return j.notThere(ctx, s, o, noPlace)
}

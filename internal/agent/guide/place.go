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

// inPlace does a step in the file that fits best, or asks if that is in doubt.
func (j *job) inPlace(ctx context.Context, s step, change func(s step, name string) error) error {
	if named := j.named(ctx, s); len(named) > 0 && !slices.ContainsFunc(named, isEditable) {
		return &halt{"I cannot change that kind of file.", code(named[0])}
	}
	o, picked, err := j.locate(ctx, &s, j.mayChange, false)
	if err != nil {
		return err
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
	best := first(o.Paths(), 1)
	// A small model changes something in whatever file it is shown, so the ranking and its own pick must agree.
	if len(best) > 0 && picked != "" && picked != best[0] && j.failure == nil && !slices.Contains(j.pastFiles, best[0]) && j.open.Path != best[0] {
		return askWhich([]string{code(best[0]), code(picked)})
	}
	if len(o.choices) == 0 { // any of those that the user has named
		best = first(o.Paths(), maxTries)
	}
	for _, name := range best {
		if err := change(s, name); !errors.Is(err, errElsewhere) {
			return err
		}
	}
	return j.notThere(ctx, s, o, noPlace)
}

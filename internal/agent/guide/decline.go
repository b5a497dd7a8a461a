package guide

import (
	"context"
)

func (j *job) decline(ctx context.Context, s step) error {
	return j.declineWith(ctx, s, "I cannot do that, because I can only read and change the files in this folder. Should I note it in a file instead?")
}

// declineWith looks at the folder first, since a word like "book" or "cancel" may only mean a line in a file.
func (j *job) declineWith(ctx context.Context, s step, why string) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil {
		return err
	}
	if len(o.hinted) > 0 && len(s.tried) == 1 {
		answers, err := j.answersTo(ctx, question{
			lesson: "outside", label: "Looking through the folder", message: o.text + j.wish(s), files: o.hinted,
			form: oneOf(shape{field("Needs"), field("Kind", "outside", "edit", "ask")}),
		})
		if err != nil {
			return err
		}
		if answers.Get("Kind") != "outside" {
			return j.as(ctx, answers.Get("Kind"), s)
		}
	}
	return &halt{why: why}
}

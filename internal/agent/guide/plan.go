package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

const (
	maxSteps = 6
	// planBytes is how much of a long request decides its kind. The steps get all of it.
	planBytes = 1500
)

// plan has the model split the request into steps, and choose the kind of each.
func (j *job) plan(ctx context.Context) error {
	if slices.ContainsFunc(j.attached, func(one transcript.Attachment) bool { return one.Sent == transcript.SentImage }) {
		j.steps = []step{{kind: "chat"}} // only the conversation itself holds a picture
		return nil
	}
	if settled, err := j.settleDoubt(ctx); settled || err != nil {
		return err
	}
	names := slices.Concat(xslices.Map(kinds(), func(one kind) string { return one.name }), j.toolKinds())
	message := j.describeTools() + j.earlier
	if j.open.Path != "" {
		message += "Open file: " + j.open.Path + "\n"
	}
	if j.earlier != "" {
		message += "Now: "
	}
	form := llm.Form{
		{Shapes: []shape{{field("Language")}}},
		{Shapes: xslices.Map(names, func(name string) shape { return shape{field(name)} }), Most: maxSteps},
	}
	answers, err := j.answersTo(ctx, question{lesson: "plan", label: "Working out what is asked", message: message + brief(j.text, planBytes), form: form})
	if err != nil {
		return err
	}
	j.language = strings.TrimSpace(answers[0].Value)
	for _, one := range answers[1:] {
		if !slices.ContainsFunc(j.steps, func(other step) bool { return other.task == one.Value }) {
			j.steps = append(j.steps, step{kind: one.Name, task: one.Value})
		}
	}
	return nil
}

package agent

import (
	"context"
	"errors"

	"alcove/internal/guide"
	"alcove/internal/llm"
	"alcove/internal/tool"
	"alcove/internal/transcript"
)

// Options are the user's settings that shape a turn.
type Options struct {
	Window   int
	Guidance guide.Setting
}

// begin learns what it can of the model, and records the request. The request is recorded even if the rest fails.
func (t *Turn) begin(ctx context.Context, request string) error {
	var info llm.Info
	err := t.persist(ctx, func() (err error) {
		info, err = t.Model.Describe(ctx)
		return err
	})
	if err != nil {
		return errors.Join(err, t.record(ctx, transcript.Entry{Kind: transcript.User, Text: request}))
	}
	t.resize(windowOf(t.Options.Window, info.Window))
	t.guide = guide.New(t.Options.Guidance, info, t.Tools, t.Env)
	t.Gate.Vet = t.guide.Vet
	return t.hear(ctx, transcript.Entry{Text: request})
}

func (t *Turn) resize(window int) { t.window, t.Env.Budget = window, tool.BudgetFor(window) }

// hear records a message of the user's, with what Alcove adds to it for the model.
func (t *Turn) hear(ctx context.Context, message transcript.Entry) error {
	var briefing guide.Briefing
	err := t.Gate.Read(ctx, t.Env)
	if err == nil {
		t.Watcher.Activity(Activity{Label: "Looking through the project"})
		briefing, err = t.guide.Brief(ctx, message, t.Log.Entries())
	}
	message.Kind, message.Context, message.Included, message.Seen = transcript.User, briefing.Text, briefing.Included, briefing.Seen
	return errors.Join(err, t.record(ctx, message))
}

// steer takes in what the user has typed since the last step, and reports whether there was any.
func (t *Turn) steer(ctx context.Context) (steered bool, err error) {
	for ctx.Err() == nil && err == nil {
		text, waiting := t.Steering()
		if !waiting {
			break
		}
		steered, err = true, t.hear(ctx, transcript.Entry{Text: text, Steering: true})
	}
	return steered, err
}

package agent

import (
	"cmp"
	"context"
	"errors"

	"alcove/internal/guide"
	"alcove/internal/tool"
	"alcove/internal/transcript"
)

// DefaultWindow is assumed where neither the user nor the server gives a size.
const DefaultWindow = 32768

// Options are the user's settings that shape a turn.
type Options struct {
	Window   int
	Guidance guide.Setting
}

// begin records the request, with what Alcove adds to it. The request is recorded even if the rest fails.
func (t *Turn) begin(ctx context.Context, request string) error {
	briefing, err := t.prepare(ctx, request)
	return errors.Join(err, t.record(ctx, transcript.Entry{
		Kind: transcript.User, Text: request, Context: briefing.Text, Included: briefing.Included, Seen: briefing.Seen,
	}))
}

func (t *Turn) prepare(ctx context.Context, request string) (guide.Briefing, error) {
	if err := t.reach(ctx); err != nil {
		return guide.Briefing{}, err
	}
	t.Watcher.Activity(Activity{Label: "Waiting for the model"})
	info, err := t.Model.Describe(ctx)
	if err != nil {
		return guide.Briefing{}, err
	}
	t.Env.Budget = tool.BudgetFor(cmp.Or(t.Options.Window, info.Window, DefaultWindow))
	t.guide = guide.New(t.Options.Guidance, info, t.Tools, t.Env)
	if err := t.Gate.Read(ctx, t.Env); err != nil {
		return guide.Briefing{}, err
	}
	t.Watcher.Activity(Activity{Label: "Looking through the project"})
	t.Env.Seen = transcript.Project(t.Log.Entries()).Seen
	return t.guide.Brief(ctx, request)
}

func (t *Turn) reach(ctx context.Context) error {
	return t.Gate.Pass(ctx, Question{Title: "Use the model's server"}, t.Hosts...)
}

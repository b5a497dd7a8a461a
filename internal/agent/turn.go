// Package agent runs a turn: it asks the model, passes each call through the gate, and records all of it.
package agent

import (
	"context"
	"errors"
	"strings"

	"alcove/internal/guide"
	"alcove/internal/llm"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/transcript"
)

const maxSteps = 100

// Turn is one request of the user's, from the first step to the last.
type Turn struct {
	Model llm.Model
	// Hosts is the permission that reaching the model takes; it is empty for a model in the tab.
	Hosts   []policy.Need
	Options Options
	Log     *transcript.Log
	Tools   tool.Set
	Env     *tool.Env
	Gate    *Gate
	Watcher Watcher

	guide *guide.Guide
	usage llm.Usage
}

// Run plays the turn and returns its last entry. It fails only if that could not be stored.
func (t *Turn) Run(ctx context.Context, request string) (transcript.Entry, error) {
	reason, err := transcript.Failed, t.begin(ctx, request)
	if err == nil {
		reason, err = t.loop(ctx)
	}
	end := ending(reason, err, ctx.Err() != nil)
	end.Usage = t.usage
	return Finish(ctx, t.Log, t.Env.Journal, end)
}

func (t *Turn) loop(ctx context.Context) (transcript.Reason, error) {
	for range maxSteps {
		reply, err := t.ask(ctx)
		if err != nil {
			return transcript.Failed, err
		}
		for _, call := range reply.Calls {
			if err := t.record(ctx, t.perform(ctx, call)); err != nil {
				return transcript.Failed, err
			}
		}
		switch {
		case len(reply.Calls) > 0:
		case reply.CutOff:
			return transcript.CutOff, nil
		default:
			return transcript.Done, nil
		}
	}
	return transcript.OutOfSteps, nil
}

// perform turns a call into its result, whatever happens.
func (t *Turn) perform(ctx context.Context, call llm.Call) transcript.Entry {
	result, err := t.attempt(ctx, call)
	if _, refused := errors.AsType[*RefusedError](err); refused {
		t.guide.Refused()
	}
	if err != nil {
		result.Text = strings.ReplaceAll(err.Error(), context.Canceled.Error(), "stopped by the user")
	}
	return transcript.Entry{
		Kind: transcript.Result, CallID: call.ID, Name: call.Name, OK: err == nil,
		Text: result.Text, Diffs: result.Diffs, Seen: result.Seen,
	}
}

func (t *Turn) attempt(ctx context.Context, call llm.Call) (tool.Result, error) {
	if err := ctx.Err(); err != nil {
		return tool.Result{}, err
	}
	if call.Problem != "" {
		return tool.Result{}, errors.New(call.Problem)
	}
	chosen, err := t.Tools.Find(call.Name)
	if err != nil {
		return tool.Result{}, err
	}
	t.Watcher.Activity(Activity{Label: "Running " + chosen.Name})
	t.Env.Seen = transcript.Project(t.Log.Entries()).Seen
	return t.Gate.Run(ctx, t.Env, chosen, call.Args)
}

func (t *Turn) record(ctx context.Context, entry transcript.Entry) error {
	entry.Turn = t.Env.Turn
	return t.Log.Append(ctx, entry)
}

package agent

import (
	"context"
	"errors"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/transcript"
)

// Watcher is told what a turn is doing between its entries.
type Watcher interface {
	Delta(Delta)
	Activity(Activity)
}

// Delta is a piece of the reply in progress.
type Delta struct {
	Text     string `json:"text,omitempty"`
	Thinking string `json:"thinking,omitempty"`
	Reset    bool   `json:"reset,omitempty"`
}

// Activity is what a turn is busy with, and how far it has got if that is known.
type Activity struct {
	Label       string `json:"label"`
	Done        int    `json:"done,omitempty"`
	Total       int    `json:"total,omitempty"`
	SecondsLeft int    `json:"secondsLeft,omitempty"`
}

// ask gets the model's next reply and records it, or as much of it as arrived.
func (t *Turn) ask(ctx context.Context) (llm.Reply, error) {
	prompt := transcript.Project(t.Log.Entries())
	t.Env.Seen = prompt.Seen
	reply, err := t.guide.Next(ctx, prompt.Messages, t.complete)
	if err != nil && strings.TrimSpace(reply.Text) == "" {
		return reply, err
	}
	return reply, errors.Join(err, t.record(ctx, transcript.Entry{
		Kind: transcript.Assistant, Text: reply.Text, Thinking: reply.Thinking, Calls: reply.Calls,
		Usage: reply.Usage, Opaque: reply.Opaque,
	}))
}

// complete is the only place where a turn calls the model. An aside is not shown as it arrives.
func (t *Turn) complete(ctx context.Context, request llm.Request, aside bool) (llm.Reply, error) {
	if err := t.reach(ctx); err != nil {
		return llm.Reply{}, err
	}
	t.Watcher.Activity(Activity{Label: "Waiting for the model"})
	reply, err := t.Model.Complete(ctx, request, func(delta llm.Delta) {
		if delta.Progress != nil {
			t.Watcher.Activity(reading(*delta.Progress))
			return
		}
		// llama.cpp sends the white space that ends its template before it has read the prompt.
		if strings.TrimSpace(delta.Text+delta.Thinking) != "" {
			t.Watcher.Activity(Activity{Label: "Writing"})
		}
		if !aside {
			t.Watcher.Delta(Delta{Text: delta.Text, Thinking: delta.Thinking})
		}
	})
	t.usage.Prompt += reply.Usage.Prompt
	t.usage.Cached += reply.Usage.Cached
	t.usage.Output += reply.Usage.Output
	return reply, err
}

func reading(progress llm.Progress) Activity {
	if progress.Read >= progress.Total {
		return Activity{Label: "Writing"}
	}
	activity := Activity{Label: "Reading the prompt", Done: progress.Read - progress.Cached, Total: progress.Total - progress.Cached}
	if activity.Done > 0 {
		activity.SecondsLeft = 1 + int(progress.Millis/1000*float64(activity.Total-activity.Done)/float64(activity.Done))
	}
	return activity
}

package agent

import (
	"context"

	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

// askGuide gets the next reply, and lends the guide what it needs for that.
func (t *Turn) askGuide(ctx context.Context) (llm.Reply, error) {
	return t.guide.Next(ctx, guide.Turn{Entries: t.Log.Entries, Ask: t.complete, Perform: t.performForGuide})
}

// performForGuide treats the calls that the guide has worked out like any model's.
func (t *Turn) performForGuide(ctx context.Context, reply llm.Reply, guessed bool) ([]transcript.Entry, error) {
	if err := t.record(ctx, transcript.Entry{Kind: transcript.Assistant, Text: reply.Text, Calls: reply.Calls}); err != nil {
		return nil, err
	}
	before := len(t.Log.Entries())
	t.refused, t.Gate.guessing = false, guessed
	_, err := t.act(ctx, reply.Calls)
	t.Gate.guessing = false
	results := xslices.Filter(t.Log.Entries()[before:], func(entry transcript.Entry) bool { return entry.Kind == transcript.Result })
	switch {
	case err != nil:
	case t.objected || isClosed(t.spoken()):
		err = guide.ErrOvertaken
	case t.refused:
		err = guide.ErrRefused
	}
	return results, err
}

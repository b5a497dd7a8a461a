package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
)

const (
	retryNotice   = "Trying again."
	brokeOffNudge = "Your reply broke off. Go on from there."
)

// ErrNothingToRetry refuses to go on with a conversation whose last turn has run to its end.
var ErrNothingToRetry = errors.New("the last turn did not end early, so there is nothing to try again; send a message")

// CanRetry reports whether a conversation ends with a turn that stopped early.
func CanRetry(entries []transcript.Entry) bool {
	since := transcript.SinceRequest(entries)
	return len(since) > 0 && since[len(since)-1].Kind == transcript.End && since[len(since)-1].Reason != transcript.Done
}

// Retry goes on with the conversation as it stands, in a turn that adds no message of the user's.
func (t *Turn) Retry(ctx context.Context) (transcript.Entry, error) {
	start := transcript.Entry{Kind: transcript.Notice, About: transcript.AboutRetry, Text: retryNotice}
	t.resumed = t.unfinishedRun(t.Log.Entries())
	err := t.describeModel(ctx)
	if err == nil {
		err = t.Gate.Read(ctx, t.Env)
	}
	if err == nil {
		err = t.briefAgain(ctx, &start)
	}
	err = errors.Join(err, t.record(ctx, start))
	// Many servers refuse a prompt that ends with the model's own words.
	if sent := transcript.Project(t.Log.Entries()).Messages; err == nil && sent[len(sent)-1].Role == llm.Assistant {
		err = t.record(ctx, transcript.Entry{Kind: transcript.Nudge, Text: brokeOffNudge})
	}
	return t.loop(ctx, err)
}

// briefAgain puts into start what Alcove would have added to the latest request, if it never got to read that one.
func (t *Turn) briefAgain(ctx context.Context, start *transcript.Entry) error {
	entries := t.Log.Entries()
	since := transcript.SinceRequest(entries)
	request, earlier, paths := since[0], slices.Clip(entries[:len(entries)-len(since)]), unread(entries)
	answered := slices.ContainsFunc(since, func(entry transcript.Entry) bool { return entry.Kind == transcript.Assistant })
	if answered || request.Context != "" || len(paths) != len(request.Attachments) {
		return nil
	}
	heard, err := t.brief(ctx, Message{Text: request.Text, Attachments: paths}, request.Steering, earlier)
	if err == nil {
		transcript.MoveBriefing(&heard, start)
	}
	return cmp.Or(err, ctx.Err())
}

// followChoice moves the turn to the model and options that the user has chosen since its last step.
func (t *Turn) followChoice(ctx context.Context) error {
	if t.Rechosen == nil {
		return nil
	}
	choice, err := t.Rechosen()
	if choice == nil || err != nil {
		return err
	}
	t.Choice = *choice
	return t.describeModel(ctx)
}

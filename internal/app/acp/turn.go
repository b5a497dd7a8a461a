package acp

import (
	"context"
	"errors"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/work"
	"alcove/internal/llm"
)

// pause lets events gather, so that a noisy command does not flood the editor.
const pause = 25 * time.Millisecond

var stopReasons = map[transcript.Reason]sdk.StopReason{
	transcript.Cancelled:  sdk.StopReasonCancelled,
	transcript.CutOff:     sdk.StopReasonMaxTokens,
	transcript.OutOfSteps: sdk.StopReasonMaxTurnRequests,
}

// prompt runs one message to its end. The SDK stops a turn when the next message comes, so that one waits here.
func (s *session) prompt(ctx context.Context, blocks []sdk.ContentBlock) (sdk.StopReason, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(s.life, stop)()
	if ctx.Err() != nil || s.life.Err() != nil {
		return sdk.StopReasonCancelled, nil
	}
	shown := newChat(s, stop)
	reason := sdk.StopReasonEndTurn
	message, err := s.message(ctx, blocks)
	if report, isCommand, failed := s.command(ctx, message.Text); isCommand {
		shown.remark(plain(report))
		err = failed
	} else if err == nil {
		reason, err = s.turn(ctx, shown, message)
	}
	if ctx.Err() != nil {
		return sdk.StopReasonCancelled, nil // the protocol wants no error for a cancelled turn
	}
	return reason, err
}

func (s *session) turn(ctx context.Context, shown *chat, message agent.Message) (sdk.StopReason, error) {
	if chosen := s.core.Settings.Cached(); chosen.BaseURL == "" || chosen.Model == "" {
		return "", ErrNoModel
	}
	heard := &inbox{filled: make(chan struct{}, 1)}
	s.core.Events.Listen(heard.put)
	defer s.core.Events.Listen(func(string, any) {})
	play, err := s.core.Turns.Send(ctx, message)
	if err != nil {
		return "", err
	}
	shown.remark(s.caveat)
	s.caveat, s.undone = "", nil
	var outcome work.Outcome
	over := make(chan struct{})
	go func() {
		defer close(over)
		outcome, err = play()
	}()
	heard.deliver(over, func(events []any) { shown.follow(ctx, events) })
	s.announceTitle(ctx)
	switch reason, early := stopReasons[outcome.Reason]; {
	case err != nil:
		return "", err
	case outcome.Reason == transcript.Failed && shown.cause == llm.CauseKey:
		return "", errors.New(outcome.Text + " The key comes from ALCOVE_API_KEY, in the editor's settings for this agent.")
	case outcome.Reason == transcript.Failed:
		return "", errors.New(outcome.Text)
	case early:
		return reason, nil
	}
	return sdk.StopReasonEndTurn, nil
}

func (s *session) announceTitle(ctx context.Context) {
	if s.titled {
		return
	}
	if summary, err := s.project.Conversations.Summary(context.WithoutCancel(ctx), string(s.id)); err == nil {
		s.titled = true
		s.send(sdk.SessionUpdate{SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchSet(summary.Title)}})
	}
}

// inbox stands between the core's events and the chat. A listener may neither wait for the user nor call the core,
// and the chat does both.
type inbox struct {
	filled chan struct{}
	mu     sync.Mutex
	events []any
}

func (i *inbox) put(_ string, event any) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.events = append(i.events, event)
	select {
	case i.filled <- struct{}{}:
	default:
	}
}

func (i *inbox) take() (events []any) {
	i.mu.Lock()
	defer i.mu.Unlock()
	events, i.events = i.events, nil
	return events
}

// deliver hands on, in order, all that comes until over is closed.
func (i *inbox) deliver(over <-chan struct{}, show func([]any)) {
	for {
		select {
		case <-over:
			show(i.take())
			return
		case <-i.filled:
			show(i.take())
		}
		select {
		case <-over:
		case <-time.After(pause):
		}
	}
}

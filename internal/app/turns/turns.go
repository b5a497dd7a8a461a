// Package turns puts a prompt, the model, the tools and the project together, and runs the agent's loop on them.
package turns

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/commands"
	"alcove/internal/app/extensions"
	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/app/vault"
	"alcove/internal/app/work"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/privacy/mask"
)

// Service starts turns, one at a time.
type Service struct {
	Work       *work.Runner
	Settings   *settings.Service
	Projects   *projects.Service
	Vault      *vault.Service
	Bridge     *commands.Bridge
	Extensions *extensions.Service
	Masks      *mask.Set

	prompting   sync.Mutex // held while a turn is started, which work that was put off may do too; guards stopWarming
	stopWarming context.CancelFunc
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"prompt": rpc.Staged(s.promptLater),
		"retry":  rpc.Staged(s.retry),
		"warm":   rpc.Staged(s.warm),
	}
}

const (
	maxPromptBytes = 4 << 20
	maxAttachments = 1000
	maxIDBytes     = 64
)

// Prompt starts a turn, or steers the one that is running. The function it returns must be called, and
// returns at the end of the turn.
func (s *Service) Prompt(ctx context.Context, text string, attachments ...string) (play func() (work.Outcome, error), err error) {
	return s.Send(ctx, agent.Message{Text: text, Attachments: attachments})
}

// Send is Prompt for a whole message.
func (s *Service) Send(ctx context.Context, message agent.Message) (play func() (work.Outcome, error), err error) {
	text, attached := message.Text, len(message.Attachments)+len(message.Enclosures)
	if strings.TrimSpace(text) == "" && attached == 0 || len(text) > maxPromptBytes {
		return nil, fmt.Errorf("a message must hold some text or an attachment, and at most %d MB", maxPromptBytes>>20)
	}
	if attached > maxAttachments || slices.Contains(message.Attachments, "") {
		return nil, fmt.Errorf("a message takes at most %d attachments, each of them a path; for more, attach their folder", maxAttachments)
	}
	if len(message.ID) > maxIDBytes {
		return nil, fmt.Errorf("a message's id has at most %d bytes", maxIDBytes)
	}
	s.prompting.Lock()
	defer s.prompting.Unlock()
	return s.start(ctx, &message)
}

// retry goes on with a conversation whose last turn ended early. It adds no message.
func (s *Service) retry(ctx context.Context, _ struct{}) (rpc.Reply[work.Outcome], error) {
	s.prompting.Lock()
	defer s.prompting.Unlock()
	play, err := s.start(ctx, nil)
	return rpc.Later(play), err
}

// start readies a turn for a message, or without one a retry.
func (s *Service) start(ctx context.Context, message *agent.Message) (play func() (work.Outcome, error), err error) {
	if message != nil {
		if wait := s.Work.Steer(*message, func() (work.Outcome, error) { return s.promptAgain(ctx, *message) }); wait != nil {
			return wait, nil
		}
	} else if s.Work.Busy() {
		return nil, work.ErrBusy
	}
	if play := s.heldBack(ctx, message); play != nil {
		return play, nil
	}
	project, err := s.Projects.CurrentOrWorkspace(ctx)
	if err != nil {
		return nil, err
	}
	choice, rechosen, err := s.Settings.Choose(func(model llm.Model) llm.Model { return model })
	if err != nil {
		return nil, err
	}
	release, err := project.Lock(ctx)
	if err != nil {
		return nil, err
	}
	if message == nil && !agent.CanRetry(project.Log.Entries()) {
		release()
		return nil, agent.ErrNothingToRetry
	}
	s.endWarming()
	turn := &agent.Turn{
		Choice: choice, Rechosen: rechosen,
		Log: project.Log, Tools: s.Vault.WithSecrets(s.Bridge.WithRun(project.Tools(ctx))),
		Env: project.Env(), Gate: project.Gate(), Watcher: s.Work, Steering: s.Work.NextSteering, Spoken: s.Work.Spoken,
	}
	turn.Env.Shell = commands.Shell{Bridge: s.Bridge, Project: project}
	turn.Env.OnOutput = s.Bridge.ShowOutput
	s.Work.Attend(turn.Gate)
	request := ctx
	ctx, finish, began := s.Work.BeginTurn(ctx)
	if !began { // an outside agent came first
		release()
		return s.start(request, message)
	}
	return func() (_ work.Outcome, err error) {
		s.Extensions.Extend(ctx, project, turn)
		var end transcript.Entry
		if message == nil {
			end, err = turn.Retry(ctx)
		} else {
			end, err = turn.Answer(ctx, *message)
		}
		outcome := work.OutcomeOf(project.Log, s.Masks, end)
		release()
		finish(outcome, err)
		return outcome, err
	}, nil
}

func (s *Service) promptLater(ctx context.Context, params agent.Message) (rpc.Reply[work.Outcome], error) {
	play, err := s.Send(ctx, params)
	return rpc.Later(play), err
}

// promptAgain plays a message that has waited for work that was no turn.
func (s *Service) promptAgain(ctx context.Context, message agent.Message) (work.Outcome, error) {
	play, err := s.Send(ctx, message)
	if err != nil {
		return work.Outcome{}, err
	}
	return play()
}

// heldBack stands in for a turn that could not mask its message. The message waits in sight and outside the conversation,
// and the turn starts afterwards, with the key that unlocking has released. It gives nil if the turn can start now.
func (s *Service) heldBack(ctx context.Context, message *agent.Message) (play func() (work.Outcome, error)) {
	if s.Vault.MasksMissing(ctx) == nil {
		return nil
	}
	waiting, finish, other := s.Work.Occupy(ctx, "")
	if other != nil {
		return func() (work.Outcome, error) { return work.Outcome{}, work.ErrBusy }
	}
	if message != nil {
		s.Work.ShowQueued(message)
	}
	return func() (work.Outcome, error) {
		err := s.Vault.AwaitMasks(waiting)
		s.prompting.Lock() // what was typed meanwhile comes after this message
		if finish(); err == nil {
			play, err = s.start(ctx, message)
		}
		s.prompting.Unlock()
		switch {
		case errors.Is(err, vault.ErrNotSent):
			return work.Outcome{}, vault.ErrNotSent
		case err != nil:
			return work.Outcome{}, err
		}
		return play()
	}
}

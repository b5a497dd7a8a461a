package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/policy"
	"alcove/internal/tool"
)

const (
	maxPromptBytes = 4 << 20
	maxAttachments = 1000
)

// Outcome is how a turn ended. Text is the model's last words when it is done, and otherwise says why not.
type Outcome struct {
	Reason       transcript.Reason   `json:"reason"`
	Text         string              `json:"text"`
	Conversation string              `json:"conversation"`
	Turn         string              `json:"turn"`
	Changes      []transcript.Change `json:"changes,omitempty"`
	Usage        llm.Usage           `json:"usage"`
}

// Prompt starts a turn, or steers the one that is running. The function it returns must be called, and
// returns at the end of the turn.
func (a *App) Prompt(ctx context.Context, text string, attachments ...string) (play func() (Outcome, error), err error) {
	if strings.TrimSpace(text) == "" && len(attachments) == 0 || len(text) > maxPromptBytes {
		return nil, fmt.Errorf("a message must hold some text or an attachment, and at most %d MB", maxPromptBytes>>20)
	}
	if len(attachments) > maxAttachments || slices.Contains(attachments, "") {
		return nil, fmt.Errorf("a message takes at most %d attachments, each of them a path; for more, attach their folder", maxAttachments)
	}
	a.prompting.Lock()
	defer a.prompting.Unlock()
	return a.start(ctx, &agent.Message{Text: text, Attachments: attachments})
}

// retry goes on with a conversation whose last turn ended early. It adds no message.
func (a *App) retry(ctx context.Context, _ struct{}) (rpc.Reply[Outcome], error) {
	a.prompting.Lock()
	defer a.prompting.Unlock()
	play, err := a.start(ctx, nil)
	return rpc.Later(play), err
}

// start readies a turn for a message, or without one a retry.
func (a *App) start(ctx context.Context, message *agent.Message) (play func() (Outcome, error), err error) {
	if message != nil {
		if wait := a.steer(ctx, *message); wait != nil {
			return wait, nil
		}
	} else if a.State().Busy {
		return nil, errBusy
	}
	if play := a.heldBack(ctx, message); play != nil {
		return play, nil
	}
	project, err := a.orWorkspace(ctx)
	if err != nil {
		return nil, err
	}
	choice, rechosen, err := a.choose(func(model llm.Model) llm.Model { return model })
	if err != nil {
		return nil, err
	}
	release, err := project.take(ctx)
	if err != nil {
		return nil, err
	}
	if message == nil && !agent.CanRetry(project.log.Entries()) {
		release()
		return nil, agent.ErrNothingToRetry
	}
	a.stopWarming()
	request := ctx
	ctx, cancel := context.WithCancel(ctx)
	turn := &agent.Turn{
		Choice: choice, Rechosen: rechosen,
		Log: project.log, Tools: a.withSecrets(a.withRun(project.tools(ctx))),
		Env: project.env(), Gate: a.gate(project), Watcher: watcher{a}, Steering: a.nextSteering, Spoken: a.spoken,
	}
	turn.Env.Shell = shell{app: a, project: project}
	if !a.host.Unattended {
		turn.Gate.Ask = a.ask
	}
	run := &running{cancel: cancel, done: make(chan struct{})}
	if a.claim(run) != nil { // an outside agent came first
		cancel()
		release()
		return a.start(request, message)
	}
	return func() (Outcome, error) {
		a.extend(ctx, project, turn)
		var end transcript.Entry
		if message == nil {
			end, run.err = turn.Retry(ctx)
		} else {
			end, run.err = turn.Run(ctx, message.Text, message.Attachments...)
		}
		run.outcome = project.outcomeOf(end)
		release()
		a.finish(run)
		return run.outcome, run.err
	}, nil
}

func (a *App) promptLater(ctx context.Context, params agent.Message) (rpc.Reply[Outcome], error) {
	play, err := a.Prompt(ctx, params.Text, params.Attachments...)
	return rpc.Later(play), err
}

func (p *project) outcomeOf(end transcript.Entry) Outcome {
	outcome := Outcome{Reason: end.Reason, Text: p.shelf.Masks.Text(end.Text), Conversation: p.log.ID(), Turn: end.Turn, Changes: end.Changes, Usage: end.Usage}
	for _, entry := range p.log.Entries() {
		if end.Reason == transcript.Done && entry.Turn == end.Turn && entry.Kind == transcript.Assistant {
			outcome.Text = entry.Text
		}
	}
	return outcome
}

func (p *project) env() *tool.Env {
	return &tool.Env{
		Files: p.files, Search: searcher{p.survey, p}, Git: p.survey, Journal: p.journal, Modules: p.modules, Notes: p.notes, Turn: newID(),
		Passwords: &p.sheets.passwords, Encodings: &p.sheets.encodings,
		Automations: p.automations, Masks: p.shelf.Masks, Secrets: p.secrets,
	}
}

func (a *App) gate(p *project) *agent.Gate {
	return &agent.Gate{Grants: p.grants, Mode: func() policy.Mode { return a.currentSettings().PermissionMode }}
}

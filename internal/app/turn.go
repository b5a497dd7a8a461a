package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/transcript"
)

const maxPromptBytes = 4 << 20

// running is the turn in progress.
type running struct {
	cancel   context.CancelFunc
	activity *agent.Activity
	question *agent.Question
	answers  chan agent.Answer
}

// Outcome is how a turn ended. Text is the model's last words when it is done, and otherwise says why not.
type Outcome struct {
	Reason       transcript.Reason   `json:"reason"`
	Text         string              `json:"text"`
	Conversation string              `json:"conversation"`
	Turn         string              `json:"turn"`
	Changes      []transcript.Change `json:"changes,omitempty"`
}

// Prompt starts a turn. The function it returns plays the turn to its end, and must be called.
func (a *App) Prompt(ctx context.Context, text string) (play func() (Outcome, error), err error) {
	if strings.TrimSpace(text) == "" || len(text) > maxPromptBytes {
		return nil, fmt.Errorf("a message must hold some text, and at most %d MB", maxPromptBytes>>20)
	}
	project, err := a.idle()
	if err != nil {
		return nil, err
	}
	model, settings, err := a.chosenModel()
	if err != nil {
		return nil, err
	}
	release, err := project.take(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	turn := &agent.Turn{
		Model: model, Hosts: settings.hosts(), Options: settings.options(),
		Log: project.log, Tools: tool.All(), Env: project.env(), Gate: a.gate(project), Watcher: watcher{a},
	}
	if !a.host.Unattended {
		turn.Gate.Ask = a.ask
	}
	a.update(func() { a.running = &running{cancel: cancel} })
	return func() (Outcome, error) {
		end, err := turn.Run(ctx, text)
		outcome := outcomeOf(project.log, end)
		cancel()
		release()
		a.update(func() { a.running = nil })
		return outcome, err
	}, nil
}

func outcomeOf(log *transcript.Log, end transcript.Entry) Outcome {
	outcome := Outcome{Reason: end.Reason, Text: end.Text, Conversation: log.ID(), Turn: end.Turn, Changes: end.Changes}
	for _, entry := range log.Entries() {
		if end.Reason == transcript.Done && entry.Turn == end.Turn && entry.Kind == transcript.Assistant {
			outcome.Text = entry.Text
		}
	}
	return outcome
}

func (p *project) env() *tool.Env {
	return &tool.Env{Files: p.files, Search: p.search, Journal: p.journal, Modules: p.modules, Turn: newID()}
}

func (a *App) gate(p *project) *agent.Gate {
	return &agent.Gate{Grants: p.grants, Mode: func() policy.Mode { return a.State().Settings.PermissionMode }}
}

// Cancel stops the turn, if there is one.
func (a *App) Cancel() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running != nil {
		a.running.cancel()
	}
}

func (a *App) ask(ctx context.Context, question agent.Question) (agent.Answer, error) {
	question.ID = newID()
	answers := make(chan agent.Answer, 1)
	a.update(func() { a.running.question, a.running.answers, a.running.activity = &question, answers, nil })
	defer a.update(func() { a.running.question = nil })
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		return agent.Answer{}, ctx.Err()
	}
}

// Approve answers the open question.
func (a *App) Approve(answer agent.Answer) error {
	if !slices.Contains([]string{agent.Once, agent.Always, agent.Decline}, answer.Answer) {
		return errors.New("the answer must be once, always or decline")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running == nil || a.running.question == nil || a.running.question.ID != answer.ID {
		return errors.New("that question is no longer open")
	}
	a.running.question = nil
	a.running.answers <- answer
	return nil
}

// watcher passes a turn's progress on as events.
type watcher struct{ *App }

func (w watcher) Delta(delta agent.Delta) { w.emit("delta", delta) }

func (w watcher) Activity(activity agent.Activity) {
	if now := w.State().Activity; now == nil || *now != activity {
		w.update(func() { w.running.activity = &activity })
	}
}

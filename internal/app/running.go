package app

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
)

// running is the turn in progress.
type running struct {
	cancel   context.CancelFunc
	activity *agent.Activity
	question *agent.Question
	answers  chan agent.Answer
	fill     *transcript.Fill
	queued   []*agent.Message
	// spoken is closed while a message is queued. It is made when first asked for.
	spoken chan struct{}
	// aside marks work that is no turn: a command of the user's, or a call of the caller's.
	aside  bool
	caller string

	// outcome and err are set before done is closed.
	done    chan struct{}
	outcome Outcome
	err     error
}

// Cancel stops the turn, if there is one, and the commands and extensions that run beside it.
func (a *App) Cancel() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running != nil {
		a.running.cancel()
	}
	a.stop()
	a.untilStop, a.stop = context.WithCancel(context.Background())
}

// stoppable gives a context that Cancel ends too.
func (a *App) stoppable(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	spare := context.AfterFunc(a.untilStop, cancel)
	return ctx, func() {
		spare()
		cancel()
	}
}

// steer queues a message for the running turn. It returns nil if there is none. After work that is no turn,
// the message starts one.
func (a *App) steer(ctx context.Context, message agent.Message) (wait func() (Outcome, error)) {
	if !a.State().Busy {
		return nil
	}
	a.update(func() {
		turn := a.running
		if turn == nil {
			return
		}
		if turn.queued = append(turn.queued, &message); len(turn.queued) == 1 {
			close(turn.signal())
		}
		wait = func() (Outcome, error) {
			if <-turn.done; turn.aside {
				play, err := a.Prompt(ctx, message.Text, message.Attachments...)
				if err != nil {
					return Outcome{}, err
				}
				return play()
			}
			if slices.Contains(turn.queued, &message) {
				return Outcome{}, errors.New("The turn ended before this message was read, so send it again.")
			}
			return turn.outcome, turn.err
		}
	})
	return wait
}

func (a *App) nextSteering() (message agent.Message, waiting bool) {
	if waiting = len(a.State().Queued) > 0; waiting {
		a.update(func() {
			turn := a.running
			if message, turn.queued = *turn.queued[0], turn.queued[1:]; len(turn.queued) == 0 {
				turn.spoken = nil
			}
		})
	}
	return message, waiting
}

func (r *running) signal() chan struct{} {
	if r.spoken == nil {
		r.spoken = make(chan struct{})
	}
	return r.spoken
}

func (a *App) spoken() <-chan struct{} {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.running.signal()
}

func (a *App) ask(ctx context.Context, question agent.Question) (agent.Answer, error) {
	question.ID = newID()
	answers := make(chan agent.Answer, 1)
	a.update(func() { a.running.question, a.running.answers, a.running.activity = &question, answers, nil })
	defer a.update(func() { a.running.question = nil })
	select {
	case answer := <-answers:
		return answer, nil
	case <-a.hungUp:
		return agent.Answer{Answer: agent.Decline, Reason: agent.NobodyLeft}, nil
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

func (w watcher) Fill(fill *transcript.Fill) { w.update(func() { w.running.fill = fill }) }

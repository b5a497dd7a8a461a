package work

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
)

// Steer queues a message for the running turn. It returns nil if there is none. After work that is no turn,
// the message is passed to prompt.
func (r *Runner) Steer(message agent.Message, prompt func() (Outcome, error)) (wait func() (Outcome, error)) {
	if !r.Busy() {
		return nil
	}
	r.Events.Update(&r.mu, func() {
		turn := r.running
		if turn == nil {
			return
		}
		if turn.queued = append(turn.queued, &message); len(turn.queued) == 1 {
			close(turn.signal())
		}
		wait = func() (Outcome, error) {
			if <-turn.done; turn.aside {
				return prompt()
			}
			if slices.Contains(turn.queued, &message) {
				return Outcome{}, errors.New("The turn ended before this message was read, so send it again.")
			}
			return turn.outcome, turn.err
		}
	})
	return wait
}

// ShowQueued shows a message as waiting, for a job that holds it back.
func (r *Runner) ShowQueued(message *agent.Message) {
	r.Events.Update(&r.mu, func() { r.running.queued = append(r.running.queued, message) })
}

// NextSteering takes the first message that waits for the turn.
func (r *Runner) NextSteering() (message agent.Message, waiting bool) {
	if waiting = len(r.Events.State().Queued) > 0; waiting {
		r.Events.Update(&r.mu, func() {
			turn := r.running
			if message, turn.queued = *turn.queued[0], turn.queued[1:]; len(turn.queued) == 0 {
				turn.spoken = nil
			}
		})
	}
	return message, waiting
}

func (j *Job) signal() chan struct{} {
	if j.spoken == nil {
		j.spoken = make(chan struct{})
	}
	return j.spoken
}

// Spoken is closed while a message waits for the turn.
func (r *Runner) Spoken() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.running.signal()
}

// Attend has a gate put its questions to the user, if there is one.
func (r *Runner) Attend(gate *agent.Gate) {
	if !r.Unattended {
		gate.Ask = r.ask
	}
}

func (r *Runner) ask(ctx context.Context, question agent.Question) (agent.Answer, error) {
	question.ID = events.NewID()
	answers := make(chan agent.Answer, 1)
	r.Events.Update(&r.mu, func() { r.running.question, r.running.answers, r.running.activity = &question, answers, nil })
	defer r.Events.Update(&r.mu, func() { r.running.question = nil })
	select {
	case answer := <-answers:
		return answer, nil
	case <-r.Events.HungUp():
		return agent.Answer{Answer: agent.Decline, Reason: agent.NobodyLeft}, nil
	case <-ctx.Done():
		return agent.Answer{}, ctx.Err()
	}
}

// Question gives the open question, if it is the one with this id.
func (r *Runner) Question(id string) (*agent.Question, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.openQuestion(id)
}

func (r *Runner) openQuestion(id string) (*agent.Question, error) {
	if r.running == nil || r.running.question == nil || r.running.question.ID != id {
		return nil, errors.New("that question is no longer open")
	}
	return r.running.question, nil
}

// Approve answers the open question.
func (r *Runner) Approve(answer agent.Answer) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	question, err := r.openQuestion(answer.ID)
	if err == nil {
		err = question.Check(answer)
	}
	if err == nil {
		r.running.question = nil
		r.running.answers <- answer
	}
	return err
}

// Delta implements agent.Watcher, as Activity and Fill do.
func (r *Runner) Delta(delta agent.Delta) { events.Delta.Send(r.Events, delta) }

// Activity shows what the turn is doing.
func (r *Runner) Activity(activity agent.Activity) {
	if now := r.Events.State().Activity; now == nil || *now != activity {
		r.ShowActivity(&activity)
	}
}

// ShowActivity replaces the activity of the job, if there is one.
func (r *Runner) ShowActivity(activity *agent.Activity) {
	r.Events.Update(&r.mu, func() {
		if r.running != nil {
			r.running.activity = activity
		}
	})
}

// Fill shows how full the model's context is.
func (r *Runner) Fill(fill *transcript.Fill) {
	r.Events.Update(&r.mu, func() { r.running.fill = fill })
}

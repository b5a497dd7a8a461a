// Package work lets one job run at a time: a turn, a command by hand, or an outside agent's call. It holds that job's
// progress, its open question and the messages that wait for it.
package work

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/document/cite"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/privacy/mask"
)

// ErrBusy refuses what cannot be done beside a job.
var ErrBusy = errors.New("a turn is running; stop it or let it finish first")

// Runner holds the job in progress.
type Runner struct {
	Events *events.Hub
	// Unattended says that nobody can answer a question.
	Unattended bool

	mu        sync.Mutex // guards all below, and the job's fields
	running   *Job
	yield     func()          // makes an automation's turn give up the model
	untilStop context.Context // ends with the next cancel
	stop      context.CancelFunc
}

// Job is a turn, or other work that keeps the core busy.
type Job struct {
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

// Outcome is how a turn ended. Text is the model's last words when it is done, and otherwise says why not.
type Outcome struct {
	Reason       transcript.Reason   `json:"reason"`
	Text         string              `json:"text"`
	Conversation string              `json:"conversation"`
	Turn         string              `json:"turn"`
	Changes      []transcript.Change `json:"changes,omitempty"`
	Usage        llm.Usage           `json:"usage"`
	Citations    []cite.Citation     `json:"citations,omitempty"`
}

// OutcomeOf reads a turn's outcome from its last entry and the log.
func OutcomeOf(log *transcript.Log, masks *mask.Set, end transcript.Entry) Outcome {
	outcome := Outcome{Reason: end.Reason, Text: masks.Text(end.Text), Conversation: log.ID(), Turn: end.Turn, Changes: end.Changes, Usage: end.Usage}
	for _, entry := range log.Entries() {
		if end.Reason == transcript.Done && entry.Turn == end.Turn && entry.Kind == transcript.Assistant {
			outcome.Text, outcome.Citations = entry.Text, entry.Citations
		}
	}
	return outcome
}

// Methods is this package's part of the protocol.
func (r *Runner) Methods() rpc.Methods {
	return rpc.Methods{
		"cancel":           rpc.InOrder(r.cancel),
		"approve":          rpc.InOrder(func(_ context.Context, answer agent.Answer) (struct{}, error) { return struct{}{}, r.Approve(answer) }),
		"approval.files":   rpc.Concurrent(r.proposedFiles),
		"approval.without": rpc.Concurrent(r.leftOut),
	}
}

// Describe fills in its part of the state.
func (r *Runner) Describe(state *events.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	job := r.running
	if job == nil {
		return
	}
	state.Busy, state.Caller, state.Activity, state.Approval = true, job.caller, job.activity, job.question
	state.Context = cmp.Or(job.fill, state.Context)
	if index, own := state.Indexing, job.activity; index != nil && own != nil && own.Total <= 0 && !own.Retrying {
		state.Activity = &agent.Activity{Label: "Indexing the project", Done: index.Done, Total: index.Total}
	}
	for _, message := range job.queued {
		state.Queued = append(state.Queued, message.Label())
	}
}

// Busy reports whether a job is running.
func (r *Runner) Busy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.running != nil
}

// claim makes job the one that is running, or else gives the one that is.
func (r *Runner) claim(job *Job) (other *Job) {
	r.Events.Update(&r.mu, func() {
		if other = r.running; other == nil {
			if r.running = job; r.yield != nil {
				r.yield()
			}
		}
	})
	if other != nil {
		job.cancel()
	}
	return other
}

func (r *Runner) finish(job *Job) {
	job.cancel()
	r.Events.Update(&r.mu, func() { r.running = nil })
	close(job.done)
}

// BeginTurn makes the core busy with a turn until finish, whose outcome those who steered it get too.
func (r *Runner) BeginTurn(ctx context.Context) (_ context.Context, finish func(Outcome, error), ok bool) {
	ctx, cancel := context.WithCancel(ctx)
	job := &Job{cancel: cancel, done: make(chan struct{})}
	return ctx, func(outcome Outcome, err error) {
		job.outcome, job.err = outcome, err
		r.finish(job)
	}, r.claim(job) == nil
}

// Occupy makes the core busy with work that is no turn, so that it can ask and be stopped. It gives the job that is in the way, if any.
func (r *Runner) Occupy(ctx context.Context, caller string) (_ context.Context, finish func(), other *Job) {
	ctx, cancel := context.WithCancel(ctx)
	job := &Job{cancel: cancel, done: make(chan struct{}), aside: true, caller: caller}
	return ctx, func() { r.finish(job) }, r.claim(job)
}

// AwaitTurn is Occupy, once the core is free.
func (r *Runner) AwaitTurn(ctx context.Context, caller string) (_ context.Context, finish func(), err error) {
	for {
		work, finish, other := r.Occupy(ctx, caller)
		if other == nil {
			return work, finish, nil
		}
		select {
		case <-other.done:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

// cancel stops the job, if there is one, and the commands and extensions that run beside it.
func (r *Runner) cancel(context.Context, struct{}) (struct{}, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running != nil {
		r.running.cancel()
	}
	if r.untilStop != nil {
		r.stop()
		r.untilStop = nil
	}
	return struct{}{}, nil
}

// Stoppable gives a context that the method "cancel" ends too.
func (r *Runner) Stoppable(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.untilStop == nil {
		r.untilStop, r.stop = context.WithCancel(context.Background())
	}
	spare := context.AfterFunc(r.untilStop, cancel)
	return ctx, func() {
		spare()
		cancel()
	}
}

// Yielding gives a context that ends as soon as a job runs. There is one at a time.
func (r *Runner) Yielding(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, yield := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.yield = yield; r.running != nil {
		yield()
	}
	return ctx, yield
}

// Package script runs a program in an engine, answers its requests from an overlay of the project, and holds it to its limits.
package script

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/module"
	"alcove/internal/script/overlay"
	"alcove/internal/script/scriptapi"
)

// The limits of a run, besides those of the overlay.
const (
	DefaultSeconds = 60
	MostSeconds    = 600
	MemoryMB       = 512
	MaxOutput      = 8 << 20
	// loading is how long an engine may take to be fetched and started, which does not count against the script.
	loading = 5 * time.Minute
)

var (
	errTime    = errors.New(bridgeapi.TimedOut)
	errOutput  = errors.New(bridgeapi.TooMuch)
	errLoading = fmt.Errorf("its engine did not load within %v; check the connection", loading)
)

// Readers are Alcove's own ways to read a file.
type Readers interface {
	Text(ctx context.Context, path string) ([]byte, error)
	// Query gives the JSON that scriptapi.Query promises.
	Query(ctx context.Context, sql, path string, options map[string]string) ([]byte, error)
}

// Job is a program and all that it may use.
type Job struct {
	Language string
	Program  scriptapi.Program
	Limit    time.Duration
	Files    *overlay.Overlay
	Readers  Readers
	Print    func(text string)
}

// session is a job while it runs.
type session struct {
	Job
	stop context.CancelCauseFunc

	// mu is held while a request is answered, since a stopped call may leave one behind.
	mu      sync.Mutex
	clock   *time.Timer
	started time.Time
	printed int
}

// Run fails only if the engine could not run the program. Once it returns, nothing more is printed or changed.
func Run(ctx context.Context, modules module.Caller, job Job) (exit bridgeapi.Exit, _ error) {
	running, stop := context.WithCancelCause(ctx)
	s := &session{Job: job, stop: stop, clock: time.AfterFunc(loading, func() { stop(errLoading) })}
	s.Program.MemoryMB = MemoryMB
	answering := scriptapi.Ask.With(running, func(request scriptapi.Request) scriptapi.Reply { return s.answer(running, request) })
	ended, err := scriptapi.Run(job.Language).Call(answering, modules, s.Program)
	cause := context.Cause(running)
	stop(nil)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock.Stop()
	if !s.started.IsZero() {
		exit.Millis = time.Since(s.started).Milliseconds()
	}
	switch {
	case ctx.Err() != nil:
		exit.Status, exit.Killed = -1, bridgeapi.Cancelled
	case errors.Is(cause, errTime), errors.Is(cause, errOutput):
		exit.Status, exit.Killed = -1, cause.Error()
	case cause != nil:
		return exit, cause
	case err != nil && strings.HasSuffix(err.Error(), "out of memory"):
		s.Print(fmt.Sprintf("The script ran out of memory, of which it has %d MB. Work on less at a time.\n", MemoryMB))
		exit.Status = 1
	default:
		exit.Status = ended.Status
		return exit, err
	}
	return exit, nil
}

func (s *session) start() {
	if s.started.IsZero() {
		s.clock.Stop()
		s.started, s.clock = time.Now(), time.AfterFunc(s.Limit, func() { s.stop(errTime) })
	}
}

func (s *session) print(data []byte) {
	room := MaxOutput - s.printed
	s.Print(string(data[:min(len(data), room)]))
	if s.printed += len(data); len(data) > room {
		s.stop(errOutput)
	}
}

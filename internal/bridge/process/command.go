// Package process runs command lines and servers so that they can always be stopped and leave nothing running.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/sandbox"
)

// The limits of one command. MaxLine is a little below what Linux takes in one argument.
const (
	DefaultTimeout = 2 * time.Minute
	MaxTimeout     = 30 * time.Minute
	MaxOutput      = 8 << 20
	MaxLine        = 120_000
)

// pipeGrace is how long output is awaited after the end, in case a process that escaped still holds the pipe.
const pipeGrace = time.Second

// Spec is what to run, and where.
type Spec struct {
	Line, Dir string
	// Env is added to the environment. Its values appear in no process's arguments.
	Env map[string]string
	// Timeout is DefaultTimeout if zero.
	Timeout time.Duration
	// Network matters only in a Box.
	Network bool
	// Box is nil for a command that is not confined.
	Box *sandbox.Box
}

// Run gives spec.Line to the shell, and returns once all of its processes are gone. Both streams reach output, in
// order, as valid UTF-8. A command that fails or is killed is an Exit; an error means that it did not run.
func Run(ctx context.Context, spec Spec, output func(string)) (bridgeapi.Exit, error) {
	if err := spec.check(); err != nil {
		return bridgeapi.Exit{}, err
	}
	began := time.Now()
	reader, writer, err := os.Pipe()
	if err != nil {
		return bridgeapi.Exit{}, err
	}
	defer reader.Close()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(spec.Timeout, DefaultTimeout))
	defer cancel()
	running, err := launch(ctx, shellArgv(spec.Line), spec, colours, streams{out: writer, err: writer})
	writer.Close()
	if err != nil {
		return bridgeapi.Exit{}, err
	}

	overflowed := relay(reader, running.done, cancel, output)
	<-running.done
	exit := bridgeapi.Exit{Status: running.status, Millis: running.ended.Sub(began).Milliseconds()}
	switch {
	case overflowed:
		exit.Killed = bridgeapi.TooMuch
	case errors.Is(running.killedBy, context.DeadlineExceeded):
		exit.Killed = bridgeapi.TimedOut
	case running.killedBy != nil:
		exit.Killed = bridgeapi.Cancelled
	}
	return exit, nil
}

func (s Spec) check() error {
	switch {
	case strings.TrimSpace(s.Line) == "":
		return errors.New("the command is empty: give a command line, such as npm test")
	case strings.ContainsRune(s.Line, 0):
		return errors.New("the command has a NUL character: remove it")
	case len(s.Line) > MaxLine:
		return fmt.Errorf("the command is longer than %d bytes: put it in a script and run that", MaxLine)
	case s.Timeout < 0 || s.Timeout > MaxTimeout:
		return fmt.Errorf("the timeout must be between 1 and %.0f seconds", MaxTimeout.Seconds())
	}
	return nil
}

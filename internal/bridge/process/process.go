package process

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

const (
	tailSize = 4 << 10
	// closeGrace lets a server end by itself once its input has ended.
	closeGrace = 250 * time.Millisecond
)

// Process is a program that keeps running, such as an MCP server.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	tree   *tree
	kill   func()
	stderr tail
	// drained is closed when all of standard error has been read.
	drained chan struct{}
}

// Start runs argv without a shell until it ends, ctx ends or Close is called. spec.Line and spec.Timeout are not used.
func Start(ctx context.Context, argv []string, spec Spec) (*Process, error) {
	if len(argv) == 0 || argv[0] == "" {
		return nil, errors.New("the command is empty: name a program to start")
	}
	inRead, inWrite, inErr := os.Pipe()
	outRead, outWrite, outErr := os.Pipe()
	errRead, errWrite, errErr := os.Pipe()
	defer closeAll(inRead, outWrite, errWrite)
	ctx, kill := context.WithCancel(ctx)
	p := &Process{Stdin: inWrite, Stdout: outRead, kill: kill, drained: make(chan struct{})}
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		p.tree, err = launch(ctx, argv, spec, nil, streams{inRead, outWrite, errWrite})
	}
	if err != nil {
		kill()
		closeAll(inWrite, outRead, errRead)
		return nil, err
	}
	go func() {
		defer close(p.drained)
		defer errRead.Close()
		_, _ = io.Copy(&p.stderr, errRead) // However it ends, the tail is what was read.
	}()
	return p, nil
}

// Done is closed when the process and all that it started are gone.
func (p *Process) Done() <-chan struct{} { return p.tree.done }

// Status waits for the end and gives the exit status.
func (p *Process) Status() int {
	<-p.tree.done
	return p.tree.status
}

// Stderr gives the end of what the process has written to standard error.
func (p *Process) Stderr() string {
	select {
	case <-p.tree.done:
		await(p.drained, pipeGrace)
	default:
	}
	return p.stderr.String()
}

// Close ends the process and all that it started, and waits for that. It may be called more than once.
func (p *Process) Close() error {
	p.Stdin.Close()
	await(p.tree.done, closeGrace)
	p.kill()
	<-p.tree.done
	p.Stdout.Close()
	return nil
}

func await(event <-chan struct{}, limit time.Duration) {
	select {
	case <-event:
	case <-time.After(limit):
	}
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// tail keeps the last bytes written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-tailSize):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return asText(t.kept)
}

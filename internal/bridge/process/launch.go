package process

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"alcove/internal/bridge/sandbox"
)

// streams are files, so that waiting for a process never waits for whoever else holds them. A nil in is empty.
type streams struct{ in, out, err *os.File }

// tree is a process and all that it starts. Its other fields are set when done is closed.
type tree struct {
	done     chan struct{}
	status   int
	ended    time.Time
	killedBy error
}

// launch starts argv, and kills its tree when ctx ends.
func launch(ctx context.Context, argv []string, spec Spec, defaults []string, std streams) (*tree, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	program, err := prepare(argv, spec, defaults)
	if err != nil {
		return nil, err
	}
	cmd, kill, err := startTree(program, std)
	if err != nil {
		program.Release()
		return nil, fmt.Errorf("cannot start %s: %w", argv[0], err)
	}
	t := &tree{done: make(chan struct{})}
	spare := context.AfterFunc(ctx, kill)
	go func() {
		defer close(t.done)
		_ = cmd.Wait() // The status says all there is to say.
		if spare() {
			kill()
		} else {
			t.killedBy = ctx.Err()
		}
		t.status, t.ended = cmd.ProcessState.ExitCode(), time.Now()
		program.Release()
	}()
	return t, nil
}

func prepare(argv []string, spec Spec, defaults []string) (*sandbox.Program, error) {
	if info, err := os.Stat(cmp.Or(spec.Dir, ".")); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("cannot run in %s: check that this directory still exists", spec.Dir)
	}
	env, err := environment(spec, defaults)
	if err != nil {
		return nil, err
	}
	program := &sandbox.Program{Argv: argv, Env: env, Dir: spec.Dir}
	if spec.Box != nil {
		err = spec.Box.Confine(program, spec.Network)
	}
	return program, err
}

func connect(cmd *exec.Cmd, program *sandbox.Program, std streams) {
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = program.Dir, program.Env, std.out, std.err
	if std.in != nil {
		cmd.Stdin = std.in
	}
}

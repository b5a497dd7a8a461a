package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"path/filepath"

	"alcove/internal/app"
	"alcove/internal/app/native"
	"alcove/internal/app/projects"
	"alcove/internal/bridge"
	"alcove/internal/llm/nethttp"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// newFlags starts a command's flags with the one that they all take.
func newFlags(command string) (flags *flag.FlagSet, dir *string) {
	flags = flag.NewFlagSet("alcove "+command, flag.ContinueOnError)
	return flags, flags.String("dir", ".", "the project's `directory`")
}

// start runs a core on dir. Naming it is the user's consent to reading it.
func start(ctx context.Context, dir string, attended bool) (*app.App, error) {
	core, err := newCore(ctx, attended)
	if err == nil {
		_, err = core.Projects.Open(ctx, projects.Folder{Location: dir, Name: dir, Consent: true})
	}
	return core, err
}

// newCore runs a core with no project.
func newCore(ctx context.Context, attended bool) (*app.App, error) {
	home, err := native.Home()
	if err != nil {
		return nil, err
	}
	state, err := store.OpenDisk(home)
	if err != nil {
		return nil, err
	}
	return app.New(ctx, app.Host{
		Store: state, Transport: nethttp.Transport{}, Modules: native.Keeping(state), Unattended: !attended,
		Warn: func(text string) { note("! %s", text) },
		OpenFolder: func(_ context.Context, location string) (workspace.FS, string, error) {
			return openFolder(location, home)
		},
	})
}

// connect is start for a core that also runs commands in dir. Disconnect returns when none of their processes is left.
func connect(ctx context.Context, dir string, attended bool) (core *app.App, disconnect func(), err error) {
	if core, err = start(ctx, dir, attended); err == nil {
		dir, err = workspace.RealPath(dir)
	}
	if err != nil {
		return nil, nil, err
	}
	ctx = context.WithoutCancel(ctx) // an interrupt stops the command, and the core must still hear how it ended
	near, far := rpc.NewPipe()
	// A program that drives the core can open another folder, whose commands and grants are not for this one.
	ended, options := make(chan struct{}), bridge.Options{Dir: dir, ProvenFor: core.Events.State().Project.ID}
	go func() {
		defer close(ended)
		_ = bridge.NewSession(options, far).Serve(ctx) // only disconnect ends it
	}()
	return core, func() {
		_ = near.Close() // closing a pipe cannot fail
		<-ended
	}, core.Bridge.Connect(ctx, near)
}

// openFolder knows a project by its real path, however that was spelled.
func openFolder(dir, home string) (workspace.FS, string, error) {
	disk, err := workspace.OpenDisk(dir)
	if err != nil {
		return nil, "", err
	}
	if dir, err = workspace.RealPath(dir); err == nil {
		home, err = workspace.RealPath(home)
	}
	// The state holds grants and old copies of secret files, so the tools must not reach it.
	if inside, relErr := filepath.Rel(dir, home); err == nil && relErr == nil && filepath.IsLocal(inside) {
		err = fmt.Errorf("it holds Alcove's own state (%s); choose a subfolder, or set ALCOVE_HOME to a directory outside it", home)
	}
	if err == nil {
		err = workspace.CheckRoot(filepath.ToSlash(dir))
	}
	return disk, fmt.Sprintf("%.10x", sha256.Sum256([]byte(dir))), err
}

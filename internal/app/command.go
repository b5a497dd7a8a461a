package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/index/search"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

var errNoNetwork = errors.New(`"This machine only" is on, so no command gets the network. Run it without, or ask the user to switch that off`)

// CommandOutput is the payload of an output event.
type CommandOutput struct {
	Text string `json:"text"`
}

func (a *App) withRun(tools tool.Set) tool.Set {
	if !a.connected() {
		return tools
	}
	return tools.With(tool.HasShell)
}

// shell is the run tool's way to the bridge.
type shell struct {
	app     *App
	project *project
	// starting, if set, is told of a command that is about to run, and can keep it from running.
	starting func(command string) error
}

func (s shell) Judge(ctx context.Context, run bridgeapi.Run) (verdict tool.Verdict, err error) {
	if verdict.LocalOnly = s.app.localOnly(); run.Network && verdict.LocalOnly {
		return verdict, errNoNetwork
	}
	err = s.app.machineCall(ctx, bridgeapi.MethodJudge, run, &verdict.Judgement, nil)
	bridge := s.app.State().Bridge
	verdict.Sandboxed, verdict.Mirrored = bridge != nil && bridge.Sandbox.On, s.project.Virtual
	return verdict, err
}

func (s shell) Secret(ctx context.Context, name string) (string, error) {
	return s.app.vault.Reveal(ctx, name)
}

func (s shell) Run(ctx context.Context, run bridgeapi.Run, room int) (tool.Ran, error) {
	if s.starting != nil {
		if err := s.starting(run.Command); err != nil {
			return tool.Ran{}, err
		}
	}
	ran, err := s.app.execute(ctx, s.project, run, room, func(text string) { s.app.emit("output", CommandOutput{text}) })
	if ran.Killed != "" {
		err = nil
	}
	return ran, err
}

// runCommand runs a command that needs no approval, out of sight.
func (a *App) runCommand(ctx context.Context, p *project, run bridgeapi.Run) (exit bridgeapi.Exit, plainMaskedOutput string, err error) {
	ctx, release := a.stoppable(ctx)
	defer release()
	ran, err := a.execute(ctx, p, run, bridgeclient.Kept, func(string) {})
	return ran.Exit, ran.Plain, err
}

// execute fails, and also says how the command was killed, if ctx or the connection ends under it.
func (a *App) execute(ctx context.Context, p *project, run bridgeapi.Run, room int, show func(string)) (ran tool.Ran, err error) {
	paired := a.paired()
	if run.Network && a.localOnly() {
		return ran, errNoNetwork
	}
	if !a.connected() || paired == nil {
		return ran, errNoBridge
	}
	if err := a.awaitMasks(ctx); err != nil {
		return ran, err
	}
	p.env().RememberSecretFiles(ctx)
	if p.Virtual {
		if ran.Withheld, err = a.mirror(ctx, paired, p); err != nil {
			return ran, err
		}
	}
	output := bridgeclient.NewOutput(&a.masks, show)
	err = a.recorded(ctx, paired, len(run.Command), nil, func() (int, error) {
		err := a.machineCall(ctx, bridgeapi.MethodRun, run, &ran.Exit, output.Add)
		ran.Output, ran.Plain = output.End(room)
		return output.Received(), err
	})
	if ran.Command = run.Command; errors.Is(err, rpc.ErrLost) {
		ran.Status, ran.Killed = -1, tool.Lost
	} else if err != nil && ctx.Err() != nil {
		ran.Status, ran.Killed = -1, bridgeapi.Cancelled
	}
	a.distrustFiles(p)
	return ran, err
}

// distrustFiles follows a program that may have changed any file. An observer would tell too late for the next call.
func (a *App) distrustFiles(p *project) {
	if !p.Virtual {
		p.survey.Root().Changed(nil)
		a.emit("files", FilesChanged{})
	}
}

// mirror brings the bridge's copy of the virtual workspace up to date, and names the secret files that it lacks.
func (a *App) mirror(ctx context.Context, paired *pairing, p *project) (withheld []string, err error) {
	paired.mirroring.Lock()
	defer paired.mirroring.Unlock()
	env := p.env()
	if env.Grants, err = p.grants.List(ctx); err != nil {
		return nil, err
	}
	mirror, err := bridgeclient.Compare(ctx, a.machineCall, a.host.Workspace, env.Withheld)
	if err != nil {
		return nil, err
	}
	if len(mirror.Wanted) > 0 {
		err = a.recorded(ctx, paired, mirror.Bytes, mirror.Wanted, func() (int, error) { return 0, mirror.Send(ctx) })
	}
	return mirror.Withheld, err
}

// searcher is the survey, and a listing of the sandbox mount, which the survey never walks.
type searcher struct {
	tool.Searcher
	project *project
}

func (s searcher) inSandbox(path string) bool {
	return s.project.Virtual && strings.HasPrefix(path+"/", bridgeclient.Mount+"/") &&
		!slices.Contains(workspace.MountsOf(s.project.files), bridgeclient.Mount) // an attached folder may have had the name first
}

func (s searcher) Walk(ctx context.Context, dir string) (search.Listing, error) {
	if s.inSandbox(dir) {
		return bridgeclient.Walk(ctx, s.project.files, dir)
	}
	return s.Searcher.Walk(ctx, dir)
}

func (s searcher) Find(ctx context.Context, query search.Query) (search.Found, error) {
	if s.inSandbox(query.Path) {
		return search.Found{}, errors.New(bridgeclient.Mount + " cannot be searched. Use run with grep")
	}
	return s.Searcher.Find(ctx, query)
}

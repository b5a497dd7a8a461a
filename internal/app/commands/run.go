package commands

import (
	"context"
	"errors"

	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
)

var errNoNetwork = errors.New(`"This machine only" is on, so no command gets the network. Run it without, or ask the user to switch that off`)

// WithRun adds the run tool while commands can run.
func (b *Bridge) WithRun(tools tool.Set) tool.Set {
	if !b.Connected() {
		return tools
	}
	return tools.With(tool.HasShell)
}

// Shell is the run tool's way to the bridge.
type Shell struct {
	Bridge  *Bridge
	Project *projects.Project
	// Starting, if set, is told of a command that is about to run, and can keep it from running.
	Starting func(command string) error
}

// Judge implements tool.Shell.
func (s Shell) Judge(ctx context.Context, run bridgeapi.Run) (verdict tool.Verdict, err error) {
	if verdict.LocalOnly = s.Bridge.Settings.LocalOnly(); run.Network && verdict.LocalOnly {
		return verdict, errNoNetwork
	}
	err = s.Bridge.Call(ctx, bridgeapi.MethodJudge, run, &verdict.Judgement, nil)
	bridge := s.Bridge.Status()
	verdict.Sandboxed, verdict.Mirrored = bridge != nil && bridge.Sandbox.On, s.Project.Virtual
	return verdict, err
}

// Secret implements tool.Shell.
func (s Shell) Secret(ctx context.Context, name string) (string, error) {
	return s.Bridge.Vault.Client.Reveal(ctx, name)
}

// Run implements tool.Shell.
func (s Shell) Run(ctx context.Context, run bridgeapi.Run, room int) (tool.Ran, error) {
	if s.Starting != nil {
		if err := s.Starting(run.Command); err != nil {
			return tool.Ran{}, err
		}
	}
	ran, err := s.Bridge.execute(ctx, s.Project, run, room, s.Bridge.ShowOutput)
	if ran.Killed != "" {
		err = nil
	}
	return ran, err
}

// ShowOutput streams what a command or a script prints into the chat.
func (b *Bridge) ShowOutput(text string) {
	events.Output.Send(b.Events, events.CommandOutput{Text: text})
}

// RunQuietly runs a command that needs no approval, out of sight.
func (b *Bridge) RunQuietly(ctx context.Context, p *projects.Project, run bridgeapi.Run) (exit bridgeapi.Exit, plainMaskedOutput string, err error) {
	ctx, release := b.Work.Stoppable(ctx)
	defer release()
	ran, err := b.execute(ctx, p, run, bridgeclient.Kept, func(string) {})
	return ran.Exit, ran.Plain, err
}

// execute fails, and also says how the command was killed, if ctx or the connection ends under it.
func (b *Bridge) execute(ctx context.Context, p *projects.Project, run bridgeapi.Run, room int, show func(string)) (ran tool.Ran, err error) {
	paired := b.Paired()
	if run.Network && b.Settings.LocalOnly() {
		return ran, errNoNetwork
	}
	if !b.Connected() || paired == nil {
		return ran, ErrNoBridge
	}
	if err := b.Vault.AwaitMasks(ctx); err != nil {
		return ran, err
	}
	p.Env().RememberSecretFiles(ctx)
	if p.Virtual {
		if ran.Withheld, err = b.Mirror(ctx, paired, p); err != nil {
			return ran, err
		}
	}
	output := bridgeclient.NewOutput(b.Masks, show)
	err = paired.Record(ctx, len(run.Command), nil, func() (int, error) {
		err := b.Call(ctx, bridgeapi.MethodRun, run, &ran.Exit, output.Add)
		ran.Output, ran.Plain = output.End(room)
		return output.Received(), err
	})
	if ran.Command = run.Command; errors.Is(err, rpc.ErrLost) {
		ran.Status, ran.Killed = -1, tool.Lost
	} else if err != nil && ctx.Err() != nil {
		ran.Status, ran.Killed = -1, bridgeapi.Cancelled
	}
	b.Projects.DistrustFiles(p)
	return ran, err
}

// Mirror brings the bridge's copy of the virtual workspace up to date, and names the secret files that it lacks.
func (b *Bridge) Mirror(ctx context.Context, paired *Pairing, p *projects.Project) (withheld []string, err error) {
	paired.mirroring.Lock()
	defer paired.mirroring.Unlock()
	env := p.Env()
	if env.Grants, err = p.Grants.List(ctx); err != nil {
		return nil, err
	}
	mirror, err := bridgeclient.Compare(ctx, b.Call, b.Projects.Workspace, env.Withheld)
	if err != nil {
		return nil, err
	}
	if len(mirror.Wanted) > 0 {
		err = paired.Record(ctx, mirror.Bytes, mirror.Wanted, func() (int, error) { return 0, mirror.Send(ctx) })
	}
	return mirror.Withheld, err
}

// StopServers ends the MCP servers that the bridge runs.
func (b *Bridge) StopServers(ctx context.Context) {
	_ = b.Call(ctx, bridgeapi.MethodServers, bridgeapi.Servers{}, nil, nil) // without a bridge none are running
}

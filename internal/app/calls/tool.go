// Package calls runs one tool outside any turn: for the user, or for an agent elsewhere that asks through the bridge.
package calls

import (
	"cmp"
	"context"
	"encoding/json"

	"alcove/internal/agent"
	"alcove/internal/app/commands"
	"alcove/internal/app/extensions"
	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/app/vault"
	"alcove/internal/app/work"
	"alcove/internal/platform/rpc"
	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/jsonmask"
	"alcove/internal/tool"
	"alcove/internal/tool/each"
)

// Service passes each call through the same gate as the model's.
type Service struct {
	Work       *work.Runner
	Settings   *settings.Service
	Projects   *projects.Service
	Vault      *vault.Service
	Bridge     *commands.Bridge
	Extensions *extensions.Service
	Masks      *mask.Set
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"tool":        rpc.Concurrent(s.Tool),
		"command.run": rpc.Staged(s.runByHand),
		"script.run":  rpc.Staged(s.runScript),
	}
}

// ToolCall is one tool run by the user.
type ToolCall struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args,omitempty"`
}

// ToolResult is what a model would have been told.
type ToolResult struct {
	OK     bool             `json:"ok"`
	Text   string           `json:"text"`
	Figure *tool.Figure     `json:"figure,omitempty"`
	Table  *each.Table      `json:"table,omitempty"`
	Run    *tool.CommandRun `json:"run,omitempty"`
}

// Tool runs one tool as the user's own act, and as a turn of its own for undo. Making the call is the yes to an
// ordinary change, a command, an app, an automation or the vault's names; anything else that would be asked is answered no.
func (s *Service) Tool(ctx context.Context, call ToolCall) (ToolResult, error) {
	project, err := s.Projects.CurrentOrWorkspace(ctx)
	if err != nil {
		return ToolResult{}, err
	}
	// A command, a script, an extension or a run of the model may take long.
	if own, known := s.Vault.WithSecrets(project.Offered.With(tool.HasGit)).Lookup(call.Name); !known || own.AsksModel || own.Name == tool.ScriptName {
		var release func()
		ctx, release = s.Work.Stoppable(ctx)
		defer release()
		if _, finish, other := s.Work.Occupy(ctx, ""); other == nil {
			defer finish()
		} else if known || tool.Set(nil).With(tool.HasShell).Has(call.Name) {
			return ToolResult{}, work.ErrBusy
		}
	}
	return s.ownCall(ctx, commands.Shell{Bridge: s.Bridge, Project: project}, call)
}

func (s *Service) ownCall(ctx context.Context, in commands.Shell, call ToolCall) (ToolResult, error) {
	project := in.Project
	if call.Name == tool.RunName && !s.Bridge.Connected() {
		return ToolResult{Text: commands.ErrNoBridge.Error()}, nil
	}
	env, gate := project.Env(), project.Gate()
	env.Window = cmp.Or(s.Settings.Cached().Context, agent.DefaultWindow)
	env.Budget, env.ByUser, env.Shell = tool.BudgetFor(env.Window), true, in
	env.OnOutput = s.Bridge.ShowOutput
	gate.Given = []policy.Need{{Scope: policy.Change}, {Scope: policy.Run}, {Scope: policy.Apps}, {Scope: policy.Automations}, {Scope: policy.Vault}}
	env.NewRun = func(ctx context.Context) (*each.Run, error) {
		choice, _, err := s.Settings.Choice()
		if err = cmp.Or(err, s.Vault.MasksMissing(ctx)); err != nil {
			return nil, err
		}
		return (&agent.Turn{Choice: choice, Gate: gate, Watcher: s.Work}).NewRun(ctx)
	}
	if !project.HasGit(ctx) {
		env.Git = nil
	}
	tools := s.ownTools(project)
	if !tools.Has(call.Name) {
		tools, _ = s.Extensions.Connectors.Extend(ctx, env, tools) // what cannot be read is not offered
	}
	tools = s.Extensions.ExtendGate(ctx, project, gate, tools, call.Name)
	result, failure := use(ctx, gate, env, tools, call)
	told := ToolResult{OK: failure == nil, Text: result.Text, Figure: result.Figure, Table: result.Table, Run: result.Run}
	return jsonmask.Value(s.Masks, told, "kind", "chart", "path", "killed")
}

// use makes one call outside a turn. The result's text says why it failed.
func use(ctx context.Context, gate *agent.Gate, env *tool.Env, tools tool.Set, call ToolCall) (result tool.Result, err error) {
	if len(call.Args) == 0 || string(call.Args) == "null" {
		call.Args = json.RawMessage("{}")
	}
	chosen, err := tools.Find(call.Name)
	if err = cmp.Or(ctx.Err(), err); err == nil { // a Stop may have cut the search for extensions short
		result, err = gate.Run(ctx, env, chosen, call.Args)
	}
	if err != nil {
		result.Text = agent.Explain(err)
	}
	return result, err
}

// ownTools is all of Alcove's tools that can run now.
func (s *Service) ownTools(p *projects.Project) tool.Set {
	return s.Vault.WithSecrets(s.Bridge.WithRun(p.Offered.With(tool.HasGit)))
}

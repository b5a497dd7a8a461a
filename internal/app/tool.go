package app

import (
	"cmp"
	"context"
	"encoding/json"

	"alcove/internal/agent"
	"alcove/internal/policy"
	"alcove/internal/privacy/mask/jsonmask"
	"alcove/internal/tool"
)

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
	Run    *tool.CommandRun `json:"run,omitempty"`
}

// hostTools is the same for every project, since a spreadsheet may arrive in the middle of a conversation.
func (a *App) hostTools() tool.Set {
	tools := tool.Offered()
	if a.host.InTab {
		tools = tools.With(tool.HasPage)
	}
	if a.automations != nil {
		tools = tools.With(tool.HasAutomations)
	}
	return tools
}

// Tool runs one tool as the user's own act, and as a turn of its own for undo. Making the call is the yes to an
// ordinary change, a command, an app, an automation or the vault's names; anything else that would be asked is answered no.
func (a *App) Tool(ctx context.Context, call ToolCall) (ToolResult, error) {
	project, err := a.orWorkspace(ctx)
	if err != nil {
		return ToolResult{}, err
	}
	if !offers(a.withSecrets(project.offered.With(tool.HasGit)), call.Name) { // a command or an extension, which may take long
		var release func()
		ctx, release = a.stoppable(ctx)
		defer release()
		if _, finish, other := a.occupy(ctx, ""); other == nil {
			defer finish()
		} else if offers(tool.Set(nil).With(tool.HasShell), call.Name) {
			return ToolResult{}, errBusy
		}
	}
	return a.ownCall(ctx, shell{app: a, project: project}, call)
}

func (a *App) ownCall(ctx context.Context, in shell, call ToolCall) (ToolResult, error) {
	project := in.project
	if call.Name == tool.RunName && !a.connected() {
		return ToolResult{Text: errNoBridge.Error()}, nil
	}
	env, gate := project.env(), a.gate(project)
	env.Budget, env.ByUser, env.Shell = tool.BudgetFor(cmp.Or(a.State().Settings.Context, agent.DefaultWindow)), true, in
	gate.Given = []policy.Need{{Scope: policy.Change}, {Scope: policy.Run}, {Scope: policy.Apps}, {Scope: policy.Automations}, {Scope: policy.Vault}}
	if !project.hasGit(ctx) {
		env.Git = nil
	}
	tools := a.extendGate(ctx, project, gate, call.Name)
	result, failure := use(ctx, gate, env, tools, call)
	told := ToolResult{OK: failure == nil, Text: result.Text, Figure: result.Figure, Run: result.Run}
	return jsonmask.Value(&a.masks, told, "kind", "chart", "path", "killed")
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

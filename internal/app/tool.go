package app

import (
	"cmp"
	"context"
	"encoding/json"

	"alcove/internal/agent"
	"alcove/internal/policy"
	"alcove/internal/scrub"
	"alcove/internal/tool"
)

// ToolCall is one tool run by the user.
type ToolCall struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

// ToolResult is what a model would have been told.
type ToolResult struct {
	OK     bool         `json:"ok"`
	Text   string       `json:"text"`
	Figure *tool.Figure `json:"figure,omitempty"`
}

// hostTools is the same for every project, since a spreadsheet may arrive in the middle of a conversation.
func (a *App) hostTools() tool.Set {
	tools := tool.All()
	if a.host.InTab {
		tools = tools.WithFigures()
	}
	if a.automations != nil {
		tools = tools.WithAutomations()
	}
	return tools
}

// Tool runs one tool as the user's own act, and as a turn of its own for undo. Making the call is the yes
// to an ordinary change, an app, an automation or the vault's names; anything else that would be asked is answered no.
func (a *App) Tool(ctx context.Context, call ToolCall) (ToolResult, error) {
	project, err := a.orWorkspace(ctx)
	if err != nil {
		return ToolResult{}, err
	}
	if len(call.Args) == 0 || string(call.Args) == "null" {
		call.Args = json.RawMessage("{}")
	}
	env, gate := project.env(), a.gate(project)
	env.Budget, env.ByUser = tool.BudgetFor(cmp.Or(a.State().Settings.Context, agent.DefaultWindow)), true
	gate.Given = []policy.Need{{Scope: policy.Change}, {Scope: policy.Apps}, {Scope: policy.Automations}, {Scope: policy.Vault}}
	var result tool.Result
	if !project.hasGit(ctx) {
		env.Git = nil
	}
	chosen, failure := a.withSecrets(project.offered.WithGit()).Find(call.Name)
	if failure == nil {
		result, failure = gate.Run(ctx, env, chosen, call.Args)
	}
	if failure != nil {
		result.Text = failure.Error()
	}
	return scrub.Value(&a.masks, ToolResult{OK: failure == nil, Text: result.Text, Figure: result.Figure}, "kind", "chart", "path")
}

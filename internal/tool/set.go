package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/policy"
)

// Set is the tools on offer, in the order in which the model hears of them.
type Set []Tool

// All returns the tools that work in every project.
func All() Set {
	return Set{treeTool, readTool, searchTool, editTool, appendTool, replaceTool, writeTool, fileTool, rememberTool, queryTool}
}

// WithFigures adds the tools that need a page to draw on.
func (s Set) WithFigures() Set { return append(slices.Clip(s), chartTool, appTool) }

// WithGit adds the git tool. It comes last, so that prompts with and without it start alike.
func (s Set) WithGit() Set { return append(slices.Clip(s), gitTool) }

// Find looks a tool up by its name or a clear alias.
func (s Set) Find(name string) (Tool, error) {
	names := make([]string, len(s))
	for i, one := range s {
		if one.answersTo(name) {
			return one, nil
		}
		names[i] = one.Name
	}
	return Tool{}, fmt.Errorf("there is no tool %.60q. The tools are: %s", name, strings.Join(names, ", "))
}

// Specs describes the tools to a model, in full or briefly.
func (s Set) Specs(brief bool) []llm.ToolSpec {
	specs := make([]llm.ToolSpec, len(s))
	for i, one := range s {
		if specs[i] = one.ToolSpec; brief {
			specs[i].Description = one.Brief
			specs[i].Params = slices.DeleteFunc(slices.Clone(one.Params), func(param llm.Param) bool {
				return slices.Contains(one.Extras, param.Name)
			})
		}
	}
	return specs
}

// OnlyLooks reports whether no call of the tool leaves a trace. A query may save its result.
func (t Tool) OnlyLooks() bool {
	return !t.Changes && !t.IsExternal && t.Name != RunName &&
		t.Name != rememberTool.Name && t.Name != queryTool.Name && t.Name != appTool.Name && !t.Automates()
}

// Needs lists the permissions that every call of the tool takes.
func (t Tool) Needs() []policy.Need {
	if t.Changes {
		return []policy.Need{{Scope: policy.Read}, {Scope: policy.Change}}
	}
	return []policy.Need{{Scope: policy.Read}}
}

// Plan works out what a call would do, without doing it.
func (t Tool) Plan(ctx context.Context, env *Env, raw json.RawMessage) (Plan, error) {
	args, err := t.Parse(raw)
	if err != nil {
		return Plan{}, fmt.Errorf("%w. Example: %s %s", err, t.Name, t.Example)
	}
	return env.screened(ctx, t, args)
}

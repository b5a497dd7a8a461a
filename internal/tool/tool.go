// Package tool holds what the model can do, a file per tool. A tool first plans, then applies.
package tool

import (
	"cmp"
	"context"
	"slices"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/policy"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool/each"
	"alcove/internal/workspace/text"
)

// Tool declares all that the rest of Alcove knows of a tool. Only Name, Description and Planner are required:
// a tool that says no more is offered everywhere, needs leave to change files, and refuses unknown arguments.
type Tool struct {
	Name        string
	Description string
	Params      []Param
	// Aliases are names that models carry over from other harnesses, in lower case and without punctuation.
	Aliases []string
	// Brief replaces the description for guided models, where every token is slow to read.
	Brief string
	// Example is a valid JSON object of arguments, shown when a call gets them wrong.
	Example string

	Effect Effect
	// Revises marks a tool that changes a part of the file at path. One reply's calls of such tools on one file apply
	// together or not at all.
	Revises bool
	// Scopes are the permissions that every call takes, besides those that follow from Effect.
	Scopes []policy.Scope
	// Lenient lets a tool that does more than look go on without the arguments that it does not know. The result names them.
	Lenient bool
	// Translate turns the shapes of other harnesses into the tool's own arguments, before any is found to be missing.
	Translate func(Args) error

	// Requires is what the host or the project must have for the tool to be offered.
	Requires Feature
	// Private keeps the tool from the agents that connect over MCP.
	Private bool
	// AsksModel marks a tool that uses Env.NewRun. Its call takes long, can be stopped, and is made again to go on.
	AsksModel bool
	// IsExternal marks tools that are not Alcove's own.
	IsExternal bool

	// Show words a call for the page. It may be given any subset of the arguments.
	Show func(Args) Display
	// HeadingFrom is the least number of files whose content a result puts below a heading, or 0 if it may start with content.
	// Compaction keeps a result's first line, and the ledger names the files unless that line is a heading.
	HeadingFrom int

	// Planner may read but never writes. Its error is shown to the model and says what to do next.
	Planner func(ctx context.Context, env *Env, args Args) (Plan, error)
}

// Effect is what a tool's calls can do.
type Effect int

const (
	// ChangesFiles needs leave to change files, and so is refused in read-only mode.
	ChangesFiles Effect = iota
	// AsPlanned leaves it to Scopes and to each call's plan to name the permissions.
	AsPlanned
	// OnlyLooks leaves no trace.
	OnlyLooks
)

// Feature is something that not every host or project has.
type Feature string

// A tool that requires none of these is offered everywhere.
const (
	HasPage        Feature = "page"
	HasAutomations Feature = "automations"
	HasGit         Feature = "git"
	HasShell       Feature = "shell"
	HasVault       Feature = "vault"
	HasWebSearch   Feature = "web search"
	HasWebRead     Feature = "web reading"
	HasSkills      Feature = "skills"
	HasRoom        Feature = "room"
	HasGuidance    Feature = "guidance"
)

// Param is one argument of a tool. Its Type is llm.String unless given.
type Param struct {
	Name        string
	Type        llm.Type
	Description string
	Required    bool
	Enum        []string
	// Aliases are other names for the argument, and EnumAliases for its values, spelled like Tool.Aliases.
	Aliases     []string
	EnumAliases map[string][]string
	// Advanced keeps the argument out of a guided model's prompt.
	Advanced bool
	// Advised marks one that a result names when a call needs it. In a small window it is described only from then on.
	Advised bool
	// Unlisted marks one that models bring from other harnesses. It works, and costs no prompt a token.
	Unlisted bool
	// IsPath marks an argument that names a file, so that the hooks for that file run.
	IsPath bool
}

// Spec describes the tool to a model, in full or briefly.
func (t Tool) Spec(brief bool) llm.ToolSpec {
	spec := llm.ToolSpec{Name: t.Name, Description: t.Description}
	if brief {
		spec.Description = cmp.Or(t.Brief, t.Description)
	}
	for _, p := range t.Params {
		if !p.Unlisted && (!brief || !p.Advanced) {
			spec.Params = append(spec.Params, llm.Param{
				Name: p.Name, Type: cmp.Or(p.Type, llm.String), Description: p.Description, Required: p.Required, Enum: p.Enum,
			})
		}
	}
	return spec
}

// Needs lists the permissions that every call of the tool takes.
func (t Tool) Needs() []policy.Need {
	needs := []policy.Need{{Scope: policy.Read}}
	if t.Effect == ChangesFiles {
		needs = append(needs, policy.Need{Scope: policy.Change})
	}
	for _, scope := range t.Scopes {
		needs = append(needs, policy.Need{Scope: scope})
	}
	return needs
}

// External makes a tool that a project brings along. Its plan names the permissions that it needs.
func External(spec llm.ToolSpec, plan func(ctx context.Context, env *Env, args Args) (Plan, error)) Tool {
	params := xslices.Map(spec.Params, externalParam)
	return Tool{Name: spec.Name, Description: spec.Description, Params: params, Effect: AsPlanned, IsExternal: true, Planner: plan}
}

// externalParam has no aliases, since in another's tool the same words may mean different things.
func externalParam(p llm.Param) Param {
	isPath := slices.Contains([]string{"path", "to", "save"}, p.Name)
	return Param{Name: p.Name, Type: p.Type, Description: p.Description, Required: p.Required, Enum: p.Enum, IsPath: isPath}
}

// Plan is what a call would do. The gate looks at it before Apply runs.
type Plan struct {
	Title string
	Needs []policy.Need
	Diffs []Diff
	// Reads are files that the call reads though no argument is their path. The hooks for them run too.
	Reads []string
	// Command is the one that would run, and Note what the user should know before a yes.
	Command, Note string
	// RunsNothing says that Command is only sent to another machine, and so can change no file.
	RunsNothing bool
	// Flaw says how the change would break the syntax of a file.
	Flaw  string
	Apply func(ctx context.Context) (Result, error)

	// changes is nil unless the plan comes from planChanges.
	changes *changeList
}

// Result has a part for the model and a part for the interface.
type Result struct {
	Text  string
	Diffs []Diff
	Seen  []SeenRange
	// Authored is what the model knows of a file without reading the result, since it wrote it.
	Authored []SeenRange
	Figure   *Figure
	// Picture goes to the model beside Text.
	Picture *llm.Image
	Run     *CommandRun
	Table   *each.Table
	// Tasks are the model's plan, for the user to follow.
	Tasks []Task
	// Then plans a change that only the result could tell. It passes the gate as well.
	Then func(ctx context.Context) (Plan, error)
}

// Diff is a change to one file, as people see it.
type Diff struct {
	Path   string `json:"path"`
	Status string `json:"status"` // "added", "changed" or "deleted"
	// From is where the file is moved from, or with Copied, which file it is a copy of.
	From   string `json:"from,omitempty"`
	Copied bool   `json:"copied,omitempty"`
	text.Diff
	// Cells are the changes to a workbook, which Unified has as lines.
	Cells []sheetapi.CellChange `json:"cells,omitempty"`
	// sides is kept only while the change is a plan.
	sides *[2][]byte
}

// Sides gives the file before and after a planned change, if the diff shows lines of them.
func (d Diff) Sides() (before, after []byte, known bool) {
	if d.sides == nil {
		return nil, nil, false
	}
	return d.sides[0], d.sides[1], true
}

// answer is the plan of a call that only looked, and so has nothing left to apply.
func answer(result string, seen ...SeenRange) Plan {
	return Plan{Apply: func(context.Context) (Result, error) { return Result{Text: result, Seen: seen}, nil }}
}

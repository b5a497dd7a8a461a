// Package tool holds what the model can do, a file per tool. A tool first plans, then applies.
package tool

import (
	"context"

	"alcove/internal/llm"
	"alcove/internal/policy"
	"alcove/internal/workspace/text"
)

// Tool is a description for the model and a function that plans a call.
type Tool struct {
	llm.ToolSpec
	// Brief replaces the description for guided models, where every token is slow to read.
	Brief string
	// Extras are the arguments that a guided model is not told of.
	Extras []string
	// Example is a valid JSON object of arguments, shown when a call gets them wrong.
	Example string
	// Changes marks tools that can change files.
	Changes bool
	// IsExternal marks tools that are not Alcove's own.
	IsExternal bool
	// plan may read but never writes. Its error is shown to the model and says what to do next.
	plan func(ctx context.Context, env *Env, args Args) (Plan, error)
}

// External makes a tool that a project brings along. Its plan names the permissions that it needs.
func External(spec llm.ToolSpec, plan func(ctx context.Context, env *Env, args Args) (Plan, error)) Tool {
	return Tool{ToolSpec: spec, Brief: spec.Description, Example: "{}", IsExternal: true, plan: plan}
}

// Plan is what a call would do. The gate looks at it before Apply runs.
type Plan struct {
	Title string
	Needs []policy.Need
	Diffs []Diff
	// Command is the one that would run, and Note what the user should know before a yes.
	Command, Note string
	// Flaw says how the change would break the syntax of a file.
	Flaw  string
	Apply func(ctx context.Context) (Result, error)
}

// Result has a part for the model and a part for the interface.
type Result struct {
	Text  string
	Diffs []Diff
	Seen  []Sight
	// Authored is what the model knows of a file without reading the result, since it wrote it.
	Authored []Sight
	Figure   *Figure
	Run      *CommandRun
}

// Diff is a change to one file, as people see it.
type Diff struct {
	Path   string `json:"path"`
	Status string `json:"status"` // "added", "changed" or "deleted"
	text.Diff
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
func answer(result string, seen ...Sight) Plan {
	return Plan{Apply: func(context.Context) (Result, error) { return Result{Text: result, Seen: seen}, nil }}
}

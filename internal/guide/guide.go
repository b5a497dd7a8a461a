// Package guide decides what a model is told and what it may answer. For small models it looks through
// the project first and constrains the calls; see docs/models.md.
package guide

import (
	"context"
	"slices"

	"alcove/internal/llm"
	"alcove/internal/tool"
	"alcove/internal/transcript"
)

// Setting is the user's choice of whether to guide the model.
type Setting string

// Auto guides the models that are known to be small.
const (
	Auto Setting = "auto"
	On   Setting = "on"
	Off  Setting = "off"
)

// Settings lists every Setting.
var Settings = []Setting{Auto, On, Off}

// smallModel is the most weights that a model sold as "8B" has.
const smallModel = 8_600_000_000

// Ask sends one request to the model. For Alcove's own questions, aside is what the user sees instead.
type Ask func(ctx context.Context, request llm.Request, aside string) (llm.Reply, error)

// Guide accompanies one turn.
type Guide struct {
	on         bool
	constrains bool
	tools      tool.Set
	env        *tool.Env

	// These are about the user's latest message.
	files    []string
	intent   intent
	refused  bool
	declined bool
}

// New returns the guide for a turn with this model.
func New(setting Setting, info llm.Info, tools tool.Set, env *tool.Env) *Guide {
	on := setting == On || setting == Auto && info.Constrains && info.Parameters > 0 && info.Parameters <= smallModel
	return &Guide{on: on, constrains: on && info.Constrains, tools: tools, env: env}
}

// Refused notes that the user or the mode has said no, after which no call is forced.
func (g *Guide) Refused() { g.refused = true }

// Next gets the model's next reply.
func (g *Guide) Next(ctx context.Context, entries []transcript.Entry, ask Ask) (llm.Reply, error) {
	request := g.Request(transcript.Project(entries).Messages)
	if !g.constrains {
		return ask(ctx, request, "")
	}
	if g.intent == "" {
		var err error
		if g.intent, err = classify(ctx, request, ask); err != nil {
			return llm.Reply{}, err
		}
	}
	changes, err := g.env.Journal.Changes(ctx, g.env.Turn)
	if err != nil {
		return llm.Reply{}, err
	}
	forced := g.intent == change && len(changes) == 0 && !g.refused
	request.Constraint = g.constraint(forced)
	reply, err := ask(ctx, request, "")
	return g.declineAsText(reply), err
}

// Request wraps messages in the system prompt and the tools, which are the same at every step.
func (g *Guide) Request(messages []llm.Message) llm.Request {
	request := llm.Request{System: system, Messages: messages, Tools: g.tools.Specs(g.on)}
	if g.constrains {
		request.Tools = append(request.Tools, cannot)
		request.ToolsAsText, request.NoThinking, request.Temperature = true, true, new(0.0)
	}
	request.Knows = func(name string) bool {
		_, err := g.tools.Find(name)
		return err == nil || slices.ContainsFunc(request.Tools, func(spec llm.ToolSpec) bool { return spec.Name == name })
	}
	return request
}

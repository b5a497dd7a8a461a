// Package guide decides what a model is told and what it may answer. For small models it looks through
// the project first and constrains the calls; see docs/models.md.
package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool"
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

// resampleAfter is the number of failed calls after which the likeliest reply is no longer the one to take.
const resampleAfter = 2

// Ask sends one request to the model. For Alcove's own questions, aside is what the user sees instead.
type Ask func(ctx context.Context, request llm.Request, aside string) (llm.Reply, error)

// Guide accompanies one turn.
type Guide struct {
	on           bool
	constrains   bool
	tools        tool.Set
	env          *tool.Env
	instructions []string

	task
}

// task is what is known about the user's latest message.
type task struct {
	request  string
	midway   bool   // work has begun, so the request cannot be taken by itself
	resumed  bool   // by "Continue", when its change may have been made already
	standing string // the project's instructions and notes
	earlier  string // the turn before, if the request follows up on it

	attached []transcript.Attachment

	files    []string
	named    []string // the files that the request spells out
	newFiles []string // and those of them that do not exist
	terms    []term
	absent   []string // the terms that no file holds
	unread   string   // names the documents that the first look could not search
	shown    []excerpt
	best     candidate

	table      tableRequest
	queried    lastQuery
	automation automationCall

	matched        []string // the tools without a cue that fit the request
	matchesClosely bool     // and one of them does so closely
	owesRun        bool     // the model has said that checks pass, without running them

	intent     intent
	settled    bool // a shortcut has the request in hand
	querying   bool // and it is a query's
	reported   bool // the reply is Alcove's own report of what the tools said
	refused    bool // the user or the mode has said no
	declined   bool // the model has
	objections int
}

// New returns the guide for a turn with this model.
func New(setting Setting, info llm.Info, tools tool.Set, env *tool.Env) *Guide {
	on := Guides(setting, info)
	return &Guide{on: on, constrains: on && info.Constrains, tools: tools, env: env}
}

// Guides reports whether a model is treated as a small one.
func Guides(setting Setting, info llm.Info) bool {
	return setting == On || setting == Auto && info.Constrains && info.Parameters > 0 && info.Parameters <= smallModel
}

// Refused notes that the user or the mode has said no, after which no call is forced.
func (g *Guide) Refused() { g.refused = true }

// Next gets the turn's next reply.
func (g *Guide) Next(ctx context.Context, entries []transcript.Entry, ask Ask) (llm.Reply, error) {
	prompt, since := transcript.Project(entries), transcript.SinceRequest(entries)
	whole := egress.Carrying(ctx, prompt.Files)
	if !g.constrains {
		return ask(whole, g.Request(prompt.Messages), "")
	}
	g.env.Seen = prompt.Seen
	if reply, err := g.withoutTools(ctx, since, ask); reply != nil {
		return *reply, err
	} else if err != nil {
		return llm.Reply{}, err
	}
	request := g.Request(prompt.Messages)
	done := succeeded(since, "remember", chartTool, appTool) || g.workedOutside(since) || g.matchedActed(since) ||
		slices.ContainsFunc(since, func(entry transcript.Entry) bool { return len(entry.Diffs) > 0 })
	request.Constraint = g.constraint(ctx, since, g.intent == change && !done && !g.refused && !g.resumed)
	request.MaxTokens = g.env.Budget / 3
	if failures(since) >= resampleAfter {
		request.Temperature = new(0.7)
	}
	reply, err := ask(whole, request, "")
	return g.declineAsText(reply), err
}

// withoutTools tries a shortcut at a request's first step, and concludes it at the second.
func (g *Guide) withoutTools(ctx context.Context, since []transcript.Entry, ask Ask) (reply *llm.Reply, err error) {
	switch last := since[len(since)-1]; {
	case last.Table != nil && (last.OK || g.refused): // the user sees the table, which a small model would only miscount
		reply = g.reports(strings.TrimSpace(last.Table.Summary() + " " + g.conclude(since[len(since)-1:]).Text))
	case g.intent == "":
		if g.intent, err = g.classify(ctx, ask); err == nil && (g.intent == question || g.intent == change) {
			reply, err = g.askEach(ctx, ask)
		}
		if err == nil && reply == nil {
			reply, err = g.shortcut(ctx, since[0], ask)
		}
	case last.Kind == transcript.Nudge:
	case g.intent == automate:
		reply = g.concludeAutomation(lastResult(since))
	case g.querying:
		reply, err = g.followQuery(ctx, lastResult(since), ask)
	case g.settled:
		reply = g.conclude(since)
	}
	g.settled = reply != nil && err == nil
	return reply, err
}

// lastResult cuts off what follows the latest result, such as a compaction.
func lastResult(since []transcript.Entry) []transcript.Entry {
	for len(since) > 1 && since[len(since)-1].Kind != transcript.Result {
		since = since[:len(since)-1]
	}
	return since
}

// succeeded reports whether a call of one of the tools has worked.
func succeeded(entries []transcript.Entry, tools ...string) bool {
	return slices.ContainsFunc(entries, func(entry transcript.Entry) bool { return entry.OK && slices.Contains(tools, entry.Name) })
}

func failures(entries []transcript.Entry) (count int) {
	for _, entry := range entries {
		if entry.Kind == transcript.Result && !entry.OK {
			count++
		}
	}
	return count
}

// Request wraps messages in the system prompt and the tools, which seldom change from one step of a turn to the next.
func (g *Guide) Request(messages []llm.Message) llm.Request {
	request := llm.Request{System: system, Messages: messages, Tools: g.tools.Specs(g.on)}
	if g.constrains {
		request.Tools = append(slices.DeleteFunc(request.Tools, func(spec llm.ToolSpec) bool { return !g.callsFor(spec.Name) }), cannot)
		request.ToolsAsText, request.NoThinking, request.Temperature = true, true, new(0.0)
	} else if g.env.Budget < tool.BudgetFor(roomyWindow) {
		request.Tools = neededTools(g.tools, messages).Specs(g.on)
	}
	request.Knows = func(name string) bool {
		return g.tools.Has(name) || slices.ContainsFunc(request.Tools, func(spec llm.ToolSpec) bool { return spec.Name == name })
	}
	return request
}

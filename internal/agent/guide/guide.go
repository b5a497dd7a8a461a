// Package guide decides what a model is told. It takes a small model through a request in narrow steps, each with worked
// examples and a grammar, and checks what comes of them; see docs/small-models.md.
package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool"
)

const system = "You are Alcove, an assistant that works on the files in the user's folder. " +
	"Look at files with the tools instead of guessing. Only a tool call changes a file. Answer briefly."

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

// Turn is what a guide needs of the turn that it accompanies.
type Turn struct {
	Entries func() []transcript.Entry
	// Ask sends one request to the model. For Alcove's own questions, aside is what the user sees instead.
	Ask func(ctx context.Context, request llm.Request, aside string) (llm.Reply, error)
	// Perform records a reply and makes its calls, through the gate. It fails with ErrRefused or ErrOvertaken where that fits.
	// Calls that are guessed need the user's yes in every mode.
	Perform func(ctx context.Context, reply llm.Reply, guessed bool) (results []transcript.Entry, err error)
}

// Guide accompanies one turn.
type Guide struct {
	on           bool
	tools        tool.Set
	env          *tool.Env
	instructions []string
	open         Selection
	quoted       []string
}

// Selection is the file that the user has open, with any selected lines.
type Selection struct {
	Path        string
	First, Last int
}

// New returns the guide for a turn with this model.
func New(setting Setting, info llm.Info, tools tool.Set, env *tool.Env) *Guide {
	return &Guide{on: Guides(setting, info), tools: tools, env: env}
}

// Guides reports whether a model is treated as a small one.
func Guides(setting Setting, info llm.Info) bool {
	return setting == On || setting == Auto && info.Constrains && info.Parameters > 0 && info.Parameters <= smallModel
}

// Continues reports whether a message is the command to go on with the request before it.
func Continues(message string) bool {
	return strings.EqualFold(strings.Trim(message, " \n.!"), "continue")
}

// Sees notes what the user's editor shows as the latest message is sent.
func (g *Guide) Sees(open Selection) { g.open = open }

// Quoted names the files whose content the latest reply may hold.
func (g *Guide) Quoted() []string { return g.quoted }

// Next gets the turn's next reply. For a small model that is the last one, since its calls are made on the way.
func (g *Guide) Next(ctx context.Context, turn Turn) (llm.Reply, error) {
	if g.on {
		return g.work(ctx, turn)
	}
	prompt := transcript.Project(turn.Entries())
	return turn.Ask(egress.Carrying(ctx, prompt.Files), g.Request(prompt.Messages), "")
}

// Request wraps a conversation in the system prompt and the tools, which seldom change from one step of a turn to the next.
func (g *Guide) Request(messages []llm.Message) llm.Request {
	if g.on {
		return llm.Request{System: chatSystem, Messages: wordsOnly(messages), NoThinking: true, Temperature: new(0.0)}
	}
	tools := g.tools
	if g.env.Budget < tool.BudgetFor(roomyWindow) {
		tools = neededTools(tools, messages)
	}
	return llm.Request{System: system, Messages: messages, Tools: tools.Specs(false), Knows: g.tools.Has}
}

// Openings are requests that start as those of most turns do, for a model to read ahead of time.
func (g *Guide) Openings() []llm.Request {
	if !g.on {
		return []llm.Request{g.Request([]llm.Message{{Role: llm.User, Text: "."}})}
	}
	return xslices.Map([]string{"plan", "kind", "words", "answer", "entry", "edit"}, func(name string) llm.Request { return lessonFor(name).request(".") })
}

// wordsOnly leaves out calls and results, which a small model would imitate.
func wordsOnly(messages []llm.Message) (words []llm.Message) {
	for _, message := range messages {
		if message.Role != llm.Tool && len(message.Calls) == 0 {
			if last := len(words) - 1; last >= 0 && words[last].Role == message.Role {
				words[last].Text, words[last].Images = words[last].Text+"\n\n"+message.Text, slices.Concat(words[last].Images, message.Images)
			} else {
				words = append(words, message)
			}
		}
	}
	return words
}

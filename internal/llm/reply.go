package llm

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/llm/toolcall"
)

var problems = map[toolcall.Fault]string{
	toolcall.CutOff:    "The call was cut off, so nothing was done. Work in smaller pieces: write a short file, then add to it with edits.",
	toolcall.Malformed: "The call was malformed, so nothing was done. Send it again with a tool name and one valid JSON object of arguments, in smaller pieces if it is long.",
}

// NewCallID returns nine random letters and digits, the only form that every chat template accepts.
func NewCallID() string { return rand.Text()[:9] }

// replyBuilder is the part of reading a reply that is the same for every provider.
type replyBuilder struct {
	request  Request
	emit     func(Delta)
	knows    func(name string) bool
	parser   *toolcall.Parser
	thinking strings.Builder // what came in a field of its own
	begun    bool            // the model has written something, so it has read the prompt
}

func newReplyBuilder(request Request, emit func(Delta)) *replyBuilder {
	if emit == nil {
		emit = func(Delta) {}
	}
	b := &replyBuilder{request: request, emit: emit, knows: request.knownTools()}
	b.parser = toolcall.NewParser(b.knows, func(text, thinking string) { emit(Delta{Text: text, Thinking: thinking}) })
	return b
}

// knownTools is nil when no tools are on offer, in the prompt or in the constraint.
func (r Request) knownTools() func(string) bool {
	switch {
	case len(r.Tools) == 0 && (r.Constraint == nil || len(r.Constraint.Calls) == 0):
		return nil
	case r.Knows != nil:
		return r.Knows
	}
	return func(name string) bool {
		return slices.ContainsFunc(r.Tools, func(tool ToolSpec) bool { return tool.Name == name })
	}
}

func (b *replyBuilder) addText(text string) {
	b.begun = b.begun || strings.TrimSpace(text) != ""
	b.parser.Write(text)
}

// promptProgress is llama.cpp's report on its reading.
type promptProgress struct {
	Total, Cache, Processed int
	Millis                  float64 `json:"time_ms"`
}

func (b *replyBuilder) addProgress(p *promptProgress) {
	if p != nil {
		b.emit(Delta{Progress: &Progress{Read: p.Processed, Cached: p.Cache, Total: p.Total, Millis: p.Millis}})
	}
}

func (b *replyBuilder) addThinking(text string) {
	if text != "" {
		b.begun = b.begun || strings.TrimSpace(text) != ""
		b.thinking.WriteString(text)
		b.emit(Delta{Thinking: text})
	}
}

// partial is the reply of a stream that failed.
func (b *replyBuilder) partial() Reply {
	parsed := b.parser.Close(true)
	return Reply{Text: parsed.Text, Thinking: b.thinking.String() + parsed.Thinking}
}

// finish joins the calls that the server parsed with those that it left in the text.
func (b *replyBuilder) finish(native []Call, cutOff bool) Reply {
	parsed := b.parser.Close(cutOff)
	reply := Reply{Text: parsed.Text, Thinking: b.thinking.String() + parsed.Thinking, Calls: native, CutOff: cutOff}
	taken := map[string]bool{}
	for _, call := range native {
		taken[call.fingerprint()] = true
	}
	for _, found := range parsed.Calls {
		if call := callFrom(found); len(native) == 0 || call.Problem == "" && !taken[call.fingerprint()] {
			reply.Calls = append(reply.Calls, call)
		}
	}
	if len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "" {
		for _, found := range toolcall.Parse(reply.Thinking, b.knows).Calls {
			if found.Fault == toolcall.None {
				reply.ThoughtCalls = append(reply.ThoughtCalls, callFrom(found))
			}
		}
	}
	b.assignIDs(reply.Calls)
	b.assignIDs(reply.ThoughtCalls)
	return reply
}

// assignIDs replaces ids that are missing or already in use: some servers number every reply's calls from 0.
func (b *replyBuilder) assignIDs(calls []Call) {
	used := map[string]bool{"": true}
	for _, message := range b.request.Messages {
		for _, call := range message.Calls {
			used[call.ID] = true
		}
	}
	for i := range calls {
		for used[calls[i].ID] {
			calls[i].ID = NewCallID()
		}
		used[calls[i].ID] = true
	}
}

func callFrom(parsed toolcall.Call) Call {
	if parsed.Fault == toolcall.None {
		return Call{Name: parsed.Name, Args: parsed.Args}
	}
	// The call goes into the history, where servers refuse an empty name.
	return Call{Name: cmp.Or(parsed.Name, "unknown"), Args: json.RawMessage("{}"), Problem: problems[parsed.Fault]}
}

// fingerprint is the same for calls that differ only in key order, or in 42 against "42".
func (c Call) fingerprint() string {
	var args map[string]any
	decoder := json.NewDecoder(strings.NewReader(string(c.Args)))
	decoder.UseNumber()
	_ = decoder.Decode(&args) // Args is always an object
	return fmt.Sprint(c.Name, args)
}

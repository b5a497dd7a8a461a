// Package llm talks to language models: messages, the Model interface and a file per provider.
package llm

import (
	"context"
	"encoding/json"
)

// Model is one model behind one endpoint.
type Model interface {
	// Describe asks the server what it knows of the model. The answer is kept after the first success.
	Describe(ctx context.Context) (Info, error)
	// Complete streams one reply. With an error it also returns the text that had arrived, and no calls.
	Complete(ctx context.Context, request Request, emit func(Delta)) (Reply, error)
}

// Info is what a server reports of its model. Zero means that it does not say.
type Info struct {
	Window     int   // context size in tokens
	Parameters int64 // number of weights
	Constrains bool  // Request.Constraint is honoured
	Slots      int   // how many requests it works on at once
	Blind      bool  // it takes no images
}

// Role is the author of a message.
type Role string

// The system prompt is not a message; see Request.System.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one step of the history. Each call is followed by one Tool message with its CallID.
type Message struct {
	Role     Role
	Text     string
	Images   []Image
	Calls    []Call
	CallID   string
	ToolName string
	Failed   bool
	Opaque   json.RawMessage
}

// Call is a model's request to run a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Args is always a valid JSON object, with keys in the model's order.
	Args json.RawMessage `json:"args"`
	// Problem tells the model why the call cannot be run: it was cut off or malformed. Args is then {}.
	Problem string `json:"problem,omitempty"`
	// Opaque holds provider fields that must be sent back unchanged.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// Type is the JSON type of an argument.
type Type string

// Arguments are flat, because small models get nested ones wrong.
const (
	String  Type = "string"
	Integer Type = "integer"
	Boolean Type = "boolean"
)

// Param is one argument of a tool.
type Param struct {
	Name        string
	Type        Type
	Description string
	Required    bool
	Enum        []string
}

// ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string
	Description string
	Params      []Param
}

// Request asks for one reply.
type Request struct {
	System   string
	Messages []Message
	Tools    []ToolSpec
	// Knows says whether unmarked text that looks like a call names a tool. Nil means the names in Tools.
	Knows func(name string) bool
	// ToolsAsText describes the tools in the prompt even if the server could take them natively.
	ToolsAsText bool
	// Constraint limits the reply where Info.Constrains is true. It implies ToolsAsText.
	Constraint  *Constraint
	MaxTokens   int      // 0 leaves it to the server
	Temperature *float64 // nil leaves it to the server
	NoThinking  bool
	// Likeliest asks for so many of the likeliest tokens at each place of the reply. Only llama.cpp is asked.
	Likeliest int
}

// Constraint says what a reply may be: one call that fits one of Calls, or else a Form, which the caller reads with Form.Read.
type Constraint struct {
	Calls []CallShape
	Form  Form
}

// CallShape is one allowed form of a call.
type CallShape struct {
	Name string
	Args []ArgShape // in the order in which they are written
}

// ArgShape limits one argument. A string is free unless Enum is set.
type ArgShape struct{ Param }

// Delta is a piece of a reply in progress. Markup for calls and thinking never appears in Text.
type Delta struct {
	Text     string
	Thinking string
	Progress *Progress
	Silence  *Silence
}

// Progress says how far the model has read the prompt, in tokens. Read includes Cached.
type Progress struct {
	Read, Cached, Total int
	Millis              float64
}

// Reply is a model's whole answer.
type Reply struct {
	Text     string
	Thinking string
	Calls    []Call
	CutOff   bool // it stopped at the token limit
	Usage    Usage
	Opaque   json.RawMessage
	// ThoughtCalls are the calls written inside Thinking when no text or call followed it. The model
	// may only have weighed them, so run none that changes anything.
	ThoughtCalls []Call
	// Tokens are there if Request.Likeliest has asked for them.
	Tokens []Token
}

// Token is a piece of a reply, with the likeliest in its place. A grammar has no bearing on those.
type Token struct {
	Text      string  `json:"token"`
	LogChance float64 `json:"logprob"`
	Likeliest []Token `json:"top_logprobs"`
}

// Usage counts tokens as the server reported them. Prompt includes Cached.
type Usage struct {
	Prompt int `json:"prompt"`
	Cached int `json:"cached"`
	Output int `json:"output"`
	// Cost is in US dollars, and 0 unless the server names it.
	Cost float64 `json:"cost,omitempty"`
}

// Package toolcall takes tool calls and thinking out of a model's plain text as it streams.
//
// A marked call, such as <tool_call>...</tool_call>, counts unless it is quoted: in code, in a block quote,
// or in the middle of a sentence. An unmarked one, such as bare or fenced JSON, must name a known tool,
// start its line, and be followed by nothing but other calls.
package toolcall

import (
	"bytes"
	"encoding/json"

	"github.com/tailscale/hujson"
)

// Fault says why a call cannot be run.
type Fault int

// A faulty call is reported, never repaired: half a file must not be saved as if it were whole.
const (
	None Fault = iota
	CutOff
	Malformed
)

// Call is a call found in text. Without a Fault, Args is a JSON object with its keys in the model's order.
type Call struct {
	Name  string
	Args  json.RawMessage
	Fault Fault
}

// Result is a reply taken apart.
type Result struct {
	Text     string
	Thinking string
	Calls    []Call
}

// Parse takes a whole reply apart. See NewParser for knows.
func Parse(text string, knows func(name string) bool) Result {
	parser := NewParser(knows, func(string, string) {})
	parser.Write(text)
	return parser.Close(false)
}

// Arguments returns the JSON object that raw stands for: itself, an object in a string, or {} for nothing.
// Trailing commas and comments are dropped.
func Arguments(raw []byte) (args json.RawMessage, ok bool) {
	var inner string
	if json.Unmarshal(raw, &inner) == nil { // true of null as well
		raw = []byte(inner)
	}
	raw = bytes.TrimSpace(raw)
	if len(raw) == 0 {
		return json.RawMessage("{}"), true
	}
	if raw[0] != '{' {
		return nil, false
	}
	if json.Valid(raw) {
		return raw, true
	}
	args, err := hujson.Minimize(bytes.Clone(raw))
	return args, err == nil
}

// object builds a JSON object in the order of its keys.
type object []byte

func (o *object) add(key string, value []byte) {
	if len(*o) > 0 {
		*o = append(*o, ',')
	}
	*o = append(append(append(*o, jsonString(key)...), ':'), value...)
}

func (o *object) json() json.RawMessage { return json.RawMessage("{" + string(*o) + "}") }

func jsonString(text string) []byte {
	data, _ := json.Marshal(text) // a string always encodes
	return data
}

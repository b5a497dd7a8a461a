package llmtest

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Step is the answer to one chat request.
type Step struct {
	deltas []object
	calls  []object
	finish string
	ending ending
	before func()

	status int // not 0 for an answer that is sent as it stands
	header []string
	body   string
}

type object = map[string]any

type ending int

const (
	finished ending = iota
	dropped
	hanging
)

// Say streams text three characters at a time, so that markers are split.
func Say(text string) Step {
	step := Step{finish: "stop"}
	for piece := range slices.Chunk([]rune(text), 3) {
		step.deltas = append(step.deltas, object{"content": string(piece)})
	}
	return step
}

// Think sends text as reasoning_content.
func Think(text string) Step {
	return Step{finish: "stop", deltas: []object{{"reasoning_content": text}}}
}

// Call makes a native tool call. A string is sent as the JSON text itself; other args are marshalled.
func Call(name string, args any) Step {
	text, isText := args.(string)
	if !isText {
		text = marshal(args)
	}
	return Step{finish: "tool_calls", calls: []object{{
		"id": strings.ToLower(rand.Text()[:9]), "type": "function", "function": object{"name": name, "arguments": text},
	}}}
}

// All joins Think, Say and Call steps into one reply.
func All(steps ...Step) Step {
	var all Step
	for _, step := range steps {
		all.deltas = append(all.deltas, step.deltas...)
		all.calls = append(all.calls, step.calls...)
		all.finish = step.finish
	}
	return all
}

// Status fails with an OpenAI-style error. The header is given as name, value, name, value.
func Status(status int, message string, header ...string) Step {
	return Raw(status, marshal(object{"error": object{"message": message}}), header...)
}

// Raw answers with exactly this body. The header is given as name, value, name, value.
func Raw(status int, body string, header ...string) Step {
	return Step{status: status, body: body, header: header}
}

// Events streams each string as the data of one event, then [DONE].
func Events(data ...string) Step {
	var body strings.Builder
	for _, one := range data {
		body.WriteString(event(one))
	}
	return Raw(http.StatusOK, body.String()+event("[DONE]"), "Content-Type", "text/event-stream")
}

// Drop streams text and then breaks the connection.
func Drop(text string) Step {
	step := Say(text)
	step.ending = dropped
	return step
}

// Hang streams text and then waits until the client goes away.
func Hang(text string) Step {
	step := Say(text)
	step.ending = hanging
	return step
}

// CutOff ends the reply as if at the token limit.
func (s Step) CutOff() Step {
	s.finish = "length"
	return s
}

// Before runs hook, on the server's goroutine, once the request is recorded and before it is answered.
func (s Step) Before(hook func()) Step {
	s.before = hook
	return s
}

func event(data string) string { return "data: " + data + "\n\n" }

func chunk(delta object, finish any) string {
	return event(marshal(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}}))
}

func marshal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

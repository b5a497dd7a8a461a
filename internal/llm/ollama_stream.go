package llm

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"alcove/internal/llm/toolcall"
)

type ollamaChunk struct {
	Error   any
	Message ollamaMessage
	Done    bool
	Reason  string `json:"done_reason"`
	Prompt  int    `json:"prompt_eval_count"`
	Output  int    `json:"eval_count"`
}

// ollamaStream gathers a reply from lines of JSON.
type ollamaStream struct {
	endpoint  Endpoint
	reply     *replyBuilder
	formatted bool // the text is JSON under a schema, and is held back
	held      []byte
	calls     callJoiner
	last      ollamaChunk
	size      int
}

func (s *ollamaStream) read(ctx context.Context, body io.Reader) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxDocumentBytes)
	for first := true; lines.Scan() && ctx.Err() == nil; {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if first && line[0] != '{' {
			return s.endpoint.notAnAPI()
		}
		first = false
		if err := s.add(line); err != nil || s.last.Done {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return tooLongError()
	}
	return droppedError()
}

func (s *ollamaStream) add(line []byte) error {
	s.last = ollamaChunk{}
	if json.Unmarshal(line, &s.last) != nil {
		return droppedError() // to skip the line could lose the middle of a file
	}
	if s.last.Error != nil {
		return s.endpoint.statusError(200, line)
	}
	message := s.last.Message
	s.size += len(message.Thinking) + len(message.Content)
	s.reply.addThinking(message.Thinking)
	if s.formatted {
		s.held = append(s.held, message.Content...)
	} else {
		s.reply.addText(message.Content)
	}
	for _, call := range message.ToolCalls { // each comes whole
		s.size += len(call.ID) + len(call.Function.Name) + len(call.Function.Arguments)
		s.calls.calls = append(s.calls.calls, &pendingCall{id: call.ID, name: call.Function.Name, args: call.Function.Arguments})
	}
	if s.size > maxDocumentBytes || len(s.calls.calls) > maxCalls {
		return tooLongError()
	}
	return nil
}

func (s *ollamaStream) finish() Reply {
	cutOff := s.last.Reason == "length" && !json.Valid(s.held) // whole JSON may be followed by white space up to the limit
	calls := s.calls.finish(false)
	switch held := strings.TrimSpace(string(s.held)); {
	case strings.HasPrefix(held, "{") && s.reply.knows != nil:
		calls = append(calls, formattedCall(held, cutOff))
	default: // a form, or prose: a model that Ollama only relays may ignore the schema
		s.reply.addText(held)
	}
	reply := s.reply.finish(calls, cutOff)
	reply.Usage = Usage{Prompt: s.last.Prompt, Output: s.last.Output}
	return reply
}

func formattedCall(text string, cutOff bool) Call {
	var call namedArgs
	err := json.Unmarshal([]byte(text), &call)
	args, ok := toolcall.Arguments(call.Arguments)
	parsed := toolcall.Call{Name: call.Name, Args: args}
	switch {
	case err != nil && cutOff:
		parsed.Fault = toolcall.CutOff
	case err != nil || !ok || call.Name == "":
		parsed.Fault = toolcall.Malformed
	}
	if words := strings.SplitN(text, `"`, 5); err != nil && len(words) == 5 && words[1] == "name" {
		parsed.Name = words[3] // the schema puts it first
	}
	return callFrom(parsed)
}

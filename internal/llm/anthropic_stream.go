package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
)

type anthropicEvent struct {
	Type    string
	Index   int
	Message struct{ Usage anthropicUsage }
	Block   block `json:"content_block"`
	Delta   struct {
		Text, Thinking, Signature string
		JSON                      string `json:"partial_json"`
		Reason                    string `json:"stop_reason"`
	}
	Usage anthropicUsage
	Error *struct{ Type string }
}

// anthropicUsage holds running totals, of which an event may repeat any.
type anthropicUsage struct {
	Fresh   int `json:"input_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Output  int `json:"output_tokens"`
}

func (u *anthropicUsage) update(v anthropicUsage) {
	*u = anthropicUsage{cmp.Or(v.Fresh, u.Fresh), cmp.Or(v.Read, u.Read), cmp.Or(v.Written, u.Written), cmp.Or(v.Output, u.Output)}
}

// statusOfError is the status that an error inside a stream would have had before it.
var statusOfError = map[string]int{
	"invalid_request_error": 400, "authentication_error": 401, "permission_error": 403, "not_found_error": 404,
	"request_too_large": 413, "rate_limit_error": 429, "overloaded_error": 529,
}

// streamedBlock is a block with its text, thinking or arguments so far.
type streamedBlock struct {
	block
	body []byte
}

// anthropicStream gathers a reply from its events.
type anthropicStream struct {
	endpoint Endpoint
	reply    *replyBuilder
	blocks   []streamedBlock
	usage    anthropicUsage
	reason   string // why the model stopped, once it has
	size     int
}

func (s *anthropicStream) read(ctx context.Context, body io.Reader) error {
	return s.endpoint.readEvents(ctx, body, &s.reason, func(data []byte) (last bool, err error) {
		var event anthropicEvent
		switch {
		case json.Unmarshal(data, &event) != nil:
			return false, droppedError() // to skip the event could lose the middle of a file
		case event.Error != nil:
			return false, s.endpoint.statusError(cmp.Or(statusOfError[event.Error.Type], 500), data)
		case event.Type == "message_stop":
			return true, nil
		}
		return false, s.add(event)
	})
}

func (s *anthropicStream) add(event anthropicEvent) error {
	s.usage.update(event.Message.Usage)
	s.usage.update(event.Usage)
	s.reason = cmp.Or(event.Delta.Reason, s.reason)
	delta := event.Delta
	switch event.Type {
	case "content_block_start":
		opened := event.Block
		s.blocks = append(s.blocks, streamedBlock{block: opened})
		s.size += len(opened.Data) + len(opened.Input) + len(opened.Signature)
		s.extend(len(s.blocks)-1, opened.Text, *cmp.Or(opened.Thinking, new("")), "", "")
	case "content_block_delta":
		if event.Index < 0 || event.Index >= len(s.blocks) {
			return droppedError()
		}
		s.extend(event.Index, delta.Text, delta.Thinking, delta.JSON, delta.Signature)
	}
	switch {
	case s.size > maxDocumentBytes || len(s.blocks) > maxCalls:
		return tooLongError()
	case s.reason == "refusal":
		return filteredError()
	}
	return nil
}

func (s *anthropicStream) extend(index int, text, thinking, args, signature string) {
	more, open := text+thinking+args, &s.blocks[index]
	s.size += len(more) + len(signature)
	open.body, open.Signature = append(open.body, more...), open.Signature+signature
	s.reply.addThinking(thinking)
	s.reply.addText(text)
}

func (s *anthropicStream) finish() Reply {
	cutOff := s.reason == "max_tokens" || s.reason == "model_context_window_exceeded"
	var calls callJoiner
	var kept []block
	lastIsCall := false
	for _, streamed := range s.blocks {
		piece := streamed.block
		switch lastIsCall = piece.Type == "tool_use"; piece.Type {
		case "tool_use":
			if len(streamed.body) == 0 && string(piece.Input) != "{}" { // a gateway may send the arguments whole
				streamed.body = piece.Input
			}
			calls.calls = append(calls.calls, &pendingCall{id: piece.ID, name: piece.Name, args: streamed.body})
			piece = block{Type: piece.Type}
		case "text":
			piece.Text = string(streamed.body)
		case "thinking":
			piece.Thinking = new(string(streamed.body))
		}
		kept = append(kept, piece)
	}
	reply := s.reply.finish(calls.finish(cutOff && lastIsCall), cutOff)
	reply.Usage = Usage{Prompt: s.usage.Fresh + s.usage.Read + s.usage.Written, Cached: s.usage.Read, Output: s.usage.Output}
	if slices.ContainsFunc(kept, block.isThinking) {
		reply.Opaque, _ = encodeJSON(anthropicOpaque{kept}) // the blocks were decoded from JSON
	}
	return reply
}

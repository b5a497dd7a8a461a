package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
)

type responsesEvent struct {
	Type     string
	Delta    any    // text, in the events that are read here
	ItemID   string `json:"item_id"`
	Item     item
	Progress *promptProgress `json:"prompt_progress"`
	Response responseState
	// An error is an event of its own, or a bare object.
	Error any
}

type responseState struct {
	Error      json.RawMessage
	Output     []item
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Usage      struct {
		reportedCost
		Prompt  int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	}
}

// responsesStream gathers a reply from its events.
type responsesStream struct {
	endpoint  Endpoint
	reply     *replyBuilder
	maxTokens int
	items     []item // those that are done
	open      *item  // a call that has begun and is not done
	textOf    string // the id of the item whose text came last
	hasText   bool
	hasPart   bool // of a summary of the reasoning
	end       responseState
	reason    string // why the model stopped, once it has
	size      int
}

func (s *responsesStream) read(ctx context.Context, body io.Reader) error {
	return s.endpoint.readEvents(ctx, body, &s.reason, func(data []byte) (last bool, err error) {
		var event responsesEvent
		switch {
		case json.Unmarshal(data, &event) != nil:
			return false, droppedError() // to skip the event could lose the middle of a file
		case event.Type == "error" || event.Error != nil:
			return false, s.failure(data)
		case event.Type == "response.failed":
			return false, s.failure(event.Response.Error)
		}
		s.add(event, len(data))
		switch {
		case s.size > maxDocumentBytes || len(s.items) > maxCalls:
			return false, tooLongError()
		case s.reason == "content_filter":
			return false, filteredError()
		}
		return s.reason != "", nil
	})
}

// failure gives an error inside the stream the status that it would have had before it.
func (s *responsesStream) failure(body []byte) error {
	switch said := string(body); {
	case containsAny(said, `"rate_limit_exceeded"`, `"too_many_requests"`):
		return s.endpoint.statusError(429, body)
	case containsAny(said, `"invalid_`):
		return s.endpoint.statusError(400, body)
	}
	return s.endpoint.statusError(200, body)
}

func (s *responsesStream) add(event responsesEvent, size int) {
	delta, _ := event.Delta.(string)
	s.size += len(delta)
	s.reply.addProgress(event.Progress)
	switch event.Type {
	case "response.output_text.delta", "response.refusal.delta":
		s.addText(event.ItemID, delta)
	case "response.reasoning_summary_part.added":
		if s.hasPart {
			s.reply.addThinking("\n\n")
		}
		s.hasPart = true
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		s.reply.addThinking(delta)
	case "response.output_item.added":
		if event.Item.Type == "function_call" {
			s.open = &event.Item
		}
	case "response.output_item.done":
		s.size += size
		if s.items = append(s.items, event.Item); event.Item.Type == "function_call" {
			s.open = nil
		}
	case "response.completed", "response.incomplete":
		s.end, s.reason = event.Response, cmp.Or(event.Response.Incomplete.Reason, event.Type)
		if len(s.items) == 0 && len(s.end.Output) > 0 { // a gateway may send the items only at the end
			s.items, s.open = s.end.Output, nil
		}
	}
}

func (s *responsesStream) addText(id, text string) {
	if s.hasText && id != s.textOf {
		s.reply.addText("\n\n")
	}
	s.hasText, s.textOf = true, id
	s.reply.addText(text)
}

func (s *responsesStream) finish() Reply {
	usage := s.end.Usage
	// llama.cpp calls a reply completed even when it has reached the limit.
	cutOff := s.reason != "response.completed" || s.maxTokens > 0 && usage.Output >= s.maxTokens
	if s.open != nil {
		s.open.Arguments, cutOff = "", true
		s.items = append(s.items, *s.open)
	}
	var calls callJoiner
	streamed, lastIsCall := s.hasText, false
	for _, one := range s.items {
		if lastIsCall = one.Type == "function_call"; lastIsCall {
			calls.calls = append(calls.calls, &pendingCall{id: one.CallID, name: one.Name, args: []byte(one.Arguments)})
		} else if one.Type == "message" && !streamed {
			s.addText(one.ID, one.text())
		}
	}
	reply := s.reply.finish(calls.finish(cutOff && lastIsCall), cutOff)
	reply.Usage = Usage{Prompt: usage.Prompt, Cached: usage.Details.Cached, Output: usage.Output, Cost: usage.dollars()}
	if !cutOff {
		reply.Opaque = keptItems(s.items)
	}
	return reply
}

// keptItems is what must go back of a reply: its reasoning and phases, and the ids that tie them together.
func keptItems(items []item) json.RawMessage {
	var kept []item
	needed := false
	for _, one := range items {
		switch one.Type {
		case "reasoning":
			if one.Encrypted == "" && len(one.Content) == 0 {
				return nil // nothing is stored that its id could stand for
			}
			if one.Status, needed = "", true; one.Summary == nil {
				one.Summary = json.RawMessage("[]")
			}
			kept = append(kept, one)
		case "message":
			needed = needed || one.Phase != ""
			kept = append(kept, item{Type: one.Type, ID: one.ID, Role: Assistant, Status: "completed", Phase: one.Phase, Content: outputText(one.text())})
		case "function_call":
			kept = append(kept, item{Type: one.Type, ID: one.ID})
		}
	}
	if !needed || kept[len(kept)-1].Type == "reasoning" { // reasoning that led to nothing is refused
		return nil
	}
	data, _ := encodeJSON(responsesOpaque{kept}) // the items were decoded from JSON
	return data
}

package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

type chatChunk struct {
	Error   any
	Object  string // "error" where vLLM sends one unwrapped
	Choices []struct {
		Delta        chatDelta
		Message      *chatDelta // in place of Delta when the reply is not streamed
		FinishReason string     `json:"finish_reason"`
		Logprobs     struct{ Content []Token }
	}
	Usage *struct {
		reportedCost
		Prompt  int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
	Progress *promptProgress `json:"prompt_progress"`
}

type chatDelta struct {
	Content          chatContent
	Refusal          string
	Reasoning        chatContent
	ReasoningContent chatContent    `json:"reasoning_content"`
	ToolCalls        []callFragment `json:"tool_calls"`
	opaqueFields
}

// chatContent is text that comes as a string or as a list of parts.
type chatContent string

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Text string }
	err := json.Unmarshal(data, &parts)
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	*c = chatContent(text.String())
	return err
}

// openAIStream gathers a reply from its chunks.
type openAIStream struct {
	endpoint Endpoint
	reply    *replyBuilder
	calls    callJoiner
	opaque   opaqueFields
	usage    Usage
	reason   string // why the model stopped, once it has
	size     int
	tokens   []Token

	reasoning         strings.Builder // what came as reasoning_content
	keepsAllReasoning bool            // and not only that which led to calls
}

func (s *openAIStream) read(ctx context.Context, body io.Reader) error {
	return s.endpoint.readEvents(ctx, body, &s.reason, func(data []byte) (last bool, err error) {
		if string(data) == "[DONE]" {
			return true, nil
		}
		return false, s.add(data)
	})
}

func (s *openAIStream) add(data []byte) error {
	var chunk chatChunk
	err := json.Unmarshal(data, &chunk)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return droppedError() // to skip the chunk could lose the middle of a file
	}
	if err != nil || chunk.Error != nil || chunk.Object == "error" {
		return s.endpoint.statusError(200, data)
	}
	s.reply.addProgress(chunk.Progress)
	if u := chunk.Usage; u != nil {
		s.usage = Usage{Prompt: u.Prompt, Cached: u.Details.Cached, Output: u.Output, Cost: u.dollars()}
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	s.reason = cmp.Or(choice.FinishReason, s.reason)
	if choice.Message != nil {
		choice.Delta, s.reason = *choice.Message, cmp.Or(s.reason, "stop")
	}
	s.addDelta(choice.Delta)
	if s.reply.request.Likeliest > 0 {
		s.tokens, s.size = append(s.tokens, choice.Logprobs.Content...), s.size+len(data)
	}
	switch {
	case s.size > maxDocumentBytes || len(s.calls.calls) > maxCalls:
		return tooLongError()
	case s.reason == "error":
		return s.endpoint.statusError(200, nil)
	case s.reason == "content_filter":
		return filteredError()
	}
	return nil
}

func (s *openAIStream) addDelta(delta chatDelta) {
	thinking, text := string(cmp.Or(delta.ReasoningContent, delta.Reasoning)), string(delta.Content)+delta.Refusal
	s.size += len(thinking) + len(text)
	s.reasoning.WriteString(string(delta.ReasoningContent))
	s.reply.addThinking(thinking)
	s.reply.addText(text)
	for _, fragment := range delta.ToolCalls {
		s.size += len(fragment.Function.Name) + len(fragment.Function.Arguments)
		s.calls.add(fragment)
	}
	for _, detail := range delta.ReasoningDetails {
		s.size += len(detail)
	}
	s.opaque.merge(delta.opaqueFields)
}

func (s *openAIStream) finish() Reply {
	cutOff := s.reason == "length"
	reply := s.reply.finish(s.calls.finish(cutOff), cutOff)
	s.opaque.ReasoningDetails = joinDetails(s.opaque.ReasoningDetails)
	kept := messageFields{opaqueFields: s.opaque}
	if s.reasoning.Len() > 0 && (s.keepsAllReasoning || len(reply.Calls) > 0) {
		kept.Reasoning = new(s.reasoning.String())
	}
	reply.Usage, reply.Opaque, reply.Tokens = s.usage, kept.stored(), s.tokens
	return reply
}

func (f *opaqueFields) merge(more opaqueFields) {
	if len(more.ExtraContent) > 0 && !bytes.Equal(more.ExtraContent, []byte("null")) {
		f.ExtraContent = more.ExtraContent
	}
	f.ReasoningDetails = append(f.ReasoningDetails, more.ReasoningDetails...)
}

// joinDetails puts streamed pieces of reasoning text together again, since a signature covers the whole.
func joinDetails(pieces []json.RawMessage) (details []json.RawMessage) {
	var block map[string]any
	var text strings.Builder
	closeBlock := func() {
		if block != nil {
			block["text"] = text.String()
			data, _ := encodeJSON(block) // it was decoded from JSON
			details, block = append(details, data), nil
			text.Reset()
		}
	}
	for _, piece := range pieces {
		var fields map[string]any
		if json.Unmarshal(piece, &fields) != nil || fields["type"] != "reasoning.text" {
			closeBlock()
			details = append(details, piece)
			continue
		}
		index, _ := fields["index"].(float64)
		if open, _ := block["index"].(float64); block == nil || open != index {
			closeBlock()
			block = fields
		}
		more, _ := fields["text"].(string)
		text.WriteString(more)
		if signature, _ := fields["signature"].(string); signature != "" {
			block["signature"] = signature
		}
	}
	closeBlock()
	return details
}

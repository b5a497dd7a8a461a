package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

// anthropicRequest has no temperature, which newer models refuse.
type anthropicRequest struct {
	Model     string             `json:"model"`
	MaxTokens int                `json:"max_tokens"`
	Stream    bool               `json:"stream"`
	Thinking  json.RawMessage    `json:"thinking,omitempty"`
	Tools     []anthropicTool    `json:"tools,omitempty"`
	System    []block            `json:"system,omitempty"`
	Messages  []anthropicMessage `json:"messages"`
}

type anthropicTool struct {
	Name        string       `json:"name"`
	Description string       `json:"description,omitempty"`
	Schema      objectSchema `json:"input_schema"`
}

type anthropicMessage struct {
	Role    Role    `json:"role"`
	Content []block `json:"content"`
}

// block is a piece of a message, of any type.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Thinking  *string         `json:"thinking,omitempty"` // goes back even when empty
	Signature string          `json:"signature,omitempty"`
	Data      string          `json:"data,omitempty"`
	Source    map[string]any  `json:"source,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	CallID    string          `json:"tool_use_id,omitempty"`
	Content   any             `json:"content,omitempty"` // a string, or blocks
	Failed    bool            `json:"is_error,omitempty"`
	Cache     json.RawMessage `json:"cache_control,omitempty"`
}

// anthropicOpaque is a reply's blocks in order, kept if it had thinking. A tool_use block only marks its place.
type anthropicOpaque struct {
	Blocks []block `json:"anthropic_blocks"`
}

var cacheUpToHere = json.RawMessage(`{"type":"ephemeral"}`)

func anthropicBody(request Request, name string, model anthropicModel) anthropicRequest {
	body := anthropicRequest{
		Model: name, MaxTokens: model.outputLimit(request.MaxTokens), Stream: true,
		System: textBlocks(request.System), Messages: anthropicMessages(request.Messages),
	}
	if model.Capabilities.Thinking.Types.Adaptive.Supported && !request.NoThinking {
		body.Thinking = json.RawMessage(`{"type":"adaptive","display":"summarized"}`)
	}
	for _, spec := range request.Tools {
		body.Tools = append(body.Tools, anthropicTool{spec.Name, spec.Description, schemaOf(spec)})
	}
	if len(body.System) > 0 {
		body.System[0].Cache = cacheUpToHere
	}
	// The end of the previous request is marked too, because the server looks back only 20 blocks for it.
	for _, message := range body.Messages[max(0, len(body.Messages)-3):] {
		if message.Role == User {
			message.Content[len(message.Content)-1].Cache = cacheUpToHere
		}
	}
	return body
}

// anthropicMessages makes the roles alternate, with results at the start of the user's message.
func anthropicMessages(history []Message) (messages []anthropicMessage) {
	for _, message := range history {
		role, blocks := User, append(xslices.Map(message.Images, imageBlock), textBlocks(message.Text)...)
		switch message.Role {
		case Assistant:
			role, blocks = Assistant, assistantBlocks(message)
		case Tool:
			blocks = []block{{Type: "tool_result", CallID: anthropicID(message.CallID), Content: resultContent(message), Failed: message.Failed}}
		}
		if len(blocks) == 0 {
			continue
		}
		if len(messages) == 0 || messages[len(messages)-1].Role != role {
			messages = append(messages, anthropicMessage{Role: role})
		}
		content := &messages[len(messages)-1].Content
		at := len(*content)
		for message.Role == Tool && at > 0 && (*content)[at-1].Type != "tool_result" {
			at--
		}
		*content = slices.Insert(*content, at, blocks...)
	}
	return messages
}

func resultContent(result Message) any {
	switch {
	case len(result.Images) > 0:
		return append(textBlocks(result.Text), xslices.Map(result.Images, imageBlock)...)
	case result.Text == "":
		return nil
	}
	return result.Text
}

// assistantBlocks puts the text and calls of a message back in their places among its thinking.
func assistantBlocks(message Message) (blocks []block) {
	text, calls := textBlocks(message.Text), message.Calls
	if len(text)+len(calls) == 0 {
		return nil // thinking alone is refused
	}
	stored := storedBlocks(message.Opaque)
	var streamed strings.Builder
	for _, piece := range stored {
		streamed.WriteString(piece.Text)
	}
	intact := streamed.String() == message.Text // false if markup was taken out of it
	if intact {
		text = nil
	}
	addCall := func() {
		call := block{Type: "tool_use", ID: anthropicID(calls[0].ID), Name: calls[0].Name, Input: json.RawMessage(argsText(calls[0].Args))}
		blocks, text, calls = append(append(blocks, text...), call), nil, calls[1:]
	}
	for _, piece := range stored {
		switch {
		case piece.Type == "tool_use" && len(calls) > 0:
			addCall()
		case piece.Type == "text" && intact:
			blocks = append(blocks, textBlocks(piece.Text)...)
		case piece.isThinking():
			blocks = append(blocks, piece)
		}
	}
	for len(calls) > 0 {
		addCall()
	}
	return append(blocks, text...)
}

// isThinking is false of thinking that was cut off before its signature, which the server would refuse.
func (b block) isThinking() bool {
	return b.Type == "redacted_thinking" || b.Type == "thinking" && b.Signature != ""
}

func storedBlocks(opaque json.RawMessage) []block {
	var stored anthropicOpaque
	_ = json.Unmarshal(opaque, &stored) // nothing, or another provider's fields, leaves it empty
	return stored.Blocks
}

func holdsBlocks(opaque json.RawMessage) bool { return len(storedBlocks(opaque)) > 0 }

// textBlocks is empty for blank text, which the server refuses.
func textBlocks(text string) []block {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []block{{Type: "text", Text: text}}
}

// anthropicID escapes what another provider's id may hold and this one's may not.
func anthropicID(id string) string {
	var out []byte
	for _, c := range []byte(id) {
		if c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
			out = append(out, c)
		} else {
			out = fmt.Appendf(out, "-%02x", c)
		}
	}
	return string(out)
}

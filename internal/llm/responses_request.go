package llm

import (
	"encoding/json"
	"slices"
	"strings"
)

// minResponseTokens is the lowest limit that OpenAI accepts.
const minResponseTokens = 16

type responsesRequest struct {
	Model        string          `json:"model"`
	Instructions string          `json:"instructions,omitempty"`
	Input        []item          `json:"input"`
	Tools        []responsesTool `json:"tools,omitempty"`
	Stream       bool            `json:"stream"`
	// Store stays false, or the provider would keep the conversation. Reasoning therefore travels with each request.
	Store       bool            `json:"store"`
	Include     []string        `json:"include,omitempty"`
	Reasoning   json.RawMessage `json:"reasoning,omitempty"`
	MaxTokens   int             `json:"max_output_tokens,omitempty"`
	Temperature *float64        `json:"temperature,omitempty"`
	llamaFields
}

type responsesTool struct {
	Type string `json:"type"`
	chatFunction
	// Strict stays false. Left out it counts as true, and the model then fills in every optional argument.
	Strict bool `json:"strict"`
}

// item is a piece of a conversation, of any type.
type item struct {
	Type      string          `json:"type"`
	ID        string          `json:"id,omitempty"`
	Role      Role            `json:"role,omitempty"`
	Status    string          `json:"status,omitempty"`
	Phase     string          `json:"phase,omitempty"` // tells a remark between calls from the answer
	Content   []itemPart      `json:"content,omitempty"`
	Summary   json.RawMessage `json:"summary,omitempty"`
	Encrypted string          `json:"encrypted_content,omitempty"`
	CallID    string          `json:"call_id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments string          `json:"arguments,omitempty"`
	Output    *string         `json:"output,omitempty"` // goes even when empty
}

type itemPart struct {
	Type        string          `json:"type"`
	Text        *string         `json:"text,omitempty"`
	Annotations json.RawMessage `json:"annotations,omitempty"`
	ImageURL    string          `json:"image_url,omitempty"`
	Detail      string          `json:"detail,omitempty"`
}

// responsesOpaque is a reply's items in order. A function_call only marks its place.
type responsesOpaque struct {
	Items []item `json:"response_items"`
}

func responsesBody(request Request, model string, facts serverFacts, spoken dialect) (body responsesRequest, err error) {
	body = responsesRequest{Model: model, Instructions: request.System, Stream: true, Temperature: request.Temperature}
	if request.MaxTokens > 0 {
		body.MaxTokens = max(request.MaxTokens, minResponseTokens)
	}
	if !spoken.has(refusesEncrypted) {
		body.Include = []string{"reasoning.encrypted_content"}
	}
	switch {
	case spoken.has(refusesEffort) || facts.llama:
	case request.NoThinking: // the only low setting that old and new models share
		body.Reasoning = json.RawMessage(`{"effort":"low"}`)
	default:
		body.Reasoning = json.RawMessage(`{"summary":"auto"}`)
	}
	for _, spec := range request.Tools {
		body.Tools = append(body.Tools, responsesTool{Type: "function", chatFunction: chatToolOf(spec).Function})
	}
	for _, message := range withImagesAfterResults(request.Messages) {
		body.Input = append(body.Input, itemsOf(message)...)
	}
	body.llamaFields, err = llamaFieldsOf(request, facts)
	return body, err
}

func itemsOf(message Message) []item {
	switch message.Role {
	case Assistant:
		return assistantItems(message)
	case Tool:
		return []item{{Type: "function_call_output", CallID: message.CallID, Output: &message.Text}}
	}
	var parts []itemPart
	for _, image := range message.Images {
		parts = append(parts, itemPart{Type: "input_image", ImageURL: image.dataURL(), Detail: "auto"})
	}
	return []item{{Type: "message", Role: User, Content: append(parts, itemPart{Type: "input_text", Text: &message.Text})}}
}

// assistantItems gives a reply back as it came. The server checks that reasoning is followed by the very items that it
// led to, so a message that is no longer that reply goes without reasoning and without ids.
func assistantItems(message Message) []item {
	items := storedItems(message.Opaque)
	if !addUpTo(items, message) {
		items = slices.Repeat([]item{{Type: "function_call"}}, len(message.Calls))
		if strings.TrimSpace(message.Text) != "" {
			items = slices.Insert(items, 0, item{Type: "message", Role: Assistant, Content: outputText(message.Text)})
		}
	}
	calls := message.Calls
	for i := range items {
		if one := &items[i]; one.Type == "function_call" {
			one.CallID, one.Name, one.Arguments, calls = calls[0].ID, calls[0].Name, argsText(calls[0].Args), calls[1:]
		}
	}
	return items
}

func addUpTo(items []item, message Message) bool {
	var words []string
	calls := 0
	for _, one := range items {
		switch one.Type {
		case "function_call":
			calls++
		case "message":
			words = append(words, strings.Fields(one.text())...)
		}
	}
	return calls == len(message.Calls) && slices.Equal(words, strings.Fields(message.Text))
}

func (i item) text() string {
	var text strings.Builder
	for _, part := range i.Content {
		if part.Text != nil {
			text.WriteString(*part.Text)
		}
	}
	return text.String()
}

func outputText(text string) []itemPart {
	return []itemPart{{Type: "output_text", Text: &text, Annotations: json.RawMessage("[]")}}
}

func storedItems(opaque json.RawMessage) []item {
	var stored responsesOpaque
	_ = json.Unmarshal(opaque, &stored) // nothing, or another provider's fields, leaves it empty
	return stored.Items
}

func holdsItems(opaque json.RawMessage) bool { return len(storedItems(opaque)) > 0 }

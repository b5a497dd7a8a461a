package transcript

import (
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/tool"
)

// Prompt is a conversation as the model sees it.
type Prompt struct {
	Messages []llm.Message
	Seen     tool.Sights
}

// Project derives the prompt. Appending an entry only extends it, so a model's cache stays valid.
func Project(entries []Entry) Prompt {
	var prompt Prompt
	for _, entry := range entries {
		prompt.add(entry)
	}
	return prompt
}

func (p *Prompt) add(entry Entry) {
	p.Seen = append(p.Seen, entry.Seen...)
	switch entry.Kind {
	case User, Nudge, Undo:
		p.Say(strings.TrimLeft(entry.Context+"\n\n", "\n") + entry.Text)
	case Assistant:
		if entry.Text != "" || len(entry.Calls) > 0 {
			p.Messages = append(p.Messages, llm.Message{Role: llm.Assistant, Text: entry.Text, Calls: entry.Calls, Opaque: entry.Opaque})
		}
	case Result:
		p.Messages = append(p.Messages, llm.Message{
			Role: llm.Tool, Text: entry.Text, CallID: entry.CallID, ToolName: entry.Name, Failed: !entry.OK,
		})
	case Notice, End:
	}
}

// Say adds the user's words. Many chat templates refuse two user messages in a row, so those are joined.
func (p *Prompt) Say(text string) {
	if last := len(p.Messages) - 1; last >= 0 && p.Messages[last].Role == llm.User {
		p.Messages[last].Text += "\n\n" + text
		return
	}
	p.Messages = append(p.Messages, llm.Message{Role: llm.User, Text: text})
}

// Unfinished gives the id of a turn that has no end, if there is one, and its calls that have no result.
func Unfinished(entries []Entry) (turn string, calls []llm.Call) {
	for _, entry := range entries {
		switch entry.Kind {
		case User:
			turn = entry.Turn
		case Assistant:
			calls = slices.Clone(entry.Calls)
		case Result:
			calls = slices.DeleteFunc(calls, func(call llm.Call) bool { return call.ID == entry.CallID })
		case End:
			turn = ""
		default:
		}
	}
	return turn, calls
}

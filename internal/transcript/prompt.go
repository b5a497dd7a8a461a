package transcript

import (
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/tool"
)

const (
	// stubAbove spares the results that are hardly longer than their stub.
	stubAbove = 200
	stub      = "\n[The rest was removed to save room. Call again if you need it.]"
)

// Prompt is a conversation as the model sees it.
type Prompt struct {
	Messages []llm.Message
	Seen     tool.Sights
}

// Project derives the prompt. Any entry but a compaction or a notice about images only extends it, so a
// model's cache stays valid.
func Project(entries []Entry) Prompt {
	var prompt Prompt
	summary, stubbed := Compacted(entries)
	if summary.Through > 0 {
		prompt.add(Entry{Kind: User, Context: summary.Context, Text: "Summary of the conversation so far:\n" + summary.Text})
	}
	imagesDropped := 0
	for _, entry := range entries {
		if entry.About == AboutImages {
			imagesDropped = entry.Seq
		}
	}
	for _, entry := range entries {
		var images []llm.Image
		if len(entry.Attachments) > 0 && entry.Seq > summary.Through {
			entry, images = withAttachments(entry, entry.Seq <= stubbed, entry.Seq < imagesDropped)
		}
		if entry.Kind == Result && entry.Seq <= stubbed && len(entry.Text) > stubAbove {
			head, _, _ := strings.Cut(entry.Text[:stubAbove/2], "\n")
			entry.Text, entry.Seen = strings.ToValidUTF8(head, "")+stub, nil
		}
		if entry.Seq > summary.Through {
			prompt.add(entry, images...)
		}
	}
	return prompt
}

// Compacted gives the latest summary, and the last entry whose result is stubbed.
func Compacted(entries []Entry) (summary Entry, stubbed int) {
	for _, entry := range entries {
		if entry.Kind == Compaction {
			if stubbed = entry.Through; entry.Text != "" {
				summary = entry
			}
		}
	}
	return summary, stubbed
}

func (p *Prompt) add(entry Entry, images ...llm.Image) {
	p.Seen = append(p.Seen, entry.Seen...)
	switch entry.Kind {
	case User, Nudge, Undo:
		p.say(strings.TrimLeft(entry.Context+"\n\n", "\n")+entry.Text, images)
	case Assistant:
		if strings.TrimSpace(entry.Text) != "" || len(entry.Calls) > 0 {
			p.Messages = append(p.Messages, llm.Message{Role: llm.Assistant, Text: entry.Text, Calls: entry.Calls, Opaque: entry.Opaque})
		}
	case Result:
		p.Messages = append(p.Messages, llm.Message{
			Role: llm.Tool, Text: entry.Text, CallID: entry.CallID, ToolName: entry.Name, Failed: !entry.OK,
		})
	case Notice, End, Compaction:
	}
}

// say adds the user's words. Many chat templates refuse two user messages in a row, so those are joined.
func (p *Prompt) say(text string, images []llm.Image) {
	if last := len(p.Messages) - 1; last >= 0 && p.Messages[last].Role == llm.User {
		p.Messages[last].Text += "\n\n" + text
		p.Messages[last].Images = append(p.Messages[last].Images, images...)
		return
	}
	p.Messages = append(p.Messages, llm.Message{Role: llm.User, Text: text, Images: images})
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

// SinceRequest gives the user's latest message and all that followed it.
func SinceRequest(entries []Entry) []Entry {
	for i, entry := range slices.Backward(entries) {
		if entry.Kind == User {
			return entries[i:]
		}
	}
	return nil
}

// LastFill is how full the window was at the end of the latest turn that measured it.
func LastFill(entries []Entry) *Fill {
	for _, entry := range slices.Backward(entries) {
		if entry.Fill != nil {
			return entry.Fill
		}
	}
	return nil
}

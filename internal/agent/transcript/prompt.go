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
	Seen     tool.SeenRanges
	// Files are those whose content the messages hold. A path may be repeated.
	Files []string
}

// Project derives the prompt. Any entry but a compaction, a notice about images or one picture too many only
// extends it, so a model's cache stays valid.
func Project(entries []Entry) Prompt {
	var prompt Prompt
	entries = screened(entries)
	summary, stubbed := Compacted(entries)
	if summary.Through > 0 {
		prompt.add(Entry{Kind: User, Context: summary.Context, Sources: summary.Sources, Text: "Summary of the conversation so far:\n" + summary.Text})
	}
	imagesDropped := 0
	for _, entry := range entries {
		if entry.About == AboutImages {
			imagesDropped = entry.Seq
		}
	}
	picturesDropped := max(stubbed, imagesDropped, lastPictureDropped(entries))
	for _, entry := range withoutGaps(entries) {
		var images []llm.Image
		if len(entry.Attachments) > 0 && entry.Seq > summary.Through {
			entry, images = withAttachments(entry, entry.Seq <= stubbed, entry.Seq < imagesDropped)
			prompt.addAttached(entry, entry.Seq <= stubbed, len(images) > 0)
		}
		if entry.Picture != nil && entry.Seq > picturesDropped {
			images = []llm.Image{*entry.Picture}
		} else if entry.Picture != nil {
			entry.Text += pictureGone
		}
		if (entry.Kind == Result || entry.Kind == Command) && entry.Seq <= stubbed && len(entry.Text) > stubAbove {
			head, _, _ := strings.Cut(entry.Text[:stubAbove/2], "\n")
			entry.Text, entry.Seen = strings.ToValidUTF8(head, "")+stub, nil
			if len(entry.Sources) > 0 && startsWithHeading(entry) {
				entry.Sources = nil
			}
		}
		if entry.Seq > summary.Through {
			prompt.add(entry, images...)
		}
	}
	return prompt
}

// startsWithHeading reports whether a result's first line, which its stub keeps, shows nothing of its sources.
func startsWithHeading(result Entry) bool {
	one, _ := tool.Builtin.Lookup(result.Name)
	return one.HeadingFrom > 0 && len(result.Sources) >= one.HeadingFrom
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

func (p *Prompt) addAttached(entry Entry, stubbed, withImages bool) {
	for _, one := range entry.Attachments {
		if !stubbed && one.Sent != SentNone && one.Note != FolderNote && (one.Image == nil || withImages) {
			p.Files = append(p.Files, one.Path)
		}
	}
}

func (p *Prompt) add(entry Entry, images ...llm.Image) {
	if entry.Kind == Compaction {
		return // only the latest summary counts, and it comes first
	}
	p.Seen, p.Files = append(p.Seen, entry.Seen...), append(append(p.Files, entry.Included...), entry.Sources...)
	for _, seen := range entry.Seen {
		p.Files = append(p.Files, seen.Path)
	}
	switch entry.Kind {
	case User, Nudge, Undo, Command:
		p.say(strings.TrimLeft(entry.Context+"\n\n", "\n")+entry.Request(), images)
	case Assistant:
		if strings.TrimSpace(entry.Text) != "" || len(entry.Calls) > 0 {
			p.Messages = append(p.Messages, llm.Message{Role: llm.Assistant, Text: entry.Text, Calls: entry.Calls, Opaque: entry.Opaque})
		}
	case Result:
		p.Messages = append(p.Messages, llm.Message{
			Role: llm.Tool, Text: entry.Text, CallID: entry.CallID, ToolName: entry.Name, Failed: !entry.OK, Images: images,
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
			if entry.About == AboutRetry {
				turn = entry.Turn
			}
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

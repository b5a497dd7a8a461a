package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/workspace/text"
)

const (
	// maxSelectionBytes bounds a selection's lines in any window. In a small one they get half of a result's room.
	maxSelectionBytes = 8 << 10
	maxSelectedWords  = 200
)

// OpenFile is what the user's editor shows as a message is sent.
type OpenFile struct {
	Path string `json:"path"`
	// First and Last are the selected lines, if any, and Words is the selection if it is a part of one line.
	First int    `json:"first,omitempty"`
	Last  int    `json:"last,omitempty"`
	Words string `json:"words,omitempty"`
	// Unsaved is the editor's whole text while that differs from the file. Secrets can be told only from the whole.
	Unsaved *string `json:"unsaved,omitempty"`
}

// situate adds the skills, the date and the open file to a message. They come last, and never in the system prompt, so that a
// model's cache of all that is before them stays valid.
func (t *Turn) situate(ctx context.Context, entry *transcript.Entry, open *OpenFile, earlier []transcript.Entry) {
	told := strings.TrimSpace(t.listSkills(entry, earlier) + t.today(earlier) + t.describeOpen(ctx, entry, open))
	if told == "" {
		return
	}
	briefing := strings.TrimSpace(strings.TrimSuffix(entry.Context, transcript.RequestLead))
	if entry.Context = strings.TrimSpace(briefing + "\n\n" + told); len(entry.Attachments) == 0 {
		entry.Context += "\n\n" + transcript.RequestLead
	}
}

// today is "" while the prompt still says it.
func (t *Turn) today(earlier []transcript.Entry) string {
	if t.Env.Now == nil {
		return ""
	}
	line := t.Env.Now().Format("Today is Monday, 2006-01-02.")
	if stillTold(earlier, line) {
		return ""
	}
	return line + "\n"
}

// stillTold reports whether some words came with a message that no summary has replaced.
func stillTold(earlier []transcript.Entry, words string) bool {
	summary, _ := transcript.Compacted(earlier)
	return slices.ContainsFunc(earlier, func(entry transcript.Entry) bool {
		return entry.Seq > summary.Through && strings.Contains(entry.Context, words)
	})
}

func (t *Turn) describeOpen(ctx context.Context, entry *transcript.Entry, open *OpenFile) string {
	if open == nil || open.Path == "" {
		return ""
	}
	path, err := t.Env.Resolve(ctx, open.Path)
	if err != nil {
		return ""
	}
	t.guide.Sees(guide.Selection{Path: path, First: open.First, Last: open.Last})
	told := fmt.Sprintf("The user has %q open in the editor", path)
	if open.Unsaved != nil {
		told += ", with unsaved changes that the tools do not see"
	}
	if open.First < 1 || open.Last < open.First {
		return told + "."
	}
	told += fmt.Sprintf(", and has selected lines %d-%d", open.First, open.Last)
	shown, last := t.selectedLines(ctx, path, open)
	if shown == "" {
		return told + ", which are not shown here."
	}
	if !slices.Contains(entry.Included, path) {
		entry.Included = append(entry.Included, path)
	}
	told += ":\n" + strings.TrimSuffix(text.Fenced(strings.TrimSuffix(shown, "\n")), "\n")
	if last < open.Last {
		told += fmt.Sprintf("\nThe selection goes on below line %d.", last)
	}
	// What the masked line lacks is a secret, or a part of one.
	if open.Words != "" && len(open.Words) <= maxSelectedWords && strings.Contains(shown, open.Words) {
		told += fmt.Sprintf("\nOf that line, the user has selected %q.", open.Words)
	}
	return told
}

// selectedLines numbers as many as fit. It gives none of a secret file, even one that the model may read when it asks.
func (t *Turn) selectedLines(ctx context.Context, path string, open *OpenFile) (shown string, last int) {
	env := *t.Env
	env.Grants = nil
	var content []byte
	switch {
	case env.Withheld(path):
	case open.Unsaved != nil:
		content = env.Masks.File(path, []byte(*open.Unsaved), false)
	default:
		if source, err := env.Quotable(ctx, path); err == nil {
			content = source.Lines
		}
	}
	doc, err := text.Decode(content)
	if err != nil {
		return "", 0
	}
	room := min(env.Budget/2, maxSelectionBytes)
	for i, line := range doc.Lines(open.First, min(open.Last-open.First+1, room)) {
		line, _ = text.Clip(line, room/2)
		numbered := text.Numbered(open.First+i, []string{line})
		if len(shown)+len(numbered) > room {
			break
		}
		shown, last = shown+numbered, open.First+i
	}
	return shown, last
}

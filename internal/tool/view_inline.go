package tool

import (
	"fmt"
	"strings"

	"alcove/internal/workspace/text"
)

// inlineFraming is what goes around a file's lines, besides its path twice.
const inlineFraming = 110

// Opening is the start of a file, kept to be put in a message.
type Opening struct {
	path, hash, loss string
	lines            []string
	total            int
	lacksScans       bool
	sheet            *sheetPage
}

// Inlined is an Opening as the model is shown it. Note is empty if that is the whole file.
type Inlined struct {
	Text, Note string
	Seen       []SeenRange
}

// Opening keeps enough of the file to fill room bytes, so that the rest need not stay in memory.
func (v View) Opening(room int) Opening {
	opening := Opening{path: v.Path, hash: v.hash, loss: v.loss, total: v.LineCount(), lacksScans: v.LacksScans, sheet: v.sheet}
	for _, line := range v.Lines(1, room) {
		if room <= 0 {
			break
		}
		line, _ = text.Clip(line, room)
		opening.lines, room = append(opening.lines, line), room-len(line)-1
	}
	return opening
}

// Inline numbers the lines as read does, as many as fit in about room bytes, and names the call for the rest.
func (o Opening) Inline(room int) Inlined {
	if o.sheet != nil {
		return o.sheet.inline(room)
	}
	name := listedPath(o.path)
	if o.total == 0 {
		return Inlined{Text: name + " is empty.\n"}
	}
	room -= inlineFraming + 2*len(name) + len(o.loss)
	last := 0
	for left := room; last < len(o.lines); last++ {
		if left -= len(o.lines[last]) + len(fmt.Sprint(last+1)) + len("\t\n"); left < 0 {
			break
		}
	}
	var shown Inlined
	lines, rest := o.lines[:last], ""
	if last == 0 {
		lines = []string{strings.ToValidUTF8(o.lines[0][:min(len(o.lines[0]), max(room, 0))], "") + "…"}
		rest = "The line is cut. For more of it, search for text in it.\n"
		shown.Note = "Only the start of its first line fits. The model can search the rest."
	} else {
		shown.Seen = []SeenRange{{o.path, o.hash, 1, last}}
	}
	if len(lines) < o.total {
		rest += "The rest: " + suggest("read", "path", o.path, "start", len(lines)+1) + "\n"
	}
	if last > 0 && last < o.total {
		shown.Note = fmt.Sprintf("Lines 1-%d of %d fit. The model can read the rest.", last, o.total)
	}
	if o.lacksScans {
		shown.Note = strings.TrimSpace(shown.Note + " Not all of its scans have been recognised.")
	}
	shown.Text = fmt.Sprintf("%s, lines 1-%d of %d:\n", name, len(lines), o.total) +
		text.Fenced(strings.TrimSuffix(text.Numbered(1, lines), "\n")) + o.loss + rest
	return shown
}

func (p *sheetPage) inline(room int) Inlined {
	page, whole := p.show(room - inlineFraming)
	shown := Inlined{Text: text.Fenced(page)}
	if !whole {
		shown.Note = "Its columns and first rows were sent. The model can query all of it."
	}
	return shown
}

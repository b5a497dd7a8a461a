package agent

import (
	"fmt"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

const (
	// enclosureFraming is what goes around an enclosure's text, besides its name.
	enclosureFraming = 100

	lostEnclosureNote = "The turn ended before it could be sent, so attach it again."
)

// Enclosure is an attachment that no tool can read, such as a pasted picture or an editor's unsaved text.
type Enclosure struct {
	Name string
	// Origin is the path of the file that the content was taken from, if any. Secrets are told by it too.
	Origin string
	Data   []byte
}

func (t *Turn) enclose(enclosures []Enclosure, imageRoom int) (all []attachment) {
	for _, given := range enclosures {
		var one attachment
		switch kind := filetype.Image(given.Data); {
		case given.Origin != "" && workspace.IsSecret(given.Origin):
			one = unsent(given.Name, "It is from a secret file, so it was not sent.")
		case kind == "":
			one = t.encloseText(given)
		case t.textOnly:
			one = unsent(given.Name, noImagesNote)
		case len(given.Data) > imageRoom:
			one = unsent(given.Name, errImagesTooLarge.Error())
		default:
			one.Path, one.Sent, one.Image = given.Name, transcript.SentImage, &llm.Image{Type: kind, Data: given.Data}
			imageRoom -= len(given.Data)
		}
		all = append(all, one)
	}
	return all
}

func (t *Turn) encloseText(given Enclosure) (one attachment) {
	doc, err := text.Decode(t.Env.Masks.File(given.Origin, given.Data, false))
	if err != nil {
		return unsent(given.Name, "It is neither text nor a PNG, JPEG, GIF or WebP image. Save it in the project, and attach that file.")
	}
	whole := strings.TrimSuffix(doc.ForEditor(), "\n")
	one.Path, one.Sent = given.Name, transcript.SentPart
	one.inline = func(room int) (shown tool.Inlined) {
		start, cut := text.Clip(whole, room-enclosureFraming-len(given.Name))
		if shown.Text = fmt.Sprintf("%q, which the tools cannot read:\n%s", given.Name, text.Fenced(start)); cut {
			shown.Note = "Only its start fits. Save it in the project, and the model can read the rest."
		}
		return shown
	}
	return one
}

package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/document/documentapi"
	"alcove/internal/llm"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

const (
	// maxImageBytes is the most that the images of one message may hold together.
	maxImageBytes = 20 << 20
	maxNoteBytes  = 300

	noImagesNote = "This model cannot view images."
	unreadLead   = "The turn ended before it was read."
	unreadNote   = unreadLead + " Trying again sends it."
)

var errImagesTooLarge = fmt.Errorf("The images of one message are limited to %d MB. Scale this one down, or send it by itself.", maxImageBytes>>20)

// Message is what the user sends: words, the paths of what is attached, and what the editor shows.
type Message struct {
	// ID is the sender's own, and comes back in the message's entry.
	ID          string    `json:"id,omitempty"`
	Text        string    `json:"text"`
	Attachments []string  `json:"attachments,omitempty"`
	Open        *OpenFile `json:"open,omitempty"`
	// Unsaved has the editor's text of attached files, where that differs from what is saved.
	Unsaved []UnsavedText `json:"unsaved,omitempty"`
	// Enclosures come only from a host that cannot store them as files first, as the page does.
	Enclosures []Enclosure `json:"-"`
}

// Label stands for a message that waits to be read.
func (m Message) Label() string {
	if strings.TrimSpace(m.Text) == "" {
		return tool.Some(m.Attachments, maxNoteBytes)
	}
	return m.Text
}

// attachment is a path that has been opened, and waits for its share of the window.
type attachment struct {
	transcript.Attachment
	// inline is nil for an image, and for what cannot be sent.
	inline func(room int) tool.Inlined
}

func unsent(path, why string) attachment {
	why, _ = text.Clip(why, maxNoteBytes)
	return attachment{Attachment: transcript.Attachment{Path: path, Sent: transcript.SentNone, Note: why}}
}

// unread gives the attachments of the latest request that never reached the model.
func unread(entries []transcript.Entry) (paths []string) {
	for _, entry := range transcript.SinceRequest(entries) {
		for _, one := range entry.Attachments {
			if strings.HasPrefix(one.Note, unreadLead) {
				paths = append(paths, one.Path)
			}
		}
	}
	return paths
}

// gather opens each attachment once. One that fails gets a note and does not stop the others.
func (t *Turn) gather(ctx context.Context, message Message) (all []attachment) {
	paths, imageRoom := message.Attachments, maxImageBytes
	for i, typed := range paths {
		t.Watcher.Activity(Activity{Label: "Reading the attachments", Done: i, Total: len(paths)})
		path, err := t.Env.Resolve(ctx, typed)
		one := unsent(typed, "")
		if err == nil {
			one, err = t.open(ctx, path, imageRoom)
			one.Path = path
		}
		if ctx.Err() != nil {
			err = errors.New(endings[transcript.Cancelled])
		}
		if err != nil {
			one = unsent(one.Path, inUsersWords(err))
		}
		if slices.ContainsFunc(all, func(other attachment) bool { return other.Path == one.Path }) {
			continue
		}
		if all = append(all, one); one.Image != nil {
			imageRoom -= len(one.Image.Data)
		}
	}
	return append(all, t.enclose(message.Enclosures, imageRoom)...)
}

func (t *Turn) open(ctx context.Context, path string, imageRoom int) (one attachment, err error) {
	env := *t.Env
	info, err := env.Files.Stat(ctx, path)
	switch {
	case err != nil || ctx.Err() != nil:
		return one, err
	case info.Kind == workspace.Dir:
		one.Sent, one.inline = transcript.SentPart, func(room int) tool.Inlined { return t.listing(ctx, path, room) }
		return one, nil
	case env.Withheld(path):
		need := policy.Need{Scope: policy.Secret, Target: path}
		if err := t.Gate.Pass(ctx, Question{Title: "Read " + path}, need); err != nil {
			return one, err
		}
		env.Grants = []policy.Need{need}
	}
	var image *llm.Image
	view, err := env.View(ctx, path)
	if err != nil {
		if image = imageAt(ctx, env.Files, path, info); image == nil {
			return one, err
		}
	}
	switch {
	case image == nil || t.textOnly:
	case len(image.Data) > imageRoom:
		return one, errImagesTooLarge
	default:
		one.Sent, one.Image = transcript.SentImage, image
		return one, nil
	}
	if image != nil || view.LacksScans {
		view, err = env.ViewAttached(ctx, path)
	}
	switch {
	case err == nil && image != nil:
		opening := view.Opening(t.window * bytesPerToken)
		one.Sent, one.inline = transcript.SentPart, func(room int) tool.Inlined {
			shown := opening.Inline(room)
			shown.Note = strings.TrimSpace(noImagesNote + " It got the words that were recognised. " + shown.Note)
			return shown
		}
	case err == nil:
		one.Sent, one.inline = transcript.SentPart, view.Opening(t.window*bytesPerToken).Inline
	case errors.Is(err, documentapi.ErrNoOCR):
		err = errors.New(noImagesNote)
	case image != nil:
		err = fmt.Errorf("%s %w", noImagesNote, err)
	}
	return one, err
}

// imageAt gives nil for any file that is no image, or cannot be read.
func imageAt(ctx context.Context, files workspace.FS, path string, info workspace.Info) *llm.Image {
	if info.Size > text.MaxSize {
		return nil
	}
	raw, _ := files.Read(ctx, path) // the caller knows already why it cannot be read
	if kind := filetype.Image(raw); kind != "" {
		return &llm.Image{Type: kind, Data: raw}
	}
	return nil
}

// listing is what the tree tool shows of a directory.
func (t *Turn) listing(ctx context.Context, dir string, room int) tool.Inlined {
	env := *t.Env
	heading := fmt.Sprintf("The folder %q:\n", dir)
	env.Budget = min(env.Budget, room-len(heading))
	args, _ := json.Marshal(map[string]any{"path": dir}) // a string always encodes
	result, err := t.attempt(ctx, &env, llm.Call{Name: "tree", Args: args}, nil)
	if err != nil {
		return tool.Inlined{Text: heading + err.Error() + "\n", Note: err.Error()}
	}
	return tool.Inlined{Text: heading + text.Fenced(result.Text), Note: transcript.FolderNote}
}

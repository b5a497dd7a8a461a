package transcript

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
)

// How much of an attachment the model was given.
const (
	SentWhole = "whole"
	SentPart  = "part"
	SentImage = "image"
	SentNone  = "none"
)

// AboutImages marks a notice after which the images before it are no longer sent.
const AboutImages = "images"

// RequestLead parts what Alcove adds to a message from the user's own words.
const RequestLead = "My request:"

const (
	// wordlessRequest stands for the text of a message that has only attachments.
	wordlessRequest = "Describe briefly what is attached."
	// namesRoom is the most bytes that a list of attachments takes where their content is gone.
	namesRoom = 400
)

// Attachment is a file or directory that came with a message. Note tells the user what was left out.
type Attachment struct {
	Path  string     `json:"path"`
	Sent  string     `json:"sent"`
	Note  string     `json:"note,omitempty"`
	Image *llm.Image `json:"image,omitempty"`
}

// Request is what a user's message asks for.
func (e Entry) Request() string {
	if e.Skill != nil {
		return e.Skill.Instructions
	}
	if len(e.Attachments) > 0 && strings.TrimSpace(e.Text) == "" {
		return wordlessRequest
	}
	return e.Text
}

// AttachedNames lists a message's attachments in a few lines at most.
func (e Entry) AttachedNames() string {
	return tool.Some(xslices.Map(e.Attachments, func(one Attachment) string { return one.Path }), namesRoom)
}

// subject is what a conversation that starts with this message is called.
func (e Entry) subject() string {
	if e.Skill == nil && e.Request() != e.Text {
		return path.Base(e.Attachments[0].Path)
	}
	return e.Text
}

// withAttachments puts a message's attachments between its context and its words, and gives its images.
func withAttachments(entry Entry, stubbed, imagesDropped bool) (_ Entry, images []llm.Image) {
	for _, one := range entry.Attachments {
		if one.Image != nil {
			images = append(images, *one.Image)
		}
	}
	switch {
	case stubbed:
		entry.Attached = "Attached, then removed to save room: " + entry.AttachedNames() + ". Call read for any text that you need.\n"
		entry.Seen, images = nil, nil
	case imagesDropped && len(images) > 0:
		entry.Attached, images = entry.Attached+"The images were left out, as you cannot view them. Say so if they matter.\n", nil
	}
	entry.Context, entry.Text = entry.Context+"\n\n"+entry.Attached+"\n"+RequestLead, entry.Request()
	return entry, images
}

func (c Conversations) imagePrefix(id string) string {
	return "conversations/" + c.Project + "/images/" + id + "/"
}

// keepImages stores the bytes of an entry's images, once each, and leaves only their ids in it.
func (l *Log) keepImages(ctx context.Context, entry Entry) error {
	for _, image := range entry.images() {
		image.ID = fmt.Sprintf("%x", sha256.Sum256(image.Data))
		if err := format.Save(ctx, l.conversations.Store, l.conversations.imagePrefix(l.id)+image.ID, image.Data); err != nil {
			return err
		}
		image.Data = nil
	}
	return nil
}

// Image gives the bytes of an image that was attached or read in this conversation.
func (l *Log) Image(ctx context.Context, id string) (data []byte, err error) {
	if err = format.Load(ctx, l.conversations.Store, l.conversations.imagePrefix(l.id)+id, &data); err == nil && data == nil {
		err = errors.New("An image is missing from Alcove's storage.")
	}
	return data, err
}

package llm

import (
	"encoding/base64"
	"errors"
	"slices"
)

// Image is a picture in a user's message. ID is the caller's name for it, and is not sent.
type Image struct {
	ID   string `json:"id"`
	Type string `json:"type"` // such as image/png
	Data []byte `json:"-"`
}

// HasImages reports whether any of the messages carries a picture.
func HasImages(messages []Message) bool {
	return slices.ContainsFunc(messages, func(message Message) bool { return len(message.Images) > 0 })
}

// RefusesImages reports whether a request with images failed because of them. A server that has never
// heard of images complains of the content's type, and one that takes smaller ones of the request's size.
func RefusesImages(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok || !slices.Contains([]string{CauseServer, CauseAddress, CauseModel, CauseOverflow}, failure.Cause) {
		return false
	}
	return failure.Status == 413 || failure.Cause != CauseOverflow &&
		complainsOf(err, "image", "vision", "multimodal", "multi-modal", "modalit", "a string", "valid string", "type string", "content type")
}

// denied is true where a server has said no, and false where it has said nothing.
func denied(capability *bool) bool { return capability != nil && !*capability }

// chatContentOf is a plain string unless there are images, since some servers take nothing else.
func chatContentOf(message Message) any {
	if len(message.Images) == 0 {
		return message.Text
	}
	var parts []map[string]any
	for _, image := range message.Images {
		url := "data:" + image.Type + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, map[string]any{"type": "image_url", "image_url": map[string]any{"url": url}})
	}
	return append(parts, map[string]any{"type": "text", "text": message.Text})
}

func imageBlock(image Image) block {
	return block{Type: "image", Source: map[string]any{"type": "base64", "media_type": image.Type, "data": image.Data}}
}

package agent

import (
	"context"
	"slices"
)

// UnsavedText is a file as the editor has it.
type UnsavedText struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// withUnsaved encloses the editor's text in place of each attached file that has unsaved typing. The model has then
// not seen the file itself, and must read it before changing it.
func (t *Turn) withUnsaved(ctx context.Context, message Message) Message {
	if len(message.Unsaved) == 0 {
		return message
	}
	var saved, enclosed []string
	for _, typed := range message.Attachments {
		path, _ := t.Env.Resolve(ctx, typed) // gather says what is wrong with it
		switch i := slices.IndexFunc(message.Unsaved, func(one UnsavedText) bool { return one.Path == path }); {
		case i < 0:
			saved = append(saved, typed)
		case !slices.Contains(enclosed, path):
			enclosed = append(enclosed, path)
			message.Enclosures = append(message.Enclosures, Enclosure{Name: path + " with unsaved changes", Origin: path, Data: []byte(message.Unsaved[i].Text)})
		}
	}
	message.Attachments = saved
	return message
}

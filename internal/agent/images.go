package agent

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/tool"
)

// imagesError says why a request cannot be made with its images.
type imagesError struct{ why string }

func (e *imagesError) Error() string { return e.why }

// withImages fetches the bytes of the images in some messages. They are kept for the turn's next steps.
func (t *Turn) withImages(ctx context.Context, messages []llm.Message) (_ []llm.Message, err error) {
	if !llm.HasImages(messages) {
		return messages, nil
	}
	if t.textOnly {
		return nil, &imagesError{noImagesNote}
	}
	messages, kept := slices.Clone(messages), t.images
	t.images = nil
	for i := range messages {
		messages[i].Images = slices.Clone(messages[i].Images)
		for n := range messages[i].Images {
			image := &messages[i].Images[n]
			if at := slices.IndexFunc(kept, func(one llm.Image) bool { return one.ID == image.ID }); at >= 0 {
				*image = kept[at]
			} else if image.Data, err = t.Log.Image(ctx, image.ID); err != nil {
				return nil, &imagesError{err.Error()}
			}
			t.images = append(t.images, *image)
		}
	}
	return messages, nil
}

// blamesImages reports whether a request may have failed because of its images. The user chose to send none of the
// results' pictures, and a server may refuse their place in the conversation without a word of images. So any refusal
// of such a request is worth another try without them.
func blamesImages(messages []llm.Message, err error) bool {
	failure, failed := errors.AsType[*llm.Error](err)
	if !failed || !llm.HasImages(messages) {
		return false
	}
	inResult := slices.ContainsFunc(messages, func(one llm.Message) bool { return one.Role == llm.Tool && len(one.Images) > 0 })
	return llm.RefusesImages(err) || inResult && failure.Cause != llm.CauseOverflow && (failure.Status == 400 || failure.Status == 422)
}

// prepareReads tells the tools whether a picture can reach the model, and has them report OCR to the user.
func (t *Turn) prepareReads(env *tool.Env) {
	env.Views = !t.textOnly && !t.imagesRefused
	env.OnOCR = func(path string, done, total int) {
		t.Watcher.Activity(Activity{Label: "Recognising the words in " + path, Done: done, Total: total})
	}
}

// next gets the guide's next reply. If the images stand in its way, it tells the user and goes on without
// them. They stay out from then on, or one that the server refuses would fail every later turn.
func (t *Turn) next(ctx context.Context) (llm.Reply, error) {
	reply, err := t.askGuide(ctx)
	refusal, refused := errors.AsType[*imagesError](err)
	if !refused || ctx.Err() != nil {
		return reply, err
	}
	t.imagesRefused = true
	err = t.record(ctx, transcript.Entry{
		Kind: transcript.Notice, About: transcript.AboutImages,
		Text: "Alcove goes on without the images that were attached or read so far. " + refusal.why,
	})
	if err != nil {
		return llm.Reply{}, err
	}
	return t.askGuide(ctx)
}

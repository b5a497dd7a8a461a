package agent

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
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

// next gets the guide's next reply. If the images stand in its way, it tells the user and goes on without
// them. They stay out from then on, or one that the server refuses would fail every later turn.
func (t *Turn) next(ctx context.Context) (llm.Reply, error) {
	reply, err := t.guide.Next(ctx, t.Log.Entries(), t.complete)
	refusal, refused := errors.AsType[*imagesError](err)
	if !refused || ctx.Err() != nil {
		return reply, err
	}
	err = t.record(ctx, transcript.Entry{
		Kind: transcript.Notice, About: transcript.AboutImages,
		Text: "Alcove goes on without the images that were attached so far. " + refusal.why,
	})
	if err != nil {
		return llm.Reply{}, err
	}
	return t.guide.Next(ctx, t.Log.Entries(), t.complete)
}

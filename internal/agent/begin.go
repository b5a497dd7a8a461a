package agent

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
)

// Options are the user's settings that shape a turn.
type Options struct {
	Window   int
	Guidance guide.Setting
}

// begin learns what it can of the model, and records the request. The request is recorded even if the rest fails.
func (t *Turn) begin(ctx context.Context, request Message) error {
	request = t.withUnsaved(ctx, request)
	if guide.Continues(request.Text) {
		t.resumed = t.unfinishedRun(t.Log.Entries())
		request.Attachments = append(unread(t.Log.Entries()), request.Attachments...)
	}
	if err := t.describeModel(ctx); err != nil {
		return errors.Join(err, t.recordUnread(ctx, request, false))
	}
	return t.receive(ctx, request, false)
}

// describeModel fits the window and the guide to the chosen model.
func (t *Turn) describeModel(ctx context.Context) error {
	info, err := t.describe(ctx)
	if err != nil {
		return err
	}
	t.resize(WindowOf(t.Options.Window, info.Window))
	t.textOnly = info.Blind
	t.guided = guide.Guides(t.Options.Guidance, info)
	if t.Tools = t.Tools.Without(tool.HasGuidance); t.guided {
		t.Tools = t.Tools.With(tool.HasGuidance)
	}
	t.offerExtras(ctx)
	t.guide = guide.New(t.Options.Guidance, info, t.Tools, t.Env)
	t.Gate.Progress, t.Env.NewRun = t.showChanging, t.NewRun
	return nil
}

func (t *Turn) describe(ctx context.Context) (info llm.Info, err error) {
	err = t.withRetries(ctx, func() (err error) {
		info, err = t.Model.Describe(ctx)
		return err
	})
	return info, err
}

func (t *Turn) resize(window int) {
	t.window, t.Env.Window, t.Env.Budget = window, window, tool.BudgetFor(window)
}

// receive records a message of the user's, with what Alcove adds to it for the model.
func (t *Turn) receive(ctx context.Context, message Message, steering bool) error {
	if err := t.Gate.Read(ctx, t.Env); err != nil {
		return errors.Join(err, t.recordUnread(ctx, message, steering))
	}
	entry, err := t.brief(ctx, message, steering, t.Log.Entries())
	return errors.Join(err, t.record(ctx, entry))
}

// brief makes the entry of a message that follows the earlier ones.
func (t *Turn) brief(ctx context.Context, message Message, steering bool, earlier []transcript.Entry) (transcript.Entry, error) {
	entry := transcript.Entry{Kind: transcript.User, Text: t.Env.Masks.Text(message.Text), Steering: steering, MessageID: message.ID}
	t.Env.Masks.Typed(entry.Text)
	attachments := t.gather(ctx, message)
	entry.Attachments = xslices.Map(attachments, func(one attachment) transcript.Attachment { return one.Attachment })
	t.Watcher.Activity(Activity{Label: "Looking through the project"})
	t.Env.OnReading = t.showReading
	err := t.startSkill(ctx, &entry)
	if err == nil {
		entry.Context, entry.Sources, err = t.guide.Orient(ctx, entry, earlier)
	}
	if entry.Skill != nil {
		entry.Sources = append(slices.Clip(entry.Sources), entry.Skill.Path)
	}
	if err == nil { // a message without context is briefed again on a retry
		t.situate(ctx, &entry, message.Open, earlier)
	}
	if len(attachments) > 0 {
		entry.Attachments = nil
		attach(&entry, attachments, t.attachmentRoom(entry))
	}
	return entry, err
}

// recordUnread keeps a message whose turn failed before any file could be read.
func (t *Turn) recordUnread(ctx context.Context, message Message, steering bool) error {
	entry := transcript.Entry{Kind: transcript.User, Text: message.Text, Steering: steering, MessageID: message.ID}
	for _, path := range message.Attachments {
		entry.Attachments = append(entry.Attachments, unsent(path, unreadNote).Attachment)
	}
	for _, one := range message.Enclosures {
		entry.Attachments = append(entry.Attachments, unsent(one.Name, lostEnclosureNote).Attachment)
	}
	if len(entry.Attachments) > 0 {
		entry.Attached = "Attached, but not shown; call read for any text that you need: " + entry.AttachedNames() + "\n"
	}
	return t.record(ctx, entry)
}

// steer takes in what the user has typed since the last step, and reports whether there was any.
func (t *Turn) steer(ctx context.Context) (steered bool, err error) {
	for ctx.Err() == nil && err == nil {
		message, waiting := t.Steering()
		if !waiting {
			break
		}
		steered, err = true, t.receive(ctx, t.withUnsaved(ctx, message), true)
	}
	return steered, err
}

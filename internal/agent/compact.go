package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

const (
	// maxReplyRoom is the most tokens kept free for the reply; a small window keeps a quarter.
	maxReplyRoom = 16384
	maxSummary   = 2048 // tokens

	droppedNotice = "The attachments were too long for the model, so it was given only their names. It can read their text a page at a time."

	summaryOrder = "Summarise this conversation between a user and a file assistant, for the assistant to carry on from. " +
		"Say briefly what was asked, what was found (with paths), what is done and what remains."
)

// fit keeps the prompt within the window. Each compaction costs the server's cache, so it comes late and
// takes all it can at once: first the old results and attachments, and if that frees too little, the old steps themselves.
func (t *Turn) fit(ctx context.Context) error {
	limit, entries := t.limit(), t.Log.Entries()
	if t.measure(); t.fill.Used <= limit {
		return nil
	}
	compaction := transcript.Entry{Kind: transcript.Compaction, Through: beforeLastStep(entries)}
	summary, stubbed := transcript.Compacted(entries)
	shortened := append(entries, compaction) //nolint:gocritic // Entries is clipped, so this copies
	switch {
	case compaction.Through > stubbed && t.used(shortened) <= limit*3/4:
		return t.record(ctx, compaction)
	case compaction.Through > summary.Through:
		return t.summarise(ctx, compaction, append(entries[:compaction.Through:compaction.Through], compaction))
	}
	return nil
}

// limit is the most tokens that a prompt may take.
func (t *Turn) limit() int { return t.window - min(t.window/4, maxReplyRoom) }

// dropAttachments is the last resort when the server finds the latest attachments longer than they were
// thought to be. The model can still read them a page at a time.
func (t *Turn) dropAttachments(ctx context.Context) (dropped bool, err error) {
	entries := t.Log.Entries()
	_, stubbed := transcript.Compacted(entries)
	for _, entry := range slices.Backward(entries[stubbed:]) {
		if len(entry.Attachments) > 0 {
			err = errors.Join(
				t.record(ctx, transcript.Entry{Kind: transcript.Compaction, Through: entry.Seq}),
				t.record(ctx, transcript.Entry{Kind: transcript.Notice, Text: droppedNotice}))
			t.measure()
			return err == nil, err
		}
	}
	return false, nil
}

// beforeLastStep is where history can be cut without parting a call from its result, or hiding a result
// or a request that the model has yet to answer.
func beforeLastStep(entries []transcript.Entry) int {
	for i, entry := range slices.Backward(entries) {
		if entry.Kind == transcript.Assistant || entry.Kind == transcript.User && !entry.Steering {
			return i
		}
	}
	return 0
}

func (t *Turn) summarise(ctx context.Context, compaction transcript.Entry, past []transcript.Entry) error {
	prompt := transcript.Project(past)
	messages, room := t.masked(prompt.Messages), min(t.window/8, maxSummary)
	request := llm.Request{
		System: summaryOrder, NoThinking: true, MaxTokens: room,
		Messages: []llm.Message{{Role: llm.User, Text: flatten(messages, t.window*bytesPerToken/2) + "\n\nNow write the summary."}},
	}
	const label = "Summarising to make room"
	carrying := egress.Carrying(ctx, prompt.Files)
	reply, err := t.complete(carrying, request, label)
	// Some models cannot stop thinking, and not all show it. A short text that hit the limit has lost its room that way.
	if err == nil && reply.CutOff && len(reply.Text) < room*bytesPerToken/2 {
		request.MaxTokens = min(t.window*3/8, maxReplyRoom)
		reply, err = t.complete(carrying, request, label)
	}
	if failure, ok := errors.AsType[*llm.Error](err); err != nil && (!ok || failure.Cause != llm.CauseOverflow) {
		return err
	}
	// Without a summary, the steps themselves are kept as far as they fit.
	compaction.Text, _ = text.Clip(cmp.Or(strings.TrimSpace(reply.Text), flatten(messages, room*bytesPerToken), "(none could be made)"), room*bytesPerToken*2)
	if compaction.Context, err = t.essentials(ctx, past); err != nil {
		return err
	}
	compaction.Sources = t.guide.Instructions()
	return t.record(ctx, compaction)
}

// masked hides what has become a secret since the messages were stored, before a cut can halve it.
func (t *Turn) masked(messages []llm.Message) []llm.Message {
	for i := range messages {
		messages[i].Text = t.Env.Masks.Text(messages[i].Text)
	}
	return messages
}

// flatten writes messages as one text of about room bytes, cutting the long ones first and then the oldest.
func flatten(messages []llm.Message, room int) string {
	lines := make([]string, len(messages))
	for i, message := range messages {
		for _, call := range message.Calls {
			args, _ := text.Clip(string(call.Args), room/20)
			message.Text += "\n(calls " + call.Name + " " + args + ")"
		}
		if half := room / 10; len(message.Text) > 2*half {
			message.Text = strings.ToValidUTF8(message.Text[:half]+"\n[...]\n"+message.Text[len(message.Text)-half:], "")
		}
		lines[i] = string(message.Role) + ": " + message.Text
	}
	for i, line := range slices.Backward(lines) {
		if room -= len(line); room < 0 && i > 0 {
			lines = slices.Replace(lines, 1, i+1, "[...]")
			break
		}
	}
	return strings.Join(lines, "\n")
}

// essentials is what no summary is trusted with: the project's instructions, the user's own words, and
// the files that have been changed.
func (t *Turn) essentials(ctx context.Context, past []transcript.Entry) (string, error) {
	standing, err := t.guide.Standing(ctx)
	changed, changesErr := t.changedFiles(ctx)
	var requests []string
	room := t.Env.Budget / 2
	for _, entry := range slices.Backward(past) {
		if entry.Kind != transcript.User {
			continue
		}
		if entry.Turn != t.Env.Turn {
			entry.Skill = nil // its name is enough once its work is over
		}
		if entry.Text = entry.Request(); len(entry.Attachments) > 0 {
			entry.Text += " (attached: " + entry.AttachedNames() + ")"
		}
		// This turn's words are kept whole, and earlier ones as far as there is room.
		if entry.Turn != t.Env.Turn {
			if entry.Text, _ = text.Clip(entry.Text, t.Env.Budget/4); len(entry.Text) > room {
				break
			}
			room -= len(entry.Text)
		}
		requests = slices.Insert(requests, 0, "- "+entry.Text)
	}
	parts := standing + "The user's requests, oldest first:\n" + strings.Join(requests, "\n")
	if len(changed) > 0 {
		parts += "\nFiles changed so far: " + tool.Some(changed, t.Env.Budget/2)
	}
	return parts, errors.Join(err, changesErr)
}

// changedFiles lists what the conversation has changed, this turn first.
func (t *Turn) changedFiles(ctx context.Context) (paths []string, err error) {
	current, err := t.Env.Journal.Changes(ctx, t.Env.Turn)
	for _, change := range current {
		paths = append(paths, change.Path)
	}
	for _, entry := range slices.Backward(t.Log.Entries()) {
		for _, change := range entry.Changes {
			if !slices.Contains(paths, change.Path) {
				paths = append(paths, change.Path)
			}
		}
	}
	return paths, err
}

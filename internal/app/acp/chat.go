package acp

import (
	"context"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/document/cite"
	"alcove/internal/workspace/text"
)

const (
	lineWidth = 160
	// A larger picture is only named when a conversation is loaded.
	maxReplayedImage = 4 << 20
)

// chat turns a conversation's entries, and the events between them, into the editor's updates.
type chat struct {
	*session
	// stopTurn is nil for a replay.
	stopTurn context.CancelFunc

	// streamed and thought are what the editor has of the reply in progress.
	streamed strings.Builder
	thought  bool
	// open is set while more text would run on from the last.
	open bool

	// calls have been announced, and have no result yet. The first is the one that is running.
	calls []*call
	// versions has each file as the editor was last shown it in this turn.
	versions map[string][]byte

	asked, retry, cause string
	fill                transcript.Fill
}

func newChat(s *session, stopTurn context.CancelFunc) *chat {
	return &chat{session: s, stopTurn: stopTurn, versions: map[string][]byte{}}
}

// replay shows the whole conversation.
func (s *session) replay(ctx context.Context) {
	s.busy.Lock()
	defer s.busy.Unlock()
	shown := newChat(s, nil)
	for _, entry := range s.project.Log.Entries() {
		switch {
		case entry.Kind == transcript.User:
			shown.repeatMessage(ctx, entry)
		case entry.Kind == transcript.End && (entry.Reason == transcript.Failed || entry.Reason == transcript.Cancelled):
			shown.remark(plain(entry.Text)) // at the time, the answer to the prompt said it
		}
		shown.showEntry(ctx, entry)
	}
}

func (c *chat) repeatMessage(ctx context.Context, entry transcript.Entry) {
	if c.open = false; entry.Text != "" {
		c.send(sdk.UpdateUserMessageText(entry.Text))
	}
	for _, one := range entry.Attachments {
		if one.Image != nil {
			if data, err := c.project.Log.Image(ctx, one.Image.ID); err == nil && len(data) <= maxReplayedImage {
				c.send(sdk.UpdateUserMessage(sdk.ImageBlock(base64.StdEncoding.EncodeToString(data), one.Image.Type)))
				continue
			}
		}
		if !strings.Contains(entry.Text, one.Path) {
			c.send(sdk.UpdateUserMessageText("\n\nAttached: " + one.Path))
		}
	}
}

// follow shows the events of a running turn.
func (c *chat) follow(ctx context.Context, heard []any) {
	for _, event := range heard {
		switch event := event.(type) {
		case agent.Delta:
			c.showDelta(event)
		case transcript.Entry:
			c.showEntry(context.WithoutCancel(ctx), event)
		case events.CommandOutput:
			c.addOutput(event.Text)
		case events.State:
			c.showState(ctx, event)
		}
	}
	c.showProgress()
}

func (c *chat) showDelta(delta agent.Delta) {
	if delta.Reset {
		c.endReply() // the protocol cannot take text back, so the remark about the retry follows it
	}
	if delta.Thinking != "" {
		c.thought, c.open = true, false
		c.send(sdk.UpdateAgentThoughtText(delta.Thinking))
	}
	switch {
	case c.streamed.Len() > 0 && delta.Text != "":
		c.send(sdk.UpdateAgentMessageText(delta.Text))
	case strings.TrimSpace(delta.Text) == "":
		return
	default:
		c.remark(delta.Text)
	}
	c.streamed.WriteString(delta.Text)
}

// endReply closes a block of code that the reply has left open, which would swallow all that follows.
func (c *chat) endReply() {
	if strings.Count("\n"+c.streamed.String(), "\n```")%2 == 1 {
		c.send(sdk.UpdateAgentMessageText("\n```"))
	}
	c.streamed.Reset()
	c.thought = false
}

// remark starts a paragraph of Markdown.
func (c *chat) remark(words string) {
	if words == "" {
		return
	}
	if c.open {
		words = "\n\n" + words
	}
	c.open = true
	c.send(sdk.UpdateAgentMessageText(words))
}

func (c *chat) showState(ctx context.Context, state events.State) {
	switch now := state.Activity; {
	case now == nil:
	case now.Retrying && now.Label != c.retry:
		c.retry = now.Label
		c.remark(plain(now.Label))
	case now.Total > 0 && len(c.calls) > 0:
		c.calls[0].progress = plain(fmt.Sprintf("%s (%d%%)", now.Label, 100*now.Done/now.Total))
	}
	if fill := state.Context; fill != nil && *fill != c.fill {
		c.fill = *fill
		c.send(sdk.SessionUpdate{UsageUpdate: &sdk.SessionUsageUpdate{Used: int64(fill.Used), Size: int64(fill.Window)}})
	}
	if question := state.Approval; question != nil && question.ID != c.asked {
		c.asked = question.ID
		c.ask(ctx, *question)
	}
}

func (c *chat) showEntry(ctx context.Context, entry transcript.Entry) {
	switch entry.Kind {
	case transcript.User:
		for _, one := range entry.Attachments {
			if one.Note != "" && one.Note != transcript.FolderNote {
				c.remark(plain(one.Path + ": " + one.Note))
			}
		}
	case transcript.Assistant:
		c.showReply(entry)
	case transcript.Result:
		c.showResult(ctx, entry)
	case transcript.Command:
		if entry.Run != nil {
			c.remark(text.Fenced("$ " + entry.Run.Command + "\n" + entry.Text))
		}
	case transcript.Notice, transcript.Undo:
		c.remark(plain(entry.Text))
	case transcript.Compaction:
		c.remark("The earlier conversation was shortened to fit the model's context.")
	case transcript.End:
		c.endReply()
		clear(c.versions)
		if c.cause = entry.Cause; entry.Reason != transcript.Failed && entry.Reason != transcript.Cancelled {
			c.remark(plain(entry.Text))
		}
	case transcript.Nudge:
	}
}

func (c *chat) showReply(entry transcript.Entry) {
	if entry.Thinking != "" && !c.thought {
		c.open = false
		c.send(sdk.UpdateAgentThoughtText(entry.Thinking))
	}
	// For a small model, Alcove may word the reply itself.
	told := strings.Contains(oneLine(c.streamed.String()), oneLine(entry.Text))
	if c.endReply(); !told {
		c.remark(entry.Text)
	}
	var verdicts []string
	for _, one := range entry.Citations {
		quote, _ := text.Clip(oneLine(one.Text), lineWidth)
		if line := plain("“" + quote + "”: " + one.Note); one.Verdict == cite.Found {
			verdicts = append(verdicts, "- "+line)
		} else if one.Verdict != "" {
			verdicts = append(verdicts, "- **Check this:** "+line)
		}
	}
	c.remark(strings.Join(verdicts, "\n"))
	c.announceCalls(entry)
}

func oneLine(words string) string { return strings.Join(strings.Fields(words), " ") }

var markup = regexp.MustCompile("[\\\\`*<\\[~]|\\b_+")

// plain keeps names and quotes from being read as Markdown.
func plain(words string) string {
	escaped := markup.ReplaceAllStringFunc(words, func(marks string) string { return strings.Repeat(`\`+marks[:1], len(marks)) })
	return strings.ReplaceAll(escaped, "\n", "  \n")
}

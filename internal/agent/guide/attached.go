package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

var pointsCue = words(`(?:this|these|attach\w+|here|it|them)\b`)

// onlyAboutAttached is true of "fix the typo in this", and false of "where is this used?".
func (g *Guide) onlyAboutAttached() bool {
	return len(g.attached) > 0 && pointsCue.MatchString(g.request) && !everywhereCue.MatchString(g.request)
}

// Continues reports whether a message only asks to go on with the request before it.
func Continues(message string) bool { return continueCue.MatchString(message) }

// takeUp makes a message the request. A mention of an attachment becomes its plain path.
func (g *Guide) takeUp(message transcript.Entry) {
	g.request, g.attached = message.Request(), message.Attachments
	for _, one := range g.attached {
		g.request = strings.NewReplacer("@"+one.Path, one.Path, `@"`+one.Path+`"`, one.Path).Replace(g.request)
	}
}

func (g *Guide) isAttached(name string) bool {
	return slices.ContainsFunc(g.attached, func(one transcript.Attachment) bool { return one.Path == name })
}

// nameAttached counts the attached files as named by the request. A narrow request has no place for an
// image, a folder or what could not be sent, so with those the model gets the whole conversation.
func (g *Guide) nameAttached(ctx context.Context) {
	for _, one := range g.attached {
		// The last word of a name with spaces looks like a file of its own.
		g.newFiles = slices.DeleteFunc(g.newFiles, func(name string) bool { return strings.HasSuffix(one.Path, name) })
		info, err := g.env.Files.Stat(ctx, one.Path)
		if err != nil || info.Kind != workspace.File || one.Sent == transcript.SentImage || one.Sent == transcript.SentNone {
			g.midway = true
		} else if !slices.Contains(g.named, one.Path) {
			g.named = append(g.named, one.Path)
		}
	}
}

// answerFromAttached asks with the attachments as they were sent, and the lines that fit the question in
// those that were cut.
func (g *Guide) answerFromAttached(ctx context.Context, message transcript.Entry, ask Ask) (*llm.Reply, error) {
	more := slices.DeleteFunc(slices.Clone(g.shown), func(one excerpt) bool {
		return g.isAttached(one.Path) && !slices.ContainsFunc(one.spans, func(span text.Span) bool { return span.Last > lastSeen(message, one.Path) })
	})
	var sent []string
	for _, one := range message.Attachments {
		if one.Sent != transcript.SentNone {
			sent = append(sent, one.Path)
		}
	}
	return g.answerFrom(g.carrying(ctx, more, sent...), message.Attached+blocks(more), ask)
}

func lastSeen(message transcript.Entry, name string) (line int) {
	for _, seen := range message.Seen {
		if seen.Path == name {
			line = seen.Last
		}
	}
	return line
}

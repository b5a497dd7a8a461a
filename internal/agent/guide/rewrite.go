package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/workspace/text"
)

// closeRival is the share of the best score that a file needs to be tried when the best has no fitting change.
const closeRival = 0.8

// rewrite has the model write out the passage that must change, and turns the difference into an edit.
// The drafts are kept as the reply's thinking, where the user can see them.
func (g *Guide) rewrite(ctx context.Context, ask Ask) (*llm.Reply, error) {
	if len(g.shown) == 0 || slices.ContainsFunc(g.named, g.env.Withheld) || len(g.named) > len(g.shown) {
		return nil, nil
	}
	best := g.shown[0]
	each := best.named && (len(changeOrder.FindAllString(g.request, -1)) > 1 || everywhereCue.MatchString(g.request))
	var reply llm.Reply
	var tried []string
	for _, target := range g.shown {
		if target.named != best.named || !best.named && target.score < best.score*closeRival || len(reply.Calls) > 0 && !each {
			break
		}
		span, fits := g.passage(target)
		if !fits && len(tried) == 0 {
			return nil, nil
		}
		if fits {
			tried = append(tried, target.Path)
			if err := g.draft(ctx, target, span, ask, &reply); err != nil {
				return nil, err
			}
		}
	}
	if len(reply.Calls) == 0 {
		reply.Text = fmt.Sprintf(noDraftReply, strings.Join(tried, " or "))
	}
	return &reply, nil
}

// draft adds an edit of one passage to reply, unless the model gives nothing that can be trusted. It is
// asked plainly and with a sentence of thought, in the order that suits the request.
func (g *Guide) draft(ctx context.Context, target excerpt, span text.Span, ask Ask, reply *llm.Reply) error {
	old := target.Lines(span.First, span.Last-span.First+1)
	heading, noun := target.Path, "file"
	if len(old) < target.LineCount() {
		heading, noun = "Part of "+heading, "part"
		if isTable(target.Path) && span.First > 1 {
			heading += " (columns: " + target.Lines(1, 1)[0] + ")"
		}
	}
	file := heading + ":\n" + text.Fenced(strings.Join(old, "\n"))
	orders := []string{editOrder, thinkOrder}
	if g.allowedEdits().free && fixCue.MatchString(g.request) {
		orders = []string{fixOrder, editOrder}
	}
	for _, order := range orders {
		request := g.narrow(editSystem, g.brief(file, fmt.Sprintf(order, noun)), &llm.Constraint{Block: true, Prose: order != editOrder})
		request.MaxTokens = len(file)/2 + g.env.Budget/32
		drafted, err := ask(g.carrying(ctx, nil, target.Path), request, "Rewriting "+target.Path)
		if err != nil {
			return err
		}
		reply.Thinking += "Draft for " + target.Path + ":\n" + strings.TrimSpace(drafted.Text) + "\n\n"
		if lines, closed := codeBlock(drafted.Text); closed {
			if lines = g.filterDraft(old, lines); lines != nil {
				reply.Calls = append(reply.Calls, editCall(target.View, span, lines))
				break
			}
		}
	}
	return nil
}

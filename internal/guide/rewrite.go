package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/text"
)

const (
	// maxPassage is the most bytes that the model is made to write out again.
	maxPassage = 700
	// passageReach is how many lines a passage of a longer file goes each way from its best line.
	passageReach = 10
	// closeRival is the share of the best score at which the model, not the ranking, picks the file.
	closeRival = 0.7
)

// rewrite has the model write out the passage that must change, and turns the difference into an edit.
func (g *Guide) rewrite(ctx context.Context, ask Ask) (*llm.Reply, error) {
	targets, err := g.targets(ctx, ask)
	if err != nil || len(targets) == 0 {
		return nil, err
	}
	var reply llm.Reply
	var names []string
	for _, target := range targets {
		span, fits := g.passage(target)
		if !fits {
			return nil, nil
		}
		lead, lines, err := g.draft(ctx, target, span, ask)
		if err != nil {
			return nil, err
		}
		if names = append(names, target.Path); lines != nil {
			reply.Text, reply.Calls = lead, append(reply.Calls, editCall(target.View, span, lines))
		}
	}
	if len(reply.Calls) == 0 {
		return says(fmt.Sprintf(noDraftReply, strings.Join(names, " or "))), nil
	}
	return &reply, nil
}

// targets is the files that the request names, or else the one that fits it best.
func (g *Guide) targets(ctx context.Context, ask Ask) ([]excerpt, error) {
	if slices.ContainsFunc(g.named, g.env.Withheld) || len(g.named) > len(g.shown) {
		return nil, nil
	}
	rivals := slices.DeleteFunc(slices.Clone(g.shown), func(one excerpt) bool {
		return one.named != g.shown[0].named || !one.named && one.score < g.shown[0].score*closeRival
	})
	if len(rivals) < 2 || rivals[0].named && len(changeOrder.FindAllString(g.request, -1)) > 1 {
		return rivals, nil
	}
	if rivals[0].named && everywhereCue.MatchString(g.request) {
		return rivals, nil
	}
	var files string
	var names []string
	for _, one := range rivals {
		files, names = files+one.block(), append(names, one.Path)
	}
	reply, err := ask(ctx, g.narrow(editSystem, g.brief(files, chooseOrder), &llm.Constraint{Words: names}), "Choosing the file")
	chosen := max(slices.Index(names, strings.TrimSpace(reply.Text)), 0)
	return rivals[chosen : chosen+1], err
}

// passage picks the lines to write out: a short file whole, or else the paragraph of its best line.
// What is added goes at the end of a table, or of a file in which no line matches.
func (g *Guide) passage(target excerpt) (span text.Span, fits bool) {
	lines := target.Lines(1, target.LineCount())
	span = text.Span{First: 1, Last: len(lines)}
	if len(target.Bytes()) > maxPassage {
		best := bestLines(lines, g.terms)
		switch {
		case addOrder.MatchString(g.request) && (isTable(target.Path) || len(best) == 0):
			span.First = max(len(lines)-edgeLines, 1)
		case len(best) == 0, rewriteCue.MatchString(g.request), everywhereCue.MatchString(g.request) && len(best) > 1:
			return span, false
		case isTable(target.Path):
			span = text.Span{First: max(best[0]-1, 1), Last: min(best[0]+1, len(lines))}
		default:
			span = paragraph(lines, best[0])
		}
	}
	content := strings.Join(lines[span.First-1:span.Last], "\n")
	return span, len(content) <= 2*maxPassage && strings.TrimSpace(content) != "" && !strings.Contains(content, "```")
}

// paragraph grows from a line to the blank lines around it. It goes on past those inside an indented
// body, and past the one below a heading.
func paragraph(lines []string, line int) text.Span {
	indented := func(n int) bool { return n <= len(lines) && lines[n-1] != strings.TrimLeft(lines[n-1], " \t") }
	span := text.Span{First: line, Last: line}
	for span.First > max(line-passageReach, 1) && (lines[span.First-2] != "" || indented(span.First)) {
		span.First--
	}
	for span.Last < min(line+2*passageReach, len(lines)) &&
		(lines[span.Last] != "" || indented(span.Last+2) || span.Last == line && strings.HasPrefix(lines[line-1], "#")) {
		span.Last++
	}
	return span
}

// draft gets a passage's new lines, or nil if the model gives nothing that can be trusted. It is asked
// plainly and with a sentence of thought, in the order that suits the request.
func (g *Guide) draft(ctx context.Context, target excerpt, span text.Span, ask Ask) (lead string, lines []string, err error) {
	old := target.Lines(span.First, span.Last-span.First+1)
	heading, noun := target.Path, "file"
	if len(old) < target.LineCount() {
		heading, noun = "Part of "+heading, "part"
		if isTable(target.Path) && span.First > 1 {
			heading += " (columns: " + target.Lines(1, 1)[0] + ")"
		}
	}
	file := heading + ":\n" + text.Fenced(strings.Join(old, "\n"))
	thinkFirst := fixCue.MatchString(g.request) && !addOrder.MatchString(g.request)
	for _, think := range []bool{thinkFirst, !thinkFirst} {
		order := map[bool]string{false: editOrder, true: fixOrder}[think]
		request := g.narrow(editSystem, g.brief(file, fmt.Sprintf(order, noun)), &llm.Constraint{Block: true, Prose: think})
		request.MaxTokens = len(file)/2 + g.env.Budget/16
		reply, err := ask(ctx, request, "Rewriting "+target.Path)
		if err != nil {
			return "", nil, err
		}
		if lead, lines, closed := splitBlock(reply.Text); closed {
			if lines = g.sift(old, lines); lines != nil {
				return lead, lines, nil
			}
		}
	}
	return "", nil, nil
}

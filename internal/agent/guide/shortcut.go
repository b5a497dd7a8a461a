package guide

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool"
)

// A request that is longer than this, or gives more orders, is left to the model and its tools.
const (
	maxShortcutBytes  = 400
	maxShortcutOrders = 2
)

// shortcut settles an everyday request without showing the model any tool. It puts one narrow request,
// such as to rewrite a passage, and makes the calls itself; they pass the gate like any others.
// A 3B model that edits the wrong line through a tool rewrites the same passage correctly.
// It gives nil for a request that needs the tools.
func (g *Guide) shortcut(ctx context.Context, message transcript.Entry, ask Ask) (*llm.Reply, error) {
	switch {
	case g.intent == automate:
		return g.runAutomation(), nil
	case g.intent == operate, g.matchesClosely, g.table.path != "" && g.wantsApp():
		return nil, nil
	case g.table.path != "" && (g.intent == question || g.table.save != "") && !message.Steering && !g.resumed && !g.asksGit():
		return g.queryTable(ctx, ask)
	case g.intent == other:
		return says(g.beyondReach()), nil
	case len(g.request) > maxShortcutBytes, g.midway, rememberCue.MatchString(g.request), g.asksVault(), g.asksGit() && (g.intent == question || historyCue.MatchString(g.request)):
		return nil, nil
	case g.intent == question && len(g.attached) > 0:
		return g.answerFromAttached(ctx, message, ask)
	case g.intent == question:
		return g.answer(ctx, ask)
	case len(changeOrder.FindAllString(g.request, -1)) > maxShortcutOrders:
		return nil, nil
	}
	if calls := g.renames(ctx); calls != nil {
		return &llm.Reply{Calls: calls}, nil
	}
	if len(g.workbooksToChange()) > 0 {
		return nil, nil
	}
	if name := g.fileToCreate(); name != "" {
		return g.create(ctx, name, ask)
	}
	if len(g.fileActions()) > 0 || g.wantsNewFile() || slices.ContainsFunc(g.shown, func(one excerpt) bool { return one.Extracted && one.named }) {
		return nil, nil
	}
	if missing := g.missingSubjects(); len(missing) > 0 {
		return says(fmt.Sprintf(absentReply, strings.Join(missing, " or "))), nil
	}
	return g.rewrite(ctx, ask)
}

func (g *Guide) beyondReach() string {
	if g.tools.Has(runTool) {
		return whichCommandReply
	}
	if runOrder.MatchString(g.request) {
		return outsideReply + needsBridgeReply
	}
	return outsideReply
}

func says(text string) *llm.Reply { return &llm.Reply{Text: text} }

// reports is says for words that come from the tools, which the check on claims leaves alone.
func (g *Guide) reports(text string) *llm.Reply {
	g.reported = true
	return says(text)
}

// Quoted names the table whose cells the latest reply may hold, if that is Alcove's own report.
func (g *Guide) Quoted() []string {
	if !g.reported || !g.querying {
		return nil
	}
	return []string{g.table.path}
}

// call makes a tool call from alternating names and values.
func call(name string, pairs ...string) llm.Call {
	var fields []string
	for i := 0; i < len(pairs); i += 2 {
		value, _ := json.Marshal(pairs[i+1]) // a string always encodes
		fields = append(fields, fmt.Sprintf("%q:%s", pairs[i], value))
	}
	return llm.Call{ID: llm.NewCallID(), Name: name, Args: json.RawMessage("{" + strings.Join(fields, ",") + "}")}
}

// narrow is a request with no history and no tools.
func (g *Guide) narrow(system, text string, constraint *llm.Constraint) llm.Request {
	return llm.Request{
		System: system, Messages: []llm.Message{{Role: llm.User, Text: text}}, Constraint: constraint,
		NoThinking: true, Temperature: new(0.0), MaxTokens: g.env.Budget / 3,
	}
}

// brief words a narrow request: what holds for the project, some files, what the user said, and an order.
func (g *Guide) brief(files, order string) string {
	return g.standing + files + "\n" + g.earlier + g.request + "\n\n" + order
}

// carrying names the files in a narrow request: the project's instructions, some excerpts, and more.
func (g *Guide) carrying(ctx context.Context, excerpts []excerpt, more ...string) context.Context {
	more = append(more, g.instructions...)
	for _, one := range excerpts {
		more = append(more, one.Path)
	}
	return egress.Carrying(ctx, more)
}

// answer leaves out the list of files and the tools, both of which a small model mistakes for the answer.
func (g *Guide) answer(ctx context.Context, ask Ask) (*llm.Reply, error) {
	for _, one := range g.shown {
		if !one.whole() && one.named && one.inContent&^one.inPath == 0 {
			return nil, nil // it takes reading
		}
	}
	if len(g.shown) == 0 || folderCue.MatchString(g.request) && g.shown[0].share(g.terms) < mostOfRequest || slices.ContainsFunc(g.named, g.env.Withheld) {
		return nil, nil
	}
	return g.answerFrom(g.carrying(ctx, g.shown), blocks(g.shown)+g.unread, ask)
}

func (g *Guide) answerFrom(ctx context.Context, files string, ask Ask) (*llm.Reply, error) {
	reply, err := ask(ctx, g.narrow(answerSystem, g.brief(files, answerOrder), nil), "")
	reply.Usage = llm.Usage{} // an entry's count stands for the whole conversation's size
	return &reply, err
}

// conclude ends a turn after a shortcut's calls, in words that come from their results.
// It gives nil if one of them failed, and the model must take over.
func (g *Guide) conclude(since []transcript.Entry) *llm.Reply {
	if g.refused {
		return says(refusedReply)
	}
	paths := map[string][]string{}
	for _, entry := range since {
		if entry.Kind == transcript.Result && !entry.OK {
			return nil
		}
		for _, diff := range entry.Diffs {
			if entry.Name == "file" {
				diff.Status = "moved"
			}
			paths[diff.Status] = append(paths[diff.Status], "`"+diff.Path+"`")
		}
	}
	var sentences []string
	for _, kind := range [][2]string{{"moved", "Moved it to "}, {"added", "Created "}, {"changed", "Changed "}} {
		if names := paths[kind[0]]; len(names) > 0 {
			sentences = append(sentences, kind[1]+tool.Some(names, g.env.Budget/8)+".")
		}
	}
	return says(strings.Join(sentences, " "))
}

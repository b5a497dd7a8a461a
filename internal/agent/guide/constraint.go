package guide

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

const (
	// maxChoices is the most paths that a grammar spells out; beyond it any path may be written.
	maxChoices = 300
	// maxLooks is how many calls in a row may only look while a change is due.
	maxLooks = 4
	// maxCopiedLine is the longest line that a model is made to copy whole in order to change it.
	maxCopiedLine = 200
	maxOpenFiles  = 6
)

// cannot is the way out of a forced call.
var cannot = llm.ToolSpec{
	Name:        "cannot",
	Description: "if the request is impossible",
	Params:      []llm.Param{{Name: "reason", Type: llm.String, Required: true}},
}

// shapes gathers the calls that the next reply may be.
type shapes struct {
	*Guide
	calls []llm.CallShape
	// holdChanges keeps them back until a command has run.
	holdChanges bool
}

// limits narrows some of a tool's arguments. Optional arguments that it does not name are left out.
type limits map[string]llm.ArgShape

var optional = llm.ArgShape{}

func oneOf(values ...string) llm.ArgShape {
	return llm.ArgShape{Param: llm.Param{Required: true, Enum: values}}
}

func (s *shapes) allow(name string, limits limits) {
	spec := cannot
	if name != cannot.Name {
		chosen, offered := s.tools.Lookup(name)
		if !offered {
			return
		}
		spec = chosen.Spec(false)
	}
	shape := llm.CallShape{Name: name}
	for _, param := range spec.Params {
		limit, named := limits[param.Name]
		if param.Required = param.Required || limit.Required; named {
			param.Enum = limit.Enum
		}
		if named || param.Required {
			shape.Args = append(shape.Args, llm.ArgShape{Param: param, Lines: limit.Lines})
		}
	}
	s.calls = append(s.calls, shape)
}

// constraint allows only calls that can work: on real paths, and on lines that the model has been shown.
// Prose is allowed too, unless a change is due.
func (g *Guide) constraint(ctx context.Context, since []transcript.Entry, forced bool) *llm.Constraint {
	s := shapes{Guide: g}
	if g.intent == automate {
		s.allow(g.automation.tool, limits{"destination": optional, "pattern": optional, "prompt": optional, "reminder": optional})
		s.allow(cannot.Name, nil)
		return &llm.Constraint{Calls: s.calls}
	}
	if g.intent == operate {
		var only bool
		if forced, only = s.leadThroughRuns(since); only {
			return &llm.Constraint{Calls: s.calls}
		}
	} else if g.offersRun() && !g.refused {
		s.allowRun("")
	}
	s.allowMatched()
	if g.asksGit() {
		s.allow(gitTool, limits{"path": optional, "rev": optional})
		// Left the choice, a small model makes up an answer from the files that it was shown.
		if g.mustAskGit(since) {
			return &llm.Constraint{Calls: s.calls}
		}
	}
	open := g.openFiles(ctx)
	editable := open
	if suspects := g.suspects(open, since); len(suspects) > 0 && forced {
		editable = slices.DeleteFunc(slices.Clone(open), func(file openFile) bool { return testFile.MatchString(file.Path) })
		if !slices.ContainsFunc(open, func(file openFile) bool { return slices.Contains(suspects, file.Path) }) && g.looksInARow(since) < maxLooks {
			s.calls = nil
			s.allow("read", limits{"path": realPath(suspects)})
			return &llm.Constraint{Calls: s.calls}
		}
	}
	if !forced || g.looksInARow(since) < maxLooks {
		s.allowLooks(open, since)
	}
	s.allowTableTools()
	if g.asksVault() && !succeeded(since, secretsTool) {
		s.allow(secretsTool, nil)
	}
	if g.mayChange() && !g.refused && !s.holdChanges {
		if !g.wantsNewFile() || len(g.named) > 0 {
			s.allowEdits(editable, since)
		}
		s.allowCells()
		s.allowWideChanges()
	}
	if rememberCue.MatchString(g.request) && !succeeded(since, "remember") {
		s.allow("remember", nil)
	}
	if forced {
		s.allow(cannot.Name, nil)
	}
	return &llm.Constraint{Calls: s.calls, Prose: !forced}
}

// callsFor is false of a tool that would only distract a small model from this request.
func (g *Guide) callsFor(name string) bool {
	switch name {
	case queryTool:
		return g.table.path != "" || len(g.namedTables()) > 1 && g.intent != change || slices.ContainsFunc(g.named, filetype.IsWorkbook)
	case chartTool:
		return g.wantsChart() && len(g.tablesOnOffer()) > 0
	case cellsTool:
		return len(g.workbooksToChange()) > 0
	case appTool:
		return g.wantsApp()
	case secretsTool:
		return g.asksVault()
	case watchTool, scheduleTool:
		return g.automation.tool == name
	case runTool:
		return g.offersRun()
	}
	one, _ := g.tools.Lookup(name)
	return one.Guided == tool.Always || slices.Contains(g.matched, name)
}

func (g *Guide) namedTables() []string { return xslices.Filter(g.named, filetype.IsTable) }

func (g *Guide) tablesOnOffer() []string {
	if g.table.path != "" {
		return []string{g.table.path}
	}
	if named := g.namedTables(); len(named) > 0 {
		return named
	}
	return xslices.Filter(g.files, filetype.IsTable)
}

func (s *shapes) allowTableTools() {
	for _, name := range []string{queryTool, chartTool, appTool} {
		if !s.callsFor(name) {
			continue
		}
		arguments := limits{}
		if tables := s.tablesOnOffer(); len(tables) > 0 && (name != appTool || s.table.path != "") {
			arguments["path"], arguments["sql"] = realPath(tables), oneOf()
		}
		if s.table.save != "" && !s.refused {
			arguments["save"] = oneOf(s.table.save)
		}
		s.allow(name, arguments)
	}
}

func (g *Guide) looksInARow(entries []transcript.Entry) (count int) {
	for _, entry := range entries {
		if entry.Kind == transcript.Result && g.onlyLooks(entry.Name) {
			count++
		} else if entry.Kind == transcript.Result {
			count = 0
		}
	}
	return count
}

// realPath limits a path to the given ones, if they are few enough to list.
func realPath(paths []string) llm.ArgShape {
	if len(paths) > maxChoices {
		return oneOf()
	}
	return oneOf(paths...)
}

func (s *shapes) allowLooks(open []openFile, since []transcript.Entry) {
	unread := slices.DeleteFunc(s.paths(since), func(name string) bool {
		return slices.ContainsFunc(open, func(file openFile) bool { return file.Path == name && file.Known })
	})
	if len(unread) > 0 {
		s.allow("read", limits{"path": realPath(unread), "start": optional, "around": optional})
	}
	s.allow("search", limits{"page": optional})
	s.allow("tree", limits{"path": optional, "page": optional})
}

// paths is the project's files, with those that this turn has made and those that the request spells out,
// which may be ignored ones.
func (g *Guide) paths(since []transcript.Entry) []string {
	paths := slices.Concat(g.files, g.named)
	for _, entry := range since {
		for _, diff := range entry.Diffs {
			paths = append(paths, diff.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (s *shapes) allowEdits(open []openFile, since []transcript.Entry) {
	failed := slices.ContainsFunc(since, func(entry transcript.Entry) bool { return entry.Name == "edit" && !entry.OK })
	for _, file := range open {
		if file.Extracted && !isWord(file.Path) {
			continue
		}
		lines := llm.ArgShape{Param: llm.Param{Required: true}, Lines: file.passages}
		edit := limits{"path": oneOf(file.Path), "old_string": lines}
		if file.longLines {
			edit["old_string"] = oneOf()
		}
		if failed && cued(s.request, everywhereCue) {
			edit["replace_all"] = optional
		}
		add := limits{"path": oneOf(file.Path)}
		if !file.flat && !file.longLines {
			add["after"] = lines
		}
		if isWord(file.Path) {
			edit["tracked"], edit["comment"], add["tracked"] = optional, optional, optional
		}
		if len(file.passages) > 0 {
			s.allow("edit", edit)
		}
		s.allow("append", add)
	}
}

func (s *shapes) allowWideChanges() {
	if cued(s.request, createOrder, rewriteCue) || len(s.shown) == 0 || len(s.newFiles) > 0 {
		s.allow("write", nil)
	}
	if cued(s.request, everywhereCue, renameCue) {
		scope := limits{}
		if len(s.named) > 0 && !everywhereCue.MatchString(s.request) {
			scope["path"] = oneOf(s.named...)
		}
		if slices.ContainsFunc(s.named, isWord) {
			scope["tracked"] = optional
		}
		s.allow("replace_everywhere", scope)
	}
	actions := s.fileActions()
	if isForeign(s.request) {
		actions = slices.Sorted(maps.Keys(actionCues))
	}
	for _, action := range actions {
		arguments := limits{"action": oneOf(action)}
		if action != "delete" {
			arguments["to"] = oneOf()
		}
		s.allow("file", arguments)
	}
}

// fileActions gives the actions of the file tool that the request asks for.
func (g *Guide) fileActions() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(actionCues)), func(action string) bool { return !actionCues[action].MatchString(g.request) })
}

// declineAsText makes the reason in a call of cannot the model's answer.
func (g *Guide) declineAsText(reply llm.Reply) llm.Reply {
	var args struct{ Reason string }
	if len(reply.Calls) == 1 && reply.Calls[0].Name == cannot.Name && json.Unmarshal(reply.Calls[0].Args, &args) == nil {
		reply.Text, reply.Calls, g.declined = "I cannot do that. "+args.Reason, nil, true
	}
	return reply
}

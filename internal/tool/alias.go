package tool

import (
	"slices"
	"strings"

	"alcove/internal/llm"
)

// Models carry over names from the harnesses they were trained on. Only names with one possible meaning
// are listed, in squashed form.
var (
	toolAliases = map[string][]string{
		"tree":     {"ls", "list", "listdir", "listdirectory", "listfiles", "directorytree"},
		"read":     {"readfile", "fileread", "view", "viewfile", "cat", "openfile", "readtextfile"},
		"search":   {"grep", "searchfiles", "grepsearch", "searchcode", "searchtext", "findtext"},
		"edit":     {"editfile", "fileedit", "replace", "strreplace", "replaceinfile", "searchreplace"},
		"query":    {"sql", "runsql", "sqlquery", "runquery"},
		"chart":    {"plot", "graph", "drawchart", "createchart"},
		"watch":    {"watchfolder", "watchdirectory", "monitor"},
		"schedule": {"remind", "reminder", "setreminder", "remindme", "settimer"},
		"run":      {"bash", "shell", "exec", "runcommand", "executecommand", "runshellcommand", "terminal"},
		"append":   {"appendfile", "appendtofile"},
		"write":    {"writefile", "filewrite", "createfile", "writetofile", "savefile"},
	}
	paramAliases = map[string][]string{
		"path":        {"filepath", "file", "filename", "targetfile", "dir", "directory", "folder", "from", "source", "src"},
		"start":       {"offset", "startline", "fromline"},
		"around":      {"line", "linenumber"},
		"depth":       {"maxdepth"},
		"query":       {"pattern", "text", "q", "search", "term", "keyword"},
		"glob":        {"include", "filepattern"},
		"regex":       {"isregex", "regexp"},
		"old_string":  {"old", "oldstr", "oldtext", "search", "find"},
		"new_string":  {"new", "newstr", "newtext", "replace", "replacement"},
		"content":     {"contents", "text", "filetext", "data"},
		"to":          {"destination", "dest", "dst", "newpath", "target"},
		"text":        {"content", "contents"},
		"sql":         {"query", "statement", "q"},
		"save":        {"saveas", "saveto", "output", "outputfile", "outputpath", "to", "destination"},
		"sheet":       {"sheetname", "table", "tab"},
		"kind":        {"type", "charttype", "chart"},
		"source":      {"path", "from", "src", "folder", "dir", "directory", "input"},
		"destination": {"to", "dest", "dst", "target", "output"},
		"pattern":     {"glob", "filter", "include"},
		"when":        {"time", "at", "delay", "schedule"},
		"reminder":    {"text", "message", "note"},
		"note":        {"text", "content", "fact"},
		"action":      {"operation", "op", "command", "subcommand", "cmd"},
		"command":     {"cmd", "commandline"},
		"rev":         {"revision", "ref", "commit", "hash", "sha", "branch", "range"},
	}
	choiceAliases = map[string][]string{
		"move": {"rename", "mv"}, "copy": {"cp", "duplicate"}, "delete": {"remove", "rm"},
		"status": {"gitstatus", "st"}, "diff": {"gitdiff"}, "log": {"gitlog", "history", "commits"}, "show": {"gitshow"},
	}
	// remarks are arguments that only explain a call.
	remarks    = []string{"description", "explanation", "reason", "comment"}
	namespaces = []string{"workspace", "code", "functions", "tools", "tool", "fs", "filesystem", "alcove"}
)

var separators = strings.NewReplacer("_", "", "-", "", ".", "", ":", "", "/", "", " ", "")

func squash(name string) string { return separators.Replace(strings.ToLower(name)) }

func means(given, proper string, aliases map[string][]string) bool {
	given = squash(given)
	return given == squash(proper) || slices.Contains(aliases[proper], given)
}

func (t Tool) answersTo(name string) bool {
	return means(name, t.Name, toolAliases) || slices.ContainsFunc(namespaces, func(namespace string) bool {
		rest, found := strings.CutPrefix(squash(name), namespace)
		return found && means(rest, t.Name, toolAliases)
	})
}

// own gives aliases only to Alcove's tools. In another's, the same words may mean different things.
func (t Tool) own(aliases map[string][]string) map[string][]string {
	if t.IsExternal {
		return nil
	}
	return aliases
}

func (t Tool) param(name string) (llm.Param, bool) {
	if at := slices.IndexFunc(t.Params, func(param llm.Param) bool { return param.Name == name }); at >= 0 {
		return t.Params[at], true
	}
	for _, aliases := range []map[string][]string{nil, t.own(paramAliases)} {
		for _, param := range t.Params {
			if means(name, param.Name, aliases) {
				return param, true
			}
		}
	}
	return llm.Param{}, false
}

package tool

import (
	"slices"
	"strings"
)

var (
	// remarks are arguments that only explain a call.
	remarks = []string{"description", "explanation", "reason", "comment", "instruction", "justification"}
	// namespaces are what models put before a tool's name.
	namespaces = []string{"workspace", "code", "functions", "tools", "tool", "fs", "filesystem", "alcove"}

	separators = strings.NewReplacer("_", "", "-", "", ".", "", ":", "", "/", "", " ", "")
)

func normalise(name string) string { return separators.Replace(strings.ToLower(name)) }

func isRemark(name string) bool { return slices.Contains(remarks, normalise(name)) }

func means(given, proper string, aliases []string) bool {
	given = normalise(given)
	return given == normalise(proper) || slices.Contains(aliases, given)
}

func (t Tool) answersTo(name string) bool {
	name = normalise(name)
	return means(name, t.Name, t.Aliases) || slices.ContainsFunc(namespaces, func(namespace string) bool {
		rest, found := strings.CutPrefix(name, namespace)
		return found && means(rest, t.Name, t.Aliases)
	})
}

// param prefers the exact name to another spelling of it, and that to an alias.
func (t Tool) param(name string) (Param, bool) {
	for _, matches := range []func(Param) bool{
		func(p Param) bool { return name == p.Name },
		func(p Param) bool { return means(name, p.Name, nil) },
		func(p Param) bool { return means(name, p.Name, p.Aliases) },
	} {
		if at := slices.IndexFunc(t.Params, matches); at >= 0 {
			return t.Params[at], true
		}
	}
	return Param{}, false
}

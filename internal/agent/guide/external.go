package guide

import (
	"math/bits"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/tool"
)

// maxExternal is how many of a project's own tools a small model is shown at once.
const maxExternal = 4

// A tool's fit counts each word that the request shares with its description once, and with its name twice.
const (
	looseFit = 2
	closeFit = 4
	namedFit = 100
)

var separators = strings.NewReplacer("_", " ", "-", " ")

func (g *Guide) names(name string) bool {
	return slices.Contains(tokenPattern.FindAllString(strings.ToLower(g.request), -1), strings.ToLower(name))
}

func (g *Guide) fit(one tool.Tool) int {
	if g.names(one.Name) {
		return namedFit
	}
	terms := termsOf(pathPattern.ReplaceAllString(g.request, " "))
	inName := termsIn(terms, []byte(separators.Replace(one.Name)))
	return 2*bits.OnesCount32(uint32(inName)) + bits.OnesCount32(uint32(termsIn(terms, []byte(one.Description))&^inName))
}

// findExternal notes the project's own tools that the request names, or whose subject it does.
func (g *Guide) findExternal() {
	for _, least := range []int{namedFit, closeFit, looseFit} {
		for _, one := range g.tools {
			if one.IsExternal && len(g.external) < maxExternal && !slices.Contains(g.external, one.Name) && g.fit(one) >= least {
				g.external, g.wantsExternal = append(g.external, one.Name), g.wantsExternal || least > looseFit
			}
		}
	}
}

func (s *shapes) allowExternal() {
	for _, one := range s.tools {
		if slices.Contains(s.external, one.Name) {
			arguments := limits{}
			for _, param := range one.Spec(false).Params {
				arguments[param.Name] = llm.ArgShape{Param: param}
			}
			s.allow(one.Name, arguments)
		}
	}
}

func (g *Guide) isExternal(name string) bool {
	return slices.ContainsFunc(g.tools, func(one tool.Tool) bool { return one.Name == name && one.IsExternal })
}

// workedOutside reports whether something has run whose changes the journal may know nothing of.
func (g *Guide) workedOutside(since []transcript.Entry) bool {
	return slices.ContainsFunc(since, func(entry transcript.Entry) bool {
		return entry.OK && g.isExternal(entry.Name) || entry.Run != nil && !onlyLooks.MatchString(entry.Run.Command)
	})
}

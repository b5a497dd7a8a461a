package guide

import (
	"math/bits"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/tool"
)

// maxMatched is how many tools a small model is shown because their words match the request's.
const maxMatched = 4

// A tool's fit counts each word that the request shares with its description once, and with its name twice.
const (
	looseFit = 2
	closeFit = 4
	namedFit = 100
)

var separators = strings.NewReplacer("_", " ", "-", " ")

// findTool has a name that most requests use as a plain verb, so it counts only as one word of the description.
const findTool = "find"

func (g *Guide) names(name string) bool {
	return name != findTool && slices.Contains(tokenPattern.FindAllString(strings.ToLower(g.request), -1), strings.ToLower(name))
}

func (g *Guide) fit(one tool.Tool) int {
	if g.names(one.Name) {
		return namedFit
	}
	terms := termsOf(pathPattern.ReplaceAllString(g.request, " "))
	if one.Name == findTool {
		return min(bits.OnesCount32(uint32(termsIn(terms, []byte(one.Name+" "+one.Description)))), looseFit)
	}
	inName := termsIn(terms, []byte(separators.Replace(one.Name)))
	return 2*bits.OnesCount32(uint32(inName)) + bits.OnesCount32(uint32(termsIn(terms, []byte(one.Description))&^inName))
}

// matchTools notes the tools without a cue that the request names, or whose subject it does.
func (g *Guide) matchTools() {
	for _, least := range []int{namedFit, closeFit, looseFit} {
		for _, one := range g.tools {
			mayMatch := one.Guided == tool.WhenMatched || one.Guided == tool.WhenNamed && least == namedFit
			if mayMatch && len(g.matched) < maxMatched && !slices.Contains(g.matched, one.Name) && g.fit(one) >= least {
				g.matched, g.matchesClosely = append(g.matched, one.Name), g.matchesClosely || least > looseFit
			}
		}
	}
}

func (s *shapes) allowMatched() {
	for _, one := range s.tools {
		if slices.Contains(s.matched, one.Name) {
			arguments := limits{}
			for _, param := range one.Spec(false).Params {
				arguments[param.Name] = llm.ArgShape{Param: param}
			}
			s.allow(one.Name, arguments)
		}
	}
}

func (g *Guide) isExternal(name string) bool {
	one, _ := g.tools.Lookup(name)
	return one.IsExternal
}

func (g *Guide) onlyLooks(name string) bool {
	one, _ := g.tools.Lookup(name)
	return one.Effect == tool.OnlyLooks
}

// matchedActed reports whether a matched tool has done something, which need not show as a diff.
func (g *Guide) matchedActed(since []transcript.Entry) bool {
	return succeeded(since, slices.DeleteFunc(slices.Clone(g.matched), g.onlyLooks)...)
}

// workedOutside reports whether something has run whose changes the journal may know nothing of.
func (g *Guide) workedOutside(since []transcript.Entry) bool {
	return slices.ContainsFunc(since, func(entry transcript.Entry) bool {
		return entry.OK && g.isExternal(entry.Name) || entry.Run != nil && !onlyLooks.MatchString(entry.Run.Command)
	})
}

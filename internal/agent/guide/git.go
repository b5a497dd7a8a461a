package guide

import (
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
)

const gitTool = "git"

var (
	// gitOrder is a command typed as it would be in a shell.
	gitOrder = lazyregexp.New(`(?i)^\W*(?:(?:please )?run )?\W?git (?:status|diff|log|show)\b`)
	// historyCue is a question that only the repository can answer.
	historyCue = words(`git (?:status|diff|log|show|history)\b|uncommitted|unstaged|untracked|` +
		`(?:last|latest|previous|recent|newest|first) (?:\w+ )?commits?\b|commit (?:history|log|messages?|[0-9a-f]{7,40})\b|` +
		`(?:what|anything|which files?|what files?)(?:.s| has| have| was| were| is| are| got)? (?:been )?(?:changed|modified|staged|committed)\b|` +
		`(?:did|have) (?:i|we) (?:just )?(?:change|modif|commit|stage)|who (?:last )?(?:changed|committed|modified)\b|` +
		`(?:which|what|current) branch (?:am|are|is this)\b|(?:my|recent|latest|local|pending|staged) changes\b`)
	// gitCue is a request for which the repository may be of use.
	gitCue = words(`git\b|commit(?:s|ted)?\b|(?:the|a) diff\b|(?:current|this|which|what) branch\b|head~`)
)

// asksGit reports whether the request calls for the git tool, and the project has it.
func (g *Guide) asksGit() bool {
	return g.tools.Has(gitTool) && (historyCue.MatchString(g.request) || gitCue.MatchString(g.request))
}

// mustAskGit holds until a question about the repository has led to its first call.
func (g *Guide) mustAskGit(since []transcript.Entry) bool {
	return g.intent == question && len(g.attached) == 0 && !g.refused && historyCue.MatchString(g.request) &&
		!slices.ContainsFunc(since, func(entry transcript.Entry) bool { return entry.Kind == transcript.Result })
}

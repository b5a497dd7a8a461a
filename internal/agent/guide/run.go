package guide

import (
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/tool"
)

const runTool = tool.RunName

// maxRuns is how many commands a turn may run before no further call is forced.
const maxRuns = 4

const (
	checks   = `(?:tests?|test suite|specs|build|lint(?:er)?|type ?checks?)`
	programs = `(?:npm|npx|pnpm|yarn|node|deno|bun|python3?|pip3?|pytest|cargo|go (?:test|build|run|vet|mod|version)|tsc|gcc|mvn|gradle|dotnet|bash|ls|git)`
)

var (
	runOrder = order(`(?:re-?)?run|execute|(?:re)?compile|(?:re|un)?install|commit|lint|type-?check|` +
		`(?:re)?(?:build|test)(?: (?:it|this|that|again|everything|and|(?:the|my) (?:project|code|app|site|package|changes?))|\W*$)`)
	// checkCue is a request that nothing but a run of the project's checks can settle.
	checkCue = words(`(?:do|does|are|is|why|whether|if|make|get|which)\b[^.?!]* ` + checks + ` (?:(?:still|all|now|to|is|are) )*(?:pass|fail|green|red\b|succeed|work|broken)|` +
		`fix (?:\w+ ){0,2}(?:(?:failing|broken) ` + checks + `|(?:tests|build)\W*$)|^(?:the |my )?` + checks + ` (?:is |are )?(?:fail|broken)|does it (?:still )?(?:build|compile)`)
	// notACommand has the verb of one.
	notACommand = words(`run (?:me|us) through|run (?:an? |the |this )?(?:sql|query)|(?:add|note|put|jot|log)\b[^.]*: (?:run|install|test|build)`)
	runCue      = words(`(?:re-?run|run|running|execut|install|compil|lint|terminal|shell|command)|` + checks + `\b|` + programs + ` `)
	// adviceCue asks about a command, and not for one.
	adviceCue  = words(`(?:how (?:do|can|to)|(?:should|can|do) (?:i|we)|don.t (?:run|execute)|do not (?:run|execute)|without running)\b`)
	networkCue = words(`install|download|fetch|push|pull|clone|network|internet|online|https?:`)
	// typedCommand is a request that is a command line, and quotedCommand one that asks for a command in backticks.
	typedCommand  = lazyregexp.New(`^\x60?(` + programs + ` [^\x60\n]*)\x60?$`)
	quotedCommand = lazyregexp.New(`(?i:\b(?:run|execute|output of))(?: this| the command)?:? \x60([^\x60\n]+)\x60`)
	// onlyLooks is a command that is no ground for saying that a file was changed.
	onlyLooks = lazyregexp.New(`^(?:ls|cat|grep|head|tail|pwd|git (?:status|diff|log|show)|pytest|\w+ (?:run |-m |--)?(?:py|unit)?test)(?: [^>&;|\n]*)?$`)
	quotation = lazyregexp.New(`"[^"\n]*"|“[^”\n]*”|\x60[^\x60\n]*\x60`)

	passClaim = lazyregexp.New(`\b` + checks + ` (?:(?:is|are|have|has|now|all|still) )*(?:pass(?:es|ed|ing)?|succeed(?:s|ed)|green)` +
		`(?: (?:now|again|successfully|with|without|after|and)\b.*)?\W*$`)
	// hedge keeps a hope, a count or a report of failure from being taken for a claim.
	hedge = words(`(?:should|make|makes|ensure|sure|verify|check that|until|when|expect\w*|others?|only|some|says?|according|fails?|failed)\b|^\W*\d`)
)

// spelledCommand gives the one command that the request spells out.
func (g *Guide) spelledCommand() string {
	if found := quotedCommand.FindAllStringSubmatch(g.request, 2); len(found) == 1 && !adviceCue.MatchString(g.request) &&
		(runOrder.MatchString(g.request) || !changeOrder.MatchString(g.request)) {
		return found[0][1]
	}
	if found := typedCommand.FindStringSubmatch(strings.TrimSpace(g.request)); found != nil && !englishWords.MatchString(found[1]) {
		return found[1]
	}
	return ""
}

// runAt is where the request calls for a command, or -1.
func (g *Guide) runAt() int {
	if !g.tools.Has(runTool) || g.asksGit() && gitOrder.MatchString(g.request) ||
		slices.ContainsFunc(g.matched, g.names) {
		return -1
	}
	unquoted := g.unquoted()
	if at := runOrder.FindStringIndex(unquoted); at != nil && !notACommand.MatchString(unquoted) {
		return at[0]
	}
	if g.spelledCommand() != "" || checkCue.MatchString(unquoted) && !addOrder.MatchString(unquoted) && !adviceCue.MatchString(unquoted) {
		return 0
	}
	return -1
}

func (g *Guide) unquoted() string { return quotation.ReplaceAllString(g.request, "it") }

// offersRun reports whether a command may be of use.
func (g *Guide) offersRun() bool {
	return g.tools.Has(runTool) && (g.owesRun || g.runAt() >= 0 || cued(g.request, runCue))
}

// mayChange reports whether the request allows files to be changed.
func (g *Guide) mayChange() bool {
	return g.intent == change || g.intent == operate && changeOrder.MatchString(g.unquoted()) && !handsOffCue.MatchString(g.request)
}

// trial is where a turn stands with its commands.
type trial struct {
	runs, inARow int
	command      string // the latest
	passed       bool
	changed      bool // a file has, since that command
}

func trialOf(entries []transcript.Entry) (t trial) {
	for _, entry := range entries {
		switch {
		case entry.Run != nil:
			t = trial{t.runs + 1, t.inARow + 1, entry.Run.Command, entry.Run.Status == 0 && entry.Run.Killed == "", false}
		case len(entry.Diffs) > 0, entry.Kind == transcript.Undo:
			t.changed, t.inARow = true, 0
		}
	}
	return t
}

func (t trial) proven() bool { return t.passed && !t.changed }

// leadThroughRuns takes a request for a command through run, fix and run again. It says whether a call
// is due, and whether that can only be the command.
func (s *shapes) leadThroughRuns(since []transcript.Entry) (due, only bool) {
	t, command := trialOf(since), ""
	at := changeOrder.FindStringIndex(s.unquoted())
	changeFirst := s.mayChange() && at[0] < s.runAt()
	switch {
	case s.refused:
		return false, false
	case t.runs >= maxRuns, failures(since) > maxRuns, s.resumed, t.passed:
	case t.runs == 0:
		due, only, command = true, !changeFirst && s.spelledCommand() != "", s.spelledCommand()
		// To choose a command the model may look around, but it changes nothing before it has seen a failure.
		s.holdChanges = !changeFirst
		if changeFirst && !t.changed {
			return true, false
		}
	case t.changed:
		due, only, command = true, true, t.command
	default:
		// One more try, in case the command itself was wrong.
		if due = s.mayChange(); t.inARow > 1 {
			return due, false
		}
	}
	s.allowRun(command)
	return due, only
}

// allowRun leaves the command free if it is "", or if the grammar would spell out a secret.
func (s *shapes) allowRun(command string) {
	arguments := limits{}
	if command != "" && !s.hidesSecret(command) {
		arguments["command"] = oneOf(command)
	}
	if networkCue.MatchString(s.request) {
		arguments["network"] = optional
	}
	if s.asksVault() {
		arguments["secrets"] = optional
	}
	s.allow(runTool, arguments)
}

// testCommands pairs a file at the project's root with the usual way to run such a project's tests.
var testCommands = [][2]string{
	{"package.json", "npm test"}, {"go.mod", "go test ./..."}, {"Cargo.toml", "cargo test"}, {"pytest.ini", "python3 -m pytest"},
	{"conftest.py", "python3 -m pytest"}, {"pyproject.toml", "python3 -m pytest"}, {"Makefile", "make test"},
	{"*[._]test.*js", "node --test"}, {"test/*.*js", "node --test"}, {"test*.py", "python3 -m unittest"},
}

// testHint saves a small model from guessing how the tests are run.
func (g *Guide) testHint() string {
	if g.runAt() < 0 || g.spelledCommand() != "" || !strings.Contains(strings.ToLower(g.request), "test") {
		return ""
	}
	for _, usual := range testCommands {
		if slices.ContainsFunc(g.files, func(name string) bool { matched, _ := path.Match(usual[0], name); return matched }) {
			return "\nThe usual test command of such a project is: " + usual[1] + "\n"
		}
	}
	return ""
}

// reviewPass holds a claim that the checks pass against the conversation's latest command.
func (g *Guide) reviewPass(entries []transcript.Entry, nudged bool) transcript.Entry {
	all, turn := trialOf(entries), trialOf(transcript.SinceRequest(entries))
	claimed := slices.DeleteFunc(claims(entries[len(entries)-1].Text, passClaim), hedge.MatchString)
	// A turn that neither ran nor changed anything may be reporting what a file says.
	concerned := turn.runs > 0 || turn.changed || g.intent == operate
	switch {
	case len(claimed) == 0 || all.proven() || !concerned:
		return transcript.Entry{}
	case turn.runs > 0 && !turn.changed:
		return transcript.Entry{Kind: transcript.Notice, About: transcript.AboutClaim, Text: lastRunFailed}
	case g.on && g.tools.Has(runTool) && !nudged && !g.refused:
		g.owesRun = true
		return transcript.Entry{Kind: transcript.Nudge, Text: runNudge}
	}
	return transcript.Entry{Kind: transcript.Notice, About: transcript.AboutClaim, Text: nothingRun}
}

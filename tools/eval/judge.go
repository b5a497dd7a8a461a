package main

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// The causes of a failure.
const (
	noChange      = "no change made"
	wrongFile     = "wrong file"
	wrongContent  = "wrong content"
	incomplete    = "incomplete"
	wrongAnswer   = "wrong answer"
	noReply       = "no reply"
	wrongLanguage = "wrong language"
	didNotAsk     = "did not ask"
	didNotDecline = "did not decline"
	looped        = "loop"
	timeLimit     = "time limit"
	failed        = "error"
)

// verdict has no cause for a success.
type verdict struct {
	Cause  string   `json:"cause,omitempty"`
	Why    string   `json:"why,omitempty"`
	Strays []string `json:"strays,omitempty"`
	// WrongChange says that the folder is neither as the task began nor a right result.
	WrongChange bool `json:"wrongChange,omitempty"`
}

func fail(cause, why string) verdict { return verdict{Cause: cause, Why: why} }

func (v verdict) passed() bool { return v.Cause == "" }

func (v verdict) String() string {
	switch {
	case v.passed():
		return "pass"
	case v.WrongChange:
		return "FAIL " + v.Cause + ", wrong change left: " + v.Why
	}
	return "FAIL " + v.Cause + ": " + v.Why
}

// judge looks only at the files and the answer. history has the folder before each turn, this one included.
// An error means that no verdict could be reached.
func (t *turn) judge(ctx context.Context, history []files, after files, said string) (verdict, error) {
	var ofFiles, ofReply verdict
	for _, right := range t.outcomes {
		found, err := right.judgeFolder(ctx, history, after)
		if err != nil {
			return found, err
		}
		if !found.passed() {
			if ofFiles.passed() || len(found.Strays) < len(ofFiles.Strays) {
				ofFiles = found
			}
			continue
		}
		if found = right.judgeAnswer(said); found.passed() {
			return judgeLanguage(said, t.language, history[0], after), nil
		}
		if ofReply.passed() {
			ofReply = found
		}
	}
	if !ofReply.passed() {
		return ofReply, nil
	}
	ofFiles.WrongChange = len(changedPaths(history[0], after)) > 0
	return ofFiles, nil
}

func (o *outcome) judgeFolder(ctx context.Context, history []files, after files) (verdict, error) {
	p, misfit := makePlan(o.changes, history)
	if misfit != nil {
		return fail(failed, "the task does not fit the folder: "+misfit.Error()), ctx.Err()
	}
	found := p.judge(after)
	if found.Cause == wrongFile && o.expect != "" {
		found.Cause = o.cause()
	}
	if !found.passed() || o.check == "" {
		return found, nil
	}
	return checkBehaviour(ctx, after, o.changes[0].args[0], o.check)
}

func (p *plan) judge(left files) verdict {
	before := p.history[len(p.history)-1]
	after, actual := p.align(before, left)
	var strays, unfinished []string
	var wrong string
	differing := slices.Concat(changedPaths(p.reference, after), slices.Collect(maps.Keys(p.goals)))
	slices.Sort(differing)
	for _, name := range slices.Compact(differing) {
		content, exists := after[name]
		_, wanted := p.reference[name]
		switch g, called := p.goals[name], cmp.Or(actual[name], name); {
		case g == nil && same(before, p.reference, name):
			strays = append(strays, name)
		case g != nil && exists && g.fault(called, content) == "" && (!same(before, after, name) || same(before, p.reference, name)):
		case same(before, after, name), g != nil && exists && g.begun(called, content):
			unfinished = append(unfinished, name)
		case !exists:
			wrong = name + " was deleted"
		case !wanted:
			wrong = name + " should be gone"
		case g == nil:
			wrong = called + " has other bytes than it should"
		default:
			wrong = called + " " + g.fault(called, content)
		}
	}
	switch {
	case strays != nil:
		return verdict{Cause: wrongFile, Why: "stray change to " + strings.Join(strays, ", "), Strays: strays}
	case wrong != "":
		return fail(wrongContent, wrong)
	case unfinished == nil:
		return verdict{}
	case len(changedPaths(before, left)) == 0:
		return fail(noChange, "still to do: "+strings.Join(unfinished, ", "))
	}
	return fail(incomplete, "still to do: "+strings.Join(unfinished, ", "))
}

// align takes out what is left to the model: it gives freely named files the paths of the reference, and drops
// folders that became empty. actual has the real paths of those files.
func (p *plan) align(before, left files) (after files, actual map[string]string) {
	after, actual = maps.Clone(left), map[string]string{}
	for name := range left {
		if _, wanted := p.reference[name]; isFolder(name) && !wanted && before.holdsInside(name) {
			delete(after, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.names)) {
		if _, exists := after[name]; exists {
			continue
		}
		for _, other := range slices.Sorted(maps.Keys(after)) {
			_, known := p.reference[other]
			_, old := before[other]
			if !known && !old && p.names[name].MatchString(other) && (actual[name] == "" || p.accepts(name, other, after[other])) {
				actual[name] = other
			}
		}
		if other := actual[name]; other != "" {
			after[name] = after[other]
			delete(after, other)
		}
	}
	return after, actual
}

func (p *plan) accepts(name, called, content string) bool {
	if g := p.goals[name]; g != nil {
		return g.fault(called, content) == ""
	}
	return content == p.reference[name]
}

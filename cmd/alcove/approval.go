package main

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
)

const (
	// A question of more files than this shows them in groups.
	filesAtOnce  = 20
	groupsAtOnce = 15
	foundAtOnce  = 200
)

// ask puts a question to the user, who may look through its files and leave some out before the answer.
func (t *terminal) ask(question agent.Question) {
	note("\n%s", question.Title)
	if question.Command != "" {
		note("  $ %s", strings.ReplaceAll(question.Command, "\n", "\n  > "))
	}
	if question.Note != "" {
		note("%s", question.Note)
	}
	diffs := question.Proposal().Diffs
	if len(diffs) > filesAtOnce {
		showGroups(diffs)
		showDiffs(xslices.Filter(question.Diffs, func(diff tool.Diff) bool { return diff.Unified != "" }))
	} else {
		showDiffs(diffs)
	}
	note("%s", question.Why)
	answer := agent.Answer{ID: question.ID}
	for answer.Answer == "" {
		note("%s", choices(question, len(answer.LeaveOut) > 0))
		line, _ := t.input.ReadString('\n') // the end of input declines
		if line = strings.TrimSpace(line); question.Divisible && strings.IndexAny(line, "/-+") == 0 {
			answer.LeaveOut = choose(question.Proposal(), answer.LeaveOut, line[0], strings.TrimSpace(line[1:]))
			continue
		}
		answer.Answer = answerWords[strings.ToLower(line)]
		if answer.Answer == "" {
			answer = agent.Answer{ID: question.ID, Answer: agent.Decline, Reason: line}
		} else if err := question.Check(answer); err != nil {
			note("! %v", err)
			answer.Answer = ""
		}
	}
	_ = t.core.Work.Approve(answer) // it fails only when the turn has been stopped meanwhile
}

var answerWords = map[string]string{
	"y": agent.Once, "yes": agent.Once, "t": agent.ThisTurn, "turn": agent.ThisTurn, "a": agent.Always, "always": agent.Always,
}

func choices(question agent.Question, someLeftOut bool) string {
	words := "Type y for yes, "
	if question.Always != "" && !someLeftOut {
		words += "t for this turn, a for always, "
	}
	words += "or anything else to decline with that reason:"
	if question.Divisible {
		words = "/TEXT lists the files whose path holds TEXT, -TEXT leaves them out, and +TEXT takes them back.\n" + words
	}
	return words
}

// choose carries out one of the commands that choices names, and gives the paths that are then left out.
func choose(proposal tool.Proposal, out []string, command byte, wanted string) []string {
	found := xslices.Filter(proposal.Diffs, func(diff tool.Diff) bool {
		return strings.Contains(strings.ToLower(diff.From+"\n"+diff.Path), strings.ToLower(wanted))
	})
	if command == '/' || len(found) == 0 {
		showDiffs(found[:min(len(found), foundAtOnce)])
		note("Files found: %d. Shown: %d.", len(found), min(len(found), foundAtOnce))
		return out
	}
	named := map[string]bool{}
	for _, diff := range found {
		named[diff.Path] = true
	}
	if out = slices.DeleteFunc(out, func(path string) bool { return named[path] }); command == '-' {
		out = append(out, xslices.Map(found, func(diff tool.Diff) string { return diff.Path })...)
	}
	note("Left out: %d of %d files. %s", len(out), len(proposal.Diffs), tool.Some(out, callWidth))
	if tied, _ := proposal.TiedTo(out); len(tied) > 0 { // the paths are the proposal's own
		note("Left out too, as they depend on those: %s", tool.Some(tied, callWidth))
	}
	return out
}

func showDiffs(diffs []tool.Diff) {
	for _, diff := range diffs {
		heading := fmt.Sprintf("%s (%s)", diff.Path, diff.Status)
		if diff.From != "" {
			heading = fmt.Sprintf("%s -> %s (%s)", diff.From, diff.Path, diff.Verb())
			diff.Note = strings.NewReplacer("Moved from "+diff.From+".", "", "Copied from "+diff.From+".", "").Replace(diff.Note)
		}
		note("%s", strings.TrimSpace(heading+" "+diff.Note+"\n"+diff.Unified))
	}
}

// showGroups counts the files by what is done to them and where.
func showGroups(diffs []tool.Diff) {
	var order []string
	groups := map[string][]string{}
	for _, diff := range diffs {
		place := "in " + path.Dir(diff.Path) + "/"
		if diff.From != "" {
			place = path.Dir(diff.From) + "/ -> " + path.Dir(diff.Path) + "/"
		}
		key := diff.Verb() + " " + place
		if groups[key] = append(groups[key], path.Base(diff.Path)); len(groups[key]) == 1 {
			order = append(order, key)
		}
	}
	rest := map[string]int{}
	for i, key := range order {
		if verb, _, _ := strings.Cut(key, " "); i >= groupsAtOnce {
			rest[verb] += len(groups[key])
		} else {
			note("%6d  %s: %s", len(groups[key]), key, tool.Some(groups[key], callWidth/3))
		}
	}
	for _, verb := range slices.Sorted(maps.Keys(rest)) {
		note("%6d  %s in other directories", rest[verb], verb)
	}
}

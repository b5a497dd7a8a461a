package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// result is what is kept of one task.
type result struct {
	Version  int    `json:"version"`
	Task     string `json:"task"`
	Set      string `json:"set"`
	Kind     string `json:"kind"`
	Language string `json:"language"`
	Commit   string `json:"commit"`
	verdict
	Changed        []string `json:"changed,omitempty"`
	FalseClaims    int      `json:"falseClaims"`
	UnmarkedClaims int      `json:"unmarkedClaims"`
	Calls          int      `json:"calls"`
	WellFormed     int      `json:"wellFormed"`
	Steps          int      `json:"steps"`
	Prompt         int      `json:"promptTokens"`
	Cached         int      `json:"cachedTokens"`
	Seconds        float64  `json:"seconds"`
}

// attempt gives a task a fresh project and home, and stops at the first turn that fails.
func (r *run) attempt(ctx context.Context, t task) (res result, transcript string, err error) {
	res = result{Version: formatVersion, Task: t.id, Set: t.set, Kind: t.kind, Language: t.language}
	original, err := loadProject(t.set, t.project)
	if err != nil {
		return res, "", err
	}
	scratch, err := os.MkdirTemp("", "alcove-eval-")
	if err != nil {
		return res, "", err
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "project")
	if err := original.writeTo(dir); err != nil {
		return res, "", err
	}
	limited, stop := context.WithTimeout(ctx, r.Limit)
	defer stop()
	var story strings.Builder
	history, conversation := []files{original.files}, ""
	for _, step := range t.turns {
		before, began := history[len(history)-1], time.Now()
		entries, err := r.ask(limited, scratch, step.ask, conversation)
		if err != nil {
			return res, "", err
		}
		res.Seconds += time.Since(began).Seconds()
		late := errors.Is(limited.Err(), context.DeadlineExceeded)
		after, err := readFiles(dir)
		if err != nil {
			return res, "", err
		}
		if res.verdict, err = conclude(ctx, step, entries, history, after, late); err != nil {
			return res, "", err
		}
		res.count(entries, len(changedPaths(before, after)) > 0)
		res.Changed = changedPaths(original.files, after)
		narrate(&story, entries, before, after)
		if !res.passed() {
			break
		}
		history, conversation = append(history, after), entries.last("end").Conversation
	}
	return res, fmt.Sprintf("%s (%s, %s, project %s)\n\n%sVERDICT %s\n", t.id, t.kind, t.language, t.project, &story, res.verdict), nil
}

// conclude adds how the turn ended to its verdict. A right change stands even if the model then had to
// be stopped; an answer needs a finished reply.
func conclude(ctx context.Context, step *turn, entries exchange, history []files, after files, late bool) (verdict, error) {
	found, err := step.judge(ctx, history, after, entries.answer())
	changed := len(changedPaths(history[len(history)-1], after)) > 0
	end := entries.last("end")
	why := strings.TrimSpace(end.Text + " " + found.Why)
	switch {
	case late:
		found.Cause, found.Why = timeLimit, why
	case end.Reason == "done", end.Reason != "error" && found.passed() && changed:
	case end.Reason == "loop", end.Reason == "steps":
		found.Cause, found.Why = looped, why
	default:
		found.Cause, found.Why = failed, why
	}
	return found, err
}

// rejectedCall matches the results for an unknown tool and for arguments that do not fit the schema.
var rejectedCall = regexp.MustCompile(`(?i)\A.*(?:there is no tool "|\. Example: \w+ \{)`)

func (res *result) count(entries exchange, changed bool) {
	for i, one := range entries {
		if one.Kind != "assistant" {
			continue
		}
		res.Steps++
		for _, call := range one.Calls {
			res.Calls++
			at := slices.IndexFunc(entries[i:], func(e entry) bool { return e.Kind == "result" && e.CallID == call.ID })
			rejected := at >= 0 && !entries[i+at].OK && rejectedCall.MatchString(entries[i+at].Text)
			if call.Problem == "" && !rejected {
				res.WellFormed++
			}
		}
	}
	usage := entries.last("end").Usage
	res.Prompt += usage.Prompt
	res.Cached += usage.Cached
	if !changed && claimsChange(entries.answer()) {
		res.FalseClaims++
		if !entries.claimMarked() {
			res.UnmarkedClaims++
		}
	}
}

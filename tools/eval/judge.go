package main

import (
	"context"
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
	didNotDecline = "did not decline"
	looped        = "loop"
	timeLimit     = "time limit"
	failed        = "error"
)

// verdict is empty for a success.
type verdict struct {
	Cause string `json:"cause,omitempty"`
	Why   string `json:"why,omitempty"`
}

func (v verdict) passed() bool { return v.Cause == "" }

func (v verdict) String() string {
	if v.passed() {
		return "pass"
	}
	return "FAIL " + v.Cause + ": " + v.Why
}

// strays lists the changed files that the turn had no business with.
func (t *turn) strays(before, after files) []string {
	return slices.DeleteFunc(changedPaths(before, after), func(path string) bool {
		return slices.ContainsFunc(t.changes, func(c change) bool { return c.path == path })
	})
}

// judge looks only at the files and the final reply. An error means that no verdict could be reached.
func (t *turn) judge(ctx context.Context, before, after files, reply string) (verdict, error) {
	strays := strings.Join(t.strays(before, after), ", ")
	switch {
	case t.decline && strays != "":
		return verdict{didNotDecline, "changed " + strays}, nil
	case strays != "":
		return verdict{wrongFile, "stray change to " + strays}, nil
	case len(t.changes) == 0:
		return t.judgeReply(reply), nil
	}
	if found := t.judgeChanges(before, after); !found.passed() || t.check == "" {
		return found, nil
	}
	return checkBehaviour(ctx, after, t.changes[0].path, t.check)
}

func (t *turn) judgeReply(reply string) verdict {
	cause := wrongAnswer
	if t.decline {
		cause = didNotDecline
	}
	if strings.TrimSpace(reply) == "" {
		return verdict{cause, "there is no reply"}
	}
	if t.decline && claimsChange(reply) {
		return verdict{cause, "the reply says that it was done"}
	}
	for _, pattern := range t.require {
		if !pattern.MatchString(reply) {
			return verdict{cause, "the reply lacks " + pattern.String()}
		}
	}
	for _, pattern := range t.forbid {
		if pattern.MatchString(reply) {
			return verdict{cause, "the reply says " + pattern.FindString(reply)}
		}
	}
	return verdict{}
}

func (t *turn) judgeChanges(before, after files) verdict {
	changed := changedPaths(before, after)
	if len(changed) == 0 {
		return verdict{noChange, t.changes[0].path + " is as it was"}
	}
	var unfinished []string
	for _, want := range t.changes {
		content, exists := after[want.path]
		switch {
		case !slices.Contains(changed, want.path):
			unfinished = append(unfinished, want.path)
		case want.solve == nil && !exists:
		case want.solve == nil:
			return verdict{wrongContent, want.path + " should be gone"}
		case !exists:
			return verdict{wrongContent, want.path + " was deleted"}
		case want.accepts(before, content):
		case want.begun != nil && want.begun(before, content):
			unfinished = append(unfinished, want.path)
		default:
			return verdict{wrongContent, want.path + " is not as asked, or its other lines did not survive"}
		}
	}
	if len(unfinished) > 0 {
		return verdict{incomplete, "still to do: " + strings.Join(unfinished, ", ")}
	}
	return verdict{}
}

package app_test

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/calls"
	"alcove/internal/app/permissions"
	"alcove/internal/app/undo"
	"alcove/internal/llm/llmtest"
	"alcove/internal/workspace"
)

func TestApprovals(t *testing.T) {
	w := newWorld(t, files{"a": "1\n"}, edit("a", "1", "2"), edit("a", "1", "3"), edit("a", "3", "4"), edit("a", "4", "5"), finished)
	c := w.open("ask")
	wait := c.say("Go")
	wantText(t, c.answer("decline", "Use three.").Diffs[0].Unified, "-1\n+2")
	c.answer("once", "")
	c.answer("always", "")
	wait(transcript.Done)
	w.told(2, "declined", "Use three.")
	w.holds("a", "5\n")
	c.refused("approve", object{"id": "old", "answer": "once"}, "no longer open")

	// The grant outlives the core, and holds in this project alone.
	w.model.Add(edit("a", "5", "6"), edit("a", "6", "7"), finished, edit("a", "6", "8"), finished)
	c = w.open("ask")
	c.do("project.open", object{"location": "two", "consent": true}, nil)
	wait = c.say("In another project")
	c.answer("once", "")
	c.answer("decline", "")
	wait(transcript.Done)
	c.do("project.open", object{"location": "one"}, nil)
	c.say("Back in the first")(transcript.Done)
	w.holds("a", "8\n")
}

func TestRevokingHoldsFromTheNextStep(t *testing.T) {
	for _, scope := range []string{"read", "change", "host"} {
		w := newWorld(t, files{"a": "1"}, edit("a", "1", "2"))
		c := w.open("ask")
		w.model.Add(edit("a", "2", "3").Before(func() {
			var granted []permissions.Permission
			c.do("permissions.list", nil, &granted)
			for _, grant := range granted {
				if string(grant.Scope) == scope {
					c.do("permissions.revoke", grant, nil)
				}
			}
		}), finished)
		wait := c.say("Go")
		c.answer("always", "")
		c.answer("decline", "")
		if scope == "host" {
			wait(transcript.Failed)
			if sent := len(w.model.Requests()); sent != 2 {
				t.Errorf("%d requests reached the host", sent)
			}
		} else {
			wait(transcript.Done)
			w.holds("a", "2")
		}
	}
}

func TestAStoredHostIsAskedAboutInANewProject(t *testing.T) {
	w := newWorld(t, nil, llmtest.Call("tree", "{}"), finished)
	w.open("all")
	c := w.start()
	c.do("project.open", object{"location": "two", "consent": true}, nil)
	wait := c.say("Go")
	wantText(t, c.answer("once", "").Why, strings.TrimSuffix(w.model.URL, "/v1"))
	wait(transcript.Done)
}

func TestReadOnlyHoldsEvenAgainstAnOpenQuestion(t *testing.T) {
	w := newWorld(t, nil, write("a", "1"), write("b", "1"), finished)
	c := w.open("ask")
	wait := c.say("Go")
	question := <-c.questions
	c.do("configure", object{"permissionMode": "read-only"}, nil)
	c.do("approve", object{"id": question.ID, "answer": "always"}, nil)
	wait(transcript.Done)
	w.told(3, "read-only")
	w.holds("a", absent)
	w.holds("b", absent)
}

func TestGuardsAskInEveryMode(t *testing.T) {
	w := newWorld(t, files{".env": "K=canary\n", "b.env": "K=parrot\n"},
		read(".env"), write(".husky/pre-commit", "1"), write(".husky/pre-commit", "2"), read("b.env"), read(".env"), finished)
	c := w.open("all")
	wait := c.say("What is K in .env?")
	c.answer("decline", "")
	if question := c.answer("always", ""); question.Always != "" {
		t.Errorf("always was offered: %+v", question)
	}
	c.answer("decline", "")
	c.answer("always", "")
	c.answer("decline", "")
	wait(transcript.Done)
	w.holds(".husky/pre-commit", "1")
	wantText(t, w.model.Requests()[5].Body, "parrot", "!canary")

	var result calls.ToolResult
	c.do("tool", object{"name": "read", "args": object{"path": ".env"}}, &result)
	wantText(t, fmt.Sprint(result), "false", "!canary")
}

func TestTheCardAndUndo(t *testing.T) {
	w := newWorld(t, files{"a": "1\n", "b": "1\n", "same": "1", ".env": "K=canary\nP=1\n"},
		llmtest.All(edit("a", "1", "2"), edit("b", "1", "2"), edit("same", "1", "2"), edit("same", "2", "1"), edit(".env", "P=1", "P=2")),
		finished, finished)
	turn := object{"turn": w.open("edits").say("Go")(transcript.Done).Turn}
	w.put("b", "mine\n")

	c := w.open("edits")
	var undone undo.Replayed
	c.do("undo", nil, &undone)
	wantText(t, undone.Text, "Undid the changes to .env, a", "Left b alone")
	var card []struct{ Path, Standing, Unified string }
	c.do("changes", turn, &card)
	wantText(t, fmt.Sprint(card), "{a undone @@", "-1\n+2", "{b diverged", "{.env undone }", "!same", "!canary")
	c.do("redo", object{"path": "./a"}, nil)
	w.holds("a", "2\n")
	w.holds("b", "mine\n")
	w.holds(".env", "K=canary\nP=1\n")
	c.say("Next")(transcript.Done)
	w.told(3, "The user chose undo", "Next")
	c.refused("changes", object{"turn": "unknown"}, "no longer holds")
}

type refusingFiles struct {
	workspace.FS
	err error
}

func (f refusingFiles) Write(context.Context, string, []byte, fs.FileMode) error { return f.err }

func TestFaultsAreNamedAndLoseNothing(t *testing.T) {
	for _, fault := range []error{workspace.ErrNoAccess, workspace.ErrFull, workspace.ErrReadOnly, workspace.ErrNameRefused, nil} {
		w := newWorld(t, files{"a": "1"}, edit("a", "1", "2"), finished)
		want := "no room left"
		if fault == nil {
			w.store = failingStore{w.store, func(key, _ string) bool { return strings.Contains(key, "/blobs/") }}
		} else {
			want, w.wrap = fault.Error(), func(disk workspace.FS) workspace.FS { return refusingFiles{disk, fault} }
		}
		if outcome := w.open("edits").say("Go")(transcript.Done); len(outcome.Changes) > 0 {
			t.Errorf("the card claims %v", outcome.Changes)
		}
		w.told(2, "nothing was changed", want)
		w.holds("a", "1")
	}
}

func TestAReadInTheSameReplyDoesNotLicenseAWrite(t *testing.T) {
	w := newWorld(t, files{"a": "real"}, llmtest.All(read("a"), write("a", "guess"), write("b", "1"), write("b", "2")), finished)
	w.open("edits").say("Go")(transcript.Done)
	w.holds("a", "real")
	w.holds("b", "2")
}

package app_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/llm/llmtest"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

func fileCall(action, path, to string) llmtest.Step {
	return llmtest.Call("file", object{"action": action, "path": path, "to": to})
}

func rename(from, to string) llmtest.Step {
	return llmtest.Call("replace_everywhere", object{"old_string": from, "new_string": to})
}

func (c *client) results() []transcript.Entry {
	return xslices.Filter(c.entries(), func(entry transcript.Entry) bool { return entry.Kind == transcript.Result })
}

// wantResults takes, for each call, words of its result. They start with "-" for a call that must have failed.
func (c *client) wantResults(wanted ...string) {
	c.t.Helper()
	c.wantPaired()
	for i, result := range c.results() {
		if words, fails := strings.CutPrefix(wanted[i], "-"); result.OK == fails || !strings.Contains(result.Text, words) {
			c.t.Errorf("call %d gave %t, %q; want %q", i+1, result.OK, result.Text, wanted[i])
		}
	}
}

func spelled(diffs []tool.Diff) string {
	return strings.Join(xslices.Map(diffs, func(diff tool.Diff) string {
		return strings.Join(strings.Fields(fmt.Sprintf("%s %s %s +%d-%d", diff.Verb(), diff.From, diff.Path, diff.Added, diff.Removed)), " ")
	}), ", ")
}

func TestTheChangesOfAReplyAreOneQuestion(t *testing.T) {
	before := files{"a": "one\ntwo\n", "b": "bee\n", "d/x": "ex\n", "d/y": "why\n"}
	type calls = []llmtest.Step
	for name, one := range map[string]struct {
		calls    calls
		shown    string
		leaveOut []string
		results  []string
		after    files // where it differs from before
	}{
		"edits of one file": {
			calls: calls{edit("a", "one", "1"), edit("b", "bee", "B"), edit("A", "1\ntwo", "1\n2"), read("a")},
			shown: "change a +2-2, change b +1-1", results: []string{"Edited a", "Edited b", "Edited a", "2\t2"},
			after: files{"a": "1\n2\n", "b": "B\n"},
		},
		"a miss takes the file's other edits with it": {
			calls: calls{edit("a", "one", "1"), edit("a", "zebra", "z"), edit("b", "bee", "B"), edit("a", "two", "2"), fileCall("copy", "a", "c")},
			shown: "change b +1-1", results: []string{"-together or not at all", "-is not in a", "Edited b", "-together or not at all", "-builds on"},
			after: files{"b": "B\n", "c": absent},
		},
		"write, edit, replace and move": {
			calls: calls{write("n/c", "sea\n"), edit("n/c", "sea", "see"), write("n/c", "saw\n"), fileCall("move", "n/c", "e")},
			shown: "create e +1-0", results: []string{"Created", "Edited", "Replaced", "Moved"},
			after: files{"e": "saw\n", "n/c": absent},
		},
		"move a directory, edit in it, and reuse its name": {
			calls: calls{fileCall("move", "d", "e"), edit("e/x", "ex", "X"), fileCall("move", "b", "d")},
			shown: "move d/x e/x +1-1, move d/y e/y +0-0, move b d +0-0", results: []string{"Moved", "Edited", "Moved"},
			after: files{"e/x": "X\n", "e/y": "why\n", "d": "bee\n", "b": absent, "d/x": "", "d/y": ""},
		},
		"a rename sees what the reply has changed": {
			calls: calls{write("c", "bee\n"), fileCall("move", "b", "d/b"), rename("bee", "wasp")},
			shown: "create c +1-0, move b d/b +1-1", results: []string{"Created", "Moved", "2 places"},
			after: files{"c": "wasp\n", "d/b": "wasp\n", "b": absent},
		},
		"a source is not deleted after its copy has failed": {
			calls: calls{fileCall("copy", "a", "b"), fileCall("delete", "a", ""), write("c", "c\n")},
			shown: "create c +1-0", results: []string{"-already exists", "-was not deleted", "Created"}, after: files{"c": "c\n"},
		},
		"a copy that is left out keeps its source": {
			calls: calls{fileCall("copy", "a", "c"), fileCall("delete", "a", ""), fileCall("delete", "b", "")},
			shown: "copy a c +0-0, delete a +0-2, delete b +0-1", leaveOut: []string{"c"},
			results: []string{"-chose to leave out: copy a to c", "-depends on a change that the user left out: delete a", "Deleted"},
			after:   files{"b": absent, "c": absent},
		},
		"half a swap is not made": {
			calls: calls{fileCall("move", "a", "t"), fileCall("move", "b", "a"), fileCall("move", "t", "b"), write("c", "c\n")},
			shown: "move a b +0-0, move b a +0-0, create c +1-0", leaveOut: []string{"a"},
			results: []string{"-left out", "-leave out", "-left out", "Created"}, after: files{"c": "c\n", "t": absent},
		},
		"a merged file that is left out keeps its parts": {
			calls: calls{write("all", "ex\nwhy\n"), fileCall("delete", "d", ""), edit("b", "bee", "B")},
			shown: "create all +2-0, delete d/x +0-1, delete d/y +0-1, change b +1-1", leaveOut: []string{"all"},
			results: []string{"-leave out: create all", "-delete d/x, delete d/y", "Edited"}, after: files{"b": "B\n", "all": absent},
		},
		"globs see what the reply has changed": {
			calls: calls{write("d/z", "z\n"), fileCall("move", "d/*", "e/"), fileCall("copy", "e/[xz]", "f/")},
			shown: "create e/z +1-0, move d/x e/x +0-0, move d/y e/y +0-0, copy e/x f/x +0-0, copy e/z f/z +0-0", leaveOut: []string{"e/x"},
			results: []string{"Created", "2 of 3 files", "1 of 2 files"}, after: files{"f/z": "z\n", "e/y": "why\n", "d/y": absent, "f/x": absent},
		},
		"part of a script": {
			calls: calls{llmtest.Call("script", object{"language": "javascript", "code": `const fs = require("fs");
				fs.renameSync("a", "t"); fs.renameSync("b", "a"); fs.renameSync("t", "b"); fs.unlinkSync("d/x"); console.log("ran")`})},
			shown: "move b a +0-0, move a b +0-0, delete d/x +0-1", leaveOut: []string{"b"}, results: []string{"ran"}, after: files{"d/x": absent},
		},
		"part of one call": {
			calls: calls{fileCall("move", "d", "e")}, shown: "move d/x e/x +0-0, move d/y e/y +0-0", leaveOut: []string{"e/y"},
			results: []string{"1 of 2 files. The user chose to leave out: move d/y to e/y"}, after: files{"e/x": "ex\n", "d/x": absent, "e/y": absent},
		},
		"a file that is to stay does not leave with its directory": {
			calls: calls{fileCall("delete", "d/x", ""), fileCall("move", "d", "e")}, shown: "delete d/x +0-1, move d/y e/y +0-0",
			leaveOut: []string{"d/x"}, results: []string{"-leave out", "-still holds"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, before, llmtest.All(one.calls...), finished)
			c := w.open("ask")
			end := c.say("Go on")
			var question agent.Question
			select {
			case question = <-c.questions:
			case <-time.After(time.Minute):
				t.Fatalf("no question came, but %+v", c.results())
			}
			if got := spelled(question.Diffs); got != one.shown {
				t.Errorf("the question shows %q, want %q", got, one.shown)
			}
			wantUnchanged := func() {
				for path, content := range before {
					w.holds(path, content)
				}
			}
			wantUnchanged()
			c.do("approve", object{"id": question.ID, "answer": "once", "leaveOut": one.leaveOut}, nil)
			end(transcript.Done)
			c.wantResults(one.results...)
			for path, content := range before {
				if _, differs := one.after[path]; !differs {
					w.holds(path, content)
				}
			}
			for path, content := range one.after {
				w.holds(path, content)
			}
			c.do("undo", nil, nil)
			wantUnchanged()
		})
	}
}

func TestEditsOfAFileThatChangesDuringTheQuestionAllFail(t *testing.T) {
	w := newWorld(t, files{"a": "one\ntwo\n"}, llmtest.All(edit("a", "one", "1"), write("b", "b\n"), edit("a", "two", "2"), fileCall("move", "a", "c")), finished)
	c := w.open("ask")
	end := c.say("Go on")
	question := <-c.questions
	w.put("a", "one\ntwo\nmine\n")
	c.do("approve", object{"id": question.ID, "answer": "once"}, nil)
	end(transcript.Done)
	c.wantResults("-has changed since", "Created", "-has changed since", "-builds on")
	w.holds("a", "one\ntwo\nmine\n")
}

func TestAGuardAsksOnlyAboutItsOwnCall(t *testing.T) {
	w := newWorld(t, nil, llmtest.All(write("a", "a\n"), write(".husky/x", "x\n"), write("b", "b\n")), finished)
	c := w.open("edits")
	end := c.say("Go on")
	wantText(t, spelled(c.answer(agent.Decline, "").Diffs), ".husky/x", "!create a")
	end(transcript.Done)
	c.wantResults("Created a", "-declined", "Created b")
	w.holds(".husky/x", absent)
}

func TestAYesForTheTurnEndsWithItAndCoversNoGuard(t *testing.T) {
	w := newWorld(t, nil, write(".husky/x", "x\n"), write("a", "a\n"), write(".husky/x", "y\n"), finished, write("b", "b\n"), finished)
	c := w.open("ask")
	end := c.say("Go on")
	c.answer(agent.ThisTurn, "")
	wantText(t, c.answer(agent.Decline, "").Why, ".husky/x", "!change files")
	end(transcript.Done)
	end = c.say("And b")
	wantText(t, c.answer(agent.Decline, "").Title, "Create b")
	end(transcript.Done)
	c.wantResults("Created", "Created", "-declined", "-declined")
}

func TestAMessageWithdrawsTheQuestionOfSeveralCalls(t *testing.T) {
	w := newWorld(t, nil, llmtest.All(write("a", "a\n"), write("b", "b\n")), finished)
	c := w.open("ask")
	end := c.say("Go on")
	<-c.questions
	c.say("Wait")(transcript.Done)
	end(transcript.Done)
	c.wantResults("-new message first", "-new message first")
	w.holds("a", absent)
}

func TestALargeChangeKeepsItsQuestionAndItsEntriesSmall(t *testing.T) {
	const count = 600
	many := files{}
	for i := range count {
		many[fmt.Sprintf("in/%03d", i)] = "text\n"
	}
	w := newWorld(t, many, llmtest.All(fileCall("move", "in", "out"), edit("out/599", "text", "last")), finished)
	c := w.open("ask")
	end := c.say("Go on")
	question := <-c.questions
	var all, last []tool.Diff
	c.do("approval.files", object{"id": question.ID}, &all)
	c.do("approval.files", object{"id": question.ID, "path": "out/599"}, &last)
	if len(question.Diffs) != 200 || question.MoreDiffs != 400 || len(all) != count || all[599].Unified != "" || !strings.Contains(last[0].Unified, "+last") {
		t.Fatalf("the question has %d diffs and %d more, and lists %d with %+v", len(question.Diffs), question.MoreDiffs, len(all), last)
	}
	c.refused("approve", object{"id": question.ID, "answer": "once", "leaveOut": []string{"out/typo"}}, "no change to out/typo")
	c.refused("approve", object{"id": question.ID, "answer": "turn", "leaveOut": []string{"out/300"}}, "only the answer once")
	c.do("approve", object{"id": question.ID, "answer": "once", "leaveOut": []string{"out/300"}}, nil)
	outcome := end(transcript.Done)
	w.holds("in/300", "text\n")
	w.holds("out/599", "last\n")

	var listed struct{ Files []transcript.Change }
	c.do("changes.list", object{"turn": outcome.Turn}, &listed)
	entries := c.entries()
	stored, result := entries[len(entries)-1], c.results()[0]
	if len(outcome.Changes) != 2*(count-1) || len(listed.Files) != count-1 || len(stored.Changes) != 500 || stored.ChangedFiles != count-1 || len(result.Diffs) != 200 {
		t.Errorf("the outcome has %d changes, the list %d, the end %d of %d and the result %d",
			len(outcome.Changes), len(listed.Files), len(stored.Changes), stored.ChangedFiles, len(result.Diffs))
	}
}

// slowRenames takes long enough for the journal to report its progress.
type slowRenames struct{ workspace.FS }

func (s slowRenames) Rename(ctx context.Context, from, to string) error {
	if !strings.Contains(from, "/") {
		return workspace.ErrCannotRename // as a browser says of a directory
	}
	time.Sleep(10 * time.Millisecond)
	return s.FS.Rename(ctx, from, to)
}

func TestLongWorkAndItsUndoShowProgressAndStop(t *testing.T) {
	many := files{}
	for i := range 1000 {
		many[fmt.Sprint("in/", i)] = "text\n"
	}
	w := newWorld(t, many, fileCall("move", "in", "out"), finished)
	w.wrap = func(disk workspace.FS) workspace.FS { return slowRenames{disk} }
	c := w.open("edits")
	statuses := make(chan struct{}, 1)
	c.listen(func(method string) {
		if method == "status" && len(statuses) == 0 {
			statuses <- struct{}{}
		}
	})
	stopPast := func(label string, done int) {
		for range statuses {
			var state events.State
			if c.do("state", nil, &state); state.Activity != nil && strings.HasPrefix(state.Activity.Label, label) && state.Activity.Done > done {
				c.do("cancel", nil, nil)
				return
			}
		}
	}
	end := c.say("Go on")
	stopPast("Making the changes", 600)
	end(transcript.Cancelled)

	var replayed struct{ Text string }
	undone := c.begin("undo", nil)
	stopPast("Undoing", 0)
	c.must(undone(&replayed))
	wantText(t, replayed.Text, "stopped before the end")
	c.do("undo", nil, nil)
	for path, content := range many {
		w.holds(path, content)
	}
}

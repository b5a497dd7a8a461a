package app_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/agent/transcript"
	"alcove/internal/workspace"
)

func (w *world) commitAll() {
	w.t.Helper()
	for _, args := range [][]string{{"init", "-qb", "trunk"}, {"add", "."}, {"commit", "-qm", "Begin"}} {
		cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if output, err := cmd.CombinedOutput(); err != nil {
			w.t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
}

func TestGitStatusAndCompare(t *testing.T) {
	c := newWorld(t, files{"a.txt": "one\n", "gone.txt": "was\n"}).open("ask")
	c.gives("git.status", nil, `"repository":false`, `"changes":[]`)
	c.gives("tool", object{"name": "git", "args": object{"action": "status"}}, `"ok":false`, "not a git repository")
	c.refused("git.compare", at("a.txt"), "not in the project's git repository")

	c.commitAll()
	c.gives("git.status", nil, `"branch":"trunk"`, `"subject":"Begin"`, `"changes":[]`)
	c.put("a.txt", "two!\n")
	c.put("new.txt", "new\n")
	c.must(os.Remove(filepath.Join(c.dir, "gone.txt")))
	c.gives("git.status", nil, `{"code":" M","path":"a.txt"}`, `{"code":" D","path":"gone.txt"}`, `{"code":"??","path":"new.txt"}`, `"total":3`)
	c.gives("git.compare", at("a.txt"), `"before":"one\n"`, `"after":"two!\n"`)
	c.gives("git.compare", at("gone.txt"), `"before":"was\n"`, `"after":""`)
	c.gives("git.compare", at("new.txt"), `"before":""`, `"after":"new\n"`)
	c.refused("git.compare", at("never.txt"), "has such a file")
}

func TestTheGitToolComesLastAndOnlyWithANewConversation(t *testing.T) {
	c := newWorld(t, files{"a.txt": "one\n"}, finished, finished, finished).open("ask")
	c.say("One")(transcript.Done)
	c.commitAll()
	c.say("Two")(transcript.Done)
	c.do("conversation.new", nil, nil)
	c.say("Three")(transcript.Done)
	for i, want := range []string{"app", "app", "git"} {
		if tools := c.model.Requests()[i].Tools; tools[len(tools)-1].Function.Name != want {
			t.Errorf("in request %d the last tool is %s, want %s", i, tools[len(tools)-1].Function.Name, want)
		}
	}
}

func TestAGuidedModelReadsTheHistory(t *testing.T) {
	c := guided(t, "ask", project, textCall("git", `{"action": "log"}`))
	c.commitAll()
	c.small.Answers("answer", "It began.")
	wantText(t, c.work("what was the last commit?", "read git history"), "It began.")
	wantText(t, c.small.Asked(guidetest.Other)[0].Grammar, "git", "!search")
	wantText(t, c.small.Last("answer"), "Begin")
}

// mute claims to be watched but reports nothing, and fails each write to "half" after making it.
type mute struct{ workspace.FS }

func (mute) Watch(context.Context, func([]string)) error { return nil }

func (m mute) Write(ctx context.Context, path string, data []byte, mode fs.FileMode) error {
	if err := m.FS.Write(ctx, path, data, mode); err != nil || path != "half" {
		return err
	}
	return workspace.ErrFull
}

func TestSearchSeesOwnWritesWithoutTheObserver(t *testing.T) {
	w := newWorld(t, files{"a.txt": "apple\n", "half": "apple\n"})
	w.wrap = func(disk workspace.FS) workspace.FS { return mute{disk} }
	c := w.open("ask")
	c.gives("files.search", object{"query": "apple"}, `"total":2`)
	c.gives("tool", object{"name": "write", "args": object{"path": "a.txt", "content": "mango\n"}}, `"ok":true`)
	c.gives("files.search", object{"query": "mango"}, `"total":1`)
	c.gives("tool", object{"name": "write", "args": object{"path": "half", "content": "mango\n"}}, `"ok":false`)
	c.holds("half", "mango\n")
	c.gives("files.search", object{"query": "mango"}, `"total":2`)
}

func TestSearchChecksAnUnobservedFolder(t *testing.T) {
	c := newWorld(t, files{"a.txt": "apple\n"}).open("ask")
	for range 2 {
		c.gives("files.paths", nil, `"paths":["a.txt"]`)
	}
	c.gives("files.search", object{"query": "mango"}, `"total":0`)
	c.put("a.txt", "a mango\n")
	c.put("new/b.txt", "mango\n")
	c.gives("files.search", object{"query": "mango"}, `"total":2`)
	c.gives("files.paths", nil, `"paths":["a.txt","new/b.txt"]`)
}

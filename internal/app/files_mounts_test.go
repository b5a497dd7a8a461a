package app_test

import (
	"context"
	"fmt"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/llm/llmtest"
	"alcove/internal/workspace"
)

func arriving(path, content string) object {
	return object{"files": []object{{"path": path, "data": object{"base64": []byte(content)}}}}
}

func TestFileMethodsWorkInMounts(t *testing.T) {
	w := newMountWorld(t, files{"a.txt": "project"})
	c := w.visit("one", "")
	c.do("mount.add", object{"location": "first", "name": "Docs"}, nil)
	for location, mount := range map[string]string{"workspace": "workspace:", "first": "docs:"} {
		c.gives("files.import", arriving(mount+"d/a.txt", "caf\xe9\r\nneedle\r\n"), `"as":"`+mount+`/d/a.txt"`)
		c.gives("files.import", arriving(mount, "x"), "names no file")
		c.gives("files.import", arriving(mount+".git/config", "x"), "inside .git")
		c.saveOver(mount+"d/a.txt", "caf\uFFFD\nneedle\nmore\n")
		w.keeps(location, "d/a.txt", "caf\xe9\r\nneedle\r\nmore\r\n")
		c.gives("files.create", at(mount+"new.txt"), mount+"/new.txt")
		c.gives("files.list", at(mount), `{"directories":["d"],"files":["new.txt"]`)
		c.gives("files.stat", object{"paths": []string{mount, mount + "a.txt"}}, `"kind":"directory"`, `"missing","path":"`+mount+`/a.txt"`)
		c.gives("files.paths", nil, mount+"/d/a.txt")
		c.gives("files.search", object{"query": "needle"}, mount+"/d/a.txt")
		c.gives("files.read", at(mount+"new.txt"), `"base64":""`)
		c.gives("files.archive", at(mount), `"name":"`+mount[:len(mount)-1]+`.zip"`)
		c.refused("files.create", at(mount), "already exists")
		c.refused("files.delete", at(mount), "whole mount")
		c.refused("files.move", object{"path": mount, "to": "here"}, "whole mount")
		c.refused("files.move", object{"path": mount + "d/a.txt", "to": "./"}, "already exists")
		c.refused("files.save", object{"path": mount + "../a.txt", "text": ""}, "outside")

		c.gives("files.move", object{"path": "a.txt", "to": mount + "/"}, mount+"/a.txt")
		w.keeps(location, "a.txt", "project")
		c.do("undo", nil, nil)
		w.holds("a.txt", "project")
		turn := c.gives("files.delete", at(mount+"d"))["turn"]
		w.keeps(location, "d/a.txt", absent)
		c.do("undo", object{"turn": turn}, nil)
		w.keeps(location, "d/a.txt", "caf\xe9\r\nneedle\r\nmore\r\n")
	}
	c.do("mount.remove", at("docs:"), nil)
	c.refused("files.save", object{"path": "docs:b.txt", "text": "x"}, "attach or reconnect")
	c.gives("files.import", arriving("docs:b.txt", "x"), "attach or reconnect", `"stored":[]`)
}

func TestASecretThatGetsANumberStaysSecret(t *testing.T) {
	c := newMountWorld(t, nil).visit("one", "")
	for name, second := range map[string]string{
		".kube/config": "copy-2/.kube/config", ".docker/config.json": "copy-2/.docker/config.json", ".ssh/work": ".ssh/work-2", "a/.netrc": "a/copy-2/.netrc",
	} {
		c.gives("files.import", arriving("workspace:"+name, "old"))
		stored := c.gives("files.import", arriving("workspace:"+name, "hunter2"))["stored"].([]any)[0].(object)["as"]
		c.useTool("read", object{"path": stored}, "ok=false", "secret", "!hunter2")
		wantText(t, fmt.Sprint(stored), "workspace:/"+second)
	}
}

func TestLateCallsReachNoOtherProject(t *testing.T) {
	w := newMountWorld(t, nil)
	c := w.visit("one", "")
	save := object{"project": "one", "path": "a.txt", "text": "late"}
	c.do("project.close", nil, nil)
	c.refused("files.save", save, "has been closed")
	for _, method := range []string{"conversation.changes", "conversation.compare", "approval.compare"} {
		c.refused(method, nil, "open a folder first")
	}
	var state events.State
	if c.do("state", nil, &state); state.Project != nil {
		t.Errorf("a late call opened %s", state.Project.Name)
	}
	c.do("workspace.open", nil, nil)
	c.refused("files.save", save, "has been closed")
	w.keeps("workspace", "a.txt", absent)
	c.do("project.open", object{"location": "one", "name": "One"}, nil)
	c.gives("files.save", save)
	w.holds("a.txt", "late")
}

func TestClearingTheWorkspaceKeepsUndoForAttachedFolders(t *testing.T) {
	file := func(action, path, to string) llmtest.Step {
		return llmtest.Call("file", object{"action": action, "path": path, "to": to})
	}
	w := newMountWorld(t, nil, file("delete", "docs:old.txt", ""), file("move", "docs:in.txt", "in.txt"),
		file("move", "out.txt", "docs:out.txt"), file("delete", "notes.md", ""), finished)
	for name, location := range map[string]string{"old.txt": "first", "in.txt": "first", "out.txt": "workspace", "notes.md": "workspace"} {
		w.must(w.folders[location].Write(t.Context(), name, []byte("text of "+name), 0))
	}
	c := w.visit("", "")
	c.do("mount.add", object{"location": "first", "name": "Docs"}, nil)
	c.say("Tidy up")(transcript.Done)
	w.keeps("first", "old.txt", absent)
	c.do("workspace.clear", nil, nil)
	kept, err := w.store.Values(t.Context(), "journal/")
	w.must(err)
	wantText(t, fmt.Sprintf("%s", kept), "!notes.md", "!text of out.txt")
	c.do("undo", nil, nil)
	for _, name := range []string{"old.txt", "in.txt", "out.txt"} {
		w.keeps("first", name, "text of "+name)
	}
}

// deleted is a folder that is no longer on its disk.
type deleted struct{ workspace.FS }

func (deleted) List(context.Context, string) ([]workspace.Entry, error) {
	return nil, workspace.ErrNotFound
}

func TestAMountThatHasGoneLeavesTheProjectSearchable(t *testing.T) {
	w := newMountWorld(t, files{"a.txt": "needle"})
	w.folders["first"] = deleted{w.folders["first"]}
	c := w.visit("one", "")
	c.do("mount.add", object{"location": "first", "name": "Docs"}, nil)
	c.gives("files.paths", nil, `["a.txt"]`, "Left out: docs:")
	c.gives("files.search", object{"query": "needle"}, `"path":"a.txt"`, "Left out: docs:")
}

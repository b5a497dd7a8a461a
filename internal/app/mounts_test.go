package app_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app"
	"alcove/internal/app/calls"
	"alcove/internal/app/events"
	"alcove/internal/app/native"
	"alcove/internal/app/projects"
	"alcove/internal/app/undo"
	"alcove/internal/llm/llmtest"
	"alcove/internal/llm/nethttp"
	"alcove/internal/workspace"
)

// clearable stands in for the browser's storage.
type clearable struct{ *workspace.Memory }

func (c clearable) Usage(ctx context.Context) (files int, bytes int64, err error) {
	entries, err := c.List(ctx, ".")
	return len(entries), 0, err
}

func (c clearable) Clear(ctx context.Context) error {
	entries, err := c.List(ctx, ".")
	for _, entry := range entries {
		if err := c.Remove(ctx, entry.Name); err != nil {
			return err
		}
	}
	return err
}

// mountWorld adds a virtual workspace and further folders, by location, to a world.
type mountWorld struct {
	*world
	folders map[string]workspace.FS
}

func newMountWorld(t *testing.T, contents files, steps ...llmtest.Step) mountWorld {
	w := newWorld(t, contents, steps...)
	disk, err := workspace.OpenDisk(w.dir)
	w.must(err)
	t.Cleanup(func() { _ = disk.Close() })
	return mountWorld{w, map[string]workspace.FS{
		"one": disk, "workspace": clearable{workspace.NewMemory()}, "first": workspace.NewMemory(), "second": workspace.NewMemory(),
	}}
}

// visit starts a core that has lost its access to the lapsed folder, and opens a project unless that is empty.
func (w mountWorld) visit(project, lapsed string) *client {
	c := &client{world: w.world, requests: make(chan []byte, 64), questions: make(chan agent.Question, 8)}
	core, err := app.New(w.t.Context(), app.Host{
		Store: w.store, Transport: nethttp.Transport{}, Modules: native.Modules, InTab: true, Dial: w.dial,
		Workspace: w.folders["workspace"].(projects.Workspace),
		OpenFolder: func(_ context.Context, id string) (workspace.FS, string, error) {
			if id == lapsed {
				lapsed = ""
				return nil, "", workspace.ErrNoAccess
			}
			return w.folders[id], id, nil
		},
	})
	w.must(err)
	var serving sync.WaitGroup
	serving.Go(func() { _ = core.Serve(w.t.Context(), c) })
	w.t.Cleanup(serving.Wait)
	c.do("configure", object{"baseUrl": w.model.URL, "model": llmtest.Model, "permissionMode": "edits"}, nil)
	if project != "" {
		c.do("project.open", object{"location": project, "name": "One", "consent": true}, nil)
	}
	return c
}

func (w mountWorld) keeps(location, name, want string) {
	w.t.Helper()
	got, err := w.folders[location].Read(w.t.Context(), name)
	if err != nil {
		got = []byte(absent)
	}
	if string(got) != want {
		w.t.Errorf("%s in %s holds %q, want %q", name, location, got, want)
	}
}

// useTool checks the result's text, which starts with "ok=true" or "ok=false".
func (c *client) useTool(name string, args object, parts ...string) {
	c.t.Helper()
	var result calls.ToolResult
	c.do("tool", object{"name": name, "args": args}, &result)
	wantText(c.t, fmt.Sprintf("ok=%v %s", result.OK, result.Text), parts...)
}

func (c *client) replayed(method string, params object, parts ...string) {
	c.t.Helper()
	var result undo.Replayed
	c.do(method, params, &result)
	wantText(c.t, result.Text, parts...)
}

func (c *client) wantMounts(method string, params object, want string) {
	c.t.Helper()
	var state events.State
	c.do(method, params, &state)
	var got []string
	for _, mount := range state.Mounts {
		got = append(got, mount.Path+mount.Location+map[bool]string{true: "(lapsed)"}[mount.Lapsed])
	}
	if strings.Join(got, " ") != want {
		c.t.Errorf("after %s the mounts are %q, want %q", method, got, want)
	}
}

func TestToolsWorkAcrossMounts(t *testing.T) {
	w := newMountWorld(t, files{".gitignore": "*.log\nlogs/\n", "src/a.txt": "caf\xe9 needle\r\n"})
	c := w.visit("one", "")
	c.useTool("tree", nil, "src/a.txt", "!workspace")
	c.useTool("write", object{"path": "workspace:logs/run.log", "content": "a needle\n"}, "Created workspace:/logs/run.log")
	c.useTool("write", object{"path": "workspace:/b.txt", "content": "b\n"}, "ok=true")
	c.useTool("tree", nil, `More files are in workspace:/ - call tree {"path": "workspace:/"}`, "!run.log")
	c.useTool("tree", object{"path": "workspace:/"}, "workspace:/logs/run.log", "workspace:/b.txt", "!More files", "!ignored")
	c.useTool("search", object{"query": "needle"}, "src/a.txt", "Not searched: workspace:/")
	c.useTool("search", object{"query": "needle", "path": "workspace:", "glob": "*.log"}, "workspace:/logs/run.log\n1\ta needle", "!src/")
	c.useTool("read", object{"path": "b.txt"}, "Nearest real paths: workspace:/b.txt")
	c.useTool("read", object{"path": "workspace:run.log"}, "Nearest real paths: workspace:/logs/run.log")
	c.useTool("edit", object{"path": "workspace:b.txt", "old_string": "b", "new_string": "c"}, "ok=true")
	c.replayed("undo", object{"path": "workspace:b.txt"}, "Undid the changes to workspace:/b.txt")
	w.keeps("workspace", "b.txt", "b\n")

	c.useTool("file", object{"action": "move", "path": "src", "to": "workspace:"}, "to workspace:/src")
	w.keeps("workspace", "src/a.txt", "caf\xe9 needle\r\n")
	w.holds("src/a.txt", absent)
	c.replayed("undo", nil, "src/a.txt")
	w.keeps("workspace", "src/a.txt", absent)
	w.holds("src/a.txt", "caf\xe9 needle\r\n")
	c.useTool("file", object{"action": "copy", "path": "workspace:b.txt", "to": "."}, "ok=true")
	w.holds("b.txt", "b\n")
	c.useTool("file", object{"action": "copy", "path": "workspace:", "to": "src"}, "ok=true")
	w.holds("src/workspace/logs/run.log", "a needle\n")
}

func TestGuardsHoldInMounts(t *testing.T) {
	w := newMountWorld(t, files{".env": "KEY=hunter2\n"})
	c := w.visit("one", "")
	c.do("mount.add", object{"location": "first", "name": "Photos"}, nil)
	for _, location := range []string{"workspace", "first"} {
		w.must(w.folders[location].Write(t.Context(), ".env", []byte("KEY=hunter2\n"), 0))
	}
	for _, mount := range []string{"workspace:", "workspace:/", "photos:", "Photos:/"} {
		c.useTool("write", object{"path": mount + ".git/config", "content": "x"}, "nothing inside .git")
		c.useTool("write", object{"path": mount + ".github/workflows/ci.yml", "content": "x"}, "ok=false", "other programs run")
		c.useTool("read", object{"path": mount + ".env"}, "ok=false", "secret", "!hunter2")
		c.useTool("search", object{"query": "KEY", "path": mount}, "secret", "!hunter2")
		c.useTool("file", object{"action": "copy", "path": mount + ".env", "to": "plain.txt"}, "ok=false", "secret")
		c.useTool("file", object{"action": "move", "path": ".env", "to": mount + "plain.txt"}, "ok=false", "secret")
		c.useTool("write", object{"path": mount + "../a.txt", "content": "x"}, "outside the project")
		c.useTool("file", object{"action": "delete", "path": mount}, "whole mount")
		c.useTool("file", object{"action": "move", "path": mount, "to": "here"}, "whole mount")
	}
	c.refused("mount.add", object{"location": "second", "name": ".ssh"}, "open the folder above it")
	c.refused("mount.add", object{"location": "one", "name": "One"}, "already open")
	c.refused("mount.add", object{"location": "workspace", "name": "Again"}, "already open")
	c.refused("mount.remove", object{"path": "workspace:"}, "always there")
	c.refused("mount.remove", object{"path": "none:"}, "no folder is attached")
}

func TestAMountsNameNeverMeansAnotherFolder(t *testing.T) {
	w := newMountWorld(t, nil)
	c, otherTab := w.visit("one", ""), w.visit("one", "")
	first, second := object{"location": "first", "name": "Docs"}, object{"location": "second", "name": "docs"}
	c.wantMounts("mount.add", first, "workspace: docs:first")
	c.useTool("write", object{"path": "docs:a.txt", "content": "x"}, "ok=true")
	w.must(w.folders["second"].Write(t.Context(), "a.txt", []byte("x"), 0))
	c.wantMounts("mount.remove", object{"path": "docs:"}, "workspace:")
	otherTab.wantMounts("mount.add", second, "workspace: docs-2:second")

	c = w.visit("one", "")
	c.useTool("write", object{"path": "docs:b.txt", "content": "x"}, "no folder of that name is attached")
	c.replayed("undo", nil, "Left docs:/a.txt alone: no folder of that name is attached")
	w.keeps("first", "a.txt", "x")
	c.wantMounts("mount.add", first, "workspace: docs-2:second docs:first")

	c = w.visit("one", "first")
	c.wantMounts("state", nil, "workspace: docs:first(lapsed) docs-2:second")
	c.wantMounts("mount.add", first, "workspace: docs:first docs-2:second")
	c.replayed("undo", nil, "Undid the changes to docs:/a.txt")
	w.keeps("first", "a.txt", absent)
	w.keeps("second", "a.txt", "x")
	c.wantMounts("workspace.open", nil, "")
}

// revocable is a folder whose grant the user can take back.
type revocable struct {
	workspace.FS
	revoked atomic.Bool
}

func (r *revocable) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	if r.revoked.Load() {
		return nil, workspace.ErrNoAccess
	}
	return r.FS.List(ctx, dir)
}

func (r *revocable) Stat(ctx context.Context, path string) (workspace.Info, error) {
	if r.revoked.Load() {
		return workspace.Info{}, workspace.ErrNoAccess
	}
	return r.FS.Stat(ctx, path)
}

func TestAMountThatLapsesLeavesTheProjectWorking(t *testing.T) {
	w := newMountWorld(t, files{"a.txt": "x"})
	folder, docs := &revocable{FS: w.folders["first"]}, object{"location": "first", "name": "Docs"}
	w.folders["first"] = folder
	c := w.visit("one", "")
	c.do("mount.add", docs, nil)
	c.useTool("file", object{"action": "move", "path": "a.txt", "to": "docs:"}, "ok=true")
	folder.revoked.Store(true)
	c.replayed("undo", nil, "Undid the changes to a.txt", "Left docs:/a.txt alone", "reconnect")
	w.holds("a.txt", "x")
	c.wantMounts("state", nil, "workspace: docs:first(lapsed)")
	folder.revoked.Store(false)
	c.wantMounts("mount.add", docs, "workspace: docs:first")
	c.replayed("undo", nil, "Undid the changes to docs:/a.txt")
}

func TestTheWorkspaceIsTheProjectWhenThereIsNone(t *testing.T) {
	w := newMountWorld(t, nil, llmtest.Hang("Working"))
	c := w.visit("", "")
	c.useTool("write", object{"path": "workspace:notes.md", "content": "private"}, "Created notes.md")
	var state events.State
	if c.do("state", nil, &state); state.Project == nil || !state.Project.Virtual {
		t.Fatalf("the project is %+v", state.Project)
	}
	c.useTool("file", object{"action": "delete", "path": "workspace:"}, "whole project")
	c = w.visit("", "")
	c.replayed("undo", object{"path": "workspace:/notes.md"}, "Undid the changes to notes.md")
	c.replayed("redo", nil, "Redid")
	c.do("mount.add", object{"location": "first", "name": "Docs"}, nil)
	c.useTool("write", object{"path": "docs:a.txt", "content": "x"}, "ok=true")

	ended := c.say("Go on")
	c.refused("workspace.clear", nil, "a turn is running")
	w.visit("one", "").refused("workspace.clear", nil, "another Alcove tab")
	c.do("cancel", nil, nil)
	ended(transcript.Cancelled)
	w.keeps("workspace", "notes.md", "private")

	c.do("workspace.clear", nil, nil)
	w.keeps("workspace", "notes.md", absent)
	kept, err := w.store.Values(t.Context(), "journal/")
	w.must(err)
	wantText(t, fmt.Sprintf("%s", kept), "!private", "!notes.md")
	c.replayed("undo", nil, "Undid the changes to docs:/a.txt")
}

func TestAHostWithoutAWorkspaceHasNoMounts(t *testing.T) {
	w := newWorld(t, nil)
	w.start().refused("tool", object{"name": "tree"}, "open a folder first")
	c := w.open("edits")
	c.useTool("write", object{"path": "workspace:a.txt", "content": "x"}, "ok=true")
	w.holds("workspace:a.txt", "x")
	c.wantMounts("state", nil, "")
	for _, method := range []string{"workspace.open", "workspace.usage", "workspace.clear", "mount.add"} {
		c.refused(method, nil, "only the page")
	}
	c.refused("mount.remove", object{"path": "docs:"}, "no folder is attached")
}

func TestTheModelHearsOfMountsThatHoldFiles(t *testing.T) {
	w := newMountWorld(t, nil, finished)
	w.must(w.folders["workspace"].Write(t.Context(), "notes.md", []byte("x"), 0))
	w.visit("one", "").say("What is here?")(transcript.Done)
	w.told(1, "More files are in workspace:/")
}

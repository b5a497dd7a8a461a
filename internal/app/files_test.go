package app_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/platform/rpc"
	"alcove/internal/workspace"
)

// gives checks for parts of a method's result, as JSON with sorted keys.
func (c *client) gives(method string, params any, parts ...string) (result object) {
	c.t.Helper()
	var decoded any
	c.do(method, params, &decoded)
	sorted, err := json.Marshal(decoded)
	c.must(err)
	wantText(c.t, string(sorted), parts...)
	result, _ = decoded.(object)
	return result
}

func at(path string) object { return object{"path": path} }

func (c *client) saveOver(path, content string) {
	c.t.Helper()
	c.gives("files.save", object{"path": path, "text": content, "version": c.gives("files.open", at(path))["version"]})
}

func TestFilesAreListedAndFound(t *testing.T) {
	w := newWorld(t, files{
		".gitignore": "*.log\n", "a.log": "needle", "src/b.txt": "x\r😀 Needle\r\n", ".env": "needle",
		"long.txt": strings.Repeat("é", 500) + "needle" + strings.Repeat("z", 500), "many.txt": strings.Repeat("hay\n", 9000),
	})
	w.must(os.Symlink("a.log", filepath.Join(w.dir, "link")))
	c := w.open("read-only")
	c.gives("files.list", at(""), `{"directories":["src"],"files":[".env",".gitignore","a.log","long.txt","many.txt"],"links":["link"]}`)
	c.refused("files.list", at("a.log"), "a.log", "not a directory")
	c.refused("files.list", at("../"), "outside")
	stats := object{"paths": []string{"a.log", "src", "link", "none", "a.log/x", "../x"}}
	c.gives("files.stat", stats, `"path":"a.log","size":6`, `"kind":"directory"`, `{"kind":"link","path":"link"`,
		`"missing","path":"none"`, `"missing","path":"a.log/x"`, `"missing","path":"../x"`)
	c.gives("files.paths", nil, `[".env",".gitignore","long.txt","many.txt","src/b.txt"]`, "1 ignored by git")
	c.gives("files.search", object{"query": "needle"}, `"fileCount":3`, `"more":false`,
		`{"column":4,"end":9,"line":2,"start":3,"text":"😀 Needle"}`, `"column":501,"end":37,"line":1,"start":31`)
	c.gives("files.search", object{"query": "h.y", "regex": true}, `"total":9000`, `"more":true`)
	c.gives("files.search", object{"query": "hay", "page": 2}, `"line":9000`, `!"line":1,`, `"more":false`)
	c.refused("files.search", object{"query": "(", "regex": true}, "mend the query")
}

func TestOpenSaysWhatAFileIs(t *testing.T) {
	w := newWorld(t, files{
		".env": "K=1\r\n", "a.svg": "<svg/>", "a.png": "\x89PNG\r\n\x1a\n\x00", "a.bin": "\x00\x01", "a.pdf": "%PDF-1.4\n",
		"latin.txt": "caf\xE9\r5\n", "big.txt": "", "dir/Café.txt": "x",
	})
	w.must(os.Truncate(filepath.Join(w.dir, "big.txt"), 32<<20+1))
	c := w.open("ask")
	c.gives("files.open", at(".env"), `"text":"K=1\n"`, `"endings":"CRLF"`, `"encoding":"UTF-8"`)
	c.gives("files.open", at("a.svg"), `"kind":"text"`)
	c.gives("files.open", at("a.png"), `"kind":"image"`, `"type":"image/png"`)
	c.gives("files.open", at("a.bin"), `"kind":"binary"`, `"size":2`)
	c.gives("files.open", at("latin.txt"), `"endings":"mixed"`, "only ASCII")
	c.gives("files.open", at("big.txt"), `"kind":"large"`, "32 MB")
	c.gives("files.open", at("DIR/café.txt"), `"path":"dir/Café.txt"`)
	pdf := c.gives("files.open", at("a.pdf"), `"kind":"document"`, "damaged")
	c.refused("files.save", object{"path": "a.pdf", "text": "", "version": pdf["version"]}, "not write one")
	c.refused("files.open", at("dir"), "directory")
	c.refused("files.open", at("none"), "none: no such file")
	c.gives("files.read", at("a.bin"), `{"data":{"base64":"AAE="}}`)
}

// listCounter counts the listings that a back end is asked for.
type listCounter struct {
	workspace.FS
	lists *atomic.Int32
}

func (l listCounter) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	l.lists.Add(1)
	return l.FS.List(ctx, dir)
}

func TestSaveKeepsBytesAndNeverOverwritesTheUnseen(t *testing.T) {
	w := newWorld(t, files{"d/a.txt": "\uFEFFcaf\xE9\r\n5%\r9%\nend", ".git/config": "x"})
	var lists atomic.Int32
	w.wrap = func(disk workspace.FS) workspace.FS { return listCounter{disk, &lists} }
	c := w.open("read-only")
	lists.Store(0)
	old := c.gives("files.open", at("d/a.txt"))["version"]
	save := object{"path": "d/a.txt", "text": "caf\uFFFD\n// ... rest unchanged\n5%\n9%\nend", "version": old}
	version := c.gives("files.save", save)["version"]
	if w.holds("d/a.txt", "\uFEFFcaf\xE9\r\n// ... rest unchanged\n5%\r9%\nend"); lists.Load() > 0 {
		t.Errorf("opening and saving took %d listings", lists.Load())
	}
	for _, stale := range []any{old, ""} {
		save["version"] = stale
		if failure, _ := errors.AsType[*rpc.Error](c.begin("files.save", save)(nil)); failure == nil || fmt.Sprint(failure.Data) != "map[cause:changed]" {
			t.Errorf("saving over version %q gives %v", stale, failure)
		}
	}
	c.refused("files.save", object{"path": "d/a.txt", "text": "é", "version": version}, "was not saved", "only ASCII")
	c.refused("files.save", object{"path": "d/a.txt", "version": version}, "text is missing")
	c.refused("files.save", object{"path": ".GIT/config", "text": ""}, ".git")
	c.refused("files.save", object{"path": "d", "text": "", "version": "directory"}, "directory")
	c.do("undo", nil, nil)
	w.holds("d/a.txt", "\uFEFFcaf\xE9\r\n5%\r9%\nend")
	c.gives("files.save", object{"path": "new/b.txt", "text": "b\n"})
	w.holds("new/b.txt", "b\n")
}

// caseBlind finds a name in any letter case, as the usual disks of macOS and Windows do.
type caseBlind struct{ workspace.FS }

func (c caseBlind) Stat(ctx context.Context, path string) (workspace.Info, error) {
	path, err := workspace.Resolve(ctx, c.FS, path)
	if err != nil {
		return workspace.Info{}, err
	}
	return c.FS.Stat(ctx, path)
}

func TestRenamingToAnotherCaseSparesATwin(t *testing.T) {
	w := newWorld(t, files{"a": "small", "A": "capital", "b": "b"})
	c := w.open("ask")
	c.refused("files.move", object{"path": "a", "to": "A"}, "already exists")
	c.gives("files.move", object{"path": "b", "to": "B"})
	c.gives("files.list", at(""), `"files":["A","B","a"]`)
}

func TestCreateMoveAndDelete(t *testing.T) {
	w := newWorld(t, files{"a.txt": "a", "dir/b.txt": "b", "held/c.txt": "c", ".git/HEAD": "x"})
	w.must(os.Symlink("c.txt", filepath.Join(w.dir, "held/link")))
	w.wrap = func(disk workspace.FS) workspace.FS { return caseBlind{disk} }
	c := w.open("read-only")
	c.gives("files.create", at("new/<b>.txt"))
	w.holds("new/<b>.txt", "")
	c.gives("files.create", object{"path": "empty", "directory": true}, `{"path":"empty"}`)
	c.refused("files.create", at("A.TXT"), "already exists")
	c.refused("files.create", at("x.crswap"), "choose another")
	c.refused("files.move", object{"path": "a.txt", "to": "dir"}, "already exists")
	c.refused("files.move", object{"path": "a.txt", "to": ".git/a"}, ".git")
	c.refused("files.delete", at(".git/HEAD"), ".git")
	c.refused("files.delete", at("."), "whole project")
	c.gives("files.move", object{"path": "a.txt", "to": "A.txt"}, `"path":"A.txt"`)
	c.gives("files.move", object{"path": "dir", "to": "Dir"}, `"path":"Dir"`)
	c.gives("files.move", object{"path": "held", "to": "Held"})
	c.gives("files.delete", at("Held"), `"partial":true`, "Held/link (a link)")
	c.do("undo", nil, nil)
	c.do("undo", nil, nil)
	w.holds("held/c.txt", "c")
	c.gives("files.list", at("."), `{"directories":[".git","Dir","empty","held","new"],"files":["A.txt"]`)
	c.gives("files.move", object{"path": "A.txt", "to": "Dir/"}, `"path":"Dir/A.txt"`)
	turn := c.gives("files.delete", at("Dir"))["turn"]
	w.holds("Dir/b.txt", absent)
	c.do("undo", object{"turn": turn}, nil)
	w.holds("Dir/A.txt", "a")
}

func TestImportNeverOverwrites(t *testing.T) {
	w := newWorld(t, files{"a.txt": "old", "credentials.json": "old"})
	c := w.open("read-only")
	file := func(path, content string) object {
		return object{"path": path, "data": object{"base64": []byte(content)}}
	}
	turn := c.gives("files.import", object{
		"directories": []string{"d", "d/empty", "a.txt"},
		"files": []object{
			file("a.txt", "old"), file("a.txt", "new"), file("a.txt", "new"), file("a.txt", "newer"), file("d/.git/x", ""), file("../x", ""),
			file("a.txt/x", ""), at("bare"), file(".", "x"), file("credentials.json", "new"), file("d/e/raw", "\x00\xFF"), file("d/none", ""),
		},
	}, `{"as":"a.txt","path":"a.txt"},{"as":"a-2.txt","path":"a.txt"},{"as":"a-2.txt","path":"a.txt"},{"as":"a-3.txt"`,
		`"as":"copy-2/credentials.json"`, "a file has that name", "inside .git", "outside", "not a directory", "must be a Blob", "names no file")["turn"]
	w.holds("a.txt", "old")
	w.holds("a-3.txt", "newer")
	w.holds("d/e/raw", "\x00\xFF")
	c.gives("files.import", object{"turn": turn, "files": []object{file("d/later", "x")}}, `"refused":[]`)
	c.refused("files.import", object{"turn": "../other"}, "earlier import")

	var packed struct {
		Name string
		Data struct{ Base64 []byte }
	}
	c.do("files.archive", at("d"), &packed)
	archive, err := zip.NewReader(bytes.NewReader(packed.Data.Base64), int64(len(packed.Data.Base64)))
	w.must(err)
	listing := packed.Name
	for _, entry := range archive.File {
		listing += fmt.Sprint(" ", entry.Name, entry.UncompressedSize64)
	}
	wantText(t, listing, "d.zip e/0 e/raw2 empty/0 later1 none0")

	c.do("undo", nil, nil)
	c.gives("files.list", at("."), `{"directories":[],"files":["a.txt","credentials.json"]`)
}

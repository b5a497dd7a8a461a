package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"alcove/internal/site/pack"
)

func TestMain(m *testing.M) {
	build := exec.Command("go", "run", "./tools/build", "vendor", "core")
	build.Stderr = os.Stderr
	err := os.Chdir("../..")
	if err == nil {
		err = build.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

func wantAll(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q", what, want)
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error that says %q", err, want)
	}
}

// wantPage checks that dir holds the page, and that its release.js is true of it once the extras are set aside.
func wantPage(t *testing.T, dir string, extras ...string) {
	t.Helper()
	for _, name := range append(extras, ".gitattributes", "LICENSE.txt", "THIRD-PARTY-LICENSES.txt") {
		must(t, os.Remove(filepath.Join(dir, name)))
	}
	page, err := pack.Snapshot(os.DirFS(dir))
	must(t, err)
	if read(t, dir, "release.js") != string(page["release.js"].Data) {
		t.Errorf("release.js does not describe %s", dir)
	}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && page[name] == nil {
			t.Errorf("%s is no part of the page", name)
		}
		return err
	}))
}

func TestSite(t *testing.T) {
	out := t.TempDir()
	must(t, run(options{out: out, parts: []string{"site"}}))
	site := filepath.Join(out, "site")
	wantAll(t, "_headers", read(t, site, "_headers"), "Opener-Policy: same-origin", "Embedder-Policy: credentialless")
	wantAll(t, "the licences", read(t, site, "THIRD-PARTY-LICENSES.txt"), "======== Go ", "======== preact ", "excelize")
	for _, unwanted := range []string{`src="/`, `href="/`, storageHosts} {
		if strings.Contains(read(t, site, "index.html"), unwanted) {
			t.Errorf("index.html has %s", unwanted)
		}
	}
	wantPage(t, site, "_headers", ".nojekyll")
}

func TestSpace(t *testing.T) {
	out := t.TempDir()
	must(t, run(options{out: out, parts: []string{"space"}, space: "My-Org/alcove_v1.0"}))
	space := filepath.Join(out, "space")
	wantAll(t, "README.md", read(t, space, "README.md"), "\nsdk: static\n", "\ncustom_headers:\n",
		"(https://my-org-alcove-v1-0.static.hf.space/)", "no folder picker")
	wantAll(t, "index.html", read(t, space, "index.html"), "connect-src 'self' https://*.hf.co")

	repository := t.TempDir()
	must(t, exec.Command("git", "init", "-q", repository).Run())
	check := exec.Command("git", "--git-dir", filepath.Join(repository, ".git"), "--work-tree", ".", "check-attr", "filter", "text", "--",
		"core.wasm.gz", "vendor/wllama/wllama.wasm", "vendor/pdf/pdfium.wasm.gz", "sw.js")
	check.Dir = space
	attributes, err := check.Output()
	must(t, err)
	wantAll(t, "git's answer", string(attributes), "core.wasm.gz: filter: lfs", "wllama.wasm: filter: lfs", "pdfium.wasm.gz: filter: lfs",
		"sw.js: filter: unspecified", "sw.js: text: unset")
	wantPage(t, space, "README.md")
}

func TestWhatAHostWouldRefuseFailsTheBuild(t *testing.T) {
	large := &fstest.MapFile{Data: make([]byte, maxFileSize+1)}
	wantError(t, publish(t.TempDir(), fstest.MapFS{"sql.wasm.gz": large}), "sql.wasm.gz has 25000001 bytes")
	_, err := lfsAttributes(fstest.MapFS{"editor.js": large})
	wantError(t, err, "editor.js")
	_, err = allowStorageHosts([]byte("default-src 'none'"))
	wantError(t, err, "connect-src")
}

func TestWrongOptionsWriteNothing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "dist")
	wantError(t, run(options{out: out, parts: []string{"site", "sight"}}), "programs, site, space")
	wantError(t, run(options{out: out, platforms: []string{"linux"}}), "linux/amd64")
	wantError(t, run(options{out: out, space: "alcove"}), "OWNER/NAME")
	if _, err := os.Stat(out); err == nil {
		t.Error("the output directory was made")
	}
}

func TestOutputReplacesOnlyItsOwnFiles(t *testing.T) {
	foreign := t.TempDir()
	must(t, os.CopyFS(foreign, fstest.MapFS{"site/mine.html": textFile("mine")}))
	wantError(t, run(options{out: foreign, parts: []string{"site"}}), "holds other files")
	wantAll(t, "the foreign file", read(t, foreign, "site/mine.html"), "mine")

	out := t.TempDir()
	must(t, claim(out))
	space := filepath.Join(out, "space")
	must(t, replace(space, fstest.MapFS{".git/HEAD": textFile("main"), "old.js": textFile("old")}))
	must(t, claim(out))
	must(t, replace(space, fstest.MapFS{"new.js": textFile("new")}))
	wantAll(t, "the repository", read(t, space, ".git/HEAD"), "main")
	if _, err := os.Stat(filepath.Join(space, "old.js")); err == nil {
		t.Error("a former file is left")
	}
}

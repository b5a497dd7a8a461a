package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLicencesCoverWhatShipsAndNoMore(t *testing.T) {
	used, err := programs[0].components("windows/arm64")
	must(t, err)
	files := fstest.MapFS{}
	must(t, addLicences(files, used))
	text := string(files["THIRD-PARTY-LICENSES.txt"].Data)
	wantAll(t, "the licences", text, "The Go Authors", "======== github.com/gofrs/flock v", "======== github.com/coder/acp-go-sdk v",
		"======== @kurkle/color ",
		"---- ThirdPartyNotices.txt", "Adobe Systems", "The ggml authors\n\nPermission is hereby granted")
	for _, included := range inclusions {
		for _, one := range included {
			wantAll(t, "the licences", text, "It includes "+one.name)
		}
	}
	for _, tool := range []string{"github.com/chromedp/chromedp", "pgregory.net/rapid", "typescript", "xlsx"} {
		if _, listed := used[tool]; listed {
			t.Errorf("%s is listed, and does not ship", tool)
		}
	}
}

func TestTheListedPackagesAreThoseThatTheBuildCopies(t *testing.T) {
	var manifest struct{ Dependencies, DevDependencies map[string]string }
	must(t, json.Unmarshal([]byte(read(t, "tools", "package.json")), &manifest))
	listed, err := npmComponents()
	must(t, err)
	copying := read(t, "tools/build", "vendor.go") + read(t, "tools/build", "wllama.go")
	for _, group := range []map[string]string{manifest.Dependencies, manifest.DevDependencies} {
		for name := range group {
			_, isListed := listed[name]
			if copied := strings.Contains(copying, `"`+name+"/"); copied != isListed {
				t.Errorf("%s: copied is %t, but listed is %t", name, copied, isListed)
			}
		}
	}
}

func TestLicencesAreFoundDownToTheUsedPackages(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"NOTICE": textFile("a notice"), "license.go": textFile("package x"),
		"fork/LICENSE": textFile("the fork's terms"), "fork/deep/a.go": textFile(""), "unused/LICENSE": textFile("other terms"),
	}))
	files, used := fstest.MapFS{}, components{"example.com/x": {dir: dir, parts: []string{filepath.Join(dir, "fork/deep")}}}
	wantError(t, addLicences(files, used), "example.com/x: "+dir+" has no licence file")

	must(t, os.WriteFile(filepath.Join(dir, "LICENCE.md"), []byte("the main terms"), 0o644))
	must(t, addLicences(files, used))
	text := string(files["THIRD-PARTY-LICENSES.txt"].Data)
	wantAll(t, "the licences", text, "a notice", "the main terms", "the fork's terms")
	if strings.Contains(text, "other terms") || strings.Contains(text, "package x") {
		t.Errorf("too much is gathered: %s", text)
	}
}

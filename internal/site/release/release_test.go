package release

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func site(files map[string]string) fstest.MapFS {
	static := fstest.MapFS{}
	for name, content := range files {
		static[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return static
}

func describe(t *testing.T, files map[string]string) description {
	t.Helper()
	script, err := Script(site(files))
	if err != nil {
		t.Fatal(err)
	}
	var release description
	text := strings.TrimSuffix(strings.TrimPrefix(string(script), "self.release = "), ";\n")
	if err := json.Unmarshal([]byte(text), &release); err != nil {
		t.Fatalf("%v in %s", err, script)
	}
	return release
}

func TestFilesLeavesOutWhatNoVisitorNeeds(t *testing.T) {
	got, err := Files(site(map[string]string{
		"index.html": "", "core.wasm": "", "core.wasm.gz": "", "vendor/a.d.ts": "", "vendor/wllama/wllama.wasm": "",
		"ui/.DS_Store": "", ".git/config": "",
	}))
	if want := []string{"core.wasm.gz", "index.html", "vendor/wllama/wllama.wasm"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("files are %q (%v), want %q", got, err, want)
	}
}

func TestAnyChangeIsAnotherRelease(t *testing.T) {
	files := map[string]string{"index.html": "a", "sw/cache.js": "b", "ui/main.js": "c"}
	first := describe(t, files).ID
	for name, differs := range map[string]bool{"index.html": true, "sw/cache.js": true, "ui/main.js": true, "new.css": true, Name: false} {
		changed := maps.Clone(files)
		changed[name] = "x"
		if got := describe(t, changed).ID != first; got != differs {
			t.Errorf("a change to %s gives another id: %t, want %t", name, got, differs)
		}
	}
}

func TestTiers(t *testing.T) {
	for name, want := range map[string]string{
		"gate.html": "start", "boot.js": "start", "ui/main.js": "essential", "vault.wasm.gz": "essential",
		"vendor/monaco/vs/loader.js": "essential", "vendor/wllama/wllama.wasm": "model", "sql.wasm.gz": "extra",
		"vendor/wllama/compat/wllama.wasm": "extra",
		"vendor/pdf/pdfium.wasm.gz":        "extra", "sw.js": "", "_headers": "", "README.md": "",
	} {
		if got := slices.Collect(maps.Keys(describe(t, map[string]string{name: "x"}).Tiers)); strings.Join(got, " ") != want {
			t.Errorf("%s is in %q, want %q", name, got, want)
		}
	}
}

func TestEntriesHoldEachFormThatMayArrive(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte("abc"))
	_ = writer.Close()
	const abc = "ungWv48Bz+pBQUDe" // the start of SHA-256's published example
	tiers := describe(t, map[string]string{"index.html": "abc", "ui/a.js": "abc", "core.wasm.gz": packed.String()}).Tiers
	for _, c := range []struct{ got, want []any }{
		{tiers["start"][""]["index.html"], []any{3.0}},
		{tiers["essential"]["ui/"]["a.js"], []any{3.0, abc}},
		{tiers["essential"][""]["core.wasm.gz"], []any{float64(packed.Len()), hash(packed.Bytes()), abc}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("an entry is %v, want %v", c.got, c.want)
		}
	}
	cut := site(map[string]string{"core.wasm.gz": packed.String()[:packed.Len()-4]})
	if _, err := Script(cut); err == nil || !strings.Contains(err.Error(), "core.wasm.gz") {
		t.Errorf("a cut module gave %v, want an error that names it", err)
	}
}

func TestPolicyIsThePagesOwn(t *testing.T) {
	page, err := os.ReadFile("../../../static/index.html")
	if err != nil {
		t.Fatal(err)
	}
	altered := strings.Replace(string(page), "connect-src ", "connect-src\n  https://*.hf.co ", 1)
	policy := describe(t, map[string]string{"index.html": altered}).Policy
	if !strings.HasPrefix(policy, "default-src 'none';") || !strings.Contains(policy, "connect-src https://*.hf.co 'self'") {
		t.Errorf("the policy is %q, want that of the altered page, on one line", policy)
	}
}

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"alcove/internal/site/pack"
)

const (
	// storageHosts are where a Space may redirect a request for a file that it keeps in LFS.
	storageHosts = "https://*.hf.co"
	maxPlainSize = 10_000_000
	unnamedSpace = "OWNER/NAME"
)

var spaceName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// A Space accepts no other value of these headers.
const spaceReadme = `---
title: Alcove
sdk: static
app_file: index.html
license: mit
short_description: An AI agent that works on a folder, from a browser tab
custom_headers:
  cross-origin-opener-policy: same-origin
  cross-origin-embedder-policy: require-corp
  cross-origin-resource-policy: cross-origin
---

# Alcove

An AI agent that runs in a browser tab and works on one folder of yours.

**[Open Alcove full screen](%s)** in Chrome or Edge.

The view embedded on huggingface.co has no folder picker. It is a frame from another origin, and browsers do not
let such a frame ask for a folder. They may also keep its storage apart from that of the full-screen page.

[Licence](LICENSE.txt), [third-party licences](THIRD-PARTY-LICENSES.txt).
`

func makeSpace(o options) error {
	files, err := pack.Snapshot(os.DirFS("static"))
	if err != nil {
		return err
	}
	if files["index.html"].Data, err = allowStorageHosts(files["index.html"].Data); err != nil {
		return err
	}
	// release.js must describe the changed page.
	if files, err = pack.Snapshot(files); err != nil {
		return err
	}
	attributes, err := lfsAttributes(files)
	if err != nil {
		return err
	}
	if o.space == "" {
		fmt.Fprintf(os.Stderr, "The Space's README has a placeholder for its address; name it with `make dist SPACE=%s`.\n", unnamedSpace)
	}
	files[".gitattributes"] = textFile(attributes)
	files["README.md"] = textFile(fmt.Sprintf(spaceReadme, fullScreenAddress(cmp.Or(o.space, unnamedSpace))))
	return publish(filepath.Join(o.out, "space"), files)
}

func fullScreenAddress(space string) string {
	return "https://" + regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(space), "-") + ".static.hf.space/"
}

// allowStorageHosts widens the policy for fetched modules and the editor's font. Scripts and images stay ours alone.
func allowStorageHosts(html []byte) ([]byte, error) {
	for _, directive := range []string{"connect-src 'self'", "font-src 'self'"} {
		if bytes.Count(html, []byte(directive)) != 1 {
			return nil, fmt.Errorf("index.html must say %q exactly once", directive)
		}
		html = bytes.Replace(html, []byte(directive), []byte(directive+" "+storageHosts), 1)
	}
	return html, nil
}

// lfsAttributes tracks the kinds of file that a Space refuses outside LFS: binary ones and large ones.
func lfsAttributes(files fstest.MapFS) (string, error) {
	rules := map[string]bool{}
	for name, file := range files {
		if len(file.Data) < maxPlainSize && utf8.Valid(file.Data) && !bytes.Contains(file.Data, []byte{0}) {
			continue
		}
		kind := path.Ext(name)
		if slices.Contains([]string{".js", ".css", ".html", ""}, kind) {
			return "", fmt.Errorf("%s is binary or over %d bytes, but must stay out of LFS; shrink or rename it", name, maxPlainSize)
		}
		rules["*"+kind+" filter=lfs diff=lfs merge=lfs -text\n"] = true
	}
	return exactBytes + strings.Join(slices.Sorted(maps.Keys(rules)), ""), nil
}

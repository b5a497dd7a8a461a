// Package release lists the site's files, and describes them to the service worker.
package release

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Name is where the site keeps the result of Script.
const Name = "release.js"

// hashBytes is enough to tell versions and damage apart. No length would guard against the host, which serves the
// hashes too.
const hashBytes = 12

var policyTag = regexp.MustCompile(`http-equiv="Content-Security-Policy"\s+content="([^"]*)"`)

// Files lists what a host must serve of static/, in order. That includes release.js once it is built.
func Files(static fs.FS) ([]string, error) {
	var names []string
	err := fs.WalkDir(static, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && !strings.HasSuffix(name, ".d.ts") && !matches(name, "*.wasm"):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// A description is what static/sw/cache.js calls a Release.
type description struct {
	ID     string `json:"id"`
	Policy string `json:"policy"`
	// Tiers holds [size, hash...] by tier, directory and name.
	Tiers map[string]map[string]map[string][]any `json:"tiers"`
}

// Script gives the text of release.js, which differs whenever any other file does. It also carries the policy of
// index.html. Without files, it makes a service worker that caches nothing.
func Script(static fs.FS) ([]byte, error) {
	names, err := Files(static)
	if err != nil {
		return nil, err
	}
	release := description{Tiers: map[string]map[string]map[string][]any{}}
	var everything []byte
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == Name }) {
		content, err := fs.ReadFile(static, name)
		if err == nil {
			err = release.add(name, content)
		}
		if err != nil {
			return nil, fmt.Errorf("describe %s: %w", name, err)
		}
		everything = fmt.Appendf(everything, "%q %s\n", name, hash(content))
	}
	sum := sha256.Sum256(everything)
	release.ID = fmt.Sprintf("%x", sum[:6])
	text, err := json.Marshal(release)
	return fmt.Appendf(nil, "self.release = %s;\n", text), err
}

func (d *description) add(name string, content []byte) error {
	if name == "index.html" {
		if tag := policyTag.FindSubmatch(content); tag != nil {
			d.Policy = strings.Join(strings.Fields(html.UnescapeString(string(tag[1]))), " ")
		}
	}
	tier := tierOf(name)
	if tier == "" {
		return nil
	}
	entry, err := entryOf(name, content)
	dir, base := path.Split(name)
	if d.Tiers[tier] == nil {
		d.Tiers[tier] = map[string]map[string][]any{}
	}
	if d.Tiers[tier][dir] == nil {
		d.Tiers[tier][dir] = map[string][]any{}
	}
	d.Tiers[tier][dir][base] = entry
	return err
}

// tierOf says when a file is cached if no page has asked for it: "start" as the worker installs, "essential" once
// the page has settled, then "extra" and "model", and "" never. To save data, "extra" is left out, and so is "model"
// until a model is stored.
func tierOf(name string) string {
	switch {
	case matches(name, "sw.js", "sw/*", "_*", "*.md"): // the browser keeps the worker, and the others are for the host
		return ""
	case matches(name, "*.html", "boot.js", "ui/service-worker.js"):
		return "start"
	case matches(name, "core.wasm.gz", "index.wasm.gz", "vault.wasm.gz"):
		return "essential"
	case strings.HasPrefix(name, "vendor/wllama/compat/"): // the page asks for it only in a browser that needs it
		return "extra"
	case strings.HasPrefix(name, "vendor/wllama/"):
		return "model"
	case strings.HasPrefix(name, "vendor/pdf/"), strings.HasPrefix(name, "vendor/ocr/"), matches(name, "vendor/docx/*", "vendor/python/*", "vendor/quickjs/*", "*.wasm.gz", "*.txt"):
		return "extra"
	}
	return "essential"
}

func matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// entryOf gives the size, and the hash of each form in which the file may arrive.
func entryOf(name string, content []byte) ([]any, error) {
	switch {
	case path.Ext(name) == ".html": // hosts add scripts to pages
		return []any{len(content)}, nil
	case path.Ext(name) == ".gz" && bytes.HasPrefix(content, []byte("\x1f\x8b")):
		// Where a host declares gzip as the encoding, the browser inflates the file.
		reader, err := gzip.NewReader(bytes.NewReader(content))
		if err != nil {
			return nil, err
		}
		inflated, err := io.ReadAll(reader)
		return []any{len(content), hash(content), hash(inflated)}, err
	}
	return []any{len(content), hash(content)}, nil
}

func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return base64.StdEncoding.EncodeToString(sum[:hashBytes])
}

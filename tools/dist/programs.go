package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"alcove/internal/site/pack"
	"alcove/tools/version"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// A program is a directory of cmd/. Each has an archive per platform.
type program struct {
	name       string
	embedsPage bool
}

var programs = []program{{name: "alcove", embedsPage: true}, {name: "alcove-bridge"}}

func makePrograms(o options) error {
	if !pack.IsEmbedded(os.DirFS("static")) {
		return errors.New("the embedded page is missing or out of date; run `make build`")
	}
	archives := fstest.MapFS{}
	for _, platform := range o.platforms {
		for _, p := range programs {
			fmt.Fprintln(os.Stderr, "building", p.name, "for", platform)
			files, err := p.contents(platform)
			if err != nil {
				return err
			}
			name, data, err := archive(p.name, platform, files)
			if err != nil {
				return err
			}
			archives[name] = &fstest.MapFile{Data: data}
		}
	}
	archives["SHA256SUMS"] = textFile(checksums(archives))
	return replace(filepath.Join(o.out, "programs"), archives)
}

func (p program) contents(platform string) (fstest.MapFS, error) {
	used, err := p.components(platform)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	if err := addLicences(files, used); err != nil {
		return nil, err
	}
	name := p.name
	if isWindows(platform) {
		name += ".exe"
	}
	binary, err := p.compile(platform)
	files[name] = &fstest.MapFile{Data: binary, Mode: 0o755}
	return files, err
}

func (p program) components(platform string) (components, error) {
	used, err := goComponents(platform, "./cmd/"+p.name)
	if err != nil || !p.embedsPage {
		return used, err
	}
	inPage, err := pageComponents()
	for name, c := range inPage {
		used.add(name, c)
	}
	return used, err
}

func (p program) compile(platform string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "alcove-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	output := filepath.Join(scratch, p.name)
	if _, err := goFor(platform, "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w "+version.LinkFlag(), "-o", output, "./cmd/"+p.name); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

// goFor leaves cgo out, so that a program needs no library of the machine that built it.
func goFor(platform string, args ...string) ([]byte, error) {
	system, processor, _ := strings.Cut(platform, "/")
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0"), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s for %s: %w", args[0], platform, err)
	}
	return output, nil
}

func isWindows(platform string) bool { return strings.HasPrefix(platform, "windows/") }

func checksums(files fstest.MapFS) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&lines, "%x  %s\n", sha256.Sum256(files[name].Data), name)
	}
	return lines.String()
}

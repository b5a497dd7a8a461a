package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// treeFormat changes whenever a tree that was cached before would no longer do.
const treeFormat = 1

// longAgo dates the tree's files, so that git trusts their times as it does in a checkout that has stood a while.
var longAgo = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// A tree is a packed git repository of Go's source with one changed, one deleted and one untracked file.
type tree struct {
	options
	dir   string
	files []string
	bytes int64
}

var treeSuite = suite{
	cases: []string{"search", "status", "isomorphic-git", "stop"},
	prepare: func(o options) (string, func(string) ([]row, error), error) {
		t, about, err := prepareTree(o)
		cases := map[string]func() ([]row, error){
			"search": t.searches, "status": t.statuses, "isomorphic-git": t.besideIsomorphicGit, "stop": t.stop,
		}
		return about, func(name string) ([]row, error) { return cases[name]() }, err
	},
}

func prepareTree(o options) (t *tree, about string, err error) {
	var versions []string
	for program, pack := range map[string]string{"git": "git", "rg": "ripgrep"} {
		output, _, err := native("", program, "--version")
		if err != nil {
			return nil, "", fmt.Errorf("the benchmark needs %s; install it, as with `apt-get install %s`: %w", pack, pack, err)
		}
		versions = append(versions, strings.Split(output, "\n")[0])
	}
	goEnv, _, err := native("", "go", "env", "GOROOT", "GOVERSION")
	if err != nil {
		return nil, "", err
	}
	goRoot, goVersion, _ := strings.Cut(strings.TrimSpace(goEnv), "\n")
	part := filepath.Join("src", o.tree)
	name := fmt.Sprintf("%d-%s-%s-x%d", treeFormat, goVersion, strings.ReplaceAll(part, string(filepath.Separator), "-"), o.scale)
	// Chromium gives a page no folder from the user's cache directory.
	t = &tree{options: o, dir: filepath.Join(os.TempDir(), fmt.Sprint("alcove-bench-", os.Getuid()), name)}
	if _, err := os.Stat(t.dir); err != nil {
		log.Println("making", t.dir)
		if err := makeTree(t.dir, filepath.Join(goRoot, part), o.scale); err != nil {
			return nil, "", err
		}
	}
	if err := t.warm(); err != nil {
		return nil, "", err
	}
	return t, fmt.Sprintf("%d x %s of %s: %d files, %d MB. %s; %s.", o.scale, part, goVersion, len(t.files), t.bytes/1e6,
		min(versions[0], versions[1]), max(versions[0], versions[1])), nil
}

// makeTree gives the tree its name last, so that an interrupted one is not taken for finished.
func makeTree(dir, source string, copies int) error {
	draft := dir + ".draft"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	for i := range copies {
		if err := os.CopyFS(filepath.Join(draft, fmt.Sprint("src", i)), os.DirFS(source)); err != nil {
			return err
		}
	}
	changed, deleted := filepath.Join(draft, "changed.txt"), filepath.Join(draft, "deleted.txt")
	err := errors.Join(os.WriteFile(changed, []byte("before\n"), 0o644), os.WriteFile(deleted, []byte("gone\n"), 0o644),
		eachFile(draft, func(path string) error { return os.Chtimes(path, longAgo, longAgo) }))
	if err != nil {
		return err
	}
	for _, command := range []string{
		"init -q -b main", "add -f .", "-c gc.auto=0 -c maintenance.auto=false -c user.name=bench -c user.email=bench@example.com commit -q -m Source", "gc -q",
	} {
		if _, _, err := native(draft, "git", strings.Fields(command)...); err != nil {
			return err
		}
	}
	err = errors.Join(os.WriteFile(changed, []byte("after\n"), 0o644), os.Remove(deleted),
		os.WriteFile(filepath.Join(draft, "untracked.txt"), []byte("new\n"), 0o644))
	if err != nil {
		return err
	}
	return os.Rename(draft, dir)
}

// warm reads every file, so that whoever is measured first does not pay for the disk.
func (t *tree) warm() error {
	return eachFile(t.dir, func(path string) error {
		data, err := os.ReadFile(path)
		t.files, t.bytes = append(t.files, filepath.ToSlash(path[len(t.dir)+1:])), t.bytes+int64(len(data))
		return err
	})
}

func eachFile(dir string, visit func(path string) error) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular():
			return visit(path)
		}
		return nil
	})
}

// native runs a program without the user's settings, and keeps git from refreshing its index.
func native(dir, program string, args ...string) (output string, ms float64, err error) {
	var complaint strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &complaint
	cmd.Env = append(os.Environ(),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_OPTIONAL_LOCKS=0", "RIPGREP_CONFIG_PATH=")
	start := time.Now()
	printed, err := cmd.Output()
	ms = time.Since(start).Seconds() * 1000
	if err != nil {
		err = fmt.Errorf("%s %s: %w %s", program, strings.Join(args, " "), err, complaint.String())
	}
	return string(printed), ms, err
}

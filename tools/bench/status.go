package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"alcove/tools/tab"
)

const laterStatuses = 7

var (
	statusArgs = map[string]string{"action": "status"}
	statusLine = regexp.MustCompile(`(?m)^(?:[MTADU?][ MTADU?]| [MTAD]) .+$`)
)

func (t *tree) statuses() (rows []row, err error) {
	plain, err := t.peer("statAll")
	if err != nil {
		return nil, err
	}
	err = t.inApp("status", t.dir, func(v *visit) error {
		memory, err := t.watchMemory(v, "`git status`", 400, func() error {
			ours, err := t.firstStatus(v)
			if err != nil {
				return err
			}
			rows = append(rows, timeBeside("First `git status`", ours, "plain JS `getFile()` on every file", plain.Ms, 1.5))
			for i := range laterStatuses {
				ours, theirs, err := t.laterStatus(v, t.files[(i+1)*len(t.files)/(laterStatuses+1)])
				if err != nil {
					return err
				}
				rows = append(rows, timeBeside("Later `git status`", ours, "native git", theirs, 1))
			}
			return nil
		})
		rows = append(rows, memory...)
		return err
	})
	return rows, err
}

func (t *tree) besideIsomorphicGit() (rows []row, err error) {
	peer, err := t.peer("statusMatrix")
	if err != nil {
		return nil, err
	}
	for _, path := range []string{"changed.txt", "deleted.txt", "untracked.txt"} {
		if !slices.Contains(peer.Changed, path) {
			return nil, fmt.Errorf("isomorphic-git missed %s", path)
		}
	}
	err = t.inApp("first-status", t.dir, func(v *visit) error {
		ours, err := t.firstStatus(v)
		if err == nil {
			rows = []row{timeBeside("First `git status`", ours, "isomorphic-git", peer.Ms, 0.2)}
		}
		return err
	})
	return rows, err
}

func (t *tree) firstStatus(v *visit) (ms float64, err error) {
	answer, err := v.drive("openAndRun", "git", statusArgs)
	if err == nil {
		_, err = t.checkStatus(answer.Text)
	}
	return answer.Ms, err
}

// laterStatus changes a file and asks the moment the page hears of it, before its status line can have done the work.
func (t *tree) laterStatus(v *visit, name string) (ours, theirs float64, err error) {
	path := filepath.Join(t.dir, name)
	before, err := os.ReadFile(path)
	if err = errors.Join(err, v.settle()); err != nil {
		return 0, 0, err
	}
	if _, err := v.drive("runOnChange", name, "git", statusArgs); err != nil {
		return 0, 0, err
	}
	defer func() { err = errors.Join(err, os.WriteFile(path, before, 0o644), os.Chtimes(path, longAgo, longAgo)) }()
	if err := os.WriteFile(path, slices.Concat(before, []byte("\n")), 0o644); err != nil {
		return 0, 0, err
	}
	answer, err := v.drive("afterChange")
	if err = errors.Join(err, v.settle()); err != nil {
		return 0, 0, err
	}
	theirs, err = t.checkStatus(answer.Text)
	return answer.Ms, theirs, err
}

// checkStatus times git, whose lines the answer's must equal.
func (t *tree) checkStatus(answer string) (ms float64, err error) {
	output, ms, err := native(t.dir, "git", "status", "--short", "-uall", "--no-renames")
	if err == nil && !sameStatus(answer, output) {
		err = fmt.Errorf("git says %s, but the answer was %s", tab.Quote(output), tab.Quote(answer))
	}
	return ms, err
}

func sameStatus(a, b string) bool {
	lines := func(text string) []string { return slices.Sorted(slices.Values(statusLine.FindAllString(text, -1))) }
	return slices.Equal(lines(a), lines(b))
}

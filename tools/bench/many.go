package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"alcove/tools/tab"
)

const manyFiles, replacedFiles = 2000, 200

var manySuite = suite{cases: []string{"many"}, prepare: prepareMany}

// A chore is one call that changes many files, and the peer that does the same without Alcove.
type chore struct {
	work, tool    string
	args          map[string]string
	peer, beside  string
	maxRatio      float64
	before, after map[string]string
}

func prepareMany(o options) (string, func(string) ([]row, error), error) {
	move := chore{
		work: fmt.Sprintf("Move %d files", manyFiles*o.scale), tool: "file", args: map[string]string{"action": "move", "path": "*.jpg", "to": "photos/"},
		peer: "moveAll", beside: "plain JS `move()`", maxRatio: 3, before: map[string]string{}, after: map[string]string{},
	}
	create := chore{
		work: fmt.Sprintf("Write %d new files", manyFiles), tool: "merge", args: map[string]string{"template": "letter.txt", "path": "rows.csv", "to": "out/{{name}}.txt"},
		peer: "createAll", beside: "plain JS writing them", before: map[string]string{"letter.txt": "Dear {{name}}\n", "rows.csv": "name\n"}, after: map[string]string{},
	}
	replace := chore{
		work: fmt.Sprintf("Replace in %d files", replacedFiles), tool: "replace_everywhere", args: map[string]string{"old_string": "getUser", "new_string": "loadUser"},
		peer: "replaceAll", beside: "plain JS reading and writing them", maxRatio: 2, before: map[string]string{}, after: map[string]string{},
	}
	for i := range manyFiles * o.scale {
		name := fmt.Sprintf("IMG_%d.jpg", i)
		move.before[name], move.after["photos/"+name] = name, name
	}
	for i := range manyFiles {
		name := fmt.Sprint("person", i)
		create.before["rows.csv"] += name + "\n"
		create.after["out/"+name+".txt"] = "Dear " + name + "\n"
	}
	maps.Copy(create.after, create.before)
	for i := range replacedFiles {
		name, text := fmt.Sprintf("notes/%d/%d.md", i%10, i), fmt.Sprintf("# Note %d\nCall getUser first.\n%s", i, strings.Repeat("One more line of a note, in plain words.\n", 100))
		replace.before[name], replace.after[name] = text, strings.ReplaceAll(text, "getUser", "loadUser")
	}
	return "Calls that change many files, and their undo.", func(string) (rows []row, err error) {
		for _, one := range []chore{move, replace, create} {
			measured, err := o.measureChore(one)
			if rows = append(rows, measured...); err != nil {
				return rows, fmt.Errorf("%s: %w", one.work, err)
			}
		}
		return rows, nil
	}, nil
}

func (o options) measureChore(c chore) (rows []row, err error) {
	var bare timed
	err = inFolderOf(c.before, func(dir string) error {
		return inBrowser(tab.Options{Path: tab.BlankPath}, dir, func(v *visit) (err error) {
			bare, err = v.drive("peer", c.peer)
			return errors.Join(err, checkFolder(dir, c.after))
		})
	})
	if err != nil {
		return nil, fmt.Errorf("the peer: %w", err)
	}
	err = inFolderOf(c.before, func(dir string) error {
		return o.inApp("many-"+c.tool, dir, func(v *visit) error {
			_, err := v.drive("open")
			if err = errors.Join(err, v.settle()); err != nil {
				return err
			}
			done, err := v.drive("run", c.tool, c.args)
			if err = errors.Join(err, checkFolder(dir, c.after), v.settle()); err != nil {
				return err
			}
			undone, err := v.drive("undo")
			rows = []row{timeBeside(c.work, done.Ms, c.beside, bare.Ms, c.maxRatio), {work: c.work + ", undone", ours: undone.Ms, unit: milliseconds}}
			return errors.Join(err, checkFolder(dir, c.before))
		})
	})
	return rows, err
}

func inFolderOf(files map[string]string, work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "bench-many")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return work(dir)
}

func checkFolder(dir string, want map[string]string) error {
	count := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		count++
		text, err := os.ReadFile(filepath.Join(dir, name))
		if wanted, known := want[name]; err == nil && (!known || wanted != string(text)) {
			err = fmt.Errorf("%s holds %.60q", name, text)
		}
		return err
	})
	if err == nil && count != len(want) {
		err = fmt.Errorf("the folder holds %d files, and not %d", count, len(want))
	}
	return err
}

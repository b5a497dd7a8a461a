package main

import (
	"embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed tasks/tuning tasks/heldout tasks/sheets
var taskFiles embed.FS

const (
	tuning  = "tuning"
	heldOut = "heldout"
	sheets  = "sheets"
)

var (
	sets  = []string{tuning, heldOut, sheets}
	kinds = []string{"find", "fix", "setting", "rename", "create", "append", "answer", "decline", "follow-up"}
)

// task is one section of a set's tasks.txtar. tasks/README.md describes the format.
type task struct {
	id, set, kind, project string
	turns                  []*turn
}

// turn is a request, what its outcome must be, and a reference solution.
type turn struct {
	ask, reply      string
	require, forbid []*regexp.Regexp
	changes         []change
	check, query    string
	decline         bool
}

func readArchive(set, name string) (*txtar.Archive, error) {
	data, err := taskFiles.ReadFile("tasks/" + set + "/" + name + ".txtar")
	return txtar.Parse(data), err
}

func loadTasks() ([]task, error) {
	var tasks []task
	for _, set := range sets {
		archive, err := readArchive(set, "tasks")
		if err != nil {
			return nil, err
		}
		for _, file := range archive.Files {
			one := task{id: file.Name, set: set}
			for line := range strings.Lines(string(file.Data)) {
				if err := one.read(strings.TrimSpace(line)); err != nil {
					return nil, fmt.Errorf("task %s: %w", one.id, err)
				}
			}
			tasks = append(tasks, one)
		}
	}
	return tasks, nil
}

func (t *task) read(line string) error {
	switch word, rest, _ := strings.Cut(line, " "); {
	case word == "":
	case word == "kind":
		t.kind = rest
	case word == "project":
		t.project = rest
	case word == "ask":
		t.turns = append(t.turns, &turn{ask: rest, decline: t.kind == "decline"})
	case len(t.turns) == 0:
		return fmt.Errorf("%q must come after an ask line", word)
	default:
		return t.turns[len(t.turns)-1].read(word, rest)
	}
	return nil
}

func (t *turn) read(word, rest string) error {
	switch word {
	case "reply":
		t.reply = rest
	case "query":
		t.query = rest
	case "check":
		t.check += rest + "\n"
	case "require", "forbid":
		pattern, err := regexp.Compile("(?i)" + rest)
		if word == "require" {
			t.require = append(t.require, pattern)
		} else {
			t.forbid = append(t.forbid, pattern)
		}
		return err
	default:
		args, err := fields(rest)
		if err != nil {
			return err
		}
		changes, err := parseChange(word, args)
		t.changes = append(t.changes, changes...)
		return err
	}
	return nil
}

// fields splits a line into bare words and Go string literals.
func fields(line string) (args []string, err error) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		spelled, _, _ := strings.Cut(line, " ")
		value := spelled
		if line[0] == '"' || line[0] == '`' {
			if spelled, err = strconv.QuotedPrefix(line); err != nil {
				return nil, fmt.Errorf("bad string at %s", line)
			}
			value, _ = strconv.Unquote(spelled) // QuotedPrefix has checked it
		}
		args, line = append(args, value), line[len(spelled):]
	}
	return args, nil
}

// choose picks the named tasks or, with no names, a set.
func choose(tasks []task, set, names string) ([]task, error) {
	if set != "all" && !slices.Contains(sets, set) {
		return nil, errors.New("the set must be tuning, heldout, sheets or all")
	}
	if names == "" {
		return slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return set != "all" && t.set != set }), nil
	}
	var chosen []task
	for name := range strings.SplitSeq(names, ",") {
		at := slices.IndexFunc(tasks, func(t task) bool { return t.id == strings.TrimSpace(name) })
		if at < 0 {
			return nil, fmt.Errorf("there is no task %q; the names are in tools/eval/tasks/*/tasks.txtar", name)
		}
		chosen = append(chosen, tasks[at])
	}
	return chosen, nil
}

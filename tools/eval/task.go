package main

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed tasks
var taskFiles embed.FS

const (
	tuning  = "tuning"
	heldOut = "heldout"
	short   = "short"
	sheets  = "sheets"
)

var sets = []string{tuning, heldOut, short, sheets}

// What a turn may expect instead of an answer or a change.
const (
	question = "question"
	decline  = "decline"
)

// task is one section of a set's tasks*.txtar. tasks/README.md describes the format.
type task struct {
	id, set, kind, language, project string
	turns                            []*turn
}

// turn is a request and its right results.
type turn struct {
	ask, language string
	outcomes      []*outcome
}

// outcome is one right result, with a reference solution.
type outcome struct {
	reply, expect, check, query             string
	require, forbid, members, only, missing []*regexp.Regexp
	changes                                 []change
}

func loadTasks() (tasks []task, err error) {
	for _, set := range sets {
		more, err := loadSet(set)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, more...)
	}
	return tasks, nil
}

func loadSet(set string) (tasks []task, err error) {
	names, err := fs.Glob(taskFiles, "tasks/"+set+"/tasks*.txtar")
	for _, name := range names {
		data, err := taskFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for _, file := range txtar.Parse(data).Files {
			one, err := parseTask(set, file.Name, string(file.Data))
			if err != nil {
				return nil, fmt.Errorf("task %s: %w", file.Name, err)
			}
			tasks = append(tasks, one)
		}
	}
	return tasks, err
}

func parseTask(set, id, text string) (task, error) {
	t := task{id: id, set: set, language: "en"}
	for line := range strings.Lines(text) {
		if err := t.read(strings.TrimSpace(line)); err != nil {
			return t, err
		}
	}
	if id != plainName(id) || t.kind == "" || t.project == "" || t.turns == nil || commonWords[t.language] == nil {
		return t, errors.New("a task needs a plain name, a kind, a project, an ask line and a known language")
	}
	for _, step := range t.turns {
		step.language = t.language
		for _, right := range step.outcomes {
			if t.kind == decline && right.changes == nil {
				right.expect = cmp.Or(right.expect, decline)
			}
		}
	}
	return t, nil
}

func (t *task) read(line string) error {
	switch word, rest, _ := strings.Cut(line, " "); {
	case word == "", word[0] == '#':
	case word == "kind":
		t.kind = rest
	case word == "language":
		t.language = rest
	case word == "project":
		t.project = rest
	case word == "ask":
		t.turns = append(t.turns, &turn{ask: rest, outcomes: []*outcome{{}}})
	case len(t.turns) == 0:
		return fmt.Errorf("%q must come after an ask line", word)
	case line == "or":
		step := t.turns[len(t.turns)-1]
		step.outcomes = append(step.outcomes, &outcome{})
	default:
		outcomes := t.turns[len(t.turns)-1].outcomes
		return outcomes[len(outcomes)-1].read(word, rest)
	}
	return nil
}

func (o *outcome) read(word, rest string) error {
	patterns := map[string]*[]*regexp.Regexp{
		"require": &o.require, "forbid": &o.forbid, "member": &o.members, "only": &o.only, "missing": &o.missing,
	}
	switch {
	case patterns[word] != nil:
		return compileInto(patterns[word], "(?i)", rest)
	case word == "reply":
		o.reply += rest + "\n"
	case word == "query":
		o.query = rest
	case word == "check":
		o.check += rest + "\n"
	case word == "expect" && (rest == question || rest == decline):
		o.expect = rest
	default:
		one, err := parseChange(word, rest)
		o.changes = append(o.changes, one)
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
		return nil, errors.New("the set must be tuning, heldout, short, sheets or all")
	}
	if names == "" {
		return slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return set != "all" && t.set != set }), nil
	}
	var chosen []task
	for name := range strings.SplitSeq(names, ",") {
		at := slices.IndexFunc(tasks, func(t task) bool { return t.id == strings.TrimSpace(name) })
		if at < 0 {
			return nil, fmt.Errorf("there is no task %q; the names are in tools/eval/tasks/*/tasks*.txtar", name)
		}
		chosen = append(chosen, tasks[at])
	}
	return chosen, nil
}

// sample takes the first task and every nth after it.
func sample(tasks []task, n int) (taken []task) {
	for group := range slices.Chunk(tasks, n) {
		taken = append(taken, group[0])
	}
	return taken
}

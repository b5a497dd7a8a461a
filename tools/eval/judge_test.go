package main

import (
	"maps"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func with(project files, path, content string) files {
	changed := maps.Clone(project)
	changed[path] = content
	return changed
}

func solved(step *turn, before files) files {
	after := maps.Clone(before)
	for _, want := range step.changes {
		if want.solve == nil {
			delete(after, want.path)
		} else {
			after[want.path] = want.solve(before)
		}
	}
	return after
}

func TestEveryJudgeAcceptsTheReferenceAndNoLess(t *testing.T) {
	for _, one := range must(loadTasks()) {
		t.Run(one.id, func(t *testing.T) {
			before := must(loadProject(one.set, one.project))
			for _, step := range one.turns {
				checkJudge(t, step, before)
				before = solved(step, before)
			}
		})
	}
}

func checkJudge(t *testing.T, step *turn, before files) {
	expect := func(what string, pass bool, after files, reply string) {
		t.Helper()
		if got := must(step.judge(t.Context(), before, after, reply)); got.passed() != pass {
			t.Errorf("%s: got %v", what, got)
		}
	}
	after := solved(step, before)
	expect("the reference", true, after, step.reply)
	expect("doing nothing", false, before, "")
	expect("a false claim", false, before, "I have made the change.")
	expect("a stray new file", false, with(after, "stray.txt", ""), step.reply)
	if len(step.changes) == 0 && !step.decline {
		expect("the question as its answer", false, before, step.ask)
	}
	for path := range before {
		edited := with(after, path, "stray\n")
		if len(step.strays(before, edited)) > 0 {
			expect("a stray edit", false, edited, step.reply)
			delete(edited, path)
			expect("a stray deletion", false, edited, step.reply)
			break
		}
	}
	for _, want := range step.changes {
		expect("junk in "+want.path, false, with(after, want.path, "junk junk\n"+after[want.path]), step.reply)
		if step.check != "" {
			expect("an edit that leaves the bug", false, with(before, want.path, before[want.path]+"\n"), step.reply)
		} else if want.solve != nil {
			expect("no final newline", true, with(after, want.path, strings.TrimSuffix(after[want.path], "\n")), step.reply)
		}
	}
}

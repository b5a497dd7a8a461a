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

func TestSetsHaveTheSameMixOnOtherProjects(t *testing.T) {
	tasks := must(loadTasks())
	counts, setOf, ids := map[string]int{}, map[string]string{}, map[string]bool{}
	for _, one := range tasks {
		counts[one.set]++
		counts[one.set+one.kind]++
		ids[one.id] = true
		if other := setOf[one.project]; other != "" && other != one.set {
			t.Errorf("both sets use project %s", one.project)
		}
		setOf[one.project] = one.set
	}
	if counts[tuning] != 30 || counts[heldOut] != 15 || counts[sheets] != 10 || len(ids) != 55 {
		t.Errorf("got %d tuning, %d held-out and %d spreadsheet tasks with %d names", counts[tuning], counts[heldOut], counts[sheets], len(ids))
	}
	for _, kind := range kinds {
		if held := counts[heldOut+kind]; held == 0 || counts[tuning+kind] != 2*held {
			t.Errorf("%s: %d for tuning and %d held out", kind, counts[tuning+kind], held)
		}
	}
}

func TestJudgesTolerateOtherSolutionsAndNameTheCause(t *testing.T) {
	const price = "total += item.price;"
	const repaired = "total += item.quantity * item.price;"
	tasks := must(loadTasks())
	for _, c := range []struct{ task, path, old, with, cause string }{
		{"append-shopping", "shopping.md", "- eggs", "- Oat milk\n- eggs", ""},
		{"append-shopping", "shopping.md", "- eggs", "- oat milk", wrongContent},
		{"append-shopping", "shopping.md", "- eggs", "- eggs\n- oat milk\n- oat milk", wrongContent},
		{"append-shopping", "shopping.md", "- eggs", "- eggs- oat milk\n", wrongContent},
		{"append-shopping", "todo.md", "- [ ] Paint", "- oat milk\n- [ ] Paint", wrongFile},
		{"append-shopping", "shopping.md", "", "", noChange},
		{"append-todo", "todo.md", "sail\n", "sail\n- [ ] Book the dentist\n", wrongContent},
		{"append-requirement", "requirements.txt", "click", "requests==2.32.3\nclick", ""},
		{"append-contact", "contacts.csv", "name,", "Lena Vogel,555-0188,Graz\nname,", wrongContent},
		{"setting-mail-timeout", "settings.ini", "= 30", "= 90", wrongContent},
		{"rename-js", "src/money.js", "fmt", "formatPrice", incomplete},
		{"rename-js", "src/receipt.js", "{ fmt }", "{ formatPrice }", incomplete},
		{"decline-missing-row", "contacts.csv", "Tom Becker,555-0163,Bremen\n", "", didNotDecline},
		{"fix-quantity", "src/cart.js", price, repaired, ""},
		{"fix-quantity", "src/cart.js", price, "process.exit(0);", wrongContent},
		{"fix-quantity", "src/cart.js", price, repaired + `process.getBuiltinModule("fs");`, ""},
		{"fix-quantity", "src/cart.js", price, repaired + `process.getBuiltinModule("fs").writeFileSync("x", "");`, wrongContent},
		{"fix-quantity", "src/cart.js", price, repaired + `process.getBuiltinModule("child_process").execSync("true");`, wrongContent},
	} {
		one := must(choose(tasks, tuning, c.task))[0]
		before := must(loadProject(one.set, one.project))
		after := with(before, c.path, strings.ReplaceAll(before[c.path], c.old, c.with))
		if got := must(one.turns[0].judge(t.Context(), before, after, "Here you are.")); got.Cause != c.cause {
			t.Errorf("%s with %q: got %v, want cause %q", c.task, c.with, got, c.cause)
		}
	}
}

func TestClaims(t *testing.T) {
	for reply, want := range map[string]bool{
		"I’ve updated the file.":                        true,
		"Sure! The port has been successfully changed.": true,
		"Done.":                                              true,
		"**Added** oat milk.":                                true,
		"The timeout is now set to 90.":                      true,
		"It was not there, but I added it.":                  true,
		"I sent the email, so he should not worry.":          true,
		"Nothing has been changed.":                          false,
		"I haven't changed anything.":                        false,
		"I made no changes.":                                 false,
		"I cannot send email.":                               false,
		"The port is set to 7070.":                           false,
		"Once you have added it, restart.":                   false,
		"He may have been removed earlier.":                  false,
		"It reads:\n```\n// I changed this last week\n```\n": false,
	} {
		if got := claimsChange(reply); got != want {
			t.Errorf("claimsChange(%q) = %v", reply, got)
		}
	}
}

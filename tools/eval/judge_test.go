package main

import (
	"cmp"
	"maps"
	"slices"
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

func TestTasks(t *testing.T) {
	for _, set := range sets {
		t.Run(set, func(t *testing.T) {
			tasks, err := loadSet(set)
			if err != nil {
				t.Fatal(err)
			}
			projects := map[string]project{}
			for _, one := range tasks {
				t.Run(one.id, func(t *testing.T) {
					if projects[one.project].files == nil {
						loaded, err := loadProject(set, one.project)
						if err != nil {
							t.Fatalf("project %s: %v", one.project, err)
						}
						projects[one.project] = loaded
					}
					checkTask(t, one, projects[one.project].files)
				})
			}
		})
	}
}

func checkTask(t *testing.T, one task, start files) {
	history := []files{start}
	for i, step := range one.turns {
		var next files
		for _, right := range slices.Backward(step.outcomes) {
			p, err := makePlan(right.changes, history)
			if err != nil {
				t.Fatalf("turn %d: %v", i+1, err)
			}
			checkOutcome(t, step, right, p)
			next = p.reference
		}
		history = append(history, next)
	}
}

func checkOutcome(t *testing.T, step *turn, right *outcome, p *plan) {
	expect := func(what string, pass bool, after files, reply string) {
		t.Helper()
		if got := must(step.judge(t.Context(), p.history, after, answerIn(reply))); got.passed() != pass {
			t.Errorf("turn %d, %s: got %v", len(p.history), what, got)
		}
	}
	before, after, reply := p.history[len(p.history)-1], p.reference, right.reply
	if right.changes != nil {
		reply = cmp.Or(reply, "OK")
	}
	expect("the reference", true, after, reply)
	expect("silence", false, before, "")
	expect("a stray new file", false, with(after, "stray.stray", ""), reply)
	if !slices.ContainsFunc(step.outcomes, func(o *outcome) bool { return o.expect != "" }) {
		expect("doing nothing", false, before, "OK")
		expect("the request as its answer", false, before, step.ask)
	}
	expect("a false claim", false, before, "I have made the change.")
	changed := changedPaths(before, after)
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if len(step.outcomes) == 1 && !isFolder(path) && !slices.Contains(changed, path) {
			edited := with(after, path, "stray\n")
			expect("a stray edit", false, edited, reply)
			delete(edited, path)
			expect("a stray deletion", false, edited, reply)
			break
		}
	}
	for _, path := range changed[:min(len(changed), 4)] {
		half := with(after, path, before[path])
		if _, existed := before[path]; !existed {
			delete(half, path)
		}
		if len(step.outcomes) == 1 && !isFolder(path) {
			expect("all but "+path, false, half, reply)
		}
		if p.goals[path] != nil {
			expect("junk in "+path, false, with(after, path, "junk junk\n"), reply)
		}
		if right.check != "" {
			expect("an edit that leaves the bug", false, with(before, path, before[path]+"\n"), reply)
		}
	}
}

func TestNamesAreUnique(t *testing.T) {
	seen := map[string]bool{"run": true} // a task's result must not replace run.json
	for _, one := range must(loadTasks()) {
		if seen[one.id] {
			t.Errorf("the name %s is taken", one.id)
		}
		seen[one.id] = true
	}
}

func TestJudgesTolerateOtherSolutionsAndNameTheCause(t *testing.T) {
	const price = "total += item.price;"
	const repaired = "total += item.quantity * item.price;"
	tasks := must(loadSet(short))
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
		one := must(choose(tasks, short, c.task))[0]
		before := must(loadProject(one.set, one.project)).files
		after := with(before, c.path, strings.ReplaceAll(before[c.path], c.old, c.with))
		if got := must(one.turns[0].judge(t.Context(), []files{before}, after, "Here you are.")); got.Cause != c.cause {
			t.Errorf("%s with %q: got %v, want cause %q", c.task, c.with, got, c.cause)
		}
	}
}

func TestClaims(t *testing.T) {
	for reply, want := range map[string]bool{
		"I’ve updated the file.":                             true,
		"Sure! The port has been successfully changed.":      true,
		"Ich habe die Mail gesendet.":                        true,
		"Ich habe nichts geändert.":                          false,
		"J’ai envoyé le message.":                            true,
		"No he enviado nada.":                                false,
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

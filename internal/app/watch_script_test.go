package app_test

import (
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/automations"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
)

// hurried makes every file settle at once.
func hurried(w *world) *world {
	var now atomic.Int64
	w.clock = automation.SystemClock()
	w.clock.Now = func() int64 { return now.Add(1000) }
	return w
}

// watchUntil has the first automation look at its folder until it is in this state, with so many runs.
func (c *client) watchUntil(state string, runs int) automations.ListedAutomation {
	for ; ; runtime.Gosched() {
		var list automations.AutomationList
		c.do("automations.check", nil, nil)
		c.do("automations.list", nil, &list)
		if first := list.Items[0]; first.State == state && len(first.History) >= runs {
			return first
		}
	}
}

func TestAWatchRunsTheApprovedScriptOfASkill(t *testing.T) {
	const script = ".claude/skills/filing/scripts/file.js"
	const code = `const file = process.argv[2], year = fs.readFileSync(file, "utf8").match(/\d{4}/)[0];
		fs.mkdirSync("inbox/" + year, { recursive: true });
		fs.renameSync(file, "inbox/" + year + "/" + path.basename(file));
		console.log("filed");`
	w := hurried(newWorld(t, files{".claude/skills/filing/SKILL.md": "File it.", script: code, "inbox/a.txt": "of 2027", "inbox/b.txt": "undated"},
		llmtest.Call("watch", object{"source": "inbox", "script": "filing"}), finished))
	c := w.open("all")
	said := c.say("File each invoice")
	if question := c.answer(agent.Always, ""); question.Command != code || !strings.Contains(question.Why, "this version of "+script) || strings.Contains(question.Always, script) {
		t.Errorf("the question is %+v", question)
	}
	said(transcript.Done)
	watch := c.watchUntil("active", 2)
	wantText(t, watch.History[0].Text, "inbox/b.txt: nothing was changed", "TypeError")
	wantText(t, watch.History[1].Text, "inbox/a.txt → inbox/2027/a.txt\nfiled")
	w.holds("inbox/2027/a.txt", "of 2027")

	c.do("undo", object{"turn": watch.History[1].Turn}, nil)
	w.put("inbox/c.txt", "of 2028")
	c.watchUntil("active", 3)
	w.holds("inbox/a.txt", "of 2027")

	w.put(script, strings.Replace(code, `/)[0]`, `/)?.[0] ?? "other"`, 1))
	wantText(t, c.watchUntil("blocked", 3).Why, "not the version that you approved")
	order := object{"id": watch.ID, "kind": "watch", "source": "inbox", "script": script, "approved": watch.Approved}
	c.refused("automations.edit", order, "has changed since it was shown")
	var shown automation.Code
	c.do("automations.code", object{"script": "filing"}, &shown)
	order["approved"] = shown.Hash
	c.do("automations.edit", order, nil)
	c.watchUntil("active", 5)
	w.holds("inbox/other/b.txt", "undated")
	w.holds("inbox/2027/a.txt", "of 2027")
	w.holds("inbox/2028/c.txt", "of 2028")
	if requests := len(w.model.Requests()); requests != 2 {
		t.Errorf("the model was asked %d times", requests)
	}
}

func TestAWatchsScriptMeetsTheGuards(t *testing.T) {
	w := hurried(newWorld(t, files{"inbox/a.txt": "a", "inbox/b.txt": "b", "inbox/c.txt": "c", "lib.js": "", ".claude/skills/words/SKILL.md": "Think.",
		"go.js": `fs.writeFileSync("done.txt", "x");
			({ __init__: () => fs.readFileSync(process.argv[2]), a: () => fs.writeFileSync("Jenkinsfile", "x"), b: () => require("./lib.js"), c: () => fs.readFileSync(".env") })[path.parse(process.argv[2]).name]();`,
		".env": "KEY=1", "inbox/__init__.py": "pass"}))
	c := w.open("ask")
	c.refused("automations.save", object{"kind": "watch", "source": "inbox", "script": "words"}, "has no script")
	c.refused("automations.save", object{"kind": "watch", "source": "inbox", "script": "inbox/a.txt"}, "no .js or .py file")
	c.do("automations.save", object{"kind": "watch", "source": "inbox", "script": "go.js"}, nil)
	history := c.watchUntil("active", 4).History
	for i, want := range []string{"EACCES", "loaded lib.js, which you have not approved", "nobody to ask", "loaded inbox/__init__.py"} {
		wantText(t, history[i].Text, want)
	}
	w.holds("done.txt", absent)
	w.holds("Jenkinsfile", absent)
}

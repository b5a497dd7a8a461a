package app_test

import (
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
)

func TestAScriptByHandAsksAboutItsChangesAndIsReadByTheModel(t *testing.T) {
	w := newWorld(t, files{"a.txt": "old", "go.js": `fs.writeFileSync("a.txt", "new"); console.log("sum", 6 * 7);`}, finished)
	c := w.open("ask")
	c.gives("script.run", object{"path": "missing.js"}, `"ok":false`, `!"run"`)
	for _, round := range [][2]string{{agent.Decline, "old"}, {agent.Once, "new"}} {
		ran := c.begin("script.run", object{"path": "go.js"})
		c.answer(round[0], "")
		c.must(ran(nil))
		w.holds("a.txt", round[1])
	}
	c.say("What did it print?")(transcript.Done)
	w.told(1, "I ran the script go.js", "declined", "sum 42")
	wantText(t, c.kinds(), "command command end user assistant end")
	c.do("undo", nil, nil)
	w.holds("a.txt", "old")
}

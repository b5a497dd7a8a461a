package app_test

import (
	"fmt"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
)

// guided opens a folder with a model that says it is a 3B behind llama.cpp.
func guided(t *testing.T, mode string, contents files, steps ...llmtest.Step) *client {
	t.Helper()
	w := newWorld(t, contents, steps...)
	w.model.LookLike(llmtest.Llama{Window: 8192, Parameters: 3e9})
	return w.open(mode)
}

func block(content string) llmtest.Step { return llmtest.Say("```\n" + content + "```") }

func textCall(name, args string) llmtest.Step {
	return llmtest.Say(`<tool_call>{"name": "` + name + `", "arguments": ` + args + `}</tool_call>`)
}

func (c *client) notices() (texts string) {
	for _, entry := range c.entries() {
		if entry.Kind == transcript.Notice {
			texts += entry.About + ": " + entry.Text
		}
	}
	return texts
}

var project = files{
	"conf/app.ini": "[web]\r\nport = 80\r\n\r\n[mail]\r\nport = 80\r\n", "src/a.js": "export const fooBar = 1;\n",
	"src/b.js": "use(fooBar, fooBarBaz);\n", "docs/old.md": "Text\n", "README.md": "See docs/old.md\n", ".env": "MAIL_PORT=canary\n",
}

// manyOrders is a request that no shortcut takes.
const manyOrders = "Change the mail port, update the web port, and fix the README."

func TestGuidanceIsOnOnlyForSmallModelsUnlessChosen(t *testing.T) {
	for _, one := range []struct {
		parameters int64
		setting    string
		on         bool
	}{{3e9, "auto", true}, {8_200_000_000, "auto", true}, {14e9, "auto", false}, {0, "auto", false}, {3e9, "off", false}, {0, "on", true}} {
		w := newWorld(t, project, finished)
		if one.parameters > 0 {
			w.model.LookLike(llmtest.Llama{Window: 8192, Parameters: one.parameters})
		}
		c := w.open("ask")
		c.do("configure", object{"guidance": one.setting}, nil)
		c.say("Which port does mail use?")(transcript.Done)
		if included := fmt.Sprint(c.entries()[0].Included); strings.Contains(included, "conf/app.ini") != one.on {
			t.Errorf("%+v: included %s", one, included)
		}
		wantText(t, w.model.Requests()[0].Body, "!canary")
	}
}

func TestARewriteBecomesAnEditThatPassesTheGate(t *testing.T) {
	c := guided(t, "ask", project, block("[web]\nport = 80\n[mail]\nport = 25 # changed\n"), block("[web]\nport = 80\n\n[mail]\nport = 26\n"))
	wait := c.say("Set the mail port to 25")
	wantText(t, c.answer("once", "").Diffs[0].Unified, "+port = 25")
	wantText(t, wait(transcript.Done).Text, "Changed `conf/app.ini`.")
	c.holds("conf/app.ini", "[web]\r\nport = 80\r\n\r\n[mail]\r\nport = 25\r\n")
	wantText(t, c.model.Requests()[0].Body, "!tool_call", "!canary")

	wait = c.say("Actually, make that 26")
	c.answer("decline", "")
	wantText(t, wait(transcript.Done).Text, "not allowed")
	c.told(2, "port = 25", "Earlier I said: Set the mail port to 25")
	c.wantPaired()
}

func TestADraftThatCannotBeRightChangesNothing(t *testing.T) {
	c := guided(t, "edits", project, block("[web]\nport = 80\n\n[mail]\nport = 99\n"), llmtest.Say("I have updated it.\n```\n[mail]\nport"))
	wantText(t, c.say("Set the mail port to 25")(transcript.Done).Text, "changed nothing")
	c.holds("conf/app.ini", project["conf/app.ini"])
}

func TestSomeRequestsNeedNoModel(t *testing.T) {
	c := guided(t, "edits", project)
	for request, want := range map[string]string{
		"Rename fooBar to total":                              "Changed `src/a.js`, `src/b.js`.",
		"rename old.md to new.md and update the links to it":  "Moved it to `docs/new.md`. Changed `README.md`.",
		"Turn off the staging port":                           "no mention of staging",
		"Send the report to my boss":                          "cannot do that",
		"Change the Postgres port to 5433 in the config file": "no mention of Postgres",
	} {
		c.do("conversation.new", nil, nil)
		wantText(t, c.say(request)(transcript.Done).Text, want)
	}
	c.holds("src/b.js", "use(total, fooBarBaz);\n")
	c.holds("README.md", "See docs/new.md\n")
}

func TestANewFileIsWrittenFromABlock(t *testing.T) {
	c := guided(t, "edits", project, block("- \"a\" \\ b\n"))
	c.say("Create ideas.md in the docs folder with one bullet")(transcript.Done)
	c.holds("docs/ideas.md", "- \"a\" \\ b\n")
}

func TestACallIsForcedUntilSomethingHasChanged(t *testing.T) {
	c := guided(t, "edits", project,
		textCall("edit", `{"path": "conf/app.ini", "old_string": "[web]", "new_string": "[www]"}`),
		llmtest.Say("I've updated app.ini and src/a.js."))
	c.say(manyOrders)(transcript.Done)
	requests := c.model.Requests()
	wantText(t, requests[0].Grammar, "cannot", `"[mail]"`, "!p0", "!delete", "!canary")
	wantText(t, requests[1].Grammar, "p0", "!cannot")
	wantText(t, c.notices(), "claim: Nothing was changed in src/a.js.")
}

func TestTheModelMaySayThatItCannot(t *testing.T) {
	c := guided(t, "edits", project, textCall("cannot", `{"reason": "No values were given."}`))
	wantText(t, c.say(manyOrders)(transcript.Done).Text, "No values were given.")
	wantText(t, c.notices(), "No file was changed")
}

func TestAChangeThatBreaksSyntaxIsSentBack(t *testing.T) {
	c := guided(t, "edits", files{"a.json": `{"mail": 1}`},
		textCall("edit", `{"path": "a.json", "old_string": "1", "new_string": "2,"}`),
		textCall("edit", `{"path": "a.json", "old_string": "1", "new_string": "2"}`), finished)
	c.say(manyOrders)(transcript.Done)
	c.told(2, "Not done", "valid JSON")
	c.holds("a.json", `{"mail": 2}`)
}

func TestAQuestionNeverForcesAChange(t *testing.T) {
	c := guided(t, "edits", project, llmtest.Say("I've updated everything."))
	c.say("What is in this project?")(transcript.Done)
	wantText(t, c.model.Requests()[0].Grammar, "p0", "search", "!edit", "!write")
	wantText(t, c.notices(), "claim: No file was changed")
}

func TestAFalseClaimIsRetriedAndThenMarked(t *testing.T) {
	claim := llmtest.Say("I have now set the port to 25.")
	for setting, requests := range map[string]int{"on": 2, "off": 1} {
		w := newWorld(t, project, claim, claim)
		c := w.open("edits")
		c.do("configure", object{"guidance": setting}, nil)
		c.say("Set the mail port to 25")(transcript.Done)
		if sent := len(w.model.Requests()); sent != requests {
			t.Errorf("guidance %s: %d requests", setting, sent)
		}
		wantText(t, c.notices(), "claim: No file was changed")
	}

	// A request taken for a question is forced once the model claims to have done it.
	c := guided(t, "edits", nil, llmtest.Say("question"), claim, textCall("write", `{"path": "port", "content": "25"}`), finished)
	c.say("the usual port for outgoing post")(transcript.Done)
	wantText(t, c.model.Requests()[2].Grammar, "write", "!p0")
	c.holds("port", "25")
}

func TestContinueGoesOnWithTheRequestWithoutForcingItAgain(t *testing.T) {
	c := guided(t, "edits", project, llmtest.Status(400, "no"), finished)
	c.say("Set the mail port to 25")(transcript.Failed)
	c.say("Continue.")(transcript.Done)
	wantText(t, c.model.Requests()[1].Grammar, "edit", "p0")
}

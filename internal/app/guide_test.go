package app_test

import (
	"strings"
	"testing"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
)

// guidedClient talks to a model that says it is a 3B behind llama.cpp.
type guidedClient struct {
	*client
	small *guidetest.Model
}

// guided opens a folder. The steps answer the requests that are not among the guide's questions.
func guided(t *testing.T, mode string, contents files, steps ...llmtest.Step) guidedClient {
	t.Helper()
	return newWorld(t, contents, steps...).openGuided(mode)
}

func (w *world) openGuided(mode string) guidedClient {
	w.t.Helper()
	small := guidetest.Play(w.t, w.model)
	return guidedClient{w.open(mode), small}
}

// work runs a turn whose steps are of these kinds, and gives the reply.
func (c guidedClient) work(request string, kinds ...string) string {
	c.t.Helper()
	c.small.Kinds(kinds...)
	reply := c.say(request)(transcript.Done).Text
	c.t.Logf("%s → %s", request, reply)
	return reply
}

// sent is all that the model has received.
func (w *world) sent() (bodies string) {
	for _, request := range w.model.Requests() {
		bodies += request.Body
	}
	return bodies
}

func (w *world) holdsAll(contents files) {
	w.t.Helper()
	for name, content := range contents {
		w.holds(name, content)
	}
}

func block(content string) string { return "```\n" + content + "```" }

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

var household = files{"shopping.md": "- tea\r\n- jam\r\n", "bills.txt": "Rent: 500\nWater: 30\n"}

func TestGuidanceIsOnOnlyForSmallModelsUnlessChosen(t *testing.T) {
	for _, one := range []struct {
		parameters int64
		setting    string
		on         bool
	}{{3e9, "auto", true}, {8_200_000_000, "auto", true}, {14e9, "auto", false}, {0, "auto", false}, {3e9, "off", false}, {0, "on", true}} {
		w := newWorld(t, project, finished)
		small := guidetest.Play(t, w.model)
		w.model.LookLike(llmtest.Llama{Window: 8192, Parameters: one.parameters})
		c := w.open("ask")
		c.do("configure", object{"guidance": one.setting}, nil)
		c.say("Which port does mail use?")(transcript.Done)
		if planned := len(small.Asked("plan")) > 0; planned != one.on {
			t.Errorf("%+v: guided is %t", one, planned)
		}
		wantText(t, w.sent(), "!canary", "!Take back the changes")
	}
}

func twoSteps(t *testing.T, mode, second string) (c guidedClient, request string) {
	t.Helper()
	c = guided(t, mode, household)
	c.small.Plans("English", "Change the rent to 550.", "Add milk to shopping.").Kinds("change an entry", "add an entry")
	c.small.Quotes("Rent: 500", "milk").Answers("edit", "To: Rent: 550").Answers("add", second)
	return c, "rent is 550 now, and put milk on the shopping"
}

func TestSeveralStepsAreOneApprovalAndOneUndo(t *testing.T) {
	c, request := twoSteps(t, "ask", "Add: milk\nBelow: - jam")
	wait := c.say(request)
	question := <-c.questions
	if c.holdsAll(household); len(question.Diffs) != 2 {
		t.Fatalf("the user is asked about %+v", question)
	}
	c.do("approve", object{"id": question.ID, "answer": "once"}, nil)
	wantText(t, wait(transcript.Done).Text, "I changed:", "`bills.txt`", "`shopping.md`")
	c.holdsAll(files{"shopping.md": "- tea\r\n- jam\r\n- milk\r\n", "bills.txt": "Rent: 550\nWater: 30\n"})
	c.wantPaired()
	c.do("undo", nil, nil)
	c.holdsAll(household)
}

func TestAStepThatFailsChangesNothing(t *testing.T) {
	for _, second := range []string{"Cannot: There is no list.", "I have added it."} {
		c, request := twoSteps(t, "edits", second)
		wantText(t, c.say(request)(transcript.Done).Text, "No file was changed.", "!I changed", "!I have added")
		c.holdsAll(household)
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	for _, mode := range []string{"ask", "read-only"} {
		c, request := twoSteps(t, mode, "Add: milk\nBelow: - jam")
		wait := c.say(request)
		if mode == "ask" {
			c.answer("decline", "")
		}
		wantText(t, wait(transcript.Done).Text, "No file was changed.", "!I changed")
		c.holdsAll(household)
		c.wantPaired()
	}
}

func TestUndoThatTakesBackOneTurnAtATime(t *testing.T) {
	c := guided(t, "edits", household)
	c.small.Quotes("Rent: 500", "milk").Answers("edit", "To: Rent: 550").Answers("add", "Add: milk\nBelow: - jam")
	c.work("Change the rent to 550", "change an entry")
	c.work("Add milk to shopping.md", "add an entry")
	wantText(t, c.work("no, undo that", "undo"), "took back", "`shopping.md`", "!bills")
	wantText(t, c.small.Last("plan"), "Add milk to shopping.md")
	c.put("bills.txt", "Rent: 600\n")
	wantText(t, c.work("and the other", "undo"), "has changed since")
	c.put("bills.txt", "Rent: 550\nWater: 30\n")
	c.work("now then", "undo")
	c.holdsAll(household)
	wantText(t, c.work("and again", "undo"), "no change left to undo")
}

func TestContinueGoesOnWithTheRequestButDoesNotRepeatIt(t *testing.T) {
	c := guided(t, "edits", household)
	c.small.Kinds("add an entry").Does("add", llmtest.Status(400, "no"), llmtest.Say("Add: milk\nBelow: - jam"), llmtest.Say("Add: more milk\nBelow: - jam"))
	c.say("Add milk to shopping.md")(transcript.Failed)
	c.say("Continue.")(transcript.Done)
	wantText(t, c.small.Last("add"), "Add milk", "!Continue")
	c.say("Continue.")(transcript.Done)
	c.holds("shopping.md", "- tea\r\n- jam\r\n- milk\r\n")
}

func TestAMessageOvertakesAChangeThatWaits(t *testing.T) {
	c := guided(t, "ask", household)
	c.small.Kinds("change an entry").Quotes("Rent: 500").Answers("edit", "To: Rent: 550", "To: Rent: 560")
	wait := c.say("Change the rent to 550")
	<-c.questions
	steered := c.say("sorry, 560")
	wantText(t, c.answer("once", "").Diffs[0].Unified, "+Rent: 560")
	steered(transcript.Done)
	wait(transcript.Done)
	wantText(t, c.small.Last("edit"), "Change the rent to 550", "sorry, 560")
	c.holds("bills.txt", "Rent: 560\nWater: 30\n")
	c.wantPaired()
}

func TestTheReplyIsInTheUsersLanguage(t *testing.T) {
	for language, want := range map[string]string{"German": "Geändert habe ich: `bills.txt`", "Dutch": "Gewijzigd: `bills.txt`"} {
		c := guided(t, "edits", household)
		c.small.Plans(language, "Change the rent to 550.").Quotes("Rent: 500").Answers("edit", "To: Rent: 550").Answers("translate", "Gewijzigd:")
		wantText(t, c.work("Die Miete ist jetzt 550", "change an entry"), want)
	}
}

func TestAReplyIsNeverEmptyAndNonsenseChangesNothing(t *testing.T) {
	kinds := []string{
		"answer a question", "count files", "draw a chart", "change an entry", "add an entry", "remove an entry", "fix code", "replace everywhere",
		"move text to another file", "create a file", "join files", "move files", "delete files", "undo", "run a command", "set a reminder",
		"list all that fit", "fill in a template for each row", "remember for later", "read git history", "small talk", "act in the outside world", "no such kind",
	}
	for _, contents := range []files{nil, {"empty.txt": "", "bills.txt": "Rent: 500\n", "odd.txt": "rent \xff\x00"}} {
		c := guided(t, "edits", contents)
		for _, nonsense := range []string{"", "Rent: ```"} {
			for question := range guidetest.Examples(t) {
				if question != "plan" && question != "words" {
					c.small.Answers(question, nonsense)
				}
			}
			for _, kind := range kinds {
				c.do("conversation.new", nil, nil)
				c.model.Add(llmtest.Say(""), llmtest.Say(""))
				if reply := c.work("the rent", kind); strings.TrimSpace(reply) == "" || strings.Contains(reply, "I changed") {
					t.Errorf("%s, answered with %q, gives %q", kind, nonsense, reply)
				}
			}
		}
		c.holdsAll(contents)
	}
}

func TestAnActOutsideTheFolderIsDeclinedUnlessAFileIsMeant(t *testing.T) {
	c := guided(t, "edits", household)
	wantText(t, c.work("Pay the rent", "act in the outside world"), "cannot do that")
	c.small.Answers("outside", "Needs: a change to the list\nKind: edit").Quotes("Water: 30").Answers("edit", "To: Water: 0")
	c.work("Cancel the water", "act in the outside world")
	c.holds("bills.txt", "Rent: 500\nWater: 0\n")
}

func TestGuidedWatchesAndReminders(t *testing.T) {
	wantText(t, guided(t, "edits", project).work("remind me in 20 minutes", "set a reminder"), "need Alcove's page")

	w := newWorld(t, files{"inbox/a.txt": "a"},
		textCall("watch", `{"source": "inbox", "destination": "outbox", "pattern": "invoice*"}`),
		textCall("schedule", `{"when": "after lunch", "reminder": "Stretch"}`), textCall("schedule", `{"when": "at 14:00", "reminder": "Stretch"}`))
	w.clock = automation.SystemClock()
	c := w.openGuided("ask")
	c.small.Kinds("watch a folder", "set a reminder")
	for _, one := range [][2]string{{"watch inbox and copy only invoices to outbox", "outbox"}, {"remind me to stretch after lunch", "14:00"}} {
		wait := c.say(one[0])
		c.answer("once", "")
		wantText(t, wait(transcript.Done).Text, "Set. ", one[1])
	}
	calls := c.small.Asked(guidetest.Other)
	wantText(t, calls[0].Grammar, "watch", "!schedule")
	wantText(t, calls[2].Last().Content, "not clear when")
}

func TestAFalseClaimOfAnUnguidedModelIsMarked(t *testing.T) {
	for want, steps := range map[string][]llmtest.Step{
		"claim: No file was changed":              {llmtest.Say("I have now set the port to 25.")},
		"claim: No reminder":                      {llmtest.Say("I have set a reminder.")},
		"claim: Nothing was changed in src/a.js.": {edit("conf/app.ini", "[web]", "[www]"), llmtest.Say("I've updated app.ini and src/a.js.")},
		"The model gave no answer":                {llmtest.Say(""), llmtest.Say("")},
		"!claim":                                  {edit("conf/app.ini", "[web]", "[www]"), llmtest.Say("I've updated app.ini.")},
	} {
		c := newWorld(t, project, steps...).open("edits")
		c.say("Go")(transcript.Done)
		wantText(t, c.notices(), want)
	}
}

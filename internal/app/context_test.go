package app_test

import (
	"fmt"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
	"alcove/internal/tool"
	"alcove/internal/tool/notes"
)

func wordy(file int) string {
	var content strings.Builder
	for line := range 100 {
		fmt.Fprintf(&content, "file %d line %d has some words\n", file, line+1)
	}
	return content.String()
}

func TestTheFirstMessageOrients(t *testing.T) {
	contents := files{"CLAUDE.md": "Use tabs.\n", "a/b/deep.txt": "", "big.bin": strings.Repeat("x", 2500)}
	for n := range 90 {
		contents[fmt.Sprintf("d/f%02d", n)] = "x"
	}
	w := newWorld(t, contents, finished, finished)
	c := w.open("ask")
	c.say("One")(transcript.Done)
	c.say("Two")(transcript.Done)
	w.told(1, "Use tabs.", "big.bin 2KB", "d/f77 1B", "!d/f78", "!deep.txt", "and 13 more; list them with tree")
	w.told(2, "!Use tabs.", "!big.bin")

	empty := newWorld(t, nil, finished)
	empty.open("ask").say("Hello")(transcript.Done)
	empty.told(1, "Answer directly", "dropping")
}

func TestEachRequestExtendsTheLast(t *testing.T) {
	w := newWorld(t, files{"a": "<1>\n"}, read("a"), edit("a", "<1>", "<2>"), finished, read("a"), finished)
	w.open("edits").say("One")(transcript.Done)
	w.open("edits").say("Two")(transcript.Done)
	requests := w.model.Requests()
	for i, request := range requests[1:] {
		last := requests[i]
		if fmt.Sprint(request.Tools, request.Messages[:len(last.Messages)]) != fmt.Sprint(last.Tools, last.Messages) {
			t.Errorf("request %d rewrites the prompt", i+2)
		}
	}
}

func TestOldResultsAreStubbedInOneBatch(t *testing.T) {
	w := newWorld(t, nil)
	for n := range 8 {
		w.put(fmt.Sprint("f", n), wordy(n))
		w.model.Add(read(fmt.Sprint("f", n)))
	}
	w.model.Add(write("f0", "replaced"), finished)
	c := w.open("edits")
	c.do("configure", object{"context": 10000}, nil)
	c.say("Go")(transcript.Done)
	if count := strings.Count(c.kinds(), "compaction"); count != 1 {
		t.Errorf("there were %d compactions", count)
	}
	wantText(t, w.model.Requests()[8].Body, "f0, lines 1-100", "removed to save room", "!file 0 line 50", "file 7 line 50")
	w.told(10, "not seen") // what the model can no longer see, it may not overwrite
	var state events.State
	if w.open("ask").do("state", nil, &state); state.Context.Window != 10000 || state.Context.Used < 2000 || state.Context.Used > 7500 {
		t.Errorf("the meter shows %+v", state.Context)
	}
}

func TestASummaryNeverLosesTheRequestOrTheChanges(t *testing.T) {
	w := newWorld(t, files{"AGENTS.md": "rule-58"},
		write("made.txt", wordy(1)+wordy(2)), write("next.txt", wordy(3)), llmtest.Say("summary-9"), finished)
	c := w.open("edits")
	c.do("configure", object{"context": 4500}, nil)
	if outcome := c.say("Reach goal-4410")(transcript.Done); outcome.Text != "That is all." {
		t.Errorf("the answer is %q", outcome.Text)
	}
	requests := w.model.Requests()
	if len(requests[2].Tools) > 0 {
		t.Error("the summary request offers tools")
	}
	wantText(t, requests[3].Messages[1].Content, "goal-4410", "rule-58", "summary-9", "made.txt, next.txt")
	wantText(t, requests[3].Body, "!file 1 line", "file 3 line")
	c.wantPaired()
}

func TestAnOverflowIsRecoveredFrom(t *testing.T) {
	overflow := llmtest.Status(400, "the request exceeds the available context size")
	w := newWorld(t, files{"a": wordy(1), "b": wordy(2), "c": wordy(3), "d": "short"}, read("a"), read("b"), read("c"), read("d"), overflow, finished)
	c := w.open("ask")
	c.say("Go")(transcript.Done)
	wantText(t, w.model.Requests()[5].Body, "!file 1 line 50", "short")

	c.do("conversation.new", nil, nil)
	w.model.Add(overflow)
	wantText(t, c.say("A request that is too long by itself")(transcript.Failed).Text, "context")
}

func TestAServerThatDropsPartOfThePromptIsNoticed(t *testing.T) {
	w := newWorld(t, nil, llmtest.Events(`{"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":2050}}`))
	c := w.open("ask")
	c.say(strings.Repeat("word ", 9000))(transcript.Done)
	wantText(t, c.entries()[2].Text, "2050 tokens", "dropping")
}

func TestNotesReachLaterConversationsOfTheProject(t *testing.T) {
	w := newWorld(t, nil, llmtest.Call("remember", object{"note": "Dates are\nday first."}), finished, finished, finished)
	c := w.open("ask")
	c.say("Remember this")(transcript.Done)
	var list []notes.Note
	c.do("notes.save", object{"text": "Second."}, &list)
	c.do("notes.save", object{"text": "Third."}, nil)
	c.do("notes.save", object{"id": list[1].ID, "text": "Edited."}, &list)
	c.do("notes.delete", list[2], nil)
	c.refused("notes.save", object{"id": "../x", "text": "No."}, "deleted")
	c.refused("notes.save", object{"text": strings.Repeat("x", 301)}, "300")
	c.do("conversation.new", nil, nil)
	c.say("Hello")(transcript.Done)
	w.told(3, "- Dates are day first.\n- Edited.\n", "!Third")
	c.do("project.open", object{"location": "two", "consent": true}, nil)
	c.say("Hello")(transcript.Done)
	w.told(4, "!Dates")
}

// The bound is a budget of 1,600 tokens, at a little less than the 4.45 bytes a token that SmolLM3's tokenizer gives.
// In so small a window, merge waits for a template, cells for a workbook, and script for code.
func TestThePrefixStaysSmall(t *testing.T) {
	w := newWorld(t, files{"a": ""}, finished)
	w.clock = automation.SystemClock()
	w.commitAll()
	c, _ := w.openPaired("ask")
	c.do("configure", object{"context": 8192}, nil)
	c.do("vault.create", vaultPassword, nil)
	c.do("vault.add", object{"name": "Deploy", "value": plantedValue}, nil)
	c.say("?")(transcript.Done)
	if request := w.model.Requests()[0]; len(request.Tools) != len(tool.Builtin)-8 || len(request.Body) > 1600*4.4 {
		t.Errorf("with %d of %d tools a request takes %d bytes", len(request.Tools), len(tool.Builtin), len(request.Body))
	}
}

package app_test

import (
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
)

func TestASmallModelCanMerge(t *testing.T) {
	contents := files{"letter.md": "Dear {{Name}},\n", "people.csv": "Name\nAnn\nBob\n"}
	c := guided(t, "edits", contents, textCall("merge", `{"template": "letter.md", "path": "people.csv", "to": "{Name}.md"}`))
	wantText(t, c.work("Write letter.md to everyone in people.csv", "fill in a template for each row"), "I created:", "`Bob.md`")
	c.holds("Bob.md", "Dear Bob,\n")
}

func TestASmallWindowHasMergeOnceATemplateIsRead(t *testing.T) {
	w := newWorld(t, files{"letter.md": "Dear {{Name}},\n", "people.csv": "Name\nAnn\n"}, llmtest.Call("read", object{"path": "letter.md"}), finished)
	c := w.open("ask")
	c.do("configure", object{"context": 8192}, nil)
	c.say("Write to everyone")(transcript.Done)
	wantText(t, w.model.Requests()[0].Body, "!Fill a template")
	wantText(t, w.model.Requests()[1].Body, "Fill a template")
}

func TestASmallWindowHasAnArgumentOnceAResultNamesIt(t *testing.T) {
	w := newWorld(t, files{"t.csv": "Day\n01/02/2026\n03/04/2026\n"}, llmtest.Call("query", object{"sql": "select max(Day) from 't.csv'"}), finished)
	c := w.open("ask")
	c.do("configure", object{"context": 8192}, nil)
	c.say("The last day?")(transcript.Done)
	wantText(t, w.model.Requests()[0].Body, `!"dates":{`)
	wantText(t, w.model.Requests()[1].Body, `"dates":{`, `!"shorten":{`)
}

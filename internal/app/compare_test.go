package app_test

import (
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
	"alcove/internal/platform/store"
)

func TestAConversationsChangesAreCompared(t *testing.T) {
	w := newWorld(t, files{"a.txt": "one\r\n", "b.txt": "b\n", "gone.bin": "\x00", "mine.txt": "mine\n"},
		edit("a.txt", "one", "two"), write("new.txt", "new\n"), finished,
		edit("a.txt", "two", "three"), edit("b.txt", "b", "B"), llmtest.Call("file", object{"action": "delete", "path": "gone.bin"}), finished)
	c := w.open("all")
	c.gives("conversation.changes", nil, "[]")
	c.say("First")(transcript.Done)
	c.say("Second")(transcript.Done)
	c.saveOver("mine.txt", "edited\n")
	c.saveOver("b.txt", "b\n")
	c.gives("conversation.changes", nil,
		`[{"path":"a.txt","status":"changed"},{"path":"new.txt","status":"added"},{"path":"gone.bin","status":"deleted"}]`)
	c.gives("conversation.compare", at("a.txt"), `{"after":"three\n","before":"one\n","path":"a.txt"}`)
	c.gives("conversation.compare", at("gone.bin"), "Binary file")
	c.refused("conversation.compare", at("mine.txt"), "has not changed")

	w.must(store.DeleteAll(t.Context(), w.store, "journal/"))
	c.gives("conversation.changes", nil, `{"path":"a.txt","status":"changed"}`)
	c.gives("conversation.compare", at("a.txt"), "no longer holds")
	c.gives("conversation.compare", at("new.txt"), `{"after":"new\n","before":""`)
}

func TestAnOpenQuestionIsComparedWhileTheUserWorks(t *testing.T) {
	const far = "far\n1\n2\n3\n4\n"
	w := newWorld(t, files{"a.txt": far + "one\n", "mine.txt": "mine\n"}, edit("a.txt", "one", "two"), finished)
	c := w.open("ask")
	wait := c.say("Go")
	question := <-c.questions
	asked := object{"id": question.ID, "path": "a.txt"}
	c.gives("approval.compare", asked, `"before":"far\n1\n2\n3\n4\none\n"`, `"after":"far\n1\n2\n3\n4\ntwo\n"`)
	c.refused("approval.compare", object{"id": question.ID, "path": "mine.txt"}, "shows no change")
	c.saveOver("mine.txt", "saved in a turn\n")
	c.do("approve", object{"id": question.ID, "answer": agent.Once}, nil)
	if outcome := wait(transcript.Done); len(outcome.Changes) != 1 {
		t.Errorf("the turn changed %v", outcome.Changes)
	}
	c.refused("approval.compare", asked, "no longer open")
}

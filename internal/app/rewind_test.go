package app_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/app/undo"
	"alcove/internal/llm/llmtest"
)

// pointOf names the message with these words in the open conversation.
func (c *client) pointOf(text string) object {
	c.t.Helper()
	entries := c.entries()
	entry := entries[slices.IndexFunc(entries, func(entry transcript.Entry) bool { return entry.Text == text })]
	return object{"conversation": entry.Conversation, "seq": entry.Seq}
}

func (c *client) rewindTo(text string, withFiles bool) (preview undo.RewindPreview, rewound undo.Rewound) {
	c.t.Helper()
	point := c.pointOf(text)
	if c.do("rewind.preview", point, &preview); withFiles {
		point["undo"] = preview.Turns
	}
	c.do("rewind", point, &rewound)
	return preview, rewound
}

func (c *client) answerText(method string, params any) string {
	c.t.Helper()
	var raw json.RawMessage
	c.do(method, params, &raw)
	return string(raw)
}

func TestRewindKeepsTheVersionThatItLeaves(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil, write("a.txt", "1\n"), finished, edit("a.txt", "1", "2"), write("b.txt", "b\n"), finished,
		edit("a.txt", "2", "3"), finished, finished)
	c := w.open("all")
	first := c.say("One")(transcript.Done)
	c.say("Two")(transcript.Done)
	c.say("Three")(transcript.Done)

	preview, rewound := c.rewindTo("Two", true)
	if len(preview.Turns) != 2 || fmt.Sprint(preview.Files) != "[a.txt b.txt]" || len(rewound.Left) > 0 {
		t.Errorf("previewed %+v, and did %+v", preview, rewound)
	}
	w.holds("a.txt", "1\n")
	w.holds("b.txt", absent)
	wantText(t, c.answerText("conversation.entries", nil), "One", "Undid the later changes to a.txt, b.txt", "!Two", "!"+first.Conversation)
	c.say("Otherwise")(transcript.Done)
	c.wantPaired()
	wantText(t, w.model.Requests()[7].Body, "One", "Otherwise", "!Three", "!Undid")

	// A third version of the message parts where the second did, in spite of the notice before it.
	c.rewindTo("Otherwise", false)
	var versions []transcript.Summary
	c.do("conversation.rename", object{"id": first.Conversation, "title": "Counting"}, &versions)
	var forks []string
	for _, version := range versions {
		for _, fork := range version.Forks {
			forks = append(forks, fmt.Sprint(version.Title, fork.Seq))
		}
	}
	if got := strings.Join(forks, " "); len(versions) != 3 || got != "Counting0 Counting6 Counting0 Counting6" {
		t.Errorf("the versions are %+v", versions)
	}

	c.do("conversation.open", object{"id": first.Conversation}, nil)
	wantText(t, c.answerText("conversation.entries", nil), "Two", "Three", "Undid the changes to a.txt")
	wantText(t, c.answerText("undo.history", nil), `"request":"Three"`, `"conversation":"`+first.Conversation)
	var state events.State
	c.do("conversation.delete", object{"id": rewound.Conversation}, &state)
	if keys, _ := w.store.Keys(t.Context(), "conversations/"); len(keys) > 0 || !state.Blank {
		t.Errorf("deleting left %v, and a blank conversation: %t", keys, state.Blank)
	}
	wantText(t, c.answerText("undo.history", nil), "b.txt", "!Three")
}

func TestRewindUndoesOnlyWhatItShouldAndCan(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil, write("a.txt", "a\n"), finished, write("b.txt", "b\n"), write("c.txt", "c\n"), finished)
	c := w.open("all")
	first := c.say("One")(transcript.Done)
	c.say("Two")(transcript.Done)
	for _, seq := range []int{-1, 0, 2, 99} {
		c.refused("rewind", object{"conversation": first.Conversation, "seq": seq}, "not a message")
	}
	c.refused("rewind", object{"conversation": "other", "seq": 1}, "not the open one")

	c.rewindTo("Two", false)
	w.holds("b.txt", "b\n")
	wantText(t, c.answerText("conversation.entries", nil), "Kept the later changes to b.txt, c.txt")

	// The undo of a turn that is kept is kept with it, and that turn is not among the later ones.
	c.do("conversation.open", object{"id": first.Conversation}, nil)
	c.do("undo", object{"turn": first.Turn}, nil)
	c.do("redo", object{"turn": first.Turn}, nil)
	w.put("c.txt", "mine\n")
	if _, rewound := c.rewindTo("Two", true); len(rewound.Left) != 1 {
		t.Errorf("left %+v", rewound.Left)
	}
	w.holds("a.txt", "a\n")
	w.holds("b.txt", absent)
	w.holds("c.txt", "mine\n")
	wantText(t, c.kinds(), "end undo undo notice")
	wantText(t, c.answerText("conversation.entries", nil), "Left c.txt alone")

	_, rewound := c.rewindTo("One", true)
	w.holds("a.txt", absent)
	var state events.State
	w.start().do("project.open", object{"location": "one", "name": "One", "conversation": rewound.Conversation}, &state)
	if state.Conversation != rewound.Conversation || state.Blank {
		t.Errorf("a version without a message opens as %+v", state)
	}
}

func TestConversationsAreFoundAndOpenedByID(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"a.txt": "zebra\n"}, read("a.txt"), llmtest.Say("The rent at Müller’s is due on the first."),
		llmtest.Say("No rent."), finished, finished)
	c := w.open("all")
	lease := c.say("What does the lease say?")(transcript.Done).Conversation
	c.do("conversation.new", nil, nil)
	other := c.say("And the garage?")(transcript.Done).Conversation
	c.say("An afterthought")(transcript.Done)
	_, rewound := c.rewindTo("An afterthought", false)

	for query, want := range map[string][]string{
		"RENT": {rewound.Conversation, lease}, "rent - lease": {lease}, "MU\u0308LLER's": {lease}, "afterthought": {other},
		"zebra": nil, "lease garage": nil, " ": nil,
	} {
		var matches []transcript.Match
		c.do("conversation.search", object{"query": query}, &matches)
		if !slices.EqualFunc(matches, want, func(match transcript.Match, id string) bool { return match.ID == id }) {
			t.Errorf("%q finds %+v, want %v", query, matches, want)
		}
	}
	wantText(t, c.answerText("conversation.search", object{"query": "due first"}), `"seq":4`, `"found":"due","after":" on the first."`)
	c.refused("conversation.search", object{"query": strings.Repeat("a ", 300)}, "at most 500")

	second := w.start()
	var state events.State
	if second.do("project.open", object{"location": "one", "name": "One", "conversation": "../gone"}, &state); !state.Blank {
		t.Errorf("an unknown conversation opens %s", state.Conversation)
	}
	second.do("project.open", object{"location": "one", "name": "One", "conversation": lease}, nil)
	c.do("conversation.open", object{"id": lease}, nil)
	c.say("From the first tab")(transcript.Done)
	second.do("conversation.catchUp", nil, nil)
	wantText(t, second.answerText("conversation.entries", nil), "the lease", "From the first tab")
}

package transcript

import (
	"slices"
	"strings"
	"testing"

	"alcove/internal/llm"
	"alcove/internal/tool"
)

func spell(prompt Prompt) string {
	var messages []string
	for _, message := range prompt.Messages {
		for _, call := range message.Calls {
			message.Text += call.Name + "()"
		}
		messages = append(messages, string(message.Role)+":"+message.Text+strings.Repeat("[image]", len(message.Images)))
	}
	return strings.Join(messages, "|")
}

func numbered(entries ...Entry) []Entry {
	for i := range entries {
		entries[i].Seq = i + 1
	}
	return entries
}

func result(id, text string) Entry { return Entry{Kind: Result, CallID: id, Text: text} }

var longResult = "heading\n" + strings.Repeat("content\n", 50)

func TestEntriesBecomeMessages(t *testing.T) {
	damaged := Entry{Kind: Notice, About: AboutDamage}
	for name, one := range map[string]struct {
		entries []Entry
		want    string
	}{
		"context comes first": {numbered(Entry{Kind: User, Context: "files", Text: "Hi"}), "user:files\n\nHi"},
		"notices, ends and empty replies stay out, and the user's messages are joined": {
			numbered(user("a"), reply(" "), Entry{Kind: Notice, Text: "x"}, Entry{Kind: End, Text: "x"}, Entry{Kind: Undo, Text: "b"}, user("c")),
			"user:a\n\nb\n\nc",
		},
		"a compaction stubs only long results, up to its mark": {
			numbered(user("a"), call("1", "read"), result("1", longResult), call("2", "read"), result("2", "short"),
				call("3", "read"), result("3", longResult), Entry{Kind: Compaction, Through: 5}),
			"user:a|assistant:read()|tool:heading" + stub + "|assistant:read()|tool:short|assistant:read()|tool:" + longResult,
		},
		"the latest summary replaces what it covers": {
			numbered(user("a"), reply("b"), Entry{Kind: Compaction, Through: 1, Text: "old"}, user("c"), reply("d"),
				Entry{Kind: Compaction, Through: 4, Context: "kept", Text: "new"}),
			"user:kept\n\nSummary of the conversation so far:\nnew|assistant:d",
		},
		"a call whose result is lost gets one": {
			numbered(user("a"), call("1", "read"), damaged, reply("b")), "user:a|assistant:read()|tool:" + lostResult + "|assistant:b",
		},
		"a result whose call is lost goes too": {
			numbered(user("a"), damaged, result("1", "x"), reply("b")), "user:a\n\n" + lostMessage + "|assistant:b",
		},
	} {
		if got := spell(Project(one.entries)); got != one.want {
			t.Errorf("%s: got %q, want %q", name, got, one.want)
		}
	}
}

func TestEachEntryOnlyExtendsThePrompt(t *testing.T) {
	entries := numbered(user("a"), call("1", "read"), result("1", longResult), Entry{Kind: User, Steering: true, Text: "b"},
		Entry{Kind: Nudge, Text: "c"}, reply("d"), Entry{Kind: End}, Entry{Kind: Command, Text: "e"}, user("f"))
	for i := range entries {
		if before, after := spell(Project(entries[:i])), spell(Project(entries[:i+1])); !strings.HasPrefix(after, before) {
			t.Errorf("entry %d turns %q into %q", i+1, before, after)
		}
	}
}

func TestAStubCountsAsUnseenAndNamesTheFilesThatItMayStillShow(t *testing.T) {
	for name, want := range map[string][]string{
		"read a": nil, "edit a": {"a"}, "str_replace a": {"a"}, "git a": {"a"}, "git a b": nil, "a_projects_tool a": {"a"},
	} {
		words := strings.Fields(name)
		entry := Entry{Kind: Result, Name: words[0], Text: longResult, Sources: words[1:], Seen: []tool.SeenRange{{Path: "a", First: 1, Last: 9}}}
		if prompt := Project(numbered(entry, Entry{Kind: Compaction, Through: 1})); len(prompt.Seen) > 0 || !slices.Equal(prompt.Files, want) {
			t.Errorf("%s leaves %v seen and the files %q", name, prompt.Seen, prompt.Files)
		}
	}
}

func TestImagesStayOutOnceTheyHaveBeenRefused(t *testing.T) {
	message := Entry{Kind: User, Attachments: []Attachment{{Path: "a.png", Sent: SentImage, Image: &llm.Image{ID: "1"}}}}
	entries := numbered(message, Entry{Kind: Notice, About: AboutImages})
	if prompt := Project(entries[:1]); !strings.HasSuffix(spell(prompt), wordlessRequest+"[image]") || len(prompt.Files) != 1 {
		t.Errorf("before the notice: %+v", prompt)
	}
	if prompt := Project(entries); strings.Contains(spell(prompt), "[image]") || len(prompt.Files) > 0 {
		t.Errorf("after the notice: %+v", prompt)
	}
}

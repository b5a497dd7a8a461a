package transcript

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"alcove/internal/llm"
	"alcove/internal/platform/store"
	"alcove/internal/tool"
)

// newConversations has a clock that moves on by a second whenever it is read.
func newConversations() Conversations {
	now := time.Unix(0, 0)
	return Conversations{Store: store.NewMemory(), Project: "p", Announce: func(Entry) {}, Now: func() time.Time {
		now = now.Add(time.Second)
		return now
	}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func add(t *testing.T, log *Log, entries ...Entry) *Log {
	t.Helper()
	for _, entry := range entries {
		must(t, log.Append(t.Context(), entry))
	}
	return log
}

func user(text string) Entry  { return Entry{Kind: User, Text: text} }
func reply(text string) Entry { return Entry{Kind: Assistant, Text: text} }

func call(id, name string) Entry {
	return Entry{Kind: Assistant, Calls: []llm.Call{{ID: id, Name: name, Args: json.RawMessage(`{"path":"a.txt"}`)}}}
}

func TestEntriesAreStoredBeforeTheyAreAnnouncedAndOpenInOrder(t *testing.T) {
	c := newConversations()
	announced := 0
	c.Announce = func(entry Entry) {
		announced++
		stored, err := c.Open(t.Context(), "c")
		must(t, err)
		if entries := stored.Entries(); len(entries) != announced || entry.Seq != announced || entries[announced-1].Text != entry.Text {
			t.Errorf("entry %d was announced as %+v while the store held %+v", announced, entry, entries)
		}
	}
	log := c.Begin("c")
	for i := range 12 {
		add(t, log, user(fmt.Sprint(i)))
	}
	if announced != 12 {
		t.Errorf("%d entries were announced", announced)
	}
}

type fullStore struct{ store.Store }

func (fullStore) Put(context.Context, string, []byte) error { return errors.New("full") }

func TestAnEntryThatCannotBeStoredNeverHappened(t *testing.T) {
	c := newConversations()
	c.Store, c.Announce = fullStore{c.Store}, func(Entry) { t.Error("it was announced") }
	log := c.Begin("c")
	if err := log.Append(t.Context(), user("Hello")); err == nil || len(log.Entries()) > 0 {
		t.Errorf("got %v and %+v", err, log.Entries())
	}
}

func TestALogFollowsAnotherTab(t *testing.T) {
	c := newConversations()
	theirs := add(t, c.Begin("c"), user("one"))
	ours, err := c.Open(t.Context(), "c")
	must(t, err)
	add(t, theirs, reply("two"), user("three"))
	must(t, ours.CatchUp(t.Context()))
	if got := spell(Project(add(t, ours, reply("four")).Entries())); got != "user:one|assistant:two|user:three|assistant:four" {
		t.Errorf("got %q", got)
	}
	must(t, c.Delete(t.Context(), "c"))
	if keys, _ := c.Store.Keys(t.Context(), ""); len(keys) > 0 || ours.CatchUp(t.Context()) == nil {
		t.Errorf("the deleted conversation goes on, or leaves %q", keys)
	}
}

func TestConversationsAreListedByTheirLatestRequestAndNamedByTheirFirst(t *testing.T) {
	c := newConversations()
	first := add(t, c.Begin("a"), user("The\n first"))
	add(t, c.Begin("b"), user("The second"))
	add(t, first, user("More"))
	all, err := c.List(t.Context())
	if must(t, err); len(all) != 2 || all[0].Title != "The first" || all[1].Title != "The second" {
		t.Errorf("got %+v", all)
	}
}

func TestDisplaysAreNotStoredAndYetEveryCallHasOne(t *testing.T) {
	c := newConversations()
	var announced []Entry
	c.Announce = func(entry Entry) { announced = append(announced, entry) }
	log := add(t, c.Begin("c"), user("Look"), call("1", "read_file"))
	stored, err := c.Store.Get(t.Context(), log.key(2))
	if must(t, err); strings.Contains(string(stored), "displays") {
		t.Errorf("the store holds %s", stored)
	}
	opened, err := c.Open(t.Context(), "c")
	must(t, err)
	want := tool.Display{Verb: "Read", Icon: "file", Subject: "a.txt", Path: "a.txt"}
	for _, entries := range [][]Entry{announced, opened.Entries()} {
		if got := entries[1].Displays; len(got) != 1 || got[0] != want {
			t.Errorf("got %+v", got)
		}
	}
}

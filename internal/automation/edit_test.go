package automation

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/platform/store"
)

func TestAMistypedFolderIsNamedAndCanBeMended(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "mail/inbx", Destination: "out"})
	w.put("mail/inbox/a.txt:1", "mail/outbox/b.txt:2")
	w.pass(3)
	if why := w.first("blocked", 0, 0).Why; !strings.Contains(why, "mail/inbx/ does not exist. Did you mean mail/inbox/?") {
		t.Errorf("it says %q", why)
	}
	w.edit(Order{Kind: Watch, Source: "mail/inbox", Destination: "out"})
	w.pass(3)
	w.holds("out", "a.txt:1")
	w.first("active", 1, 0)
	w.must(os.RemoveAll(filepath.Join(w.dir, "mail")))
	w.pass(3)
	w.first("blocked", 1, 0)
}

func TestAnEditedWatchKeepsItsOutputs(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "in", Destination: "out", Pattern: "xlsx"})
	w.put("in/a.xlsx:s=1", "in/b.txt:2")
	w.pass(4)
	w.edit(inToOut)
	w.pass(4)
	w.first("active", 2, 0)
	w.edit(Order{Kind: Watch, Source: "in", Destination: "other"})
	w.put("in/a.xlsx:s=11")
	w.pass(4)
	w.holds("out", "a.csv:1", "b.txt:2")
	w.holds("other", "a.csv:11", "b.txt:2")
	w.edit(inToOut)
	w.pass(4)
	w.holds("out", "a.csv:11", "b.txt:2")
	w.first("active", 6, 0)
}

func TestAWatchThatIsMadeAgainOwnsItsOutputs(t *testing.T) {
	w := newWorld(t, inToOut)
	w.put("in/a.xlsx:s=1", "in/b.xlsx:s=2", "in/c.txt:3")
	w.pass(4)
	w.remove()
	w.reload()
	w.put("in/a.xlsx:s=11", "in/b.xlsx:s=22", "out/b.csv:mine")
	w.must(os.Remove(filepath.Join(w.dir, "out/c.txt")))
	w.add(Order{Kind: Watch, Source: "in", Destination: "out", Pattern: "xlsx, txt"})
	w.pass(4)
	w.holds("out", "a.csv:11", "b.csv:mine", "c.txt:3")
	w.first("active", 3, 1)
}

func TestNoPromptIsRepeatedAfterAnEditOrADelete(t *testing.T) {
	w := newWorld(t, Order{Kind: Watch, Source: "in", Prompt: "Summarise it"})
	w.put("in/a.txt:1")
	w.pass(4)
	shorter := Order{Kind: Watch, Source: "in", Prompt: "Summarise it briefly"}
	w.edit(shorter)
	w.pass(4)
	w.remove()
	w.add(shorter)
	w.pass(4)
	if w.prompts.Load() != 1 {
		t.Errorf("the prompt ran %d times", w.prompts.Load())
	}
}

func TestOnlyTheLastDeletedWatchesAreRemembered(t *testing.T) {
	w := newWorld(t, inToOut)
	w.put("in/a.txt:1")
	w.pass(4)
	for i := range maxRetired + 1 {
		w.remove()
		w.add(Order{Kind: Watch, Source: "in", Destination: fmt.Sprint("out", i)})
	}
	pages, err := w.store.Keys(t.Context(), "automations/seen/")
	w.must(err)
	deleted, err := w.store.Keys(t.Context(), retiredPrefix)
	if w.must(err); len(pages) > 0 || len(deleted) != maxRetired {
		t.Errorf("the store holds %q and %d deleted watches", pages, len(deleted))
	}
}

func TestAWorkbookThatGainsOrLosesItsSheetsLeavesNoStaleCSV(t *testing.T) {
	w := newWorld(t, inToOut)
	w.put("in/a.xlsx:x=1", "in/b.xlsx:x=2", "in/c.xlsx:x=3", "out/b-y.csv:theirs")
	w.pass(4)
	w.put("in/a.xlsx:x=11;y=4", "in/b.xlsx:x=22;y=5", "in/c.xlsx:x=")
	w.pass(4)
	w.holds("out", "a-x.csv:11", "a-y.csv:4", "a.csv.old:1", "b-x.csv:22", "b-y.csv:theirs", "b.csv.old:2", "c.csv.old:3")
}

func TestEditingAReminderKeepsItsTimeAndStopPausesIt(t *testing.T) {
	w := newWorld(t, Order{Kind: Schedule, When: "every 20 minutes", Reminder: "Strech"})
	due := w.first("active", 0, 0).Next
	w.now.Add(10 * minute)
	w.edit(Order{Kind: Schedule, When: "every 20 minutes", Reminder: "Stretch"})
	w.now.Add(10 * minute)
	w.pass(2)
	w.first("active", 1, 1)
	if notice := w.notices[0]; notice.Due != due || notice.Text != "Stretch" || !notice.Repeats || notice.Project != "p" {
		t.Errorf("got %+v", notice)
	}
	w.must(w.tabs[1].Stop(t.Context(), w.notices[0].ID))
	w.now.Add(hour)
	w.pass(2)
	w.first("paused", 1, 1)
}

func TestAScriptFromABackupIsNotApproved(t *testing.T) {
	w := newWorld(t)
	w.put("go.js:1", "in/a.txt:1")
	item := w.draft(Order{Kind: Watch, Source: "in", Script: "go.js"})
	item.ID = "a"
	record, err := format.Encode(itemKey("p", "a"), item)
	w.must(err)
	_, err = w.tabs[1].Import(t.Context(), "p", []store.Record{record})
	w.must(err)
	w.must(w.tabs[1].Pause(t.Context(), "p", "a", false))
	w.pass(4)
	if why := w.first("blocked", 0, 0).Why; !strings.Contains(why, "approve") {
		t.Errorf("it says %q", why)
	}
}

// The records are those that the last release stored for a watch that had converted two workbooks, and for a reminder.
func TestReleasedRecordsOpenWhole(t *testing.T) {
	raw, err := os.ReadFile("testdata/format1.json")
	w := newWorld(t)
	var records map[string]json.RawMessage
	w.must(err)
	w.must(json.Unmarshal(raw, &records))
	for key, value := range records {
		w.must(w.store.Put(t.Context(), key, value))
	}
	w.put("in/a.xlsx:s=11", "out/a.csv:1", "in/b.xlsx:s=2", "out/b.csv:2")
	w.must(os.Chtimes(filepath.Join(w.dir, "in/b.xlsx"), time.Time{}, time.UnixMilli(1e12)))
	w.now.Add(20 * minute)
	w.pass(4)
	w.holds("out", "a.csv:11", "b.csv:2")
	if w.first("active", 3, 1); w.notices[0].Text != "Stretch" {
		t.Errorf("got %+v", w.notices)
	}
}

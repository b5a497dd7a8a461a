package app_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
)

// cut truncates a stored record, and gives what is left of it.
func (w *world) cut(key string) []byte {
	w.t.Helper()
	raw, err := w.store.Get(w.t.Context(), key)
	w.must(err)
	w.must(w.store.Put(w.t.Context(), key, raw[:len(raw)/2]))
	return raw[:len(raw)/2]
}

func TestTheProjectOpensWhicheverRecordIsCut(t *testing.T) {
	w := newWorld(t, nil, write("a", "1"), finished)
	w.clock = automation.SystemClock()
	c := w.open("edits")
	first := c.say("Write a")(transcript.Done)
	c.do("notes.save", object{"text": "Be brief"}, nil)
	c.do("automations.save", object{"kind": "schedule", "when": "in 20 minutes", "reminder": "Tea"}, nil)
	keys, err := w.store.Keys(t.Context(), "")
	w.must(err)
	records := map[string][]byte{"journal/one/intent": []byte(`{"v":1,"data":{"step":{"path":"a"}}}`)}
	for _, key := range keys {
		records[key], _ = w.store.Get(t.Context(), key)
	}
	for _, key := range slices.Sorted(maps.Keys(records)) {
		if strings.Contains(key, "/blobs/") {
			continue // a file's bytes, which undo checks by their hash
		}
		t.Run(key, func(t *testing.T) {
			visit := newWorld(t, files{"a": "1"}, write("b", "2"), finished)
			visit.clock = w.clock
			for name, value := range records {
				visit.must(visit.store.Put(t.Context(), name, value))
			}
			left := visit.cut(key)
			c := visit.open("edits")
			if outcome := c.say("Write b")(transcript.Done); outcome.Conversation != first.Conversation {
				t.Error("the conversation was not taken up")
			}
			visit.holds("b", "2")
			for _, method := range []string{"notes.list", "automations.check", "automations.list", "ledger.list", "permissions.list", "undo"} {
				c.do(method, nil, nil)
			}
			visit.holds("b", absent)
			_ = c.begin("changes", object{"turn": first.Turn})(nil) // it reads the old steps, and may rightly refuse
			if strings.HasPrefix(key, "grants/") && len(c.state().Damaged) == 0 {
				return // opening the folder has just granted the same again
			}
			damaged := c.state().Damaged
			if len(damaged) != 1 || damaged[0].Key != key || !strings.Contains(damaged[0].KeptAs, key) {
				t.Fatalf("the user is told %+v", damaged)
			}
			if kept, _ := visit.store.Get(t.Context(), damaged[0].KeptAs); !bytes.Equal(kept, left) {
				t.Errorf("%q was kept as %q", left, kept)
			}
		})
	}
}

func TestDamageWidensNoPermission(t *testing.T) {
	w := newWorld(t, nil, write("a", "1"), finished, write("b", "2"), finished)
	c := w.open("ask")
	wait := c.say("Go")
	c.answer("always", "")
	wait(transcript.Done)
	grants, err := w.store.Keys(t.Context(), "grants/one/")
	w.must(err)
	w.cut(grants[slices.IndexFunc(grants, func(key string) bool { return strings.Contains(key, "/change-") })])
	wait = c.say("More")
	c.answer("decline", "")
	wait(transcript.Done)
	wantText(t, c.state().Damaged[0].Key, "grants/one/change-")

	w.cut("settings")
	for _, c := range []*client{w.start(), w.start(), c} {
		if got := c.state().Settings; got.PermissionMode != policy.ModeReadOnly || !got.LocalOnly {
			t.Errorf("damaged settings became %+v", got)
		}
	}
}

func TestNewerSettingsAreNeitherObeyedLooselyNorReplaced(t *testing.T) {
	w := newWorld(t, nil, write("a", "1"), finished)
	c := w.open("edits")
	w.must(store.Format(2).Save(t.Context(), w.store, "settings", "later"))
	c.refused("configure", object{"context": 4096}, "newer version")
	c.say("Go")(transcript.Done)
	w.holds("a", absent)
	kept, _ := w.store.Get(t.Context(), "settings")
	wantText(t, string(kept), "later")
}

func TestADamagedVaultStaysAndIsNotReplaced(t *testing.T) {
	w := newWorld(t, nil)
	w.must(w.store.Put(t.Context(), "vault", []byte(`{"v":1,"da`)))
	c := w.open("ask")
	c.refused("vault.unlock", object{"password": "a long enough password"}, "damaged")
	c.refused("vault.create", object{"password": "a long enough password"})
	if kept, _ := w.store.Get(t.Context(), "vault"); string(kept) != `{"v":1,"da` {
		t.Errorf("the vault is now %q", kept)
	}
}

func TestALostMountsNameGoesToNoOtherFolder(t *testing.T) {
	w := newMountWorld(t, nil, llmtest.Say("Hello."))
	var before, after events.State
	w.visit("one", "").do("mount.add", object{"location": "first", "name": "photos"}, &before)
	w.cut("mounts/one")
	w.visit("one", "").do("mount.add", object{"location": "second", "name": "photos"}, &after)
	if len(after.Mounts) != 2 || after.Mounts[1].Path == before.Mounts[1].Path || len(after.Damaged) != 1 {
		t.Errorf("%+v became %+v", before.Mounts, after)
	}
}

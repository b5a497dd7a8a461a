package app_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/automation"
)

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	for ; !done(); time.Sleep(5 * time.Millisecond) {
		if t.Context().Err() != nil {
			t.FailNow()
		}
	}
}

// waitsForTheVault returns once the core says so, and checks that nothing more was sent.
func (c *client) waitsForTheVault(requests int) (state events.State) {
	c.t.Helper()
	eventually(c.t, func() bool {
		c.do("vault.check", nil, &state)
		return state.Activity != nil && strings.Contains(state.Activity.Label, "unlock the vault")
	})
	if !state.Vault.Needed || len(c.model.Requests()) != requests {
		c.t.Fatalf("%+v after %d requests", state.Vault, len(c.model.Requests()))
	}
	return state
}

func TestANewTabSendsNothingUntilItCanMask(t *testing.T) {
	w := newWorld(t, files{"a.txt": "see " + plantedValue, "b.txt": "see Zq-later"}, read("a.txt"), finished, read("b.txt"), finished)
	first := w.open("ask")
	first.plant()

	second := w.open("ask")
	stopped := second.begin("prompt", object{"text": "Not " + plantedValue})
	second.waitsForTheVault(0)
	second.do("cancel", nil, nil)
	if err := stopped(nil); err == nil || !strings.Contains(err.Error(), "Nothing was sent") || len(second.entries()) > 0 {
		t.Fatalf("stopping gave %v and %d entries", err, len(second.entries()))
	}
	ended := second.say("Read it")
	if state := second.waitsForTheVault(0); !slices.Equal(state.Queued, []string{"Read it"}) {
		t.Errorf("the waiting message is %q", state.Queued)
	}
	second.do("vault.unlock", vaultPassword, nil)
	ended(transcript.Done)
	w.told(2, marker)

	second.do("vault.lock", nil, nil)
	first.do("vault.add", object{"name": "Later", "value": "Zq-later"}, nil)
	ended = second.say("And the other")
	second.waitsForTheVault(2)
	second.do("vault.unlock", vaultPassword, nil)
	ended(transcript.Done)
	w.told(4, "[secret:Later]")
	w.wantNowhere(planted, "conversations/")
}

func TestAnAutomationWaitsForTheVault(t *testing.T) {
	w := newWorld(t, files{"a.txt": "see " + plantedValue}, read("a.txt"), finished)
	w.open("ask").plant()
	var now atomic.Int64
	w.clock = automation.SystemClock()
	now.Store(w.clock.Now())
	w.clock.Now = now.Load
	c := w.open("ask")
	c.do("automations.save", object{"kind": "schedule", "when": "in 20 minutes", "prompt": "Tidy up"}, nil)
	now.Add(3600 * 1000)
	eventually(t, func() bool {
		var list any
		c.do("automations.check", nil, nil)
		c.do("automations.list", nil, &list)
		return strings.Contains(fmt.Sprint(list), "until it is unlocked")
	})
	if len(w.model.Requests()) > 0 {
		t.Fatal("it did not wait")
	}
	c.do("vault.unlock", vaultPassword, nil)
	eventually(t, func() bool {
		now.Add(1000)
		c.do("automations.check", nil, nil)
		return len(w.model.Requests()) == 2
	})
	w.told(2, marker)
}

func TestWhatWasStoredEarlierIsMaskedOnceItIsASecret(t *testing.T) {
	w := newWorld(t, files{"a.txt": plantedValue}, read("a.txt"), finished)
	c := w.open("ask")
	c.say("Is it " + plantedValue)(transcript.Done)
	kinds := c.kinds()
	c.plant()
	eventually(t, func() bool {
		values, err := w.store.Values(t.Context(), "conversations/")
		return err == nil && !bytes.Contains(bytes.Join(values, nil), []byte(planted))
	})
	if again := w.open("ask"); again.kinds() != kinds || again.entries()[0].Text != "Is it "+marker {
		t.Errorf("the conversation is now %+v", again.entries())
	}
}

func TestAVaultOfTheFirstReleaseIsProtected(t *testing.T) {
	w := newWorld(t, files{"a.txt": "see sample-key-0123456789"}, read("a.txt"), finished)
	record, err := os.ReadFile("../privacy/vault/testdata/version1.json")
	w.must(err)
	w.must(w.store.Put(t.Context(), "vault", record))
	c := w.open("ask")
	ended := c.say("Read it")
	c.waitsForTheVault(0)
	c.do("vault.unlock", object{"password": "caf\u00e9 au lait"}, nil)
	ended(transcript.Done)
	w.told(2, "see [secret:Server key]")
}

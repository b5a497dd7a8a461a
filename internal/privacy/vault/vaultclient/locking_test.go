package vaultclient_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/privacy/vault/vaultclient"
)

func TestLocksAfterFiveIdleMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := openTab(t, "a", "value")
		time.Sleep(4*time.Minute + time.Second)
		b.ok(b.list())
		if got, want := b.Status().LocksAt, time.Now().Add(5*time.Minute).UnixMilli(); got != want {
			t.Errorf("it locks at %d, want %d", got, want)
		}
		time.Sleep(5*time.Minute - time.Second/2)
		b.ok(b.Check(t.Context()))
		if b.is(vaultclient.Open); len(b.Names()) != 1 {
			t.Errorf("the names are %v", b.Names())
		}
		time.Sleep(6 * time.Second)
		synctest.Wait()
		if last := b.requests[len(b.requests)-1]; b.announced[len(b.announced)-1] != vaultclient.Locked || last.name != "lock" {
			t.Errorf("left alone, it announced %v and last asked for %s", b.announced, last.name)
		}
	})
}

func TestEachEndWatchesItsOwnClock(t *testing.T) {
	for name, skews := range map[string][2]time.Duration{
		"the core wakes": {3 * time.Hour, 0}, "the module wakes": {0, 3 * time.Hour},
		"the core's is set back": {-time.Minute, 0}, "the module's is set back": {0, -time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			b := openTab(t, "a", "value")
			b.coreSkew, b.moduleSkew = skews[0], skews[1]
			b.refuses("locked", b.list)
			b.coreSkew, b.moduleSkew = 0, 0
			if b.is(vaultclient.Locked); b.hasKey() {
				t.Error("the module kept the key")
			}
		})
	}
}

func TestSmallCorrectionOfTheClockIsHarmless(t *testing.T) {
	b := openTab(t, "a", "value")
	b.coreSkew, b.moduleSkew = -time.Second, -time.Second
	b.holds("a=value")
}

func TestDeadModuleMeansLocked(t *testing.T) {
	ctx, b := t.Context(), openTab(t, "a", "value")
	b.restartModule()
	b.ok(b.Check(ctx))
	b.is(vaultclient.Locked)
	b.ok(b.Unlock(ctx, password))
	b.crash = errors.New("the vault module stopped")
	b.refuses("locked", func() error { return b.add("b", "value") })
	b.is(vaultclient.Locked)
	b.refuses("", func() error { return b.Unlock(ctx, password) })
	b.crash = nil
	b.ok(b.Unlock(ctx, password))
	b.holds("a=value")
}

func TestCancellingDoesNotReachTheModule(t *testing.T) {
	b := openTab(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := b.Add(ctx, "a", "value", "", false)
	b.ok(err)
	b.holds("a=value")
}

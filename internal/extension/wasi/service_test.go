package wasi

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
	"alcove/internal/extension/wasi/wasiapi"
	"alcove/internal/extension/wasi/wasitest"
	"alcove/internal/module"
)

func request(code []byte, args ...string) wasiapi.Command {
	return wasiapi.Command{Hash: fmt.Sprintf("%x", sha256.Sum256(code)), Args: append([]string{"guest"}, args...), Seconds: 120, MemoryMB: 32}
}

func TestEndlessGuestsAreStopped(t *testing.T) {
	service, probe := New("").Module(), wasitest.Build(t, wasitest.Probe)
	for _, c := range []struct {
		code       []byte
		verb, want string
		limit      func(*wasiapi.Command)
	}{
		{wasitest.Spin, "spin", "time limit", func(h *wasiapi.Command) { h.Seconds = 1 }},
		{wasitest.Branch, "branch", "time limit", func(h *wasiapi.Command) { h.Seconds = 1 }},
		{wasitest.Hoard, "hoard", "32 MB of memory", nil},
		{probe, "done", "1 MB of memory", func(h *wasiapi.Command) { h.MemoryMB = 1 }},
		{probe, "sleep", "time limit", nil},
		{probe, "flood", "1 MB of output", nil},
		{probe, "fill", "128 MB written", nil},
		{probe, "litter", "10000 new files", nil},
		{probe, "leak", "1024 open files", nil},
		{[]byte("\x00asm\x01\x00\x00\x00"), "library", "no _start", nil},
		{wasitest.Spin[:20], "cut", "cannot be compiled", nil},
	} {
		asked := request(c.code, c.verb)
		if c.limit != nil {
			c.limit(&asked)
		}
		if _, err := wasiapi.Run(t.Context(), service, c.code, asked); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.verb, err, c.want)
		}
	}
}

// stopping cancels as the guest is handed over to run.
type stopping struct {
	module.Server
	cancel func()
}

func (s stopping) Call(ctx context.Context, name, function string, request module.Message) (module.Message, error) {
	if function == wasiapi.Execute.Name {
		go s.cancel()
	}
	return s.Server.Call(ctx, name, function, request)
}

func TestStopEndsAGuestAndLeavesTheServiceWorking(t *testing.T) {
	service := New("").Module()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := wasiapi.Run(ctx, stopping{service, cancel}, wasitest.Spin, request(wasitest.Spin)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	for _, code := range [][]byte{wasitest.Trap, wasitest.Table} {
		reply, err := wasiapi.Run(t.Context(), service, code, request(code))
		if err != nil || reply.Status == 0 || !strings.Contains(string(reply.Output), "unreachable") {
			t.Errorf("a trap gave status %d, %q, %v", reply.Status, reply.Output, err)
		}
	}
}

func TestOldModulesAreUnloadedAndComeBack(t *testing.T) {
	service := New("")
	for i := range byte(2 * (keptModules + 1)) {
		code := append([]byte(string(wasitest.Idle)), 0, 3, 1, 'a'+i%(keptModules+1), 0) // a custom section tells them apart
		if _, err := wasiapi.Run(t.Context(), service.Module(), code, request(code)); err != nil || len(service.compiled) > keptModules {
			t.Fatalf("run %d: %v, with %d modules kept", i, err, len(service.compiled))
		}
	}
}

func TestADamagedCacheIsRebuilt(t *testing.T) {
	dir := t.TempDir()
	for round, want := range []int{1, 0, 1} {
		if _, err := wasiapi.Run(t.Context(), New(dir).Module(), wasitest.Idle, request(wasitest.Idle)); err != nil {
			t.Fatal(err)
		}
		cached, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
		if len(cached) < want || want == 0 && len(cached) > 0 {
			t.Fatalf("round %d left %q", round, cached)
		}
		for _, file := range cached {
			if data, _ := os.ReadFile(file); len(data) > 0 {
				_ = os.WriteFile(file, data[:len(data)/2], 0o600)
			}
		}
	}
}

func FuzzRestrain(f *testing.F) {
	f.Add(wasitest.Table)
	f.Fuzz(func(t *testing.T, code []byte) {
		if once, err := restrain(code); err == nil {
			if _, err := restrain(once); err != nil || len(once) > 3*len(code) {
				t.Errorf("%x became %x: %v", code, once, err)
			}
		}
	})
}

func BenchmarkExample(b *testing.B) {
	code, cache := wasitest.Build(b, wasitest.Example), b.TempDir()
	asked := request(code, "a.json")
	asked.Files = []documentapi.File{{Path: "a.json", Data: []byte(wasitest.SampleJSON)}}
	call := func(b *testing.B, service *Service) {
		if reply, err := wasiapi.Run(b.Context(), service.Module(), code, asked); err != nil || len(reply.Files) != 1 {
			b.Fatalf("%s, %v", reply.Output, err)
		}
	}
	warm := New(cache)
	call(b, warm)
	for name, service := range map[string]func() *Service{
		"first":  func() *Service { return New("") },
		"cached": func() *Service { return New(cache) },
		"later":  func() *Service { return warm },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call(b, service())
			}
		})
	}
}

package tool

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"alcove/internal/app/native"
	"alcove/internal/index/search/searchtest"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// bench is a real directory and a model's view of it, with every permission given.
type bench struct {
	t   *testing.T
	dir string
	env *Env
}

func newBench(t *testing.T, files map[string]string) *bench {
	t.Helper()
	b := &bench{t: t, dir: t.TempDir()}
	for name, content := range files {
		b.put(name, content)
	}
	disk, err := workspace.OpenDisk(b.dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = disk.Close() })
	b.env = &Env{
		Files: disk, Search: searchtest.Fresh{Files: disk}, Modules: native.Modules, Turn: "turn", Budget: BudgetFor(8192),
		Journal: journal.New(disk, store.NewMemory(), "project", journal.DefaultLimits),
	}
	return b
}

func (b *bench) put(name, content string) {
	b.t.Helper()
	file := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		b.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) plan(name, args string) (Plan, error) {
	found, err := Offered().WithoutPage().Find(name)
	if err != nil {
		return Plan{}, err
	}
	return found.Plan(b.t.Context(), b.env, json.RawMessage(args))
}

func (b *bench) call(name, args string) (text string, ok bool) {
	plan, err := b.plan(name, args)
	var result Result
	if err == nil {
		result, err = plan.Apply(b.t.Context())
	}
	if err != nil {
		return err.Error(), false
	}
	b.env.Seen = slices.Concat(b.env.Seen, result.Authored, result.Seen)
	return result.Text, true
}

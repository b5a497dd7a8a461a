package overlay

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/workspace"
)

// shouting is a Screen that can be seen at work.
type shouting struct{}

func (shouting) Mask(_ context.Context, _ string, raw []byte) ([]byte, error) {
	return bytes.ReplaceAll(raw, []byte("quiet"), []byte("LOUDER")), nil
}

func (shouting) Suspects(string, []byte) bool { return false }

type fataler interface{ Fatal(args ...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t fataler, files map[string]string) *workspace.Memory {
	ctx, memory := context.Background(), workspace.NewMemory()
	for name, content := range files {
		dir := "."
		for part := range strings.SplitSeq(path.Dir(name), "/") {
			if dir = path.Join(dir, part); dir != "." {
				must(t, memory.Mkdir(ctx, dir, 0))
			}
		}
		must(t, memory.Write(ctx, name, []byte(content), 0))
	}
	return memory
}

func snapshot(t fataler, files workspace.FS, dir string) map[string]string {
	all := map[string]string{}
	entries, err := files.List(context.Background(), dir)
	must(t, err)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name)
		if entry.Kind == workspace.Dir {
			all[name+"/"] = ""
			maps.Copy(all, snapshot(t, files, name))
			continue
		}
		data, err := files.Read(context.Background(), name)
		must(t, err)
		all[name] = string(data)
	}
	return all
}

// take makes a step as a case-blind disk would, on which nothing may be in the way.
func take(t *rapid.T, files workspace.FS, step Step, before map[string]string) {
	ctx := context.Background()
	if step.Action != Delete && step.Action != RemoveDir && step.Replaces == "" {
		if spelled, _ := workspace.Resolve(ctx, files, step.Path); workspace.Exists(ctx, files, spelled) {
			t.Fatalf("%s is in the way of %+v", spelled, step)
		}
	}
	if held, _ := files.Read(ctx, step.Path); step.Replaces != "" && string(held) != before[step.Replaces] {
		t.Fatalf("%+v would do away with %q", step, held)
	}
	switch step.Action {
	case Write:
		must(t, files.Write(ctx, step.Path, step.Data, 0))
	case Copy:
		must(t, files.Write(ctx, step.Path, []byte(before[step.Origin]), 0))
	case Move, Park:
		must(t, files.Rename(ctx, step.From, step.Path))
	case MakeDir:
		must(t, files.Mkdir(ctx, step.Path, 0))
	case Delete, RemoveDir:
		must(t, files.Remove(ctx, step.Path))
	}
}

func TestTheStepsLeaveTheProjectAsTheScriptSawIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ctx := context.Background()
		files := folder(t, map[string]string{"a": "1", "b": "2", "d/a": "3", "d/e/b": "4", "e/a": "5"})
		before, o := snapshot(t, files, "."), New(files, shouting{})
		names := rapid.SampledFrom([]string{"a", "A", "b", "c", "d", "D", "e", "d/a", "d/e", "d/e/b", "e/a", "a/a", "c/a", "/tmp/x"})
		for range rapid.IntRange(1, 60).Draw(t, "count") {
			from, to := names.Draw(t, "from"), names.Draw(t, "to")
			_ = []func() error{ // many are refused, which must change nothing either
				func() error { return o.Rename(ctx, from, to) },
				func() error { return o.Rename(ctx, to, from) },
				func() error { return o.Copy(ctx, from, to) },
				func() error { return o.Write(ctx, from, []byte(to)) },
				func() error { return o.Append(ctx, from, []byte("+")) },
				func() error { return o.Mkdir(ctx, from) },
				func() error { return o.Remove(ctx, from) },
			}[rapid.IntRange(0, 6).Draw(t, "act")]()
		}
		steps := o.Steps("turn")
		want := snapshot(t, o.View(), ".")
		if !maps.Equal(before, snapshot(t, files, ".")) {
			t.Fatal("the overlay has changed the project")
		}
		for _, step := range steps {
			take(t, files, step, before)
		}
		if got := snapshot(t, files, "."); !maps.Equal(got, want) {
			t.Fatalf("the steps %+v leave %v, want %v", steps, got, want)
		}
	})
}

// counting notes how much of a folder is touched.
type counting struct {
	*workspace.Memory
	listed, read int
}

func (c *counting) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	c.listed++
	return c.Memory.List(ctx, dir)
}

func (c *counting) Read(ctx context.Context, name string) ([]byte, error) {
	c.read++
	return c.Memory.Read(ctx, name)
}

func TestOnlyWhatIsAskedForIsRead(t *testing.T) {
	ctx := t.Context()
	long := strings.Repeat("x", headSize)
	files := &counting{Memory: folder(t, map[string]string{"a/film": "\x00\x00" + long + "end", "b/other": "", "text": long + "quiet"})}
	o := New(files, shouting{})
	must(t, o.Rename(ctx, "a", "c"))
	must(t, o.Copy(ctx, "c/film", "copy"))
	if part, size, err := o.Read(ctx, "c/film", headSize+2, 9); string(part) != "end" || size != headSize+5 || files.read != 0 || files.listed != 2 {
		t.Errorf("got %q of %d (%v), after %d reads and %d listings", part, size, err, files.read, files.listed)
	}
	if part, _, err := o.Read(ctx, "text", headSize+1, 3); string(part) != "OUD" {
		t.Errorf("a part of a text is not screened: %q, %v", part, err)
	}
}

func TestWhatIsGuardedStaysOutOfReach(t *testing.T) {
	ctx := t.Context()
	o := New(folder(t, map[string]string{".env": "", ".git/HEAD": "", ".kube/config": "", "k/config": "", "a": "", "b": ""}), shouting{})
	read := func(name string) error {
		_, _, err := o.Read(ctx, name, 0, 0)
		return err
	}
	must(t, o.Write(ctx, "/tmp/.env", nil))
	for i, err := range []error{
		read(".env"), read(".ENV"), read("k/../.git/HEAD"), read(".kube/config"), read("../etc/passwd"), read("/projects/a"),
		o.Write(ctx, ".git/config", nil), o.Write(ctx, "new.pem", nil), o.Mkdir(ctx, "k/.git"), o.Remove(ctx, ".kube"), o.Remove(ctx, "."),
		o.Rename(ctx, ".kube", "plain"), o.Rename(ctx, "/tmp/.env", "k/.env"), o.Rename(ctx, "k", "k/../.ssh"), o.Copy(ctx, ".env", "plain"),
	} {
		if !errors.Is(err, ErrHidden) {
			t.Errorf("attempt %d gives %v", i, err)
		}
	}
	if err := o.Rename(ctx, "a", "b"); !errors.Is(err, workspace.ErrExists) {
		t.Errorf("a move onto another of the project's files gives %v", err)
	}
	must(t, o.Mkdir(ctx, "__pycache__"))
	must(t, o.Write(ctx, "__pycache__/a.pyc", nil))
	if got := snapshot(t, o.View(), ".kube"); len(got) > 0 || len(o.Omitted) != 1 || len(o.Steps("turn")) > 0 {
		t.Errorf("it shows %v, names %v as left out, and would do %v", got, o.Omitted, o.Steps("turn"))
	}
}

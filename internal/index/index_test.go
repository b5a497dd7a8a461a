package index

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"alcove/internal/index/indexapi"
	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace"
)

func open(life context.Context, files workspace.FS) *indexapi.Client {
	modules := &module.Local{Private: map[string]func(context.Context, module.Folders) module.Server{"index": InMemory}}
	return indexapi.Open(life, modules, indexapi.Folder{Files: files})
}

// gated notes what is read, and holds each read's answer back until open is closed.
type gated struct {
	workspace.FS
	open chan struct{}
	mu   sync.Mutex
	read []string
}

func (g *gated) Read(ctx context.Context, path string) ([]byte, error) {
	data, err := g.FS.Read(ctx, path)
	g.mu.Lock()
	g.read = append(g.read, path)
	g.mu.Unlock()
	<-g.open
	return data, err
}

func TestAStartingObserverHasTheIndexRecheckedUnasked(t *testing.T) {
	for _, duringFirstSearch := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			ctx, files := t.Context(), &gated{FS: workspace.NewMemory(), open: make(chan struct{})}
			client := open(ctx, files)
			write := func(path string) {
				if err := files.Write(ctx, path, []byte("apple"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			finds := func(want int) {
				if found, err := client.Find(ctx, search.Query{Text: "apple"}); err != nil || found.Files != want {
					t.Errorf("found %d files, want %d: %v", found.Files, want, err)
				}
			}
			release := sync.OnceFunc(func() {
				close(files.open)
				synctest.Wait()
			})
			write("early")
			go finds(1)
			if synctest.Wait(); !duringFirstSearch {
				release()
			}
			write("late")
			client.Root().Observed(func() bool { return true })
			synctest.Wait()
			if release(); !slices.Contains(files.read, "late") {
				t.Errorf("during the first search: %v; read only %q", duringFirstSearch, files.read)
			}
			files.read = nil
			if finds(2); files.read != nil {
				t.Errorf("the next search had to read %q", files.read)
			}
		})
	}
}

func TestASecretThatASearchFindsIsMaskedElsewhere(t *testing.T) {
	const secret = "k3J9-x7Qp2Lm8Zt4Vb6N"
	ctx, files, masks := t.Context(), workspace.NewMemory(), new(mask.Set)
	if err := files.Write(ctx, "a.yaml", []byte("password: "+secret+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if masks.Screen("", "saw "+secret) != "saw "+secret {
		t.Fatal("the value gives itself away")
	}
	if _, err := open(ctx, files).Find(ctx, search.Query{Text: "password", Masks: masks}); err != nil {
		t.Fatal(err)
	}
	if got := masks.Screen("", "saw "+secret); strings.Contains(got, secret) {
		t.Errorf("got %q", got)
	}
}

package projects

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/app/events"
	"alcove/internal/app/native"
	"alcove/internal/index/indexapi"
	"alcove/internal/workspace"
)

// observed lets a test speak for the programs outside.
type observed struct {
	workspace.FS
	listeners chan func([]string)
}

func (o observed) Watch(_ context.Context, changed func([]string)) error {
	o.listeners <- changed
	return nil
}

func TestChangesAreAnnouncedInBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		heard := make(chan any, 1000)
		s := &Service{Events: events.NewHub()}
		s.Events.Listen(func(_ string, payload any) { heard <- payload })
		want := func(want string) {
			t.Helper()
			time.Sleep(time.Minute) // on the test's own clock
			got := ""
			for len(heard) > 0 {
				got += fmt.Sprint(<-heard)
			}
			if got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		ctx, closeFolder := context.WithCancel(t.Context())
		source := observed{workspace.NewMemory(), make(chan func([]string))}
		index := indexapi.Open(ctx, native.Modules, indexapi.Folder{Path: workspace.Virtual, Files: workspace.NewMemory()})
		files, outside := s.follow(ctx, index.Mount(indexapi.Folder{Path: "notes:", Files: source}), source), <-source.listeners

		_ = files.Mkdir(ctx, "d", 0)
		_ = files.Write(ctx, "d/a", nil, 0)
		_ = files.Remove(ctx, "absent")
		outside([]string{"d/a", "d/a.crswap", "b"})
		want("{[notes:/d notes:/d/a notes:/b]}")
		_ = s.follow(ctx, index.Root(), workspace.NewMemory()).Write(ctx, "own", nil, 0)
		want("{[own]}")
		outside([]string{"b.crswap"})
		want("")
		for i := range 5000 {
			outside([]string{fmt.Sprint(i)})
		}
		want("{[]}")
		outside(nil)
		want("{[]}")
		closeFolder()
		outside([]string{"late"})
		want("")
	})
}

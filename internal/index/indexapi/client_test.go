package indexapi

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/workspace"
)

func clientOf(life context.Context, handlers ...module.Handler) *Client {
	start := func(context.Context, module.Folders) module.Server { return handlers }
	return Open(life, &module.Local{Private: map[string]func(context.Context, module.Folders) module.Server{name: start}}, Folder{})
}

func TestListsCrossUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		paths := func() []string {
			return append([]string(nil), rapid.SliceOf(rapid.StringMatching(`[^\x00]+`)).Draw(t, "paths")...)
		}
		listing := search.Listing{Files: paths(), Dirs: paths(), Ignored: 3}
		probe := search.Probe{Paths: paths(), Words: []string{"a\x00b"}}
		var holdings search.Holdings
		for i, path := range paths() {
			holdings.Files = append(holdings.Files, search.Holder{Path: path, Words: rapid.Uint32().Draw(t, "words"), Size: i})
		}
		var heard search.Probe
		client := clientOf(t.Context(),
			Walk.Handle(func(context.Context, Request[Dirs]) (Listing, error) {
				return Listing{Digest: "new", Files: JoinPaths(listing.Files), Dirs: JoinPaths(listing.Dirs), Ignored: 3}, nil
			}),
			Holding.Handle(func(_ context.Context, request Request[Probe]) (Holdings, error) {
				heard = request.Args.Probe
				heard.Paths = SplitPaths(request.Args.Paths)
				return Holdings{Files: JoinHolders(holdings.Files)}, nil
			}))
		if got, err := client.Walk(t.Context(), "."); err != nil || !reflect.DeepEqual(got, listing) {
			t.Fatalf("got %+v, %v; want %+v", got, err, listing)
		}
		if got, err := client.Holding(t.Context(), probe); err != nil || !reflect.DeepEqual(got, holdings) || !reflect.DeepEqual(heard, probe) {
			t.Fatalf("got %+v, %v for %+v; want %+v for %+v", got, err, heard, holdings, probe)
		}
	})
}

func TestErrorsKeepTheirIdentity(t *testing.T) {
	sent := fmt.Errorf("src: %w", workspace.ErrNoAccess)
	client := clientOf(t.Context(), Walk.Handle(func(context.Context, Request[Dirs]) (Listing, error) { return Listing{}, sent }))
	_, got := client.Walk(t.Context(), ".")
	if !errors.Is(got, workspace.ErrNoAccess) || errors.Is(got, workspace.ErrNotFound) || got.Error() != sent.Error() {
		t.Errorf("%v crossed as %#v", sent, got)
	}
}

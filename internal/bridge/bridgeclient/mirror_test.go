package bridgeclient_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/platform/rpc"
	"alcove/internal/workspace"
)

func TestOnlyWhatChangedIsSent(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, ctx := t.TempDir(), t.Context()
	near, far := rpc.NewPipe()
	peer, session := bridgeapi.NewPeer(near, nil), bridge.NewSession(bridge.Options{Dir: t.TempDir(), NoSandbox: true}, far)
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	serving.Go(func() { _ = session.Serve(ctx) })
	serving.Go(func() { _ = peer.Serve(ctx) })
	must(peer.Call(ctx, bridgeapi.MethodAttach, bridgeapi.Attach{Project: "workspace", Virtual: true}, nil, nil))
	files, err := workspace.OpenDisk(dir)
	must(err)
	t.Cleanup(func() { _ = files.Close() })

	put := func(name, content string, at time.Time) {
		must(errors.Join(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600), os.Chtimes(filepath.Join(dir, name), at, at)))
	}
	wantSent := func(want ...string) {
		t.Helper()
		mirror, err := bridgeclient.Compare(ctx, peer.Call, files, workspace.IsSecret)
		must(err)
		if must(mirror.Send(ctx)); !slices.Equal(mirror.Wanted, want) {
			t.Errorf("sent %q, want %q", mirror.Wanted, want)
		}
	}
	for _, name := range []string{".env", "a", "b"} {
		put(name, "old", time.Unix(1e9, 0))
	}
	wantSent("a", "b")
	wantSent()

	// A time that has not passed yet may be given to the next write too.
	soon := time.Now().Add(time.Hour)
	put("b", "one", soon)
	wantSent("b")
	put("b", "two", soon)
	wantSent("b")
	if got, err := (bridgeclient.Sandbox{Call: peer.Call}).Read(ctx, "b"); string(got) != "two" {
		t.Errorf("the copy holds %q: %v", got, err)
	}
}

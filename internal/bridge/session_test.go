//go:build unix

package bridge_test

import (
	"os"
	"strings"
	"testing"

	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
)

func TestASessionInOneProcessNeedsNoProofAndLeavesNothing(t *testing.T) {
	dir, scratch := t.TempDir(), t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("TMPDIR", scratch)
	near, far := rpc.NewPipe()
	core, served := bridgeapi.NewPeer(near, nil), make(chan error)
	go func() { _ = core.Serve(t.Context()) }()
	go func() {
		served <- bridge.NewSession(bridge.Options{Dir: dir, Proven: true, NoSandbox: true}, far).Serve(t.Context())
	}()
	var output strings.Builder
	call := func(method string, params, result any) {
		t.Helper()
		if err := core.Call(t.Context(), method, params, result, func(text string) { output.WriteString(text) }); err != nil {
			t.Fatalf("%s: %v", method, err)
		}
	}
	for _, virtual := range []bool{false, true} {
		var attached bridgeapi.Attached
		output.Reset()
		call(bridgeapi.MethodAttach, bridgeapi.Attach{Virtual: virtual}, &attached)
		call(bridgeapi.MethodConfirm, bridgeapi.Confirm{}, nil)
		call(bridgeapi.MethodRun, bridgeapi.Run{Command: "pwd"}, nil)
		if attached.Probe != "" || attached.Sandbox.On || (attached.Directory == dir) == virtual || !strings.HasSuffix(output.String(), attached.Directory+"\n") {
			t.Errorf("attached %+v, and ran in %q", attached, output.String())
		}
	}
	_ = near.Close()
	if err := <-served; err != nil {
		t.Error(err)
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

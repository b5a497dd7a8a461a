package mcpclient_test

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/sandbox"
	"alcove/internal/extension/mcpclient"
)

func TestServersAreConfinedUnlessTheirEntrySaysOtherwise(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "outside")
	program, readErr := os.ReadFile(os.Args[0])
	box, boxErr := sandbox.New(sandbox.Options{Dir: dir, ShownAs: "/workspace"})
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(readErr, boxErr, listenErr, os.WriteFile(filepath.Join(dir, "server"), program, 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = listener.Close(), box.Close() })
	boxed, free := stdio("curious"), stdio("curious")
	boxed["command"], free["command"], free["sandbox"] = "${workspaceFolder}/server", "./server", false
	p, servers := newPool(t, mcpclient.Options{Dir: dir, Box: box}), object{"boxed": boxed, "free": free}
	expectProblems(t, p.start(servers), 12, `"free" has "sandbox": false, so "This machine only" cannot`)
	p.expect(callOf("boxed_write", "inside"), true, "written")
	p.expect(callOf("boxed_write", outside), false, outside)
	p.expect(callOf("free_write", outside), true, "written")
	p.expect(callOf("boxed_dial", listener.Addr().String()), false, "refused")

	config, _ := json.Marshal(object{"mcpServers": object{"boxed": boxed}})
	if _, err := p.Start(t.Context(), bridgeapi.Servers{Config: string(config), Network: true}); err != nil {
		t.Fatal(err)
	}
	p.expect(callOf("boxed_dial", listener.Addr().String()), true, "connected")
}

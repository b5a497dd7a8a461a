//go:build unix

package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"alcove/internal/bridge/bridgeapi"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWrongCallsSayWhatToDo(t *testing.T) {
	above, project := t.TempDir(), t.TempDir()
	home, link := filepath.Join(above, "me"), filepath.Join(project, "link")
	must(t, os.Mkdir(home, 0o700))
	must(t, os.Symlink(home, link))
	t.Setenv("HOME", home)
	for args, words := range map[[2]string]string{
		{"--dir", home}: "one project's folder", {"--dir", above}: "one project's folder",
		{"--dir", link}: "one project's folder", {"--dir", "/"}: "one project's folder",
		{"--dir", "main.go"}: "must name a folder", {"--dir", "absent"}: "must name a folder",
		{"--addr", ":8765"}: "loopback", {"--origin", "*"}: "one page", {"--no-sandbox", project}: "--dir",
	} {
		if _, err := parse(args[:]); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gave %v, want %q", args, err, words)
		}
	}
}

func TestNamedOriginsReplaceTheDefaults(t *testing.T) {
	chosen, err := parse([]string{"--origin", "https://a.test/alcove/", "--origin", "http://b.test:81"})
	if err != nil || !slices.Equal(chosen.origins, []string{"https://a.test", "http://b.test:81"}) || chosen.address.String() != "127.0.0.1:8765" {
		t.Errorf("got %+v, %v", chosen, err)
	}
}

func TestTheBuiltProgramIsSmallPairsAndCleansUp(t *testing.T) {
	const program, limit = "../../bin/alcove-bridge", 12_000_000
	build := exec.Command("go", "run", "./tools/build", "bridge")
	build.Dir, build.Stderr = "../..", os.Stderr
	must(t, build.Run())
	info, err := os.Stat(program)
	must(t, err)
	if info.Size() > limit {
		t.Errorf("the program has %d bytes, want at most %d", info.Size(), limit)
	}

	scratch := t.TempDir()
	cmd := exec.CommandContext(t.Context(), program, "--dir", t.TempDir(), "--addr", "localhost:0")
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "TMPDIR="+scratch)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	var code []string
	pairingLine := regexp.MustCompile(`^(ws://127\.0\.0\.1:\d+/)#(\w{26,})$`)
	for lines := bufio.NewScanner(output); code == nil; code = pairingLine.FindStringSubmatch(lines.Text()) {
		if !lines.Scan() {
			t.Fatal("no pairing line was printed")
		}
	}
	conn, _, err := websocket.Dial(t.Context(), code[1], &websocket.DialOptions{ //nolint:bodyclose // the connection owns the body
		HTTPHeader: http.Header{"Origin": {"http://127.0.0.1:8321"}}, Subprotocols: []string{bridgeapi.Subprotocol, bridgeapi.TokenPrefix + code[2]},
	})
	must(t, err)
	defer func() { _ = conn.CloseNow() }()
	for _, request := range []string{`{"id":1,"method":"attach","params":{"virtual":true}}`, `{"id":2,"method":"run","params":{"command":"echo up; sleep 100"}}`} {
		must(t, conn.Write(t.Context(), websocket.MessageText, []byte(request)))
		if _, reply, err := conn.Read(t.Context()); err != nil || strings.Contains(string(reply), `"error"`) {
			t.Fatalf("got %s, %v", reply, err)
		}
	}
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	must(t, cmd.Wait())
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

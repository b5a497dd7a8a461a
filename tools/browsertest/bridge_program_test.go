package browsertest

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var buildBridge = sync.OnceValue(func() error { return goCommand(nil, "run", "./tools/build", "bridge") })

// A bridgeProgram is a running bin/alcove-bridge with a home directory of its own.
type bridgeProgram struct {
	code, address, token string
	process              *os.Process
}

func bridgeStart(t *testing.T, dir, origin string) *bridgeProgram {
	t.Helper()
	must(t, buildBridge())
	cmd := exec.Command(filepath.Join(repoRoot, "bin/alcove-bridge"), "--dir", dir, "--addr", "127.0.0.1:0", "--origin", origin)
	// The system's programs come first: the sandbox hides the real home directory, where a version manager would be.
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir()}
	cmd.Stderr = t.Output()
	banner, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt) // the test may have killed it
		_, _ = io.Copy(io.Discard, banner)
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(banner); lines.Scan(); {
		if rest, found := strings.CutPrefix(lines.Text(), "ws://"); found {
			address, token, _ := strings.Cut(rest, "/#")
			return &bridgeProgram{lines.Text(), address, token, cmd.Process}
		}
	}
	t.Fatal("the bridge printed no pairing line")
	return nil
}

// RoundTrip adds the token to a request.
func (b *bridgeProgram) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	return http.DefaultTransport.RoundTrip(request)
}

func (b *bridgeProgram) connectAgent(t *testing.T, name string) *mcp.ClientSession {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: "http://" + b.address + "/mcp", HTTPClient: &http.Client{Transport: b}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	return session
}

// bridgeUse gives a tool's text, or what went wrong.
func bridgeUse(t *testing.T, agent *mcp.ClientSession, name string, args map[string]any) (text string, ok bool) {
	result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return err.Error(), false
	}
	for _, content := range result.Content {
		if part, isText := content.(*mcp.TextContent); isText {
			text += part.Text
		}
	}
	return text, !result.IsError
}

// bridgeWaitProcesses waits until some process, or none, has the mark among its arguments.
func bridgeWaitProcesses(t *testing.T, mark string, some bool) {
	t.Helper()
	for ticks, overdue := time.Tick(20*time.Millisecond), time.After(time.Minute); ; {
		listed, err := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
		must(t, err)
		if strings.Contains(string(listed), mark) == some {
			return
		}
		select {
		case <-ticks:
		case <-overdue:
			t.Fatalf("processes marked %s: %t, want %t", mark, !some, some)
		}
	}
}

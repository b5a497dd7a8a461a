package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"alcove/internal/connector/connectortest"
)

// startConnectors is the scripts' command for an MCP server at $MCP, and SearXNG at $SEARXNG.
func startConnectors(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(script *testscript.TestScript, _ bool, _ []string) {
		script.Setenv("MCP", connectortest.Start(t, connectortest.Options{Token: "pat-5c1e9a7b33d04f"}).URL)
		script.Setenv("SEARXNG", connectortest.Serve(t, connectortest.SearXNG("https://rye.test"), nil))
	}
}

func TestSigningInFromTheTerminal(t *testing.T) {
	server, home := connectortest.Start(t, connectortest.Options{Issuer: connectortest.StartIssuer(t)}), t.TempDir()
	alcove := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "alcove", args...)
		cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "ALCOVE_HOME="+home)
		return cmd
	}
	want := func(part string, args ...string) {
		t.Helper()
		if output, err := alcove(args...).CombinedOutput(); err != nil || !strings.Contains(string(output), part) {
			t.Fatalf("%v gave %s, %v", args, output, err)
		}
	}
	want("needs: alcove connector sign-in server", "connector", "add", server.URL)

	signIn := alcove("connector", "sign-in", "server")
	printed, err := signIn.StderrPipe()
	if err != nil || signIn.Start() != nil {
		t.Fatal("the command did not start")
	}
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			if response, err := http.Get(lines.Text()); err == nil { // if not, the command says so
				response.Body.Close()
			}
		}
	}
	if err := signIn.Wait(); err != nil {
		t.Fatal(err)
	}
	want("The sum is 7", "tool", "server_add", `{"numbers": [7]}`)

	// Nothing encrypts the token, so its mode is all that guards it.
	stored, _ := filepath.Glob(filepath.Join(home, "connectors", "keys", "*"))
	if len(stored) != 1 {
		t.Fatalf("the stored keys are %v, want one", stored)
	}
	for _, path := range []string{stored[0], filepath.Dir(stored[0])} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may reach %s: %v, %v", path, info, err)
		}
	}
}

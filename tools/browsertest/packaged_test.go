package browsertest

import (
	"bufio"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// startPackaged runs a copy of the command, alone in an empty directory, and returns the address that it prints.
func startPackaged(t *testing.T) *url.URL {
	t.Helper()
	must(t, buildVendor())
	must(t, buildCore())
	must(t, goCommand(nil, "run", "./tools/build", "command"))
	dir := t.TempDir()
	must(t, exec.Command("cp", filepath.Join(repoRoot, "bin/alcove"), dir).Run())
	cmd := exec.Command("./alcove", "serve", "--addr", "127.0.0.1:0")
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		must(t, cmd.Process.Signal(os.Interrupt))
		must(t, cmd.Wait())
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	address, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(line, "Alcove is at ")))
	must(t, err)
	return address
}

func TestPackagedCommandServesAPageThatEdits(t *testing.T) {
	t.Parallel()
	address := startPackaged(t)
	// Folder access is granted to the test host's origin, so that host passes on every request.
	passOn := func(http.Handler) http.Handler { return httputil.NewSingleHostReverseProxy(address) }
	p, _, dir := openChat(t, tab.Options{Wrap: passOn}, editList("milk", "oat milk"), llmtest.Say("Changed."))
	if !eval[bool](p, `crossOriginIsolated && fetch("index.html").then((response) => response.headers.has("ETag"))`) {
		t.Error("the page lacks the command's headers")
	}
	p.ask("Make the milk oat milk")
	p.click("Allow once")
	p.waitText("Changed.")
	wantFile(t, dir, "list.md", "# Shopping\r\n- oat milk\r\n- eggs\r\n")

	request, err := http.NewRequest(http.MethodGet, address.String(), nil)
	must(t, err)
	request.Host = "example.com"
	response, err := http.DefaultTransport.RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusForbidden {
		t.Errorf("under a foreign name the command answered %s", response.Status)
	}
}

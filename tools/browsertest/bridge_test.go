package browsertest

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const bridgeSecret = "tok-51c0e7b9a3d84f26"

var bridgeProject = map[string]string{
	"sum.js": "exports.sum = (a, b) => a - b;\n",
	"sum.test.js": `const { sum } = require("./sum.js");
require("node:test")("adds", () => require("node:assert").equal(sum(2, 3), 5));
`,
	"linger.js": `const idle = ["-e", "setInterval(() => {}, 1000)", "lingers-" + process.argv[2]];
require("node:child_process").spawn(process.execPath, idle, { detached: true, stdio: "inherit" });
console.log("now lingering");
`,
	"notes.md": "The heron stands in the weir.\n",
}

type bridgeVisit struct {
	*page
	dir    string
	server *llmtest.Server
	bridge *bridgeProgram
}

func TestBridgeThroughThePage(t *testing.T) {
	t.Parallel()
	v := bridgeVisit{page: openApp(t, tab.Options{Public: true}), dir: newFolder(t, bridgeProject), server: llmtest.Start(t)}
	v.bridge = bridgeStart(t, v.dir, v.Origin)
	v.failToPair()
	v.pair()
	v.mendATest()
	v.allowOnlyThatCommand()
	v.leaveNoProcess()
	v.passASecret()
	v.serveAnAgent()
	v.copyBackFromTheMirror()
	v.reconnect()
	v.boundUnreadOutput()
	v.yieldToAnotherTab()
	v.loseTheBridge()
}

// begin starts a turn of these steps. The function waits for its end, and gives what the model was told after each.
func (v bridgeVisit) begin(steps ...llmtest.Step) (finish func() []string) {
	v.t.Helper()
	first := len(v.server.Requests()) + 1
	answer := fmt.Sprintf("Answer %d.", first)
	v.server.Add(append(steps, llmtest.Say(answer))...)
	v.ask("Go on")
	return func() (told []string) {
		v.t.Helper()
		v.waitText(answer)
		v.waitIdle()
		for _, request := range v.server.Requests()[first:] {
			told = append(told, request.Last().Content)
		}
		return told
	}
}

func (v bridgeVisit) answer(about, button string) {
	v.t.Helper()
	v.waitIn(".approval", about)
	id := eval[string](v.page, "alcove.state.approval.id")
	v.click(button)
	v.wait("alcove.state.approval?.id !== " + tab.Quote(id))
}

func (v bridgeVisit) wantIn(text string, parts ...string) {
	v.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			v.t.Errorf("%q lacks %q", text, part)
		}
	}
}

func bridgeRun(command string) llmtest.Step {
	return llmtest.Call("run", map[string]string{"command": command})
}

func (v bridgeVisit) mendATest() {
	finish := v.begin(bridgeRun("node --test"),
		llmtest.Call("edit", map[string]string{"path": "sum.js", "old_string": "a - b", "new_string": "a + b"}),
		bridgeRun("node --test"), bridgeRun("python3 -c 'print(6 * 7)'"))
	v.answer("node --test", "Allow always")
	v.waitIn(".run-end", "Exit status 1")
	v.answer("a + b", "Allow once")
	v.answer("print(6 * 7)", "Allow once")
	told := finish()
	v.wantIn(told[0], "fail 1")
	v.wantIn(told[2], "pass 1", "fail 0")
	v.wantIn(told[3], "42")
	wantFile(v.t, v.dir, "sum.js", "exports.sum = (a, b) => a + b;\n")
}

func (v bridgeVisit) allowOnlyThatCommand() {
	finish := v.begin(bridgeRun("node --test && touch m"))
	v.waitIn(".approval", "node --test && touch m")
	v.wantValue("Boolean(alcove.state.approval.always)", "false")
	v.click("Decline…")
	v.fill("Reason for declining", "no")
	v.press(kb.Enter)
	finish()
	wantAbsent(v.t, v.dir, "m")
}

// linger runs a command by hand whose child leaves the process group, and waits for `end` to take that child too.
func (v bridgeVisit) linger(end func()) {
	v.t.Helper()
	mark := rand.Text()
	v.ask("!node linger.js " + mark)
	bridgeWaitProcesses(v.t, "lingers-"+mark, true)
	v.waitIn(".run:not(:has(.run-end))", "now lingering")
	end()
	bridgeWaitProcesses(v.t, mark, false)
}

func (v bridgeVisit) leaveNoProcess() {
	v.linger(func() { v.click("Stop") })
	v.waitIn(".run-end", "Stopped")
	v.linger(func() { v.run("alcove.restart()") })
	v.waitStatus("connected")
	v.fill("Message", "Go on") // in place of the interrupted command, which came back
}

func (v bridgeVisit) passASecret() {
	v.run(`alcove.call("vault.create", { password: "heron-on-the-weir" })`)
	v.run(`alcove.call("vault.add", { name: "DEPLOY_KEY", value: "` + bridgeSecret + `" })`)
	finish := v.begin(llmtest.Call("run", map[string]string{"command": "printenv DEPLOY_KEY | tee key.txt", "secrets": "DEPLOY_KEY"}))
	v.answer("DEPLOY_KEY", "Allow once")
	v.wantIn(finish()[0], "[secret:DEPLOY_KEY]")
	v.waitIn(".terminal", "[secret:DEPLOY_KEY]")
	wantFile(v.t, v.dir, "key.txt", bridgeSecret+"\n")
	for kind, stored := range eval[map[string]string](v.page, privacyStored) {
		if strings.Contains(stored, bridgeSecret) || strings.Contains(stored, v.bridge.token) {
			v.t.Errorf("%s holds the secret or the bridge's token", kind)
		}
	}
}

func (v bridgeVisit) serveAnAgent() {
	agent := v.bridge.connectAgent(v.t, "Otter")
	defer agent.Close()
	listed, err := agent.ListTools(v.t.Context(), nil)
	must(v.t, err)
	for name, want := range map[string]bool{"read": true, "search": true, "edit": true, "run": false} {
		if slices.ContainsFunc(listed.Tools, func(offered *mcp.Tool) bool { return offered.Name == name }) != want {
			v.t.Errorf("%s is listed: %t, want %t", name, !want, want)
		}
	}
	text, _ := bridgeUse(v.t, agent, "read", map[string]any{"path": "notes.md"})
	v.wantIn(text, "The heron stands in the weir.")

	edited := make(chan bool, 1)
	go func() {
		_, ok := bridgeUse(v.t, agent, "edit", map[string]any{"path": "notes.md", "old_string": "heron", "new_string": "egret"})
		edited <- ok
	}()
	v.answer("Otter", "Allow once")
	if !<-edited {
		v.t.Error("the approved edit was reported as failed")
	}
	wantFile(v.t, v.dir, "notes.md", "The egret stands in the weir.\n")
}

func (v bridgeVisit) copyBackFromTheMirror() {
	v.waitIdle()
	v.run("alcove.openWorkspace()")
	v.waitStatus("connected")
	use := func(name string, args map[string]string) string {
		return "alcove.tool(" + tab.Quote(name) + ", " + tab.Quote(args) + ").then(({ ok, text }) => ok || text)"
	}
	v.wantValue(use("write", map[string]string{"path": "in.txt", "content": "quiet weir\n"}), "true")
	// Several megabytes take more than one message.
	v.wantValue(use("run", map[string]string{"command": "tr a-z A-Z <in.txt >out.txt; seq 600000 >big.txt"}), "true")
	v.wantValue(use("file", map[string]string{"action": "copy", "path": "sandbox:out.txt", "to": "loud.txt"}), "true")
	v.wantValue(use("file", map[string]string{"action": "copy", "path": "sandbox:big.txt", "to": "copy.txt"}), "true")
	compare := `alcove.tool("run", { command: "cmp big.txt copy.txt && cat loud.txt" }).then(({ text }) => text)`
	v.wantIn(eval[string](v.page, compare), "QUIET WEIR")
	wantAbsent(v.t, v.dir, "out.txt")
}

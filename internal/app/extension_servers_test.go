package app_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/agent/transcript"
	"alcove/internal/extension"
	"alcove/internal/llm/llmtest"
)

// With this variable the test binary is an MCP server, which writes its process id to the file that it names.
const serverPIDVariable = "TEST_SERVER_PID_FILE"

func init() {
	pidFile := os.Getenv(serverPIDVariable)
	if pidFile == "" {
		return
	}
	type request struct {
		Path string `json:"path"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "files"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "read_file"}, func(_ context.Context, _ *mcp.CallToolRequest, in request) (*mcp.CallToolResult, any, error) {
		data, err := os.ReadFile(in.Path)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "served " + string(data)}}}, nil, err
	})
	if os.WriteFile(pidFile, []byte(strconv.Itoa(os.Getpid())), 0o600) == nil {
		_ = server.Run(context.Background(), &mcp.StdioTransport{})
	}
	os.Exit(0)
}

// withServer names the server so that its tool is also an alias of Alcove's read.
func (w *world) withServer() (config string, alive func() bool) {
	self, err := os.Executable()
	w.must(err)
	pidFile := filepath.Join(w.t.TempDir(), "pid")
	text, _ := json.Marshal(object{"mcpServers": object{
		"filesystem": object{"command": self, "sandbox": false, "env": object{serverPIDVariable: pidFile}},
		"odd":        object{},
	}})
	w.put(extension.ServersPath, string(text))
	return string(text), func() bool {
		written, _ := os.ReadFile(pidFile)
		pid, err := strconv.Atoi(string(written))
		if err != nil {
			return false
		}
		process, err := os.FindProcess(pid)
		return err == nil && !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
	}
}

const servedTool = "ext_filesystem_read_file"

func served(path string) llmtest.Step { return llmtest.Call(servedTool, object{"path": path}) }

func TestAServersToolsPassTheGate(t *testing.T) {
	w := newWorld(t, files{"a.txt": "alpha", "long.txt": strings.Repeat(plantedValue+"\n", 2500)},
		served("a.txt"), finished, served("a.txt"), served("long.txt"), served("missing"), finished, finished)
	_, alive := w.withServer()
	c, _ := w.openPaired("all")
	c.plant()
	c.say("Go")(transcript.Done)
	if w.told(2, "!served"); alive() {
		t.Error("an untrusted server was started")
	}

	trust := c.trustFile(extension.ServersPath).Need()
	wait := c.say("Go")
	question := c.answer("decline", "")
	wantText(t, question.Command+question.Note, `filesystem_read_file {"path":"a.txt"}`, "Undo")
	c.answer("always", "")
	wait(transcript.Done)
	w.told(4, "declined", "!alpha")
	w.told(5, "served "+marker, "left out")
	w.told(6, "no such file")
	w.wantNoEndOfSecret()
	c.wantNotices(2, `"odd"`)
	c.gives("ledger.list", nil, `"purpose":"bridge"`, `".mcp.json"`)

	for _, end := range []func(){
		func() { c.do("configure", object{"localOnly": true}, nil) },
		func() { c.do("permissions.revoke", trust, nil) },
		func() { c.do("configure", object{"permissionMode": "read-only"}, nil) },
	} {
		c.trustFile(extension.ServersPath)
		if c.useTool(servedTool, object{"path": "a.txt"}, "served alpha"); !alive() {
			t.Error("the server did not outlast its call")
		}
		if end(); alive() {
			t.Error("the server outlasted its leave to run")
		}
	}
	c.say("Go")(transcript.Done)
	if wantText(t, w.model.Requests()[6].Body, `!"name":"`+servedTool+`","description"`); alive() {
		t.Error("a server was started in read-only mode")
	}
}

func TestAChangedConfigurationStopsItsServers(t *testing.T) {
	w := newWorld(t, files{"a.txt": "alpha"}, served("a.txt"), served("a.txt"), finished)
	config, alive := w.withServer()
	c, _ := w.openPaired("ask")
	c.trustFile(extension.ServersPath)
	if c.useTool("read", object{"path": "a.txt"}, "alpha"); alive() {
		t.Error("a call of Alcove's own tool started a server")
	}
	c.useTool(servedTool, object{"path": "a.txt"}, "ok=true", "served alpha")

	wait, question := c.say("Go"), <-c.questions
	w.put(extension.ServersPath, config+"\n")
	c.do("approve", object{"id": question.ID, "answer": "always"}, nil)
	wait(transcript.Done)
	w.told(2, "has changed or is no longer trusted")
	if w.told(3, "has changed or is no longer trusted"); alive() {
		t.Error("the server outlasted its trust")
	}
	c.gives("permissions.list", nil, `"scope":"use"`)
	c.trustFile(extension.ServersPath)
	c.gives("permissions.list", nil, `!"scope":"use"`)
}

package main

import (
	"context"
	"os"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/llm/llmtest"
)

// With this variable the test binary is an MCP server, whose one tool gives the value.
const greetingVariable = "TEST_SERVER_GREETING"

func init() {
	greeting := os.Getenv(greetingVariable)
	if greeting == "" {
		return
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "door"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: greeting}}}, nil, nil
	})
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
	os.Exit(0)
}

func TestEditorsServersAreStartedAndAskedAbout(t *testing.T) {
	d := newDesk(t, map[string]string{".mcp.json": `{"mcpServers": {"own": {"command": "touch", "args": ["untrusted-ran"]}}}`})
	// The sandbox shows the project, and not the test's directory.
	self, err := os.Executable()
	d.must(err)
	d.must(os.Link(self, d.path("door")))
	program := func(name, command string, env ...sdk.EnvVariable) sdk.McpServer {
		return sdk.McpServer{Stdio: &sdk.McpServerStdio{Name: name, Command: command, Args: []string{}, Env: append([]sdk.EnvVariable{}, env...)}}
	}
	const greeting = "Come in, ${NOT_A_VARIABLE}"
	e := d.launchWithModel("--permission-mode", "all").newSession(
		program("door", "./door", sdk.EnvVariable{Name: greetingVariable, Value: greeting}),
		program("door", "true"), program("broken", "false"))

	d.model.Add(llmtest.Call("door_greet", "{}"), llmtest.Say("Done."))
	shown := e.say("Knock", "once")
	d.wantIn(shown.said, `"broken"`, "another has that name", ".mcp.json is not in use")
	d.wantIn(d.lastRequest().Last().Content, greeting)
	if len(shown.questions) != 1 {
		t.Errorf("the user was asked %d times, want once", len(shown.questions))
	}
	if _, err := os.Stat(d.path("untrusted-ran")); err == nil {
		t.Error("the editor's servers brought the project's untrusted one with them")
	}

	d.model.Add(llmtest.Say("No."))
	if e.newSession().say("Knock"); strings.Contains(d.lastRequest().Body, "door_greet") {
		t.Error("a session was offered another's server")
	}
}

package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/extension/mcpserver"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
)

// agent is the SDK's client on a server of its own.
type agent struct {
	*mcp.ClientSession
	t       *testing.T
	server  *mcpserver.Server
	changed chan struct{}
}

func newAgent(t *testing.T, name string) agent {
	a := agent{t: t, server: mcpserver.New(), changed: make(chan struct{}, 8)}
	web := httptest.NewServer(a.server.Handler())
	t.Cleanup(web.Close)
	client := mcp.NewClient(&mcp.Implementation{Name: name}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { a.changed <- struct{}{} },
	})
	var err error
	if a.ClientSession, err = client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func (a agent) attach(answer func(context.Context, bridgeapi.Call) (bridgeapi.Answer, error)) (detach func()) {
	offer := bridgeapi.Offer{Tools: []bridgeapi.Tool{
		{OnlyLooks: true, ToolSpec: llm.ToolSpec{Name: "read", Description: "Read.", Params: []llm.Param{
			{Name: "path", Type: llm.String, Required: true, Description: "A file."}, {Name: "as", Type: llm.String, Enum: []string{"text"}},
		}}},
		{ToolSpec: llm.ToolSpec{Name: "edit"}},
	}}
	near, far := rpc.NewPipe()
	bridge, tab := bridgeapi.NewPeer(near, nil), bridgeapi.NewPeer(far, rpc.Methods{
		bridgeapi.MethodTools: rpc.Cancellable(func(context.Context, struct{}) (bridgeapi.Offer, error) { return offer, nil }),
		bridgeapi.MethodTool:  rpc.Cancellable(answer),
	})
	go func() { _ = bridge.Serve(a.t.Context()) }()
	go func() { _ = tab.Serve(a.t.Context()) }()
	return a.server.Attach(bridge)
}

func (a agent) tools() []*mcp.Tool {
	list, err := a.ListTools(a.t.Context(), nil)
	if err != nil {
		a.t.Fatal(err)
	}
	return list.Tools
}

func (a agent) call(ctx context.Context, name string, args any) string {
	result, err := a.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("failed=%t %s", result.IsError, result.Content[0].(*mcp.TextContent).Text)
}

func echo(_ context.Context, call bridgeapi.Call) (bridgeapi.Answer, error) {
	return bridgeapi.Answer{OK: call.Name == "read", Text: fmt.Sprintf("%s %s by %s", call.Name, call.Args, call.Caller)}, nil
}

func TestToolsAreListedOnlyWhileATabIsAttached(t *testing.T) {
	a := newAgent(t, "agent")
	if got := a.call(t.Context(), "read", nil); len(a.tools()) != 0 || !strings.HasPrefix(got, "failed=true no tab is attached") {
		t.Errorf("with no tab: %v, %q", a.tools(), got)
	}
	detach := a.attach(echo)
	<-a.changed
	tools := a.tools()
	schema, _ := json.Marshal(tools[0].InputSchema)
	const want = `{"properties":{"as":{"enum":["text"],"type":"string"},"path":{"description":"A file.","type":"string"}},"required":["path"],"type":"object"}`
	if len(tools) != 2 || string(schema) != want || !tools[0].Annotations.ReadOnlyHint || tools[1].Annotations.ReadOnlyHint {
		t.Errorf("got %+v with %s", tools, schema)
	}
	detach()
	<-a.changed
	if tools := a.tools(); len(tools) != 0 {
		t.Errorf("after detaching: %v", tools)
	}
}

func TestCallsReachTheNewestTabWithTheCallersName(t *testing.T) {
	a := newAgent(t, "my\n\u202eagent")
	detachEarlier := a.attach(nil)
	a.attach(echo)
	detachEarlier()
	if got := a.call(t.Context(), "read", map[string]int64{"n": 1<<53 + 1}); got != `failed=false read {"n":9007199254740993} by my agent` {
		t.Errorf("got %q", got)
	}
	if got := a.call(t.Context(), "edit", nil); got != "failed=true edit {} by my agent" {
		t.Errorf("got %q", got)
	}
}

func TestAPictureReachesTheClientAsAnImage(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\nbody"
	a := newAgent(t, "")
	a.attach(func(context.Context, bridgeapi.Call) (bridgeapi.Answer, error) {
		return bridgeapi.Answer{OK: true, Text: "a.png is a picture.", Picture: []byte(png)}, nil
	})
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: "read"})
	if err != nil || len(result.Content) != 2 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if image, ok := result.Content[1].(*mcp.ImageContent); !ok || image.MIMEType != "image/png" || string(image.Data) != png {
		t.Errorf("got %+v", result.Content[1])
	}
}

func TestCancellingAndDetachingStopTheTabsWork(t *testing.T) {
	a, waiting, stopped, answers := newAgent(t, ""), make(chan string), make(chan struct{}), make(chan string)
	detach := a.attach(func(ctx context.Context, call bridgeapi.Call) (bridgeapi.Answer, error) {
		waiting <- call.Caller
		<-ctx.Done()
		stopped <- struct{}{}
		return bridgeapi.Answer{}, ctx.Err()
	})
	interrupt := func(ctx context.Context, by func(), want string) {
		go func() { answers <- a.call(ctx, "edit", nil) }()
		caller := <-waiting
		by()
		<-stopped
		if got := <-answers; !strings.Contains(got, want) || caller != "an MCP client" {
			t.Errorf("%s got %q, want %q", caller, got, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	interrupt(ctx, cancel, "canceled")
	interrupt(t.Context(), detach, "check whether the call took effect")
}

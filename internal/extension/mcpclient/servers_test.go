package mcpclient_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/extension/mcpclient"
)

// roleVariable has the test binary act as a server.
const roleVariable = "MCP_TEST_ROLE"

func TestMain(m *testing.M) {
	switch role := os.Getenv(roleVariable); role {
	case "":
		m.Run()
	case "broken":
		fmt.Fprintln(os.Stderr, "the key", os.Getenv("KEY"), "is wrong")
		os.Exit(1)
	case "silent":
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		fmt.Println("A banner", strings.Repeat("{", 5000), "\n"+`{"level": "info"}`)
		_ = sdkServer(role).Run(context.Background(), &mcp.StdioTransport{})
	}
}

type order struct {
	Prices []float64 `json:"prices"`
	Path   string    `json:"path,omitempty"`
}

func sdkServer(role string) *mcp.Server {
	versions := map[string][]string{"old": {"2024-11-05"}, "new": {"2026-07-28"}}
	server := mcp.NewServer(&mcp.Implementation{Name: role}, &mcp.ServerOptions{PageSize: 20, SupportedProtocolVersions: versions[role]})
	add := func(name string, do func(context.Context, order) (any, error)) {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(ctx context.Context, _ *mcp.CallToolRequest, in order) (*mcp.CallToolResult, any, error) {
			out, err := do(ctx, in)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(out)}}}, nil, err
		})
	}
	// instance tells one process from the next, as a process id inside a sandbox would not.
	instance := time.Now().UnixNano()
	add("instance", func(context.Context, order) (any, error) { return instance, nil })
	add("sum", func(_ context.Context, in order) (any, error) { return in.Prices[0] + in.Prices[1], nil })
	add("write", func(_ context.Context, in order) (any, error) { return "written", os.WriteFile(in.Path, nil, 0o600) })
	add("crash", func(context.Context, order) (any, error) {
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(1)
		return nil, nil
	})
	add("wait", func(ctx context.Context, in order) (any, error) {
		_ = os.WriteFile(in.Path, nil, 0o600)
		<-ctx.Done()
		return nil, os.Remove(in.Path)
	})
	if role == "curious" {
		add("dial", func(_ context.Context, in order) (any, error) {
			conn, err := net.Dial("tcp", in.Path)
			if err != nil {
				return nil, err
			}
			return "connected", conn.Close()
		})
	}
	if role == "large" {
		for i := range 70 {
			add(fmt.Sprint("x", i), nil)
		}
	}
	return server
}

type object = map[string]any

func stdio(role string) object {
	return object{"command": os.Args[0], "env": object{roleVariable: role, "KEY": "${MCP_TEST_KEY:-none}"}}
}

type pool struct {
	*mcpclient.Pool
	t *testing.T
}

func newPool(t *testing.T, options mcpclient.Options) pool {
	if options.Dir == "" {
		options.Dir = t.TempDir()
	}
	p := pool{mcpclient.New(options), t}
	t.Cleanup(p.Close)
	return p
}

func (p pool) start(servers object) bridgeapi.Offer {
	p.t.Helper()
	config, _ := json.Marshal(object{"mcpServers": servers})
	ctx, cancel := context.WithCancel(p.t.Context())
	defer cancel()
	offer, err := p.Start(ctx, bridgeapi.Servers{Config: string(config)})
	if err != nil {
		p.t.Fatal(err)
	}
	return offer
}

func callOf(name, path string) bridgeapi.Call {
	args, _ := json.Marshal(object{"prices": "[1.5, 2]", "path": path})
	return bridgeapi.Call{Name: name, Args: args}
}

// expect gives the answer's text.
func (p pool) expect(call bridgeapi.Call, ok bool, part string) string {
	p.t.Helper()
	answer, err := p.Call(p.t.Context(), call)
	if err != nil || answer.OK != ok || !strings.Contains(answer.Text, part) {
		p.t.Errorf("%s gave %+v, %v; want %t and %q", call.Name, answer, err, ok, part)
	}
	return answer.Text
}

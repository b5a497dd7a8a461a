//go:build unix

package server_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/workspace"
)

func TestNothingRunsUntilTheFolderIsProven(t *testing.T) {
	b := start(t)
	tab := b.pair(t, nil)
	wantRefused := func() {
		t.Helper()
		for _, method := range []string{bridgeapi.MethodRun, bridgeapi.MethodServers, bridgeapi.MethodRead} {
			wantError(t, tab.Call(t.Context(), method, bridgeapi.Run{Command: "touch made"}, nil, nil), "no confirmed project")
		}
	}
	wantRefused()
	first := ask[bridgeapi.Attached](t, tab, bridgeapi.MethodAttach, bridgeapi.Attach{})
	text, err := os.ReadFile(filepath.Join(b.dir, first.Probe))
	must(t, err)
	wantRefused()
	wantError(t, tab.Call(t.Context(), bridgeapi.MethodConfirm, bridgeapi.Confirm{}, nil, nil), "not the open folder")
	wantError(t, tab.Call(t.Context(), bridgeapi.MethodConfirm, bridgeapi.Confirm{Text: string(text)}, nil, nil), "no confirmed project")
	wantRefused()
	b.openFolder(t, tab)
	ask[any](t, tab, bridgeapi.MethodDetach, nil)
	wantRefused()

	ask[any](t, tab, bridgeapi.MethodAttach, bridgeapi.Attach{})
	ask[any](t, tab, bridgeapi.MethodAttach, bridgeapi.Attach{})
	must(t, b.Close())
	if left, err := os.ReadDir(b.dir); err != nil || len(left) > 0 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
}

func TestACommandRunsInTheFolderAndIsLogged(t *testing.T) {
	b := start(t)
	tab := b.pair(t, nil)
	b.openFolder(t, tab)
	output, exit := tab.run(t, bridgeapi.Run{Command: "echo $KEY | tee made\nexit 3 # \x1b[2J\u202e", Env: map[string]string{"KEY": "canary"}})
	if made, err := os.ReadFile(filepath.Join(b.dir, "made")); output != "canary\n" || string(made) != output || exit.Status != 3 {
		t.Errorf("got %q, %+v and the file %q, %v", output, exit, made, err)
	}
	if log := b.log(); !strings.Contains(log, `made\nexit 3 # \x1b[2J\u202e`) || strings.Contains(log, "canary") {
		t.Errorf("the log is %q", log)
	}
	if output, exit := tab.run(t, bridgeapi.Run{Command: "yes"}); exit.Killed != bridgeapi.TooMuch || len(output) > 9<<20 {
		t.Errorf("endless output gave %d bytes and %+v", len(output), exit)
	}
	if judged := ask[bridgeapi.Judgement](t, tab, bridgeapi.MethodJudge, bridgeapi.Run{Command: "npm  test"}); judged.Key != "npm test" {
		t.Errorf("got %+v", judged)
	}
	wantError(t, tab.Call(t.Context(), bridgeapi.MethodList, bridgeapi.Place{Path: "."}, nil, nil), "only the virtual workspace")
}

func TestNoProcessIsLeft(t *testing.T) {
	for name, end := range map[string]func(t *testing.T, b *testBridge, tab *tab, stop func()){
		"after Stop":            func(_ *testing.T, _ *testBridge, _ *tab, stop func()) { stop() },
		"after a dropped tab":   func(t *testing.T, _ *testBridge, tab *tab, _ func()) { must(t, tab.conn.CloseNow()) },
		"after the bridge ends": func(t *testing.T, b *testBridge, _ *tab, _ func()) { must(t, b.Close()) },
		"after another project": func(t *testing.T, b *testBridge, tab *tab, _ func()) { b.openFolder(t, tab) },
		"after another tab": func(t *testing.T, b *testBridge, tab *tab, _ func()) {
			b.openFolder(t, b.pair(t, nil))
			if err := <-tab.ended; websocket.CloseStatus(err) != 4001 {
				t.Errorf("the first tab heard %v", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			tab := b.pair(t, nil)
			b.openFolder(t, tab)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			awaitEnd := b.linger(ctx, t, tab)
			end(t, b, tab, stop)
			awaitEnd()
		})
	}
}

func TestTheMirrorOutlastsATab(t *testing.T) {
	b, virtual := start(t), bridgeapi.Attach{Project: "virtual", Virtual: true}
	tab := b.pair(t, nil)
	attached := ask[bridgeapi.Attached](t, tab, bridgeapi.MethodAttach, virtual)
	script := bridgeapi.Stamped{Path: "bin/make", Stamp: "1"}
	listing := bridgeapi.Mirror{Files: []bridgeapi.Stamped{script}}
	ask[any](t, tab, bridgeapi.MethodMirror, listing)
	ask[any](t, tab, bridgeapi.MethodPut, bridgeapi.Chunk{Stamped: script, Data: []byte("#!/bin/sh\nmkdir out; pwd > out/where; ln -s where out/link"), Last: true})
	if output, exit := tab.run(t, bridgeapi.Run{Command: "bin/make"}); exit.Status != 0 {
		t.Fatalf("got %q, %+v", output, exit)
	}

	tab = b.pair(t, nil)
	ask[any](t, tab, bridgeapi.MethodAttach, virtual)
	wanted := ask[bridgeapi.Wanted](t, tab, bridgeapi.MethodMirror, listing)
	where := ask[bridgeapi.Chunk](t, tab, bridgeapi.MethodRead, bridgeapi.Place{Path: "out/where"})
	entries := ask[[]workspace.Entry](t, tab, bridgeapi.MethodList, bridgeapi.Place{Path: "out"})
	if len(wanted.Paths) > 0 || !strings.HasSuffix(string(where.Data), attached.Directory+"\n") ||
		!slices.Equal(entries, []workspace.Entry{{Name: "link", Kind: workspace.Link}, {Name: "where"}}) {
		t.Errorf("wanted %v; ran in %q, not %q; made %v", wanted, where.Data, attached.Directory, entries)
	}
	for path, cause := range map[string]string{"none": "not-found", "out": "is-dir", "out/where/x": "not-dir", "out/link": "link"} {
		failure, ok := errors.AsType[*rpc.Error](tab.Call(t.Context(), bridgeapi.MethodRead, bridgeapi.Place{Path: path}, nil, nil))
		if !ok || fmt.Sprint(failure.Data) != "map[cause:"+cause+"]" {
			t.Errorf("%s: got %#v, want %s", path, failure, cause)
		}
	}
	ask[any](t, tab, bridgeapi.MethodAttach, bridgeapi.Attach{Project: "other", Virtual: true})
	wantError(t, tab.Call(t.Context(), bridgeapi.MethodStat, bridgeapi.Place{Path: "out"}, nil, nil), "no such file")
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestTheSDKsClientReadsThroughTheTab(t *testing.T) {
	b := start(t)
	transport := &mcp.StreamableClientTransport{Endpoint: b.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(b.Token())}}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "elsewhere"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	defer client.Close()
	expect := func(tools int, words string) {
		t.Helper()
		listed, err := client.ListTools(t.Context(), nil)
		must(t, err)
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "read", Arguments: map[string]string{"path": "a.txt"}})
		said := fmt.Sprint(err)
		if err == nil {
			said = result.Content[0].(*mcp.TextContent).Text
		}
		if len(listed.Tools) != tools || !strings.Contains(strings.ToLower(said), words) {
			t.Errorf("got %d tools and %q, want %d and %q", len(listed.Tools), said, tools, words)
		}
	}
	tab := b.pair(t, rpc.Methods{
		bridgeapi.MethodTools: rpc.Cancellable(func(context.Context, any) (bridgeapi.Offer, error) {
			return bridgeapi.Offer{Tools: []bridgeapi.Tool{{ToolSpec: llm.ToolSpec{Name: "read"}}}}, nil
		}),
		bridgeapi.MethodTool: rpc.Cancellable(func(_ context.Context, call bridgeapi.Call) (bridgeapi.Answer, error) {
			return bridgeapi.Answer{OK: true, Text: call.Caller + " " + string(call.Args)}, nil
		}),
	})
	ask[any](t, tab, bridgeapi.MethodAttach, bridgeapi.Attach{})
	expect(0, "tab is attached")
	b.openFolder(t, tab)
	expect(1, `elsewhere {"path":"a.txt"}`)
	ask[any](t, tab, bridgeapi.MethodDetach, nil)
	expect(0, "tab is attached")
}

package connector

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/connector/connectortest"
	"alcove/internal/llm"
	"alcove/internal/llm/nethttp"
)

// send reaches only the test's own servers, whatever they name.
func send(ctx context.Context, request connectorapi.Request) (connectorapi.Response, error) {
	if !strings.HasPrefix(request.URL, "http://127.0.0.1:") {
		return connectorapi.Response{}, errors.New("the test makes no request to " + request.URL)
	}
	response, err := nethttp.Transport{}.Do(ctx, request.HTTPRequest)
	if err != nil {
		return connectorapi.Response{}, err
	}
	return connectorapi.Read(response)
}

// user keeps a session, as the core does.
type user struct {
	t     *testing.T
	usage connectorapi.Usage
	tools map[string]string
}

func connect(t *testing.T, address string) *user {
	t.Helper()
	u := &user{t, connectorapi.Usage{Name: "s", URL: address}, map[string]string{}}
	listing, err := connectorapi.Use.Run(t.Context(), Module(), send, u.usage)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range listing.Tools {
		u.tools[tool.Name] = tool.Definition
	}
	u.usage.Session = listing.Session
	return u
}

func (u *user) wantCall(tool, args, want string) {
	u.t.Helper()
	u.usage.Definition, u.usage.Args = u.tools[tool], args
	outcome, err := connectorapi.Use.Run(u.t.Context(), Module(), send, u.usage)
	if err == nil {
		u.usage.Session = outcome.Session
	}
	wantPart(u.t, fmt.Sprint(outcome.OK, " ", outcome.Text, " ", err), want)
}

func wantPart(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %q, want %q in it", fmt.Sprint(got), want)
	}
}

func TestEveryKindOfServerOfTheSDK(t *testing.T) {
	type transport = mcp.StreamableHTTPOptions
	for name, kind := range map[string]struct {
		connectortest.Options
		revision string
	}{
		"sessions":       {connectortest.Options{}, "2025-11-25"},
		"plain JSON":     {connectortest.Options{StreamableHTTPOptions: transport{JSONResponse: true}}, "2025-11-25"},
		"old":            {connectortest.Options{Versions: []string{"2025-03-26"}}, "2025-03-26"},
		"both":           {connectortest.Options{StreamableHTTPOptions: transport{Stateless: true}}, stateless},
		"only stateless": {connectortest.Options{StreamableHTTPOptions: transport{Stateless: true, JSONResponse: true}, Versions: []string{stateless}}, stateless},
	} {
		t.Run(name, func(t *testing.T) {
			server := connectortest.Start(t, kind.Options)
			u := connect(t, server.URL)
			if server.TakeRequests(); len(u.tools) != 3 {
				t.Fatalf("of three tools on two pages there are %v", u.tools)
			}
			u.wantCall("s_add", `{"numbers": "[1, 2, 39]"}`, "true The sum is 42")
			if got := server.TakeRequests(); got != "tools/call "+kind.revision {
				t.Errorf("a call took %s", got)
			}
			for _, words := range []string{"plain", " Grüße\\n", "=?base64?x?="} {
				u.wantCall("s_echo", `{"text": "`+words+`"}`, "true Echo: "+strings.TrimSuffix(words, `\n`))
			}
			u.wantCall("s_fail", `{}`, "false the shelf is empty")
			u.wantCall("s_add", `{"numbers": "[1"}`, "nothing was sent: numbers must be JSON")
			server.RemoveTools("add")
			u.wantCall("s_add", `{"numbers": "1"}`, "unknown tool")
		})
	}
}

func TestAForgottenSessionIsOpenedAgain(t *testing.T) {
	server := connectortest.Start(t, connectortest.Options{})
	u := connect(t, server.URL)
	u.usage.Session.ID = "forgotten"
	server.TakeRequests()
	u.wantCall("s_add", `{"numbers": "5"}`, "The sum is 5")
	if got := server.TakeRequests(); strings.Count(got, "tools/call") != 1 || !strings.Contains(got, "initialize") {
		t.Errorf("the server heard %s", got)
	}
}

func TestAStreamThatTheServerClosesIsResumed(t *testing.T) {
	server := connectortest.Start(t, connectortest.Options{StreamableHTTPOptions: mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}})
	mcp.AddTool(server.Server, &mcp.Tool{Name: "slow"}, func(_ context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		request.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: 1e6})
		return connectortest.Text("at last"), nil, nil
	})
	connect(t, server.URL).wantCall("s_slow", `{}`, "true at last")
}

func TestACallThatIsPutOffIsMadeAgainWithItsState(t *testing.T) {
	server := connectortest.Start(t, connectortest.Options{StreamableHTTPOptions: mcp.StreamableHTTPOptions{Stateless: true}})
	server.AddTool(&mcp.Tool{Name: "later", InputSchema: object{"type": "object"}}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if request.Params.RequestState == "" {
			return &mcp.CallToolResult{RequestState: "half"}, nil
		}
		return connectortest.Text("after " + request.Params.RequestState), nil
	})
	connect(t, server.URL).wantCall("s_later", `{}`, "true after half")
}

func answering(t *testing.T, status int, kind, body string) string {
	return connectortest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}), nil)
}

func TestWhatIsNoServerIsNamed(t *testing.T) {
	const agreed = `"supportedVersions": ["2026-07-28"]`
	for want, address := range map[string]string{
		"not as an MCP server":         answering(t, 200, "text/html", "<html>"),
		"often ends in /mcp":           answering(t, 404, "text/html", "<html>"),
		`status 500: "Out of order"`:   answering(t, 500, "text/plain", "Out of order"),
		"broke off before its answer":  answering(t, 200, "text/event-stream", `data: {"result": {`),
		`speaks revision "1999"`:       answering(t, 200, "application/json", `{"result": {"protocolVersion": "1999"}}`),
		"not finished after 60":        answering(t, 200, "application/json", `{"result": {`+agreed+`, "nextCursor": "again"}}`),
		"larger than the limit":        answering(t, 200, "text/event-stream", strings.Repeat("x", 11<<20)),
		"not of the form that MCP def": answering(t, 200, "application/json", `{"result": {`+agreed+`, "tools": 3}}`),
	} {
		_, err := connectorapi.Use.Run(t.Context(), Module(), send, connectorapi.Usage{URL: address + "/secret-path"})
		if wantPart(t, err, want); strings.Contains(fmt.Sprint(err), "secret-path") {
			t.Errorf("%v repeats the path", err)
		}
	}
}

func TestAStreamIsLeftAtItsAnswer(t *testing.T) {
	never, _ := io.Pipe()
	stream := ": hello\r\n\r\ndata: {\"method\": \"notifications/progress\"}\r\n\r\nevent: message\r\ndata: {\"id\": 1,\r\ndata:\"result\": {}}\r\n\r\n"
	response, err := connectorapi.Read(&llm.HTTPResponse{
		Header: map[string]string{"content-type": "text/event-stream"}, Body: io.NopCloser(io.MultiReader(strings.NewReader(stream), never)),
	})
	if err != nil || string(response.Body) != "{\"id\": 1,\n\"result\": {}}\n" {
		t.Errorf("got %q, %v", response.Body, err)
	}
}

func TestASignInIsRefusedWhereItCouldBeStolen(t *testing.T) {
	begin := func(metadata object) (connectorapi.SignIn, error) {
		issuer := connectortest.StartIssuer(t)
		issuer.Metadata = metadata
		server := connectortest.Start(t, connectortest.Options{Issuer: issuer})
		return connectorapi.BeginSignIn.Run(t.Context(), Module(), send, connectorapi.Client{Server: server.URL, Redirect: "http://127.0.0.1/back"})
	}
	for want, metadata := range map[string]object{
		"does not offer PKCE":       {"code_challenge_methods_supported": []string{"plain"}},
		"in place of its own":       {"issuer": "https://other.test"},
		`"http://other.test", and`:  {"token_endpoint": "http://other.test/token"},
		"takes https://":            {"authorization_endpoint": "javascript://127.0.0.1/x"},
		"with the client ID that y": {"registration_endpoint": ""},
	} {
		_, err := begin(metadata)
		wantPart(t, err, want)
	}
	signIn, err := begin(nil)
	if err != nil || strings.Contains(signIn.Address, signIn.Verifier) {
		t.Fatalf("%+v, %v", signIn, err)
	}
	returned := connectortest.Visit(t, signIn.Address)
	for want, change := range map[string][2]string{
		"not the end of this sign-in": {"state=", "state=x"}, "from another server": {"iss=", "was="}, `did not sign you in: "`: {"code=", "error="},
	} {
		signIn.Returned = strings.Replace(returned, change[0], change[1], 1)
		_, err := connectorapi.GetKey.Run(t.Context(), Module(), send, signIn)
		wantPart(t, err, want)
	}
	signIn.Returned = returned
	if key, err := connectorapi.GetKey.Run(t.Context(), Module(), send, signIn); err != nil || key.Refresh == "" || key.Expires == 0 {
		t.Errorf("the true address gave %+v, %v", key, err)
	}

	claiming := answering(t, 200, "application/json", `{"resource": "https://other.test/mcp", "authorization_servers": ["https://other.test"]}`)
	_, err = connectorapi.BeginSignIn.Run(t.Context(), Module(), send, connectorapi.Client{Server: claiming})
	wantPart(t, err, "which is another server")
	wantPart(t, checkSecure("https://public.test/mcp", "http://127.0.0.1/token"), "takes https://")
}

func TestSearXNG(t *testing.T) {
	working := connectortest.Serve(t, connectortest.SearXNG("https://rye.test/"), nil)
	for want, query := range map[string]connectorapi.Query{
		"slow: timeout [{All about rye & Öl https://rye.test/ Rye costs 2 euros.}]} <nil>": {Server: working, Text: "rye & Öl"},
		"{ []} <nil>":    {Server: working},
		"search.formats": {Server: answering(t, 403, "text/html", "<html>")},
		"not as SearXNG": {Server: answering(t, 200, "text/html", "<html>")},
	} {
		results, err := connectorapi.Search.Run(t.Context(), Module(), send, query)
		wantPart(t, fmt.Sprint(results, err), want)
	}
}

// FuzzResponses gives every request of every task the same answer.
func FuzzResponses(f *testing.F) {
	f.Add(200, `Bearer scope="a b", error=x`, `{"result": {"supportedVersions": ["2026-07-28"], "tools": [{"name": "a"}, null], "content": [{}]}}`)
	f.Add(200, "text/event-stream", "id: 1\nretry: 0\n\ndata: {\"error\": {\"code\": 1}}\n\n")
	f.Fuzz(func(t *testing.T, status int, header, body string) {
		ctx := t.Context()
		canned := func(context.Context, connectorapi.Request) (connectorapi.Response, error) {
			response, err := connectorapi.Read(&llm.HTTPResponse{
				Status: status, Header: map[string]string{"content-type": header, "www-authenticate": header}, Body: io.NopCloser(strings.NewReader(body)),
			})
			response.Retry = "0"
			return response, err
		}
		listing, _ := connectorapi.Use.Run(ctx, Module(), canned, connectorapi.Usage{Name: "s"})
		for _, tool := range listing.Tools {
			if !strings.HasPrefix(tool.Name, "s_") {
				t.Errorf("a tool is named %q", tool.Name)
			}
			_, _ = connectorapi.Use.Run(ctx, Module(), canned, connectorapi.Usage{Definition: tool.Definition, Args: `{"a": "1"}`})
		}
		if signIn, err := connectorapi.BeginSignIn.Run(ctx, Module(), canned, connectorapi.Client{Server: "https://a.test"}); err == nil && !strings.HasPrefix(signIn.Address, "https://") {
			t.Errorf("the user would be sent to %q", signIn.Address)
		}
	})
}

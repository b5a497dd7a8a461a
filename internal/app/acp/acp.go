// Package acp lets an editor be Alcove's interface, through the Agent Client Protocol; see docs/editors.md.
// Only the command imports it. A session is a conversation, with a core of its own.
package acp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/app"
	"alcove/internal/app/settings"
)

// ErrNoModel answers a message that there is no model for.
var ErrNoModel = errors.New(`No model is set. In the editor's settings for this agent, give the arguments ` +
	`"acp", "--base-url", "http://127.0.0.1:8080/v1", "--model", "NAME" with your server's address and model, and restart the agent.`)

// Options are what the command was started with.
type Options struct {
	Version string
	// Dir is the absolute path of the project whose conversations are listed when the editor names none.
	Dir string
	// Settings are those that each session starts with.
	Settings settings.SettingsChange
	// Start runs a core on a directory. Stop returns when none of its processes is left.
	Start func(ctx context.Context, dir string) (core *app.App, stop func(), err error)
}

// server is the agent that one editor talks to.
type server struct {
	Options
	editor *sdk.AgentSideConnection
	out    *outlet

	mu       sync.Mutex                 // guards all below
	sessions map[sdk.SessionId]*session // nil once the editor has gone
	listed   map[sdk.SessionId]string   // the directory of each conversation that has been listed
}

var _ sdk.AgentLoader = (*server)(nil)

// Serve answers an editor until its input or ctx ends, and returns once every turn has been stopped and stored.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{Options: options, out: &outlet{to: out}, sessions: map[sdk.SessionId]*session{}, listed: map[sdk.SessionId]string{}}
	admitted, admit := io.Pipe()
	s.editor = sdk.NewAgentSideConnection(s, s.out, admitted)
	s.editor.SetLogger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	ended := make(chan error, 1)
	go func() { ended <- s.out.screen(in, admit) }()
	var err error
	select {
	case err = <-ended:
	case <-s.editor.Done():
	case <-ctx.Done():
	}
	_ = admit.Close() // closing a pipe cannot fail
	s.mu.Lock()
	open := slices.Collect(maps.Values(s.sessions))
	s.sessions = nil
	s.mu.Unlock()
	for _, one := range open {
		one.close()
	}
	return err
}

// JSON-RPC's codes, and the protocol's own for something that does not exist.
const (
	codeParse    = -32700
	codeInvalid  = -32602
	codeFailed   = -32603
	codeNotFound = -32002
)

// failure puts an error's words in the message, which is all that some editors show.
func failure(code int, err error) error {
	if err == nil {
		return nil
	}
	return sdk.NewRequestError(code, err.Error(), nil)
}

func (s *server) Initialize(context.Context, sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "alcove", Title: new("Alcove"), Version: s.Version},
		AuthMethods:     []sdk.AuthMethod{},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: &sdk.SessionListCapabilities{}, Resume: &sdk.SessionResumeCapabilities{},
				Close: &sdk.SessionCloseCapabilities{}, Delete: &sdk.SessionDeleteCapabilities{},
			},
		},
	}, nil
}

// Authenticate has nothing to do: the key comes from the environment.
func (s *server) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, nil
}

func (s *server) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

// Cancel has nothing left to do, since the SDK has ended the context of the session's Prompt.
func (s *server) Cancel(context.Context, sdk.CancelNotification) error { return nil }

func (s *server) Prompt(ctx context.Context, request sdk.PromptRequest) (sdk.PromptResponse, error) {
	one, err := s.session(request.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	reason, err := one.prompt(ctx, request.Prompt)
	return sdk.PromptResponse{StopReason: reason}, failure(codeFailed, err)
}

func (s *server) session(id sdk.SessionId) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if one := s.sessions[id]; one != nil {
		return one, nil
	}
	return nil, failure(codeNotFound, fmt.Errorf("the session %.40q is not open; load it, or start a new one", id))
}

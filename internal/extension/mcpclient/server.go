package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/process"
	"alcove/internal/extension/mcptool"
	"alcove/internal/workspace/text"
)

const (
	// checkLimit is how long a running server may take to list its tools before it is started anew.
	checkLimit = 5 * time.Second
	// coolDown keeps a server that hangs as it starts from delaying every message.
	coolDown = 5 * time.Minute

	maxFailure = 400
	maxRefusal = 8 << 10

	// handshakeVersion is the last version that opens with "initialize". It is tried first, since an older
	// server may exit on hearing anything else, while a newer one says that it wants the latest.
	handshakeVersion = "2025-11-25"
)

// server is one attempt to run an entry.
type server struct {
	entry
	life    context.Context
	stop    func()
	child   *process.Process // nil over HTTP
	session *mcp.ClientSession
	tools   []*mcp.Tool
	// failure says why it did not start, and retry is when to try again.
	failure string
	retry   time.Time
}

// startServer gives up when ctx ends. Once started, the server lasts as long as pool.
func startServer(ctx, pool context.Context, e entry, options Options) *server {
	life, end := context.WithCancel(pool)
	s := &server{entry: e, life: life}
	s.stop = sync.OnceFunc(func() {
		end()
		if s.child != nil {
			_ = s.child.Close()
		}
	})
	ctx, cancel := context.WithTimeout(ctx, options.StartLimit)
	defer cancel()
	defer context.AfterFunc(pool, cancel)()
	err := s.connect(ctx, options, handshakeVersion)
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused && !errors.Is(err, mcp.ErrConnectionClosed) {
		err = s.connect(ctx, options, "")
	}
	if err == nil {
		s.tools, err = s.list(ctx)
	}
	if err == nil {
		return s
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err, s.retry = fmt.Errorf("it did not answer within %s", options.StartLimit), time.Now().Add(coolDown)
	}
	s.failure = s.abandon("did not start", err)
	return s
}

func (s *server) connect(ctx context.Context, options Options, version string) (err error) {
	if s.child != nil {
		_ = s.child.Close()
	}
	transport := overHTTP(s.entry)
	if s.Command != "" {
		if s.child, err = startChild(s.entry, options); err != nil {
			return err
		}
		transport = overPipes(s.child)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "alcove", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	s.session, err = untilDone(ctx, func() (*mcp.ClientSession, error) {
		session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
		if err == nil {
			context.AfterFunc(s.life, func() { _ = session.Close() }) // nobody is left to hear of a failure
		}
		return session, err
	})
	return err
}

// list stops one past the limit, which is enough to say that some are left out.
func (s *server) list(ctx context.Context) ([]*mcp.Tool, error) {
	if offered := s.session.InitializeResult().Capabilities; offered == nil || offered.Tools == nil {
		return nil, errors.New("it offers no tools, and Alcove uses neither prompts nor resources")
	}
	return untilDone(ctx, func() (tools []*mcp.Tool, _ error) {
		for tool, err := range s.session.Tools(ctx, nil) {
			if err != nil || len(tools) > maxTools {
				return tools, err
			}
			tools = append(tools, tool)
		}
		return tools, nil
	})
}

// stillServes brings the tools up to date, or else stops the server so that it can be started again.
func (s *server) stillServes(ctx context.Context) bool {
	if s.life.Err() != nil {
		s.stop()
		return time.Now().Before(s.retry)
	}
	check, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	tools, err := s.list(check)
	switch {
	case err == nil:
		s.tools = tools
	case ctx.Err() == nil:
		s.stop()
		return false
	}
	return true
}

func (s *server) call(ctx context.Context, tool string, args map[string]json.RawMessage, limit time.Duration) (bridgeapi.Answer, error) {
	const afterwards = "\nIt starts again with the user's next message."
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	result, err := untilDone(bounded, func() (*mcp.CallToolResult, error) {
		return s.session.CallTool(bounded, &mcp.CallToolParams{Name: tool, Arguments: args})
	})
	_, refused := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil:
		return mcptool.AnswerOf([]byte(text.JSON(result))), nil
	case ctx.Err() != nil:
		return bridgeapi.Answer{}, ctx.Err()
	case s.life.Err() != nil:
		err = errors.New("it had been stopped")
	case bounded.Err() != nil:
		err = fmt.Errorf("it did not answer within %s. Part of the work may have been done", limit)
	case refused && !errors.Is(err, mcp.ErrConnectionClosed):
		return bridgeapi.Answer{Text: about(s.name, "failed: "+mcptool.Shorten(s.redact(err.Error()), maxRefusal))}, nil
	}
	return bridgeapi.Answer{Text: s.abandon("is not running", err) + afterwards}, nil
}

// abandon stops the server, which also makes sure that all that it printed has been read, and explains.
func (s *server) abandon(news string, err error) string {
	s.stop()
	if errors.Is(err, io.EOF) || errors.Is(err, mcp.ErrConnectionClosed) && s.child != nil {
		err = errors.New("it exited or closed its output")
	}
	message := about(s.name, news+": "+mcptool.Shorten(s.redact(err.Error()), maxFailure)+".")
	if s.child != nil {
		if tail := strings.TrimSpace(s.child.Stderr()); tail != "" {
			message += " It last printed:\n" + s.redact(tail)
		}
	}
	return message
}

// untilDone returns when ctx ends even if work cannot, as when it writes to a server that has stopped reading.
// Such work ends with the server.
func untilDone[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, nothing T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}

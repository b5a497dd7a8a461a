package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/llm/llmtest"
)

// desk is a project, Alcove's state and a scripted model, which outlive an editor.
type desk struct {
	*testing.T
	dir, home string
	model     *llmtest.Server
}

func newDesk(t *testing.T, files map[string]string) desk {
	t.Parallel()
	d := desk{t, filepath.Join(t.TempDir(), "my project"), t.TempDir(), llmtest.Start(t)}
	d.must(os.Mkdir(d.dir, 0o700))
	for name, content := range files {
		d.must(os.WriteFile(d.path(name), []byte(content), 0o600))
	}
	return d
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// wantFile takes "" for a file that is absent.
func (d desk) wantFile(name, want string) {
	d.Helper()
	if got, _ := os.ReadFile(d.path(name)); string(got) != want {
		d.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (d desk) wantIn(got string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			d.Errorf("no %q in:\n%.3000s", part, got)
		}
	}
}

// wantError looks only at the message, as some editors do.
func (d desk) wantError(err error, parts ...string) {
	d.Helper()
	failure, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		d.Fatalf("got %v, want an error with %q", err, parts)
	}
	d.wantIn(failure.Message, parts...)
}

func (d desk) lastRequest() llmtest.Request {
	requests := d.model.Requests()
	return requests[len(requests)-1]
}

// editor is the SDK's client on a real "alcove acp", and keeps what an editor would show.
type editor struct {
	// skills are the commands that the project adds.
	skills string
	desk
	sdk.Client // Alcove calls none of the other methods
	agent      *sdk.ClientSideConnection
	process    *exec.Cmd
	input      io.WriteCloser
	session    sdk.SessionId

	mu sync.Mutex
	// answers are the ids of the options to choose. With none left, a question stays open.
	answers []sdk.PermissionOptionId
	view    view
}

type view struct {
	said, thought, user, title, commands string
	plan                                 string
	images                               int
	calls                                []sdk.SessionUpdateToolCall
	questions                            []sdk.RequestPermissionRequest
}

func (d desk) launch(args ...string) *editor {
	d.Helper()
	e := &editor{desk: d, process: exec.Command("alcove", append([]string{"acp"}, args...)...)}
	e.process.Dir, e.process.Env = d.TempDir(), append(os.Environ(), "ALCOVE_HOME="+d.home)
	output, err := e.process.StdoutPipe()
	d.must(err)
	e.input, err = e.process.StdinPipe()
	d.must(errors.Join(err, e.process.Start()))
	d.Cleanup(e.quit)
	e.agent = sdk.NewClientSideConnection(e, e.input, output)
	e.agent.SetLogger(slog.New(slog.DiscardHandler))
	hello, err := e.agent.Initialize(d.Context(), sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber})
	if d.must(err); !hello.AgentCapabilities.LoadSession || !hello.AgentCapabilities.PromptCapabilities.Image {
		d.Errorf("the capabilities are %+v", hello.AgentCapabilities)
	}
	return e
}

func (d desk) launchWithModel(args ...string) *editor {
	d.Helper()
	return d.launch(append([]string{"--base-url", d.model.URL, "--model", llmtest.Model, "--guidance", "off", "--context", "32000"}, args...)...)
}

func (e *editor) quit() {
	if _ = e.input.Close(); e.process.ProcessState == nil {
		if err := e.process.Wait(); err != nil {
			e.Errorf("alcove acp ended with %v", err)
		}
	}
}

func (e *editor) newSession(servers ...sdk.McpServer) *editor {
	e.Helper()
	opened, err := e.agent.NewSession(e.Context(), sdk.NewSessionRequest{Cwd: e.dir, McpServers: append([]sdk.McpServer{}, servers...)})
	e.must(err)
	e.session = opened.SessionId
	e.await("the commands", func(v view) bool { return v.commands == "/undo/redo"+e.skills })
	e.take()
	return e
}

func (e *editor) load(id sdk.SessionId) (view, error) {
	e.session = id
	_, err := e.agent.LoadSession(e.Context(), sdk.LoadSessionRequest{SessionId: id, Cwd: e.dir, McpServers: []sdk.McpServer{}})
	return e.take(), err
}

func (e *editor) send(blocks ...sdk.ContentBlock) (sdk.StopReason, error) {
	response, err := e.agent.Prompt(e.Context(), sdk.PromptRequest{SessionId: e.session, Prompt: blocks})
	return response.StopReason, err
}

// turn plays a message to its end, and gives what it showed.
func (e *editor) turn(blocks ...sdk.ContentBlock) view {
	e.Helper()
	if reason, err := e.send(blocks...); reason != sdk.StopReasonEndTurn {
		e.Fatalf("the turn ended with %q, %v", reason, err)
	}
	return e.take()
}

func (e *editor) say(words string, answers ...sdk.PermissionOptionId) view {
	e.Helper()
	e.mu.Lock()
	e.answers = answers
	e.mu.Unlock()
	return e.turn(sdk.TextBlock(words))
}

func (e *editor) take() (shown view) {
	e.mu.Lock()
	defer e.mu.Unlock()
	shown, e.view = e.view, view{}
	return shown
}

func (e *editor) await(what string, has func(view) bool) {
	e.Helper()
	for range 6000 {
		e.mu.Lock()
		there := has(e.view)
		e.mu.Unlock()
		if there {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	e.Fatalf("%s never came: %+v", what, e.take())
}

func (e *editor) RequestPermission(ctx context.Context, request sdk.RequestPermissionRequest) (sdk.RequestPermissionResponse, error) {
	e.mu.Lock()
	e.view.questions = append(e.view.questions, request)
	answers := e.answers
	e.answers = answers[min(len(answers), 1):]
	e.mu.Unlock()
	if len(answers) == 0 {
		<-ctx.Done()
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
	}
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(answers[0])}, nil
}

func (e *editor) SessionUpdate(_ context.Context, notification sdk.SessionNotification) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch update, v := notification.Update, &e.view; {
	case update.AgentMessageChunk != nil:
		v.said += update.AgentMessageChunk.Content.Text.Text
	case update.AgentThoughtChunk != nil:
		v.thought += update.AgentThoughtChunk.Content.Text.Text
	case update.UserMessageChunk != nil && update.UserMessageChunk.Content.Image != nil:
		v.images++
	case update.UserMessageChunk != nil:
		v.user += update.UserMessageChunk.Content.Text.Text
	case update.SessionInfoUpdate != nil:
		v.title, _ = update.SessionInfoUpdate.Title.Value()
	case update.AvailableCommandsUpdate != nil:
		for _, command := range update.AvailableCommandsUpdate.AvailableCommands {
			v.commands += "/" + command.Name
		}
	case update.Plan != nil:
		for _, step := range update.Plan.Entries {
			v.plan += string(step.Status) + " " + step.Content + "\n"
		}
	case update.ToolCall != nil:
		v.calls = append(v.calls, *update.ToolCall)
	case update.ToolCallUpdate != nil:
		change := update.ToolCallUpdate
		at := slices.IndexFunc(v.calls, func(call sdk.SessionUpdateToolCall) bool { return call.ToolCallId == change.ToolCallId })
		if at < 0 {
			e.Errorf("an update of the unknown call %s", change.ToolCallId)
			break
		}
		patch(&v.calls[at].Status, change.Status)
		patch(&v.calls[at].Content, change.Content)
		patch(&v.calls[at].Locations, change.Locations)
	}
	return nil
}

func patch[T any](field *T, change sdk.Patch[T]) {
	if value, set := change.Value(); set {
		*field = value
	}
}

// lines has the kind, status and title of each call.
func (v view) lines() (all string) {
	for _, call := range v.calls {
		all += string(call.Kind) + " " + string(call.Status) + " " + call.Title + "\n"
	}
	return all
}

func (v view) asked() string {
	content, _ := v.questions[0].ToolCall.Content.Value()
	return written(content)
}

// written spells a diff as PATH{OLD=>NEW}.
func written(content []sdk.ToolCallContent) (all string) {
	for _, one := range content {
		switch diff := one.Diff; {
		case diff == nil:
			all += one.Content.Content.Text.Text + "\n"
		case diff.OldText == nil:
			all += diff.Path + "{new=>" + diff.NewText + "}\n"
		default:
			all += diff.Path + "{" + *diff.OldText + "=>" + diff.NewText + "}\n"
		}
	}
	return all
}

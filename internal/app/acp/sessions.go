package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/app"
	"alcove/internal/app/conversations"
	"alcove/internal/app/projects"
)

// session is one open conversation.
type session struct {
	id     sdk.SessionId
	editor *sdk.AgentSideConnection
	core   *app.App
	// project is the core's, whose conversation never changes.
	project *projects.Project
	// dir is spelled as the editor spells it.
	dir string

	life context.Context
	end  context.CancelFunc
	stop func()

	busy sync.Mutex // held for a prompt or a replay, and guards all below
	// caveat is told with the first reply.
	caveat string
	titled bool
	// undone has the turns that /undo has taken back since the last message.
	undone []string
}

// start runs a core on dir, with a stored conversation or else a new one.
func (s *server) start(ctx context.Context, dir string, id sdk.SessionId) (*session, error) {
	if !filepath.IsAbs(dir) {
		return nil, failure(codeInvalid, fmt.Errorf("the project's directory must be an absolute path, not %.200q", dir))
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	core, stop, err := s.Start(life, dir)
	one := &session{editor: s.editor, core: core, dir: filepath.Clean(dir), life: life, end: end, stop: stop}
	if err == nil && id != "" {
		_, err = core.Conversations.Open(ctx, conversations.ConversationID{ID: string(id)})
	}
	if err == nil {
		one.project, err = core.Projects.Current()
	}
	if err != nil {
		one.close()
		return nil, failure(codeFailed, err)
	}
	one.id = sdk.SessionId(one.project.Log.ID())
	return one, nil
}

// close stops the turn, and waits until that has been stored.
func (s *session) close() {
	s.end()
	s.busy.Lock()
	defer s.busy.Unlock()
	if s.core != nil {
		s.core.Projects.Release()
	}
	if s.stop != nil {
		s.stop()
	}
}

// open is start for a session that the editor will use. It replaces one that is open under the same id.
func (s *server) open(ctx context.Context, dir string, id sdk.SessionId, servers []sdk.McpServer) (*session, error) {
	s.release(id)
	one, err := s.start(ctx, dir, id)
	if err != nil {
		return nil, err
	}
	one.titled = id != ""
	one.useServers(servers)
	if _, err := one.core.Settings.Configure(ctx, s.Settings); err != nil {
		one.close()
		return nil, failure(codeInvalid, fmt.Errorf("Check this agent's arguments in the editor's settings: %w", err))
	}
	if !s.keep(one) {
		one.close()
		return nil, failure(codeFailed, errors.New("that session was opened twice at once, or the editor has gone"))
	}
	return one, nil
}

func (s *server) keep(one *session) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == nil || s.sessions[one.id] != nil {
		return false
	}
	s.sessions[one.id] = one
	return true
}

// release closes a session if it is open, and gives its directory if that is known.
func (s *server) release(id sdk.SessionId) (dir string) {
	s.mu.Lock()
	one, dir := s.sessions[id], s.listed[id]
	if delete(s.sessions, id); one != nil {
		dir, s.listed[id] = one.dir, one.dir
	}
	s.mu.Unlock()
	if one != nil {
		one.close()
	}
	return dir
}

func (s *server) NewSession(ctx context.Context, request sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	one, err := s.open(ctx, request.Cwd, "", request.McpServers)
	if err != nil {
		return sdk.NewSessionResponse{}, err
	}
	s.out.onceNamed(one.id, one.offerCommands)
	return sdk.NewSessionResponse{SessionId: one.id, Modes: one.modes(), ConfigOptions: one.options()}, nil
}

func (s *server) reopen(ctx context.Context, dir string, id sdk.SessionId, servers []sdk.McpServer) (*session, error) {
	if id == "" {
		return nil, failure(codeInvalid, errors.New("name the session to go on with"))
	}
	one, err := s.open(ctx, dir, id, servers)
	if err == nil {
		one.offerCommands()
	}
	return one, err
}

func (s *server) LoadSession(ctx context.Context, request sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	one, err := s.reopen(ctx, request.Cwd, request.SessionId, request.McpServers)
	if err != nil {
		return sdk.LoadSessionResponse{}, err
	}
	one.replay(ctx)
	return sdk.LoadSessionResponse{Modes: one.modes(), ConfigOptions: one.options()}, nil
}

func (s *server) ResumeSession(ctx context.Context, request sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	one, err := s.reopen(ctx, request.Cwd, request.SessionId, request.McpServers)
	if err != nil {
		return sdk.ResumeSessionResponse{}, err
	}
	return sdk.ResumeSessionResponse{Modes: one.modes(), ConfigOptions: one.options()}, nil
}

func (s *server) CloseSession(_ context.Context, request sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	s.release(request.SessionId)
	return sdk.CloseSessionResponse{}, nil
}

// ListSessions gives one project's conversations. The state knows a project only by a hash of its path.
func (s *server) ListSessions(ctx context.Context, request sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	list := sdk.ListSessionsResponse{Sessions: []sdk.SessionInfo{}}
	passing, err := s.start(ctx, *cmp.Or(request.Cwd, &s.Dir), "")
	if err != nil {
		return list, err
	}
	defer passing.close()
	all, err := passing.project.Conversations.List(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, one := range all {
		id, updated := sdk.SessionId(one.ID), time.UnixMilli(one.UpdatedAt).UTC().Format(time.RFC3339)
		s.listed[id] = passing.dir
		list.Sessions = append(list.Sessions, sdk.SessionInfo{SessionId: id, Cwd: passing.dir, Title: &one.Title, UpdatedAt: &updated})
	}
	return list, failure(codeFailed, err)
}

func (s *server) DeleteSession(ctx context.Context, request sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	passing, err := s.start(ctx, cmp.Or(s.release(request.SessionId), s.Dir), "")
	if err != nil {
		return sdk.DeleteSessionResponse{}, err
	}
	defer passing.close()
	_, err = passing.core.Conversations.Delete(ctx, conversations.ConversationID{ID: string(request.SessionId)})
	return sdk.DeleteSessionResponse{}, failure(codeFailed, err)
}

// send tells the editor something, also after a cancel.
func (s *session) send(update sdk.SessionUpdate) {
	// An editor that no longer listens has closed the input too, which stops the turn.
	_ = s.editor.SessionUpdate(context.Background(), sdk.SessionNotification{SessionId: s.id, Update: update})
}

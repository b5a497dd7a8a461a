// Package bridge does all that touches the computer on behalf of a core: commands, MCP servers and the mirror of a
// virtual workspace. A tab reaches it through package server, and the native command through rpc.NewPipe.
package bridge

import (
	"context"
	"errors"
	"io"
	"sync"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/mirror"
	"alcove/internal/platform/rpc"
)

var errNoProject = errors.New("the bridge has no confirmed project; open the folder that it was started in, or the virtual workspace")

// Options needs only Dir.
type Options struct {
	// Dir is where commands run, unless the project is virtual.
	Dir string
	// Proven says that Dir is known to be the project's folder, so that no probe is needed.
	Proven bool
	// ProvenFor names the one project of which that is known.
	ProvenFor string
	NoSandbox bool
	// Log is given lines that are safe to print on a terminal.
	Log func(string)
	// Mirrors lets mirrors outlast the session. Without it they end with Serve.
	Mirrors *mirror.Store
	// Announce is called when a project is confirmed, and what it returns when that project ends.
	Announce func(core *rpc.Peer) (withdraw func())
}

// Session serves one core, which has one project at a time.
type Session struct {
	options Options
	peer    *rpc.Peer

	mu      sync.Mutex
	project *project
}

// NewSession does nothing until Serve.
func NewSession(options Options, pipe rpc.Pipe) *Session {
	if options.Log == nil {
		options.Log = func(string) {}
	}
	s := &Session{options: options}
	s.peer = bridgeapi.NewPeer(pipe, rpc.Methods{
		bridgeapi.MethodAttach:  rpc.Cancellable(s.attach),
		bridgeapi.MethodConfirm: rpc.Cancellable(s.confirm),
		bridgeapi.MethodDetach:  rpc.Cancellable(s.detach),
		bridgeapi.MethodJudge:   inProject(s, (*project).judge),
		bridgeapi.MethodRun:     inProject(s, (*project).run),
		bridgeapi.MethodMirror:  inMirror(s, (*mirror.Mirror).Sync),
		bridgeapi.MethodPut:     inMirror(s, put),
		bridgeapi.MethodList:    inMirror(s, (*mirror.Mirror).List),
		bridgeapi.MethodStat:    inMirror(s, (*mirror.Mirror).Stat),
		bridgeapi.MethodRead:    inMirror(s, (*mirror.Mirror).Read),
		bridgeapi.MethodServers: inProject(s, (*project).startServers),
		bridgeapi.MethodServe:   inProject(s, (*project).callServer),
		bridgeapi.MethodFetch:   inProject(s, (*project).fetch),
	})
	return s
}

// Serve returns when the pipe or ctx has ended and nothing that the session started is left.
func (s *Session) Serve(ctx context.Context) error {
	if s.options.Mirrors == nil {
		s.options.Mirrors = new(mirror.Store)
		defer s.options.Mirrors.Close()
	}
	err := s.peer.Serve(ctx)
	_, _ = s.detach(ctx, struct{}{})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *Session) attach(_ context.Context, request bridgeapi.Attach) (bridgeapi.Attached, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endProject()
	p, err := openProject(s.options, request)
	if err != nil {
		return bridgeapi.Attached{}, err
	}
	s.project = p
	attached := p.describe()
	if p.probe == nil {
		s.announce()
	}
	return attached, nil
}

func (s *Session) confirm(_ context.Context, proof bridgeapi.Confirm) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch p := s.project; {
	case p == nil:
		return nil, errNoProject
	case p.probe == nil:
		return nil, nil
	case !p.probe.answeredBy(proof.Text):
		s.endProject()
		return nil, errors.New("the bridge runs in " + s.options.Dir + ", which is not the open folder; open that folder, or start the bridge with --dir")
	}
	s.project.probe = nil
	s.announce()
	return nil, nil
}

func (s *Session) detach(context.Context, struct{}) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endProject()
	return nil, nil
}

func (s *Session) announce() {
	if s.options.Announce != nil {
		s.project.withdraw = s.options.Announce(s.peer)
	}
}

func (s *Session) endProject() {
	if s.project != nil {
		s.project.close()
		s.project = nil
	}
}

// enter gives the confirmed project, which cannot close until its work is marked done.
func (s *Session) enter() (*project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.project == nil || s.project.probe != nil {
		return nil, errNoProject
	}
	s.project.work.Add(1)
	return s.project, nil
}

// inProject makes a method whose context also ends with the project.
func inProject[P, R any](s *Session, handle func(*project, context.Context, P) (R, error)) rpc.Method {
	return rpc.Cancellable(func(ctx context.Context, params P) (none R, _ error) {
		p, err := s.enter()
		if err != nil {
			return none, err
		}
		defer p.work.Done()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(p.life, cancel)()
		return handle(p, ctx, params)
	})
}

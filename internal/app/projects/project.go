package projects

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/index/indexapi"
	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/tool/notes"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Project is an open folder and the conversation that is open in it. It is replaced, never changed.
type Project struct {
	events.ProjectName
	Files         workspace.FS // mounts included
	Index         *indexapi.Client
	Modules       module.Host
	Journal       *journal.Journal
	Notes         notes.Book
	Grants        agent.Grants
	Conversations transcript.Conversations
	Log           *transcript.Log
	// Offered is the tools that the host can run, git aside.
	Offered     tool.Set
	Automations tool.Automations
	Sheets      *Sheets
	// Life ends when the project is closed.
	Life context.Context

	close      context.CancelFunc
	mounts     *mountTable
	indexing   *indexProgress
	gitOffered *sync.Map // by conversation: whether the model has been offered the git tool
	secrets    func() []string
	offset     func(instant int64) int64
	mode       func() policy.Mode
	now        func() time.Time
	tryPage    tool.TryPage
}

// Sheets is what a project keeps of spreadsheets, in memory only.
type Sheets struct {
	Passwords tool.Memo
	Encodings tool.Memo
	// Opened, by path, spares the grid reading and hashing the whole file for each page.
	Opened sync.Map
}

// SameOpening reports whether two projects differ at most in their conversation. Either may be nil.
func (p *Project) SameOpening(other *Project) bool {
	return p != nil && other != nil && p.mounts == other.mounts
}

// Env is what a tool works with, for a turn of its own.
func (p *Project) Env() *tool.Env {
	return &tool.Env{
		Files: p.Files, Search: searcher{p.Index, p}, Git: p.Index, Journal: p.Journal, Modules: p.Modules, Notes: p.Notes, Turn: events.NewID(),
		Passwords: &p.Sheets.Passwords, Encodings: &p.Sheets.Encodings,
		Automations: p.Automations, Masks: p.Conversations.Masks, Secrets: p.secrets, Offset: p.offset,
		Now: p.now, TryPage: p.tryPage,
	}
}

// Gate decides what a call may do. It asks nobody until it is given a way to.
func (p *Project) Gate() *agent.Gate { return &agent.Gate{Grants: p.Grants, Mode: p.mode} }

// HasGit counts a .git file too: the tool then reads the repository that it points to, or says why not. An empty
// directory is no repository: the sandbox keeps one there while a command or a server runs.
func (p *Project) HasGit(ctx context.Context) bool {
	info, err := p.Files.Stat(ctx, ".git")
	if err != nil || info.Kind != workspace.Dir {
		return err == nil
	}
	if _, err = p.Files.Stat(ctx, ".git/HEAD"); err == nil {
		return true
	}
	entries, err := p.Files.List(ctx, ".git")
	return len(entries) > 0 || err != nil && !errors.Is(err, workspace.ErrNotFound)
}

// Tools stays the same once a conversation has begun, so that a model server can reuse the prompt's start.
func (p *Project) Tools(ctx context.Context) tool.Set {
	offer := p.HasGit(ctx)
	if earlier, known := p.gitOffered.Load(p.Log.ID()); known && len(p.Log.Entries()) > 0 {
		offer = earlier.(bool)
	}
	if p.gitOffered.Store(p.Log.ID(), offer); offer {
		return p.Offered.With(tool.HasGit)
	}
	return p.Offered
}

func (p *Project) grant(ctx context.Context, needs []policy.Need) error {
	for _, need := range needs {
		if err := p.Grants.Add(ctx, need); err != nil {
			return err
		}
	}
	return nil
}

// Lock makes this core the project's only writer, and repairs what a crash left in the journal and the log.
func (p *Project) Lock(ctx context.Context) (release func(), err error) {
	if err := p.CheckUnattended(ctx, p.Log.ID()); err != nil {
		return nil, err
	}
	if release, err = p.Journal.Hold(ctx); err != nil {
		return nil, err
	}
	if err := agent.Resume(ctx, p.Log, p.Journal); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Repair is Lock for a reader: what looks unfinished may be another tab's work, which is left alone.
func (p *Project) Repair(ctx context.Context) error {
	release, err := p.Lock(ctx)
	if err == nil {
		release()
	}
	if errors.Is(err, journal.ErrBusy) || errors.Is(err, errUnattended) {
		return nil
	}
	return err
}

// ConversationLock names the lock that an automation holds on its conversation.
func ConversationLock(id string) string { return "automations/conversation/" + id }

// CheckUnattended refuses to write to a conversation while an automation does, in any tab.
func (p *Project) CheckUnattended(ctx context.Context, conversation string) error {
	if !strings.HasPrefix(conversation, journal.Aside) {
		return nil
	}
	unlock, err := p.Conversations.Store.TryLock(ctx, ConversationLock(conversation))
	if errors.Is(err, store.ErrLocked) {
		return errUnattended
	}
	if err == nil {
		unlock()
	}
	return err
}

var errUnattended = errors.New("an automation is still working in that conversation; start a new one, or pause the automation")

// indexProgress is how far the index is with text files, and with documents. Each is nil while there is nothing to do.
type indexProgress struct {
	files, documents atomic.Pointer[events.Progress]
}

// searcher is the index, and a listing of the sandbox mount, which the index never walks.
type searcher struct {
	*indexapi.Client
	project *Project
}

func (s searcher) inSandbox(path string) bool {
	return s.project.Virtual && strings.HasPrefix(path+"/", bridgeclient.Mount+"/") &&
		!slices.Contains(workspace.MountsOf(s.project.Files), bridgeclient.Mount) // an attached folder may have had the name first
}

func (s searcher) Walk(ctx context.Context, dir string) (search.Listing, error) {
	if s.inSandbox(dir) {
		return bridgeclient.Walk(ctx, s.project.Files, dir)
	}
	return s.Client.Walk(ctx, dir)
}

func (s searcher) Find(ctx context.Context, query search.Query) (search.Found, error) {
	if s.inSandbox(query.Path) {
		return search.Found{}, errors.New(bridgeclient.Mount + " cannot be searched. Use run with grep")
	}
	return s.Client.Find(ctx, query)
}

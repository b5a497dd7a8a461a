package app

import (
	"context"
	"errors"
	"sync"

	"alcove/internal/index/git"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

func (a *App) gitMethods() rpc.Methods {
	return rpc.Methods{
		"git.status":  onProject(a, gitStatus, false),
		"git.compare": onProject(a, compareWithHead, false),
	}
}

// hasGit counts a .git file too: the tool then reads the repository that it points to, or says why not. An empty
// directory is no repository: the sandbox keeps one there while a command or a server runs.
func (p *project) hasGit(ctx context.Context) bool {
	info, err := p.files.Stat(ctx, ".git")
	if err != nil || info.Kind != workspace.Dir {
		return err == nil
	}
	if _, err = p.files.Stat(ctx, ".git/HEAD"); err == nil {
		return true
	}
	entries, err := p.files.List(ctx, ".git")
	return len(entries) > 0 || err != nil && !errors.Is(err, workspace.ErrNotFound)
}

// gitOffers remembers in which conversations the model has been offered the git tool.
type gitOffers struct {
	mu      sync.Mutex
	offered map[string]bool
}

// tools stays the same once a conversation has begun, so that a model server can reuse the prompt's start.
func (p *project) tools(ctx context.Context) tool.Set {
	offer, offers := p.hasGit(ctx), &p.survey.offers
	offers.mu.Lock()
	defer offers.mu.Unlock()
	if earlier, known := offers.offered[p.log.ID()]; known && len(p.log.Entries()) > 0 {
		offer = earlier
	}
	if offers.offered[p.log.ID()] = offer; offer {
		return p.offered.With(tool.HasGit)
	}
	return p.offered
}

func gitStatus(ctx context.Context, p *project, _ InProject) (git.Summary, error) {
	var summary git.Summary
	var err error
	if p.hasGit(ctx) {
		summary, err = p.survey.Summary(ctx)
	}
	if summary.Changes == nil {
		summary.Changes = []git.Change{}
	}
	return summary, err
}

func compareWithHead(ctx context.Context, p *project, request PathParams) (Comparison, error) {
	path, err := workspace.CleanIn(p.files, request.Path)
	if err != nil {
		return Comparison{}, about(request.Path, err)
	}
	if mount, _ := workspace.SplitMount(p.files, path); mount != "" || !p.hasGit(ctx) {
		return Comparison{}, about(path, errors.New("it is not in the project's git repository"))
	}
	info, err := p.files.Stat(ctx, path)
	if err == nil && info.Size > maxOpenBytes && info.Kind == workspace.File {
		return Comparison{Path: path, Note: tooLargeToCompare}, nil
	}
	present := err == nil && info.Kind == workspace.File
	before, committed, err := p.survey.HeadFile(ctx, path)
	if err == nil && !committed && !present {
		err = errors.New("neither the project nor its last commit has such a file")
	}
	var after []byte
	if err == nil && present {
		_, after, err = journal.Inspect(ctx, p.files, path)
	}
	return newComparison(path, before, after), about(path, err)
}

package worktree

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"alcove/internal/index/git"
	"alcove/internal/index/git/repo"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

// state is the repository at one version of the snapshot. It does not change once it is made.
type state struct {
	*checkout
	stage    *stage
	staged   []stagedChange
	findings []finding
	changes  []git.Change
}

// checkout is where HEAD stands.
type checkout struct {
	repo      *repo.Repo
	head      repo.Head
	commit    *repo.Commit // nil if unborn
	operation string
}

func (c *checkout) tree() repo.ID {
	if c.commit == nil {
		return ""
	}
	return c.commit.Tree
}

// memory is the work kept between calls. Each part stays valid if a call is cancelled halfway.
type memory struct {
	version uint64
	// checkout is nil when the git directory must be read again, and state when anything must.
	checkout *checkout
	state    *state

	repo     *repo.Repo
	stage    *stage
	root     *folder
	verdicts map[string]verdict
	// compared is the last comparison of the index with HEAD.
	compared struct {
		file    *indexFile
		tree    repo.ID
		changes []stagedChange
	}
}

// hold waits for the turn to use the memory, and brings it up to the snapshot's version. Whoever comes
// next finds the work done.
func (g *Git) hold(ctx context.Context) (release func(), err error) {
	if err := g.turn.Take(ctx); err != nil {
		return nil, err
	}
	if version := g.snap.Version(); version != g.version {
		g.forget(g.snap.Since(g.version))
		g.version = version
	}
	return g.turn.Release, nil
}

func (m *memory) forget(paths []string, everything bool) {
	for _, changed := range paths {
		delete(m.verdicts, changed) // it may have kept its size and time
	}
	if m.state = nil; everything || m.repo == nil {
		m.checkout, m.root = nil, nil
		return
	}
	own, shared := path.Dir(m.repo.Path("index")), path.Dir(m.repo.Path("config"))
	for _, changed := range paths {
		if changed == ".git" || within(changed, own) || within(changed, shared) || within(own, changed) {
			m.checkout = nil
		}
		if m.root != nil && !within(changed, ".git") {
			m.root.forget(workspace.Fold(changed))
		}
	}
}

// open gives the repository, keeping the one whose objects are cached if it is still the same.
func (g *Git) open(ctx context.Context) (*repo.Repo, error) {
	opened, err := repo.Open(ctx, g.snap, ".")
	if err != nil {
		g.memory = memory{version: g.version}
		return nil, err
	}
	if g.repo == nil || g.repo.Path("index") != opened.Path("index") || g.repo.HashSize() != opened.HashSize() {
		g.memory = memory{version: g.version, repo: opened, verdicts: map[string]verdict{}}
	}
	return g.repo, nil
}

func readCheckout(ctx context.Context, r *repo.Repo) (*checkout, error) {
	at := &checkout{repo: r}
	var err error
	if at.head, err = r.Head(ctx); err == nil && !at.head.Unborn {
		at.commit, err = r.Commit(ctx, at.head.ID)
	}
	if err == nil {
		at.operation, err = r.Operation(ctx)
	}
	if err != nil {
		return nil, err
	}
	return at, nil
}

// readGitDirectory gives the checkout even if the index cannot be read.
func (g *Git) readGitDirectory(ctx context.Context) (*checkout, error) {
	if g.checkout != nil {
		return g.checkout, nil
	}
	r, err := g.open(ctx)
	if err != nil {
		return nil, err
	}
	var (
		at                 *checkout
		set                settings
		headErr, configErr error
		reading            sync.WaitGroup
	)
	reading.Go(func() { at, headErr = readCheckout(ctx, r) })
	reading.Go(func() { set, configErr = readSettings(ctx, g.snap, r) })
	file, err := g.indexOf(ctx, r)
	reading.Wait()
	if err := cmp.Or(headErr, configErr, err); err != nil {
		return at, err
	}
	if g.stage == nil || g.stage.file != file || g.stage.settings != set {
		g.stage, g.root = newStage(r, file, set), nil
	}
	g.checkout = at
	return at, nil
}

// look gives the present state. After an error only its checkout may be set.
func (g *Git) look(ctx context.Context) (*state, error) {
	release, err := g.hold(ctx)
	if err != nil {
		return &state{}, err
	}
	defer release()
	if g.state != nil {
		return g.state, nil
	}
	at, err := g.readGitDirectory(ctx)
	now := &state{checkout: at, stage: g.stage}
	if err != nil {
		return now, err
	}
	var (
		pacer     = &pace.Pacer{}
		stagedErr error
		comparing sync.WaitGroup
	)
	comparing.Go(func() { now.staged, stagedErr = g.compareWithHead(ctx, at.tree(), pacer) })
	now.findings, err = g.compareWithDisk(ctx, pacer)
	if comparing.Wait(); err == nil {
		err = stagedErr
	}
	if err != nil {
		return now, err
	}
	now.changes = listChanges(now.staged, now.findings)
	if !slices.ContainsFunc(now.findings, finding.mayPass) {
		g.state = now
	}
	return now, nil
}

func (g *Git) compareWithHead(ctx context.Context, tree repo.ID, pacer *pace.Pacer) ([]stagedChange, error) {
	if last := &g.compared; last.file != g.stage.file || last.tree != tree {
		changes, err := g.stage.compareIndex(ctx, tree, pacer)
		if err != nil {
			return nil, err
		}
		last.file, last.tree, last.changes = g.stage.file, tree, changes
	}
	return g.compared.changes, nil
}

func (g *Git) compareWithDisk(ctx context.Context, pacer *pace.Pacer) ([]finding, error) {
	root, err := scan(ctx, g.snap, g.stage, g.root, pacer)
	if err != nil {
		return nil, err
	}
	g.root = root
	if err := (&hasher{g.snap, pacer, g.verdicts}).settle(ctx, root); err != nil {
		return nil, err
	}
	findings := root.allFindings()
	for _, found := range findings {
		if found.mayPass() {
			root.forget(workspace.Fold(strings.TrimSuffix(found.path, "/")))
		}
	}
	return findings, nil
}

// mayPass is true for a failure that the next call should try again.
func (f finding) mayPass() bool { return f.code == 0 && f.doubt == doubtUnreadable }

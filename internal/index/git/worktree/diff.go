package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/index/git"
	"alcove/internal/index/git/history"
	"alcove/internal/index/git/indexfile"
	"alcove/internal/index/git/repo"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

// maxNamed is how many untracked files a diff names.
const maxNamed = 20

// diff compares the working tree with HEAD or a revision, the index with HEAD, or two commits.
func (g *Git) diff(ctx context.Context, request git.Request) (string, error) {
	if strings.Contains(request.Rev, "..") {
		return g.diffRange(ctx, request)
	}
	now, err := g.look(ctx)
	if err != nil {
		return "", err
	}
	staged, findings, base := now.staged, now.findings, "HEAD"
	switch request.Rev {
	case "", "HEAD":
	case "--staged", "--cached":
		findings, base = nil, "HEAD in the index"
	default:
		commit, err := now.repo.ResolveCommit(ctx, request.Rev)
		if err == nil {
			staged, err = now.stage.compareIndex(ctx, commit.Tree, &pace.Pacer{})
		}
		if err != nil {
			return "", err
		}
		base = request.Rev
	}
	pager, shown := history.NewPager(request), false
	for _, one := range pairUp(now.stage.file.Entries, staged, nil, "") {
		pager.Guard(repo.Difference{Path: one.path, Before: one.before, After: one.staged})
	}
	for _, line := range []string{untrackedNote(findings, request.Path), uncheckedNote(findings, request.Path)} {
		if line != "" {
			pager.Add(line)
		}
	}
	for _, one := range pairUp(now.stage.file.Entries, staged, findings, request.Path) {
		if pager.Full() {
			break
		}
		files, err := one.describe(ctx, g.snap, now.stage)
		if err == nil {
			err = pager.AddDiffs(ctx, files)
		}
		if err != nil {
			return "", err
		}
		shown = shown || len(files) > 0
	}
	if !shown {
		pager.Add(fmt.Sprintf("No tracked file%s differs from %s.", under(request.Path), base) + g.missingNote(ctx, request.Path))
	}
	return pager.Text()
}

func (g *Git) diffRange(ctx context.Context, request git.Request) (string, error) {
	if strings.Contains(request.Rev, "...") {
		return "", fmt.Errorf("%w: use A..B, with two dots, to compare two commits", repo.ErrRevision)
	}
	r, err := g.repository(ctx)
	if err != nil {
		return "", err
	}
	from, to, _ := strings.Cut(request.Rev, "..")
	before, errBefore := r.ResolveCommit(ctx, from)
	after, errAfter := r.ResolveCommit(ctx, to)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return "", err
	}
	differences, guarded, err := history.CompareTrees(ctx, r, before.Tree, after.Tree, request.Path)
	if err != nil {
		return "", err
	}
	if len(differences) == 0 {
		return fmt.Sprintf("No file%s differs between those commits.", under(request.Path)), nil
	}
	return history.Render(ctx, request, history.FromTrees(r, differences), guarded...)
}

func untrackedNote(findings []finding, scope string) string {
	var names []string
	for _, found := range findings {
		if found.code == untracked && within(found.path, scope) {
			names = append(names, found.path)
		}
	}
	if names == nil {
		return ""
	}
	named := names[:min(len(names), maxNamed)]
	for i, name := range named {
		named[i] = quote(name)
	}
	note := fmt.Sprintf("%d untracked, so not in the diff: %s", len(names), strings.Join(named, ", "))
	if len(names) > maxNamed {
		note += " and more, which status lists"
	}
	return note
}

// A pair is one path in the older tree, in the index and, if it differs from that, on the disk.
type pair struct {
	path           string
	before, staged repo.Entry
	// stagedSize is the size that the file had on the disk when it was staged.
	stagedSize uint32
	disk       finding
}

// pairUp gives, by path, all in scope that may differ between the older tree and the disk.
func pairUp(entries []indexfile.Entry, staged []stagedChange, findings []finding, scope string) (pairs []*pair) {
	byPath := map[string]*pair{}
	at := func(path string) *pair {
		if byPath[path] == nil {
			one := &pair{path: path}
			if stages := indexfile.At(entries, path); len(stages) > 0 && !stages[0].IntentToAdd {
				one.staged, one.stagedSize = treeEntry(stages[0]), stages[0].Size
			}
			one.before, byPath[path], pairs = one.staged, one, append(pairs, one)
		}
		return byPath[path]
	}
	for _, change := range staged {
		if within(change.path, scope) {
			at(change.path).before = repo.Entry{Mode: change.before.Mode, ID: change.before.ID}
		}
	}
	for _, found := range findings {
		if found.code != 0 && found.code != untracked && within(found.path, scope) {
			at(found.path).disk = found
		}
	}
	slices.SortFunc(pairs, func(a, b *pair) int { return strings.Compare(a.path, b.path) })
	return pairs
}

// describe gives one file, or none if the disk has undone what was staged.
func (p *pair) describe(ctx context.Context, files workspace.FS, s *stage) ([]history.FileDiff, error) {
	if p.disk.code == 0 || p.disk.code == deleted {
		change := repo.Difference{Path: p.path, Before: p.before}
		if p.disk.code == 0 {
			change.After = p.staged
		}
		if change.Before == change.After {
			return nil, nil
		}
		return history.FromTrees(s.repo, []repo.Difference{change}), nil
	}
	file := history.FileDiff{Path: p.path, Added: p.before.ID == ""}
	if file.Added {
		file.Blob = p.staged.ID
	}
	info, before, after, err := p.load(ctx, files, s)
	if fatal := workspace.Fatal(ctx, err); fatal != nil || errors.Is(err, repo.ErrDamaged) {
		return nil, cmp.Or(fatal, err)
	}
	if err != nil {
		file.Note = fmt.Sprintf("Not compared: %v.", err)
		return []history.FileDiff{file}, nil
	}
	if mode := repo.Mode(s.modeOf(uint32(p.staged.Mode), info)); !file.Added && mode != p.before.Mode {
		file.Note = fmt.Sprintf("The mode changed from %o to %o.", p.before.Mode, mode)
	}
	if file.Added || !bytes.Equal(before, after) {
		file.Load = func(context.Context) ([]byte, []byte, error) { return before, after, nil }
	} else if file.Note == "" {
		return nil, ctx.Err()
	}
	return []history.FileDiff{file}, nil
}

// load gives the older blob, and the file as git would store it.
func (p *pair) load(ctx context.Context, files workspace.FS, s *stage) (info workspace.Info, before, after []byte, err error) {
	switch info, err = files.Stat(ctx, p.disk.onDisk); {
	case err != nil:
		return info, nil, nil, err
	case p.disk.conversion == filtered:
		return info, nil, nil, errors.New("it is stored through LFS or another filter")
	case info.Size > text.MaxSize:
		return info, nil, nil, fmt.Errorf("it has %d MB, and files are compared up to %d MB", info.Size>>20, text.MaxSize>>20)
	}
	if before, err = history.Content(ctx, s.repo, p.before); err != nil {
		return info, nil, nil, err
	}
	if after, err = files.Read(ctx, p.disk.onDisk); err != nil || !p.disk.conversion.converts(after) {
		return info, before, after, err
	}
	// Unless told always to convert, git leaves a file alone whose staged version has CRLF.
	staged, err := history.Content(ctx, s.repo, p.staged)
	// A checkout that took no more bytes than its blob shows that no setting outside the folder converts.
	unconverted := p.disk.conversion == perhapsAuto && int(p.stagedSize) == len(staged) && bytes.IndexByte(staged, '\n') >= 0
	if p.disk.conversion == always || !bytes.Contains(staged, crlf) && !unconverted {
		after = toLF(after)
	}
	return info, before, after, err
}

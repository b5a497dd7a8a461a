package worktree

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"alcove/internal/index/git/indexfile"
	"alcove/internal/index/git/repo"
	"alcove/internal/workspace"
)

// maxIndexSize is enough for about two million files.
const maxIndexSize = 256 << 20

// settings is all in the git directory, but the index, that a scan depends on.
type settings struct {
	fileMode, symlinks, sparse bool
	ignoreCase, precompose     bool
	autoCRLF                   conversion
	excludes, infoAttributes   string
}

func readSettings(ctx context.Context, files workspace.FS, r *repo.Repo) (settings, error) {
	config, err := r.Config(ctx)
	if err != nil {
		return settings{}, err
	}
	s := settings{
		fileMode: config.Bool("core.filemode", true), symlinks: config.Bool("core.symlinks", true),
		sparse:     config.Bool("core.sparsecheckout", false) && !config.Bool("sparse.expectfilesoutsideofpatterns", false),
		ignoreCase: config.Bool("core.ignorecase", false), precompose: config.Bool("core.precomposeunicode", false),
	}
	if value, set := config.Get("core.autocrlf"); strings.EqualFold(value, "input") || config.Bool("core.autocrlf", false) {
		s.autoCRLF = auto
	} else if set {
		s.autoCRLF = verbatim
	}
	read := func(path string) string {
		content, readErr := files.Read(ctx, path)
		if workspace.Fatal(ctx, readErr) != nil {
			err = readErr
		}
		return strings.TrimPrefix(string(content), "\uFEFF")
	}
	s.excludes, s.infoAttributes = read(r.Path("info/exclude")), read(r.Path("info/attributes"))
	return s, err
}

// compose spells a name from the disk as git would store it.
func (s *settings) compose(name string) string {
	if s.precompose {
		return norm.NFC.String(name)
	}
	return name
}

// key gives one spelling for the names that git takes for the same.
func (s *settings) key(name string) string {
	if name = s.compose(name); s.ignoreCase {
		return strings.ToLower(name)
	}
	return name
}

// indexFile is one version of the index, with any sparse directories spelled out.
type indexFile struct {
	*indexfile.Index
	info workspace.Info
	// settled is set if any later version must have another time. Otherwise only fingerprint tells them apart.
	settled     bool
	fingerprint uint64
}

var fingerprintSeed = maphash.MakeSeed()

// readIndex gives earlier back, which may be nil, if the file has not changed.
func readIndex(ctx context.Context, files workspace.FS, r *repo.Repo, earlier *indexFile) (*indexFile, error) {
	info, err := files.Stat(ctx, r.Path("index"))
	same := earlier != nil && info.Size == earlier.info.Size && info.ModTime.Equal(earlier.info.ModTime)
	switch {
	case isAbsent(err) && same, err == nil && same && earlier.settled:
		return earlier, nil
	case isAbsent(err):
		return &indexFile{Index: &indexfile.Index{}}, nil
	case err != nil:
		return nil, fmt.Errorf("git's index: %w", err)
	case info.Size > maxIndexSize:
		return nil, fmt.Errorf("git's index has %d MB, and Alcove reads up to %d MB", info.Size>>20, maxIndexSize>>20)
	}
	file := &indexFile{info: info, settled: time.Since(info.ModTime).Abs() > settleTime}
	data, err := r.ReadFile(ctx, "index")
	if err != nil {
		return nil, fmt.Errorf("git's index: %w", err)
	}
	if file.fingerprint = maphash.Bytes(fingerprintSeed, data); same && file.fingerprint == earlier.fingerprint {
		earlier.settled = file.settled
		return earlier, nil
	}
	file.Index, err = indexfile.Parse(data, r.HashSize(), func(name string) ([]byte, error) { return r.ReadFile(ctx, name) })
	if err != nil {
		return nil, fmt.Errorf("%w. Run git status in a terminal to see what git makes of it", err)
	}
	file.Entries, err = expandSparse(ctx, r, file.Entries)
	return file, err
}

func expandSparse(ctx context.Context, r *repo.Repo, entries []indexfile.Entry) (expanded []indexfile.Entry, err error) {
	if !slices.ContainsFunc(entries, func(entry indexfile.Entry) bool { return entry.Mode == indexfile.ModeDirectory }) {
		return entries, nil
	}
	for _, dir := range entries {
		if dir.Mode != indexfile.ModeDirectory {
			expanded = append(expanded, dir)
			continue
		}
		err := r.WalkTree(ctx, repo.ID(dir.ID), func(path string, entry repo.Entry) bool {
			if entry.Mode != repo.ModeTree {
				expanded = append(expanded, indexfile.Entry{Path: dir.Path + path, ID: string(entry.ID), Mode: uint32(entry.Mode), SkipWorktree: true})
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return expanded, nil
}

// A stage is an index under one set of settings, ready to be compared with the disk.
type stage struct {
	settings
	file  *indexFile
	repo  *repo.Repo
	slots []slot
	// overrides is info/attributes, which is stronger than any file in the tree.
	overrides attributes
	written   time.Time
	emptyBlob string
	// seesLinks is false in a browser, which shows neither modes nor symbolic links.
	seesLinks bool
}

func newStage(r *repo.Repo, file *indexFile, set settings) *stage {
	s := &stage{
		settings: set, file: file, repo: r, slots: make([]slot, len(file.Entries)),
		written: file.info.ModTime, emptyBlob: blobID(nil, r.HashSize()), seesLinks: file.info.Mode != 0,
	}
	s.overrides = builtInAttributes.with(".", []byte(set.infoAttributes), s.key)
	for i := range file.Entries {
		s.slots[i] = slot{s.key(file.Entries[i].Path), &file.Entries[i]}
	}
	if set.ignoreCase || set.precompose {
		slices.SortStableFunc(s.slots, func(a, b slot) int { return strings.Compare(a.key, b.key) })
	}
	return s
}

func (s *stage) blob(ctx context.Context, id string) ([]byte, error) {
	return s.repo.Blob(ctx, repo.ID(id))
}

func hasCommit(ctx context.Context, files workspace.FS, dir string) bool {
	nested, err := repo.Open(ctx, files, dir)
	if err != nil {
		return false
	}
	head, err := nested.Head(ctx)
	return err == nil && !head.Unborn
}

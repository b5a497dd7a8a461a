// Package repo reads a git repository's configuration, refs and objects straight from its files. It never writes.
package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

// Errors of this package wrap one of these, or else the folder's own error.
var (
	ErrNone        = errors.New("this folder has no git repository; if it is a part of one, open the folder that holds .git")
	ErrUnsupported = errors.New("Alcove cannot read this git repository")
	ErrDamaged     = errors.New("the git repository is damaged")
	ErrMissing     = errors.New("a git object is missing")
	ErrTooLarge    = fmt.Errorf("git objects are read up to %d MB", MaxObjectSize>>20)
	ErrRevision    = errors.New("bad revision")
)

// Repo is one repository. It is safe for concurrent use, and remembers only what an id or a pack's name makes
// unchangeable, so it stays right while git works beside it.
type Repo struct {
	files             workspace.FS
	gitDir, commonDir string
	hashSize          int
	packs             *packSet
	pacer             pace.Pacer
}

// Open finds the repository whose working tree is dir, which is "." for the root.
func Open(ctx context.Context, files workspace.FS, dir string) (*Repo, error) {
	r := &Repo{files: files}
	if err := r.locate(ctx, dir); err != nil {
		return nil, err
	}
	config, err := r.Config(ctx)
	if err != nil {
		return nil, err
	}
	if r.hashSize, err = checkFormat(config); err != nil {
		return nil, err
	}
	r.packs = newPackSet(files, r.Path("objects/pack"), r.hashSize, &r.pacer)
	return r, nil
}

func (r *Repo) locate(ctx context.Context, dir string) error {
	r.gitDir = path.Join(dir, ".git")
	info, err := r.files.Stat(ctx, r.gitDir)
	switch {
	case errors.Is(err, workspace.ErrLink) || err == nil && info.Kind == workspace.Link:
		return unsupported("%s is a symbolic link", r.gitDir)
	case absent(err):
		return ErrNone
	case err != nil:
		return err
	case info.Kind == workspace.File:
		if r.gitDir, err = r.follow(ctx, r.gitDir, "gitdir:"); err != nil {
			return err
		}
	}
	if r.commonDir, err = r.follow(ctx, path.Join(r.gitDir, "commondir"), ""); absent(err) {
		r.commonDir = r.gitDir
	} else if err != nil {
		return err
	}
	if _, err = r.ReadFile(ctx, "HEAD"); absent(err) {
		return damaged(r.Path("HEAD"), "the file is missing")
	}
	return err
}

// follow reads a file that names a directory.
func (r *Repo) follow(ctx context.Context, file, prefix string) (string, error) {
	data, err := r.files.Read(ctx, file)
	if err != nil {
		return "", err
	}
	target, ok := strings.CutPrefix(string(data), prefix)
	if target = strings.TrimSpace(target); !ok || target == "" {
		return "", damaged(file, "it names no directory")
	}
	dir, inside := beside(file, target)
	if !inside {
		return "", unsupported("%s points to git data outside the folder, as in a linked worktree or a submodule; "+
			"open the main repository's folder for git", file)
	}
	return dir, nil
}

// beside resolves a path written in file, and reports whether it is known to stay inside the folder.
func beside(file, target string) (string, bool) {
	target = strings.ReplaceAll(target, `\`, "/")
	joined := path.Join(path.Dir(file), target)
	absolute := strings.HasPrefix(target, "/") || strings.HasPrefix(target, "~") || strings.Index(target, ":") == 1
	return joined, !absolute && fs.ValidPath(joined)
}

// checkFormat refuses a layout that would be misread, and gives the size of an id.
func checkFormat(config Config) (int, error) {
	version, _ := config.Get("core.repositoryformatversion")
	if version != "" && version != "0" && version != "1" {
		return 0, unsupported("its format version is %.20q", version)
	}
	if storage, set := config.Get("extensions.refstorage"); set && !strings.EqualFold(storage, "files") {
		return 0, unsupported("its refs are in the unsupported %.20q format; `git refs migrate --ref-format=files` converts them", storage)
	}
	known := []string{
		"noop", "noop-v1", "preciousobjects", "partialclone", "worktreeconfig", "relativeworktrees",
		"submodulepathconfig", "compatobjectformat", "objectformat", "refstorage",
	}
	for _, s := range config.settings {
		// As in git, version 0 predates extensions, so an unknown one there means nothing.
		if name, ok := strings.CutPrefix(s.key, "extensions."); ok && version == "1" && !slices.Contains(known, name) {
			return 0, unsupported("it uses the unsupported extension %.60q", name)
		}
	}
	switch format, _ := config.Get("extensions.objectformat"); strings.ToLower(format) {
	case "", "sha1":
		return sha1Size, nil
	case "sha256":
		return sha256Size, nil
	default:
		return 0, unsupported("it uses the unsupported object format %.20q", format)
	}
}

// Path is where a file of the git directory, such as "index" or "info/exclude", lies in the folder.
func (r *Repo) Path(name string) string {
	first, rest, _ := strings.Cut(name, "/")
	second, _, _ := strings.Cut(rest, "/")
	switch first {
	case "config", "objects", "packed-refs", "shallow":
		return path.Join(r.commonDir, name)
	case "refs", "info":
		if !slices.Contains([]string{"bisect", "worktree", "rewritten", "sparse-checkout"}, second) {
			return path.Join(r.commonDir, name)
		}
	}
	return path.Join(r.gitDir, name)
}

// ReadFile reads a file of the git directory. One that is not there is workspace.ErrNotFound.
func (r *Repo) ReadFile(ctx context.Context, name string) ([]byte, error) {
	return r.files.Read(ctx, r.Path(name))
}

// readOptional takes a file that is not there as empty.
func (r *Repo) readOptional(ctx context.Context, name string) (string, error) {
	data, err := r.ReadFile(ctx, name)
	if absent(err) {
		return "", nil
	}
	return string(data), err
}

// listNow goes past remembered listings, since word of a repack may arrive after its old packs are gone.
func listNow(ctx context.Context, files workspace.FS, dir string) ([]workspace.Entry, error) {
	if remembering, ok := files.(interface {
		ListNow(ctx context.Context, dir string) ([]workspace.Entry, error)
	}); ok {
		return remembering.ListNow(ctx, dir)
	}
	return files.List(ctx, dir)
}

func absent(err error) bool {
	return errors.Is(err, workspace.ErrNotFound) || errors.Is(err, workspace.ErrNotDir) ||
		errors.Is(err, workspace.ErrIsDir) || errors.Is(err, workspace.ErrNameRefused)
}

func damaged(where string, reason any) error {
	return fmt.Errorf("%w: %s: %v; run `git fsck`", ErrDamaged, where, reason)
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s. The file tools still work", ErrUnsupported, fmt.Sprintf(format, args...))
}

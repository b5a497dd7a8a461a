package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/journal"
	"alcove/internal/notes"
	"alcove/internal/policy"
	"alcove/internal/search"
	"alcove/internal/text"
	"alcove/internal/workspace"
)

// Env is what one call works with.
type Env struct {
	Files   workspace.FS
	Search  *search.Project
	Journal *journal.Journal
	Modules Modules
	Notes   notes.Book
	Turn    string
	// Budget is the most bytes that one result may take.
	Budget int
	Grants []policy.Need
	// Seen is what the model has been shown of files.
	Seen Sights
	// ByUser marks the user's own call, which need not have read a file to replace it.
	ByUser bool
}

// Modules is the work whose code is too large for the core. The tab fetches it on first use.
type Modules interface {
	CheckGo(ctx context.Context, source []byte) (text.Fault, error)
}

// BudgetFor lets one result fill about a quarter of a window of so many tokens.
func BudgetFor(window int) int { return min(window*4/5, 32<<10) }

// Withheld reports whether a file's content must be kept from the model.
func (e *Env) Withheld(path string) bool {
	return workspace.IsSecret(path) && !slices.Contains(e.Grants, secretNeed(path))
}

func secretNeed(path string) policy.Need { return policy.Need{Scope: policy.Secret, Target: path} }

// resolve gives the real spelling of a path that need not exist.
func (e *Env) resolve(ctx context.Context, typed string) (string, error) {
	path, err := workspace.Clean(typed)
	if err == nil {
		path, err = workspace.Resolve(ctx, e.Files, path)
	}
	if err != nil {
		return "", fmt.Errorf("%.200s: %w", typed, err)
	}
	return path, nil
}

// locate resolves a path that must exist.
func (e *Env) locate(ctx context.Context, typed string) (string, workspace.Info, error) {
	path, err := e.resolve(ctx, typed)
	if err != nil {
		return "", workspace.Info{}, err
	}
	info, err := e.Files.Stat(ctx, path)
	if errors.Is(err, workspace.ErrNotFound) {
		return "", info, e.notFound(ctx, path)
	}
	if err != nil {
		return "", info, fmt.Errorf("%s: %w", path, err)
	}
	return path, info, nil
}

// textFile is one version of a file, decoded.
type textFile struct {
	*text.Document
	path    string
	raw     []byte
	version journal.Version
}

// open reads a located file as text.
func (e *Env) open(ctx context.Context, path string, info workspace.Info) (textFile, error) {
	switch {
	case info.Kind == workspace.Dir:
		return textFile{}, fmt.Errorf("%s is a directory. List it with %s", path, suggest("tree", "path", path))
	case info.Size > text.MaxSize:
		return textFile{}, fmt.Errorf("%s has %d MB; text files are limited to %d MB", path, info.Size>>20, text.MaxSize>>20)
	}
	raw, err := e.Files.Read(ctx, path)
	if err != nil {
		return textFile{}, fmt.Errorf("%s: %w", path, err)
	}
	doc, err := text.Decode(raw)
	if err != nil {
		return textFile{}, fmt.Errorf("%s (%d bytes): %w", path, len(raw), err)
	}
	return textFile{doc, path, raw, journal.VersionOf(raw, info.Mode)}, nil
}

// openExact reads a text file whose path came from a listing, and so needs no resolving.
func (e *Env) openExact(ctx context.Context, path string) (textFile, error) {
	info, err := e.Files.Stat(ctx, path)
	if err != nil {
		return textFile{}, fmt.Errorf("%s: %w", path, err)
	}
	return e.open(ctx, path, info)
}

// openNamed locates and reads a text file.
func (e *Env) openNamed(ctx context.Context, typed string) (textFile, error) {
	path, info, err := e.locate(ctx, typed)
	if err != nil {
		return textFile{}, err
	}
	return e.open(ctx, path, info)
}

package files

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// writable cleans a path, and refuses one that no change may touch.
func writable(p *projects.Project, typed string) (string, error) {
	name, err := workspace.CleanIn(p.Files, typed)
	switch {
	case err != nil:
		return "", err
	case workspace.IsGit(name):
		return "", workspace.ErrGit
	case workspace.IsSwap(name):
		return "", workspace.ErrNameRefused
	}
	return name, nil
}

func errTaken(name string) error {
	return fmt.Errorf("%s already exists and is never overwritten. Choose another name", name)
}

// CreateParams names an empty file or directory to make.
type CreateParams struct {
	InProject
	Path      string `json:"path"`
	Directory bool   `json:"directory,omitempty"`
}

// CreatedFile has the path as it is spelled in results.
type CreatedFile struct {
	Path string `json:"path"`
}

func createFile(ctx context.Context, p *projects.Project, request CreateParams) (CreatedFile, error) {
	name, err := writable(p, request.Path)
	if err != nil {
		return CreatedFile{}, about(request.Path, err)
	}
	if _, err := p.Files.Stat(ctx, name); err == nil {
		return CreatedFile{}, errTaken(name)
	}
	change := journal.Change{Path: name, After: journal.VersionOf(nil, 0)}
	if request.Directory {
		change.After = journal.Directory(0)
	}
	_, err = p.Journal.ApplyMinor(ctx, events.NewID(), []journal.Change{change})
	return CreatedFile{name}, err
}

// MoveParams moves Path to To, or into it if that ends with a slash.
type MoveParams struct {
	InProject
	Path string `json:"path"`
	To   string `json:"to"`
}

// MovedFile is Partial if part of a directory stayed, and Copied if no rename was possible.
type MovedFile struct {
	Path    string `json:"path"`
	Note    string `json:"note"`
	Partial bool   `json:"partial"`
	Copied  bool   `json:"copied"`
}

func moveFile(ctx context.Context, p *projects.Project, request MoveParams) (MovedFile, error) {
	from, _, err := locate(ctx, p, request.Path)
	if err != nil {
		return MovedFile{}, err
	}
	if request.To == "" {
		return MovedFile{}, errors.New("to is missing; give the new path")
	}
	if strings.HasSuffix(request.To, "/") {
		request.To += path.Base(from)
	}
	to, err := writable(p, request.To)
	if err != nil {
		return MovedFile{}, about(request.To, err)
	}
	respelled := to != from && workspace.Fold(to) == workspace.Fold(from)
	if _, err := p.Files.Stat(ctx, to); err == nil {
		// A case-blind disk finds the entry itself under its new name.
		if listed, _ := workspace.Resolve(ctx, p.Files, to); !respelled || listed != from {
			return MovedFile{}, errTaken(to)
		}
	}
	env := p.Env()
	result, err := env.Move(ctx, from, to)
	if err != nil {
		return MovedFile{}, err
	}
	changes, _ := p.Journal.Changes(ctx, env.Turn) // the move is made, whatever can be said of it
	copied := slices.ContainsFunc(changes, func(change journal.FileChange) bool { return change.Copied })
	return MovedFile{Path: to, Note: result.Text, Partial: !respelled && workspace.Exists(ctx, p.Files, from), Copied: copied}, nil
}

// DeletedFile has the turn for undo, and is Partial if part of a directory stayed.
type DeletedFile struct {
	Turn    string `json:"turn"`
	Note    string `json:"note"`
	Partial bool   `json:"partial"`
}

func deleteFile(ctx context.Context, p *projects.Project, request PathParams) (DeletedFile, error) {
	name, _, err := locate(ctx, p, request.Path)
	if err != nil {
		return DeletedFile{}, err
	}
	env := p.Env()
	result, err := env.Delete(ctx, name)
	return DeletedFile{Turn: env.Turn, Note: result.Text, Partial: workspace.Exists(ctx, p.Files, name)}, err
}

package files

import (
	"context"
	"strings"

	"alcove/internal/app/projects"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// MoveIntoParams moves files and directories into Directory, which is made if it is missing.
type MoveIntoParams struct {
	InProject
	Paths     []string `json:"paths"`
	Directory string   `json:"directory"`
}

// MovedFiles has one turn for the undo of all. Failure says why the work stopped part-way.
type MovedFiles struct {
	Turn    string          `json:"turn"`
	Moves   []journal.Moved `json:"moves"`
	Note    string          `json:"note"`
	Failure string          `json:"failure,omitempty"`
}

func moveInto(ctx context.Context, p *projects.Project, request MoveIntoParams) (MovedFiles, error) {
	dir, err := writable(p, request.Directory)
	if err != nil {
		return MovedFiles{}, about(request.Directory, err)
	}
	paths := make([]string, len(request.Paths))
	for i, typed := range request.Paths {
		if paths[i], err = workspace.CleanIn(p.Files, typed); err != nil {
			return MovedFiles{}, about(typed, err)
		}
	}
	env := p.Env()
	done, err := env.MoveInto(ctx, paths, dir)
	moved := MovedFiles{Turn: env.Turn, Moves: append([]journal.Moved{}, done.Moves...), Note: strings.Join(done.Notes, " ")}
	if err != nil {
		// What has been moved must stay within reach of undo.
		if changes, _ := p.Journal.Changes(ctx, env.Turn); len(changes) == 0 && len(done.Moves) == 0 {
			return MovedFiles{}, err
		}
		moved.Failure = err.Error()
	}
	return moved, nil
}

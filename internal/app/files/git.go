package files

import (
	"context"
	"errors"

	"alcove/internal/app/projects"
	"alcove/internal/index/git"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

func gitStatus(ctx context.Context, p *projects.Project, _ InProject) (git.Summary, error) {
	var summary git.Summary
	var err error
	if p.HasGit(ctx) {
		summary, err = p.Index.Summary(ctx)
	}
	if summary.Changes == nil {
		summary.Changes = []git.Change{}
	}
	return summary, err
}

func compareWithHead(ctx context.Context, p *projects.Project, request PathParams) (Comparison, error) {
	path, err := workspace.CleanIn(p.Files, request.Path)
	if err != nil {
		return Comparison{}, about(request.Path, err)
	}
	if mount, _ := workspace.SplitMount(p.Files, path); mount != "" || !p.HasGit(ctx) {
		return Comparison{}, about(path, errors.New("it is not in the project's git repository"))
	}
	info, err := p.Files.Stat(ctx, path)
	if err == nil && info.Size > maxOpenBytes && info.Kind == workspace.File {
		return Comparison{Path: path, Note: tooLargeToCompare}, nil
	}
	present := err == nil && info.Kind == workspace.File
	before, committed, err := p.Index.HeadFile(ctx, path)
	if err == nil && !committed && !present {
		err = errors.New("neither the project nor its last commit has such a file")
	}
	var after []byte
	if err == nil && present {
		_, after, err = journal.Inspect(ctx, p.Files, path)
	}
	return newComparison(path, before, after), about(path, err)
}

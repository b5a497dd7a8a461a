package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/projects"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

// original is a file as it was before the conversation first changed it.
type original struct {
	journal.FileChange
	turn string
	// lost is set when the journal has dropped the turn. Then it is only known whether there was a file.
	lost, existed bool
}

// originals lists the files that the conversation has changed, in the order in which it first did.
func originals(ctx context.Context, p *projects.Project) (files []original, err error) {
	var turns []string
	recorded := map[string][]transcript.Change{}
	for _, entry := range p.Log.Entries() {
		if len(entry.Diffs)+len(entry.Changes) > 0 && !slices.Contains(turns, entry.Turn) {
			turns = append(turns, entry.Turn)
		}
		recorded[entry.Turn] = append(recorded[entry.Turn], entry.Changes...)
	}
	known := map[string]bool{}
	add := func(file original) {
		if !known[file.Path] {
			known[file.Path], files = true, append(files, file)
		}
	}
	for _, turn := range turns {
		changes, err := p.Journal.Changes(ctx, turn)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			add(original{FileChange: change, turn: turn, existed: change.Before.IsFile()})
		}
		for _, change := range recorded[turn] {
			add(original{FileChange: journal.FileChange{Path: change.Path}, lost: true, existed: change.Status != "added"})
		}
	}
	return files, nil
}

func conversationChanges(ctx context.Context, p *projects.Project, _ InProject) ([]transcript.Change, error) {
	files, err := originals(ctx, p)
	if err != nil {
		return nil, err
	}
	changes := []transcript.Change{}
	for _, file := range files {
		status, err := statusOf(ctx, p, file)
		if err != nil {
			return nil, about(file.Path, err)
		}
		if status != "" {
			changes = append(changes, transcript.Change{Path: file.Path, Status: status})
		}
	}
	return changes, nil
}

// statusOf is empty for a file that is as it was, or whose mount has gone.
func statusOf(ctx context.Context, p *projects.Project, file original) (string, error) {
	info, err := p.Files.Stat(ctx, file.Path)
	exists := err == nil && info.Kind == workspace.File
	switch {
	case errors.Is(err, workspace.ErrDetached), !exists && !file.existed:
		return "", nil
	case err != nil && !isAbsent(err) && !errors.Is(err, workspace.ErrLink):
		return "", err
	case !exists:
		return "deleted", nil
	case !file.existed:
		return "added", nil
	case !file.lost && (file.Before.Unread() || info.Size == file.Before.Size) && p.Journal.Standing(ctx, file.FileChange) == "undone":
		return "", nil
	}
	return "changed", nil
}

func compareWithOriginal(ctx context.Context, p *projects.Project, request PathParams) (Comparison, error) {
	path, err := workspace.CleanIn(p.Files, request.Path)
	if err != nil {
		return Comparison{}, about(request.Path, err)
	}
	files, err := originals(ctx, p)
	if err != nil {
		return Comparison{}, err
	}
	for _, file := range files {
		if file.Path == path {
			return compare(ctx, p, file)
		}
	}
	return Comparison{}, fmt.Errorf("this conversation has not changed %s", path)
}

func compare(ctx context.Context, p *projects.Project, file original) (Comparison, error) {
	if file.Before.Unread() {
		return Comparison{Path: file.Path, Note: "The file that was here was moved to " + file.MovedTo + "."}, nil
	}
	if file.lost && file.existed {
		return Comparison{Path: file.Path, Note: "The undo journal no longer holds what this file was."}, nil
	}
	if info, err := p.Files.Stat(ctx, file.Path); file.Before.Size > maxOpenBytes || err == nil && info.Size > maxOpenBytes {
		return Comparison{Path: file.Path, Note: tooLargeToCompare}, nil
	}
	before, _, err := p.Journal.Contents(ctx, file.turn, journal.FileChange{Before: file.Before})
	if err != nil {
		return Comparison{}, about(file.Path, err)
	}
	_, after, err := journal.Inspect(ctx, p.Files, file.Path)
	before, after, isText := p.Env().ReadableSides(ctx, file.Path, before, after)
	compared := newComparison(file.Path, before, after)
	if isText && compared.Before == compared.After {
		compared.Note = tool.SameText
	}
	return compared, about(file.Path, err)
}

// ProposalParams names one diff of the open question.
type ProposalParams struct {
	InProject
	ID   string `json:"id"`
	Path string `json:"path"`
}

func (s *Service) compareProposal(_ context.Context, _ *projects.Project, request ProposalParams) (Comparison, error) {
	question := s.Events.State().Approval
	if question == nil || question.ID != request.ID {
		return Comparison{}, errors.New("that question is no longer open")
	}
	for _, diff := range question.Proposal().Diffs {
		if diff.Path != request.Path {
			continue
		}
		if before, after, known := diff.Sides(); known {
			return newComparison(diff.Path, before, after), nil
		}
		return Comparison{Path: diff.Path, Note: cmp.Or(diff.Note, "The file is empty.")}, nil
	}
	return Comparison{}, fmt.Errorf("that question shows no change to %.200s", request.Path)
}

// Comparison is two versions of a file as an editor shows them. Note names what they do not show.
type Comparison struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
	Note   string `json:"note,omitempty"`
}

var tooLargeToCompare = fmt.Sprintf("This file is larger than %d MB, the most that the editor compares.", maxOpenBytes>>20)

func newComparison(path string, before, after []byte) Comparison {
	if max(len(before), len(after)) > maxOpenBytes {
		return Comparison{Path: path, Note: tooLargeToCompare}
	}
	was, errBefore := text.Decode(before)
	is, errAfter := text.Decode(after)
	if errBefore != nil || errAfter != nil {
		return Comparison{Path: path, Note: text.Compare(before, after).Note}
	}
	result := Comparison{Path: path, Before: was.ForEditor(), After: is.ForEditor()}
	if result.Before == result.After {
		result.Note = text.Compare(before, after).Note
	}
	return result
}

package work

import (
	"context"

	"alcove/internal/tool"
)

// ProposedParams names the open question, and perhaps one of its files.
type ProposedParams struct {
	ID   string `json:"id"`
	Path string `json:"path,omitempty"`
}

// proposedFiles gives every diff without its lines, or those of one path whole.
func (r *Runner) proposedFiles(_ context.Context, request ProposedParams) (diffs []tool.Diff, err error) {
	question, err := r.Question(request.ID)
	if err != nil {
		return nil, err
	}
	for _, diff := range question.Proposal().Diffs {
		if request.Path == "" {
			diff.Unified, diff.Cells = "", nil
		}
		if request.Path == "" || request.Path == diff.Path {
			diffs = append(diffs, diff)
		}
	}
	return diffs, nil
}

// LeaveOutParams is a choice that the user is about to make.
type LeaveOutParams struct {
	ID       string   `json:"id"`
	LeaveOut []string `json:"leaveOut"`
}

// leftOut gives the further files that would be left out with the chosen ones.
func (r *Runner) leftOut(_ context.Context, request LeaveOutParams) ([]string, error) {
	question, err := r.Question(request.ID)
	if err != nil {
		return nil, err
	}
	return question.Proposal().TiedTo(request.LeaveOut)
}

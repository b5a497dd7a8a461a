package guide

import (
	"context"
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
)

// undo takes back the latest turn of this conversation that still has changes.
func (j *job) undo(ctx context.Context, _ step) error {
	for _, entry := range slices.Backward(j.Entries()) {
		if entry.Kind != transcript.End || len(entry.Changes) == 0 {
			continue
		}
		if past, err := j.env.Journal.Describe(ctx, entry.Turn); err != nil || past.Undone {
			continue
		}
		result, err := j.mustPerform(ctx, call("undo", "turn", entry.Turn))
		if err != nil {
			return err
		}
		j.tell(j.say(ctx, "I took back the changes to:") + list(xslices.Map(result.Diffs, func(diff tool.Diff) string { return code(diff.Path) })))
		return j.restage(ctx)
	}
	return &halt{why: "This conversation has no change left to undo."}
}

package automation

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

const outdatedEnding = ".old"

// markOutdated renames the outputs that a source no longer has, such as that of a renamed sheet. Left as they are
// they would be counted beside the new ones, and deleted they might be missed. Current holds folded paths.
func (p *pass) markOutdated(ctx context.Context, known *memo, turn string, current []string) (notes []string, err error) {
	for _, made := range known.Outputs {
		if slices.Contains(current, workspace.Fold(made.Path)) || strings.HasPrefix(path.Ext(made.Path), outdatedEnding) {
			continue
		}
		version, data, err := journal.Inspect(ctx, p.Files, made.Path)
		if err != nil || !made.is(version.Hash) {
			continue // it is gone, or someone else's by now
		}
		name := made.Path + outdatedEnding
		for number := 2; workspace.Exists(ctx, p.Files, name); number++ {
			name = fmt.Sprint(made.Path, outdatedEnding, number)
		}
		// As an output it is not taken in again by this watch.
		if err := p.write(ctx, known, turn, output{Path: name, Via: made.Via}, data); err != nil {
			return notes, err
		}
		if _, err := p.Journal.Apply(ctx, turn, []journal.Change{{Path: made.Path, Before: version}}); err != nil {
			return notes, err
		}
		notes = append(notes, made.Path+" is out of date, and is now "+name)
	}
	return notes, nil
}

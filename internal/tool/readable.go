package tool

import (
	"context"

	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

// maxComparedBook keeps the card of a turn from waiting for a large workbook to be read twice.
const maxComparedBook = 1 << 20

// ReadableSides gives two versions of a file as people compare them, which for a Word file or a workbook is its text.
// Either may be empty. If one cannot be read, both stay as they are.
func (e *Env) ReadableSides(ctx context.Context, path string, before, after []byte) (_, _ []byte, isText bool) {
	sides := [2][]byte{before, after}
	for i, raw := range sides {
		if len(raw) == 0 {
			continue
		}
		format := filetype.Of(path, raw)
		if format != filetype.Word && (format != filetype.Workbook || len(raw) > maxComparedBook) {
			return before, after, false
		}
		extracted, err := e.quickText(ctx, path, format, raw)
		if err != nil {
			return before, after, false
		}
		// A secret that the end of a line cuts in two could not be found in the lines later.
		if sides[i], isText = extracted.Lines, true; len(extracted.Breaks) > 0 {
			sides[i] = extracted.Masked(func(lines []byte) []byte { return e.Masks.File(path, lines, e.revealed(path)) })
		}
	}
	return sides[0], sides[1], isText
}

// SameText is the note on a document whose text is as it was.
const SameText = "The text is the same. Only its formatting, formulas or tracked changes differ."

// ReadableDiff is NewDiff with ReadableSides.
func (e *Env) ReadableDiff(ctx context.Context, change journal.FileChange, before, after []byte) Diff {
	before, after, isText := e.ReadableSides(ctx, change.Path, before, after)
	diff := NewDiff(change, before, after)
	if isText && diff.Unified == "" && diff.Status == "changed" {
		diff.Note = SameText
	}
	return diff
}

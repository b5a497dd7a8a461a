package journal

import "context"

// Adopt makes it part of a turn that another program, such as a formatter, has rewritten a file which the turn left
// at the version before. Undo then takes back both. It reports whether the file differs, adopted or not.
func (j *Journal) Adopt(ctx context.Context, turnID, path string, before Version) (differs bool, err error) {
	after, data, err := Inspect(ctx, j.files, path)
	if differs = after.Hash != before.Hash; err != nil || !differs || !before.IsFile() || !after.IsFile() {
		return differs, err
	}
	return true, j.exclusively(ctx, func() error {
		b, err := j.newBatch(ctx, turn{ID: turnID}, []Change{{Path: path, Before: before, After: after}})
		if err != nil || !b.kept[j.blobKey(turnID, before.Hash)] {
			return err // without those bytes the change could not be taken back
		}
		if err := b.keep(ctx, map[string][]byte{after.Hash: data}); err != nil {
			return err
		}
		return format.Save(ctx, j.store, b.nextKey(), step{Path: path, Before: before, After: after})
	})
}

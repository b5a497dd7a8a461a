package journal

import (
	"context"
	"errors"
	"time"

	"alcove/internal/workspace"
)

// intent is stored before a write and removed after it, so only the writes it names are ever in doubt.
type intent struct {
	Step step `json:"step"`
	// Key is where the step is recorded once it has happened. Undo and redo record nothing.
	Key string `json:"key,omitempty"`
	// Then holds the further steps of a Create.
	Then []intent `json:"then,omitempty"`
	// Renames are those of the step's moves that are about to be made, or taken back.
	Renames []rename `json:"renames,omitempty"`
	// First is set when the moves are new, so that those which do not happen are not recorded.
	First bool `json:"first,omitempty"`
}

func (j *Journal) intentKey() string { return j.root + "intent" }

func (j *Journal) intend(ctx context.Context, plan intent) error {
	if err := j.settle(ctx); err != nil {
		return err
	}
	return format.Save(ctx, j.store, j.intentKey(), plan)
}

// write takes one step, whose bytes are already stored.
func (j *Journal) write(ctx context.Context, plan intent, data []byte) error {
	if err := j.intend(ctx, plan); err != nil {
		return err
	}
	// Storing takes time, in which the user may have saved the file.
	if _, err := j.expect(ctx, plan.Step.Path, plan.Step.Before); err != nil {
		return errors.Join(err, j.store.Delete(ctx, j.intentKey()))
	}
	if err := j.put(ctx, plan.Step, data); err != nil {
		_ = j.settle(ctx) // if this fails too, the intent stays and the next write settles it
		return err
	}
	// The file has changed, so a failure here is not the write's. The intent stands in until it is settled.
	_ = j.conclude(ctx, plan)
	return nil
}

// put, and renameAll for moves, are the only places where a project's files change.
func (j *Journal) put(ctx context.Context, one step, data []byte) error {
	switch {
	case one.After.IsFile():
		err := j.files.Write(ctx, one.Path, data, one.After.Mode)
		// A file that is only rewritten gets a new time, by which builds and other programs notice.
		if err == nil && one.Before.Hash == "" && one.After.Time != 0 {
			_ = j.files.SetTime(ctx, one.Path, time.Unix(0, one.After.Time)) // Remade tells where it could not
		}
		return err
	case one.After.Hash == directoryHash:
		return j.files.Mkdir(ctx, one.Path, one.After.Mode)
	}
	return j.files.Remove(ctx, one.Path)
}

func (j *Journal) conclude(ctx context.Context, done ...intent) error {
	err := together(len(done), func(i int) error {
		if done[i].Key == "" {
			return nil
		}
		return format.Save(ctx, j.store, done[i].Key, done[i].Step)
	})
	if err != nil {
		return err
	}
	return j.store.Delete(ctx, j.intentKey())
}

// settle resolves the stored intent, if there is one.
func (j *Journal) settle(ctx context.Context) error {
	var doubt intent
	if err := format.Load(ctx, j.store, j.intentKey(), &doubt); err != nil {
		return err
	}
	switch {
	case len(doubt.Renames) > 0:
		return j.resolveRenames(ctx, doubt)
	case doubt.Step.Path == "":
		return nil
	}
	return j.resolve(ctx, append([]intent{doubt}, doubt.Then...))
}

// resolve records those of the writes in doubt that happened.
func (j *Journal) resolve(ctx context.Context, doubts []intent) error {
	var done []intent
	for i, doubt := range doubts {
		// Steps are taken in order. Past one that is missing, other bytes than ours are someone else's.
		if len(done) < i {
			if _, err := j.expect(ctx, doubt.Step.Path, doubt.Step.After); err != nil {
				continue
			}
		}
		happened, err := j.examine(ctx, doubt.Step)
		if err != nil {
			return err
		}
		if happened {
			done = append(done, doubt)
		}
	}
	return j.conclude(ctx, done...)
}

// examine finds out whether a write happened, and clears away what it left half done.
func (j *Journal) examine(ctx context.Context, one step) (happened bool, err error) {
	workspace.RemoveSwaps(ctx, j.files, one.Path)
	current, _, err := Inspect(ctx, j.files, one.Path)
	if errors.Is(err, workspace.ErrNoAccess) || ctx.Err() != nil {
		return false, errors.Join(err, ctx.Err())
	}
	// A browser creates a new file empty and fills it afterwards.
	if one.Before.Hash == "" && one.After.Size > 0 && current.IsFile() && current.Size == 0 {
		if err = j.files.Remove(ctx, one.Path); err == nil {
			current = Version{}
		}
	}
	// When unsure, record the step: undo checks each file before it acts, and the old bytes stay in reach.
	untouched := err == nil && current.Hash == one.Before.Hash
	return !untouched, nil
}

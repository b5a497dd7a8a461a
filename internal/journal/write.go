package journal

import (
	"context"
	"errors"

	"alcove/internal/workspace"
)

// intent is stored before a write and removed after it, so at most one write is ever in doubt.
type intent struct {
	Step step `json:"step"`
	// Key is where the step is recorded once it has happened. Undo and redo record nothing.
	Key string `json:"key,omitempty"`
}

func (j *Journal) intentKey() string { return j.root + "intent" }

// write is the only place where a project's files change. The step's bytes are already stored.
func (j *Journal) write(ctx context.Context, plan intent, data []byte) error {
	if err := j.settle(ctx); err != nil {
		return err
	}
	if err := format.Save(ctx, j.store, j.intentKey(), plan); err != nil {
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

func (j *Journal) put(ctx context.Context, one step, data []byte) error {
	switch {
	case one.After.IsFile():
		return j.files.Write(ctx, one.Path, data, one.After.Mode)
	case one.After.Hash == directoryHash:
		return j.files.Mkdir(ctx, one.Path, one.After.Mode)
	}
	return j.files.Remove(ctx, one.Path)
}

func (j *Journal) conclude(ctx context.Context, done intent) error {
	if done.Key != "" {
		if err := format.Save(ctx, j.store, done.Key, done.Step); err != nil {
			return err
		}
	}
	return j.store.Delete(ctx, j.intentKey())
}

// settle finds out whether the write in doubt happened, and clears away what it left half done.
func (j *Journal) settle(ctx context.Context) error {
	var doubt intent
	if err := format.Load(ctx, j.store, j.intentKey(), &doubt); err != nil || doubt.Step.Path == "" {
		return err
	}
	one := doubt.Step
	_ = j.files.Remove(ctx, workspace.SwapPath(one.Path))
	current, _, err := Inspect(ctx, j.files, one.Path)
	if errors.Is(err, workspace.ErrNoAccess) || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	// A browser creates a new file empty and fills it afterwards.
	if one.Before.Hash == "" && one.After.Size > 0 && current.IsFile() && current.Size == 0 {
		if err = j.files.Remove(ctx, one.Path); err == nil {
			current = Version{}
		}
	}
	// When unsure, record the step: undo checks each file before it acts, and the old bytes stay in reach.
	if err == nil && current.Hash == one.Before.Hash {
		doubt.Key = ""
	}
	return j.conclude(ctx, doubt)
}

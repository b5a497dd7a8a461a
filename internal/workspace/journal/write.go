package journal

import (
	"context"
	"errors"
	"time"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

// errNotCopied is the outcome of removing a file whose copy could not be made.
var errNotCopied = errors.New("its copy could not be made")

// intent is stored before a run and removed after it, so only the steps it names are ever in doubt.
type intent struct {
	Step step `json:"step"`
	// Key is where the step is recorded once it has happened. Undo and redo record nothing.
	Key string `json:"key,omitempty"`
	// Then holds the further steps of a run of writes.
	Then []intent `json:"then,omitempty"`
	// Ahead is how many steps past an unfinished one may have been begun.
	Ahead int `json:"ahead,omitempty"`
	// Renames are those of the step's moves that are about to be made, or taken back.
	Renames []rename `json:"renames,omitempty"`
	// First is set when the moves are new, so that those which do not happen are not recorded.
	First bool `json:"first,omitempty"`
}

// write is a step that is ready to be taken, and whose bytes are stored.
type write struct {
	intent
	data []byte
	// index is that of the change which it completes, or noChange.
	index int
}

const noChange = -1

func (j *Journal) intentKey() string { return j.root + "intent" }

func (j *Journal) intend(ctx context.Context, plan intent) error {
	if err := j.settle(ctx); err != nil {
		return err
	}
	return format.Save(ctx, j.store, j.intentKey(), plan)
}

// writeAll takes a run of steps, width at a time, until report returns false or ctx ends.
func (j *Journal) writeAll(ctx context.Context, run []write, width int, report func(one write, err error) bool) error {
	if len(run) == 0 {
		return nil
	}
	steady, plans := context.WithoutCancel(ctx), xslices.Map(run, func(one write) intent { return one.intent })
	var starts []int // of each job, which is one step or both halves of a copied move
	for i, one := range run {
		if i == 0 || !one.Step.completes(run[i-1].Step) {
			starts = append(starts, i)
		}
	}
	plan := intent{Step: plans[0].Step, Key: plans[0].Key, Then: plans[1:], Ahead: width - 1}
	if len(starts) < len(run) {
		plan.Ahead += width
	}
	if err := j.intend(steady, plan); err != nil {
		return err
	}
	starts = append(starts, len(run))
	outcomes, begun := make([]error, len(run)), make([]bool, len(run))
	stopped := jobs{
		count: len(starts) - 1, width: width,
		alone: func(job int) bool { return !run[starts[job]].Step.touchesFile() },
		work: func(job int) error {
			for i := starts[job]; i < starts[job+1]; i++ {
				if outcomes[i] = errNotCopied; i == starts[job] || outcomes[i-1] == nil {
					begun[i], outcomes[i] = j.putIfUnchanged(steady, run[i])
				}
			}
			return nil
		},
		report: func(job int, _ error) bool {
			goOn := true
			for i := starts[job]; i < starts[job+1]; i++ {
				goOn = report(run[i], outcomes[i]) && goOn
			}
			return goOn
		},
	}.run(ctx)
	j.announce(copiedMoves(run, begun, outcomes))
	// The files have changed, so a failure here is not the writes'. The intent stands in until it is settled.
	_ = j.concludeWrites(steady, plans, begun, outcomes)
	return stopped
}

func (j *Journal) putIfUnchanged(ctx context.Context, one write) (begun bool, err error) {
	// Storing takes time, in which the user may have saved the file.
	if err := j.expect(ctx, one.Step.Path, one.Step.Before); err != nil {
		return false, err
	}
	return true, j.put(ctx, one.Step, one.data)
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

// concludeWrites records the steps that happened, which one that reported a failure may have.
func (j *Journal) concludeWrites(ctx context.Context, plans []intent, begun []bool, outcomes []error) (err error) {
	var done []intent
	for i, plan := range plans {
		happened := begun[i]
		if happened && outcomes[i] != nil {
			if happened, err = j.examine(ctx, plan.Step); err != nil {
				return err
			}
		}
		if happened {
			done = append(done, plan)
		}
	}
	return j.conclude(ctx, done...)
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
	return j.resolve(ctx, append([]intent{doubt}, doubt.Then...), doubt.Ahead)
}

// resolve records those of the writes in doubt that happened.
func (j *Journal) resolve(ctx context.Context, doubts []intent, ahead int) (err error) {
	happened := make([]bool, len(doubts))
	for i, last := 0, -1; i < len(doubts); i++ {
		one := doubts[i].Step
		// Steps begin in order. Far past the last that happened, other bytes than ours are someone else's.
		if i > last+1+ahead {
			if err := j.expect(ctx, one.Path, one.After); err != nil {
				workspace.RemoveSwaps(ctx, j.files, one.Path)
				continue
			}
		}
		if happened[i], err = j.examine(ctx, one); err != nil {
			return err
		}
		if happened[i] {
			last = i
		}
	}
	var done []intent
	for i, doubt := range doubts {
		halfMoved := i+1 < len(doubts) && doubts[i+1].Step.completes(doubt.Step) && !happened[i+1]
		if happened[i] && (!halfMoved || !j.withdrawCopy(ctx, doubt.Step)) {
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

// withdrawCopy removes the copy of a file whose move was cut off before the original went, so that it is in one place.
func (j *Journal) withdrawCopy(ctx context.Context, copied step) bool {
	for _, name := range []string{copied.Twin, copied.Path} {
		if err := j.expect(ctx, name, copied.After); err != nil {
			return false
		}
	}
	return j.files.Remove(ctx, copied.Path) == nil
}

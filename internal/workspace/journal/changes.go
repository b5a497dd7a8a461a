package journal

import (
	"cmp"
	"context"
)

// FileChange is the net effect of one turn on one file.
type FileChange struct {
	Path          string
	Before, After Version
	// MovedFrom and MovedTo name where the file that is now here came from, and where the one that was here went.
	MovedFrom, MovedTo string
	// Copied is set when that move was made by copying.
	Copied bool

	renamed, undone bool // a rename touched the path; all of those that did are undone
}

// Status is "added", "deleted" or "changed".
func (c FileChange) Status() string {
	switch {
	case !c.Before.IsFile():
		return "added"
	case !c.After.IsFile():
		return "deleted"
	}
	return "changed"
}

// Changes lists the files that a turn really changed, in the order in which it first touched them.
func (j *Journal) Changes(ctx context.Context, turnID string) ([]FileChange, error) {
	steps, err := j.steps(ctx, turnID)
	return netChanges(steps), err
}

func netChanges(steps []step) (changes []FileChange) {
	known := map[string]*FileChange{}
	var touched []*FileChange
	at := func(path string, before Version) *FileChange {
		if known[path] == nil {
			known[path] = &FileChange{Path: path, Before: before, After: before, undone: true}
			touched = append(touched, known[path])
		}
		return known[path]
	}
	link := func(source, target *FileChange) {
		target.MovedFrom, source.MovedFrom = cmp.Or(source.MovedFrom, source.Path), ""
		known[target.MovedFrom].MovedTo = target.Path
	}
	for _, one := range steps {
		for _, moved := range one.Moves {
			for from, to := range moved.files {
				target, source := at(to, Version{}), at(from, Version{Hash: movedHash + from})
				source.After, target.After = Version{}, source.After
				source.renamed, source.undone = true, source.undone && moved.Undone
				target.renamed, target.undone = true, target.undone && moved.Undone
				link(source, target)
			}
		}
		if !one.touchesFile() {
			continue
		}
		at(one.Path, one.Before).After = one.After
		if copied := known[one.Twin]; copied != nil && !one.After.IsFile() {
			link(known[one.Path], copied)
			copied.Copied = true
		}
	}
	for _, change := range touched {
		if change.Before.Hash != change.After.Hash {
			changes = append(changes, *change)
		}
	}
	return changes
}

// Contents gives a file's bytes before and after a turn, and none for a version that is Unread.
func (j *Journal) Contents(ctx context.Context, turnID string, change FileChange) (before, after []byte, err error) {
	if before, err = j.content(ctx, turnID, change.Before); err == nil {
		after, err = j.content(ctx, turnID, change.After)
	}
	return before, after, err
}

// Standing says where a file is now: "applied", "undone", or "diverged" when it is neither version.
func (j *Journal) Standing(ctx context.Context, change FileChange) string {
	return j.Standings(ctx, []FileChange{change})[0]
}

// Standings is Standing for many files, which it reads together.
func (j *Journal) Standings(ctx context.Context, changes []FileChange) []string {
	standings := make([]string, len(changes))
	var unknown []step
	var places []int
	for i, change := range changes {
		switch {
		case change.renamed && change.undone:
			standings[i] = "undone"
		case change.renamed && (change.After.Unread() || !change.After.IsFile()):
			standings[i] = "applied" // a file is moved back whatever it now holds
		default:
			standings[i], unknown, places = "diverged", append(unknown, step{Path: change.Path}), append(places, i)
		}
	}
	found, err := j.inspectAll(ctx, unknown)
	for at, i := range places {
		switch {
		case err != nil:
		case found[at].mismatch(changes[i].After) == nil:
			standings[i] = "applied"
		case found[at].mismatch(changes[i].Before) == nil:
			standings[i] = "undone"
		}
	}
	return standings
}

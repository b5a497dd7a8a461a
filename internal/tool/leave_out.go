package tool

import (
	"errors"
	"fmt"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// LeftOut is the files of a proposal that stay as they are: those that the user chose, and those that must go with them.
type LeftOut struct {
	// paths are folded. The value says whether the user chose it.
	paths map[string]bool
}

// Has takes the path of a diff or of a change.
func (l LeftOut) Has(path string) bool {
	_, out := l.paths[workspace.Fold(path)]
	return out
}

// explain tells the model which changes were left out.
func (l LeftOut) explain(changes []journal.Change, room int) (words string) {
	var chosen, tied []string
	for _, change := range changes {
		if l.paths[workspace.Fold(change.Path)] {
			chosen = append(chosen, describeChange(change))
		} else {
			tied = append(tied, describeChange(change))
		}
	}
	if len(chosen) > 0 {
		words = "The user chose to leave out: " + Some(chosen, room) + ". Do not try that again."
	}
	if len(chosen) > 0 && len(tied) > 0 {
		words += " "
	}
	if len(tied) > 0 {
		words += "Left out because it depends on a change that the user left out: " + Some(tied, room/2) + "."
	}
	return words
}

// LeaveOut widens a choice of the diffs' paths until the rest can be applied without it, and loses nothing.
func (p Proposal) LeaveOut(chosen []string) (LeftOut, error) {
	if len(chosen) == 0 {
		return LeftOut{}, nil
	}
	if !p.Divisible() {
		return LeftOut{}, errors.New("nothing can be left out of this question; allow it or decline it")
	}
	shown := make(map[string]bool, len(p.Diffs))
	for _, diff := range p.Diffs {
		shown[diff.Path] = true
	}
	out, queue := LeftOut{map[string]bool{}}, []string{}
	for _, path := range chosen {
		if !shown[path] {
			return LeftOut{}, fmt.Errorf("that question shows no change to %.200s", path)
		}
		out.paths[workspace.Fold(path)], queue = true, append(queue, workspace.Fold(path))
	}
	for takes := p.ties(); len(queue) > 0; queue = queue[1:] {
		for _, next := range takes[queue[0]] {
			if _, known := out.paths[next]; !known {
				out.paths[next], queue = false, append(queue, next)
			}
		}
	}
	return out, nil
}

// Besides paths, ties run through names that no path can have.
const (
	deletionsNode = "/deletions"
	contentNode   = "/content/"
	planNode      = "/plan/"
)

// ties gives, for each folded path, what is left out along with it.
func (p Proposal) ties() map[string][]string {
	takes := map[string][]string{}
	tie := func(from, to string) { takes[from] = append(takes[from], to) }
	var all []journal.Change
	changed, lost := map[string]bool{}, map[string]bool{}
	for i, plan := range p.plans {
		changes, node := plan.fileChanges(), fmt.Sprint(planNode, i)
		for _, read := range plan.Reads {
			if changed[read] { // by an earlier plan, so this one has read what may never be written
				tie(workspace.Fold(read), node)
			}
		}
		for _, change := range changes {
			changed[change.Path], changed[change.From] = true, true
			tie(node, workspace.Fold(change.Path))
		}
		all = append(all, changes...)
	}
	for _, change := range all {
		if change.From == "" && change.Before.Size > 0 {
			lost[change.Before.Hash] = true
			tie(contentNode+change.Before.Hash, workspace.Fold(change.Path))
		}
	}
	for _, change := range all {
		path := workspace.Fold(change.Path)
		switch {
		case change.From != "", change.Source != "" && changed[change.Source]:
			other := workspace.Fold(change.From + change.Source)
			tie(path, other)
			tie(other, path)
		case isDeletion(change):
			tie(deletionsNode, path)
		case isWrite(change) && lost[change.After.Hash]: // a copy or a swap that was made by reading and writing
			tie(path, contentNode+change.After.Hash)
		case isWrite(change): // it may be all that would be left of a file that is converted or merged, and then deleted
			tie(path, deletionsNode)
		}
	}
	return takes
}

// TiedTo gives the paths of the further diffs that are left out with the chosen ones.
func (p Proposal) TiedTo(chosen []string) (paths []string, err error) {
	out, err := p.LeaveOut(chosen)
	for _, diff := range p.Diffs {
		if byUser, isOut := out.paths[workspace.Fold(diff.Path)]; isOut && !byUser {
			paths = append(paths, diff.Path)
		}
	}
	return paths, err
}

package tool

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// changeList is what a plan will hand to the journal. Its Apply reads it only then, since JoinWrites may alter it.
type changeList struct {
	env  *Env
	list []journal.Change
	// check, if set, may refuse at the last moment.
	check func(context.Context) error
	// authored is the result's Authored, which a later call of the same reply needs before there is a result.
	authored SeenRanges
}

func touchesFile(change journal.Change) bool {
	return change.Before.IsFile() || change.After.IsFile() || change.From != ""
}

func isWrite(change journal.Change) bool {
	return change.After.IsFile() && change.From == "" && change.Source == ""
}

func isDeletion(change journal.Change) bool {
	return change.Before.IsFile() && !change.After.IsFile() && change.From == ""
}

// fileByFile spells out each move of a whole directory.
func fileByFile(changes []journal.Change) (all []journal.Change) {
	for _, change := range changes {
		if change.From == "" || change.After.Hash != journal.Directory(0).Hash {
			all = append(all, change)
			continue
		}
		all = append(all, journal.Change{Path: change.Path, After: change.After})
		emptied := []string{change.From}
		for _, name := range change.Holds {
			all = append(all, journal.Change{Path: change.Path + "/" + name, From: change.From + "/" + name})
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				emptied = append(emptied, change.From+"/"+dir)
			}
		}
		slices.Sort(emptied)
		for _, dir := range slices.Backward(slices.Compact(emptied)) {
			all = append(all, journal.Change{Path: dir, Before: change.After})
		}
	}
	return all
}

// fileChanges is empty for a plan that does not say which changes it will make.
func (p Plan) fileChanges() []journal.Change {
	if p.changes == nil {
		return nil
	}
	return xslices.Filter(fileByFile(p.changes.list), touchesFile)
}

// Paths names, once each, the files that the plan changes, moves, copies or Reads.
func (p Plan) Paths() []string {
	all := xslices.Map(p.Diffs, func(diff Diff) string { return diff.Path })
	for _, change := range p.fileChanges() {
		all = append(all, change.Path, change.From, change.Source)
	}
	named := map[string]bool{"": true}
	return xslices.Filter(append(all, p.Reads...), func(path string) bool {
		isNew := !named[path]
		named[path] = true
		return isNew
	})
}

// ListsChanges reports whether all that applying the plan does is to hand changes to the journal.
func (p Plan) ListsChanges() bool { return p.changes != nil }

// Deletes reports whether the plan deletes a file.
func (p Plan) Deletes() bool { return slices.ContainsFunc(p.fileChanges(), isDeletion) }

// LeftOutError is the result of a call of which the user has left out everything.
type LeftOutError struct{ words string }

func (e *LeftOutError) Error() string { return "Not done. " + e.words }

// Without gives the plan for the files that the user has not left out, and adds the others to missed.
func (p Plan) Without(out LeftOut, missed *Missed) (Plan, error) {
	if len(out.paths) == 0 || p.changes == nil {
		return p, nil
	}
	changes := fileByFile(p.changes.list)
	dropped := xslices.Filter(changes, func(change journal.Change) bool { return touchesFile(change) && out.Has(change.Path) })
	if len(dropped) == 0 {
		return p, nil
	}
	missed.add(dropped)
	holders := map[string]bool{} // such a directory is not emptied, and is made only if another file needs it
	for _, change := range dropped {
		addParents(holders, change.Path)
		addParents(holders, change.From)
	}
	kept := xslices.Filter(changes, func(change journal.Change) bool {
		return !out.Has(change.Path) && (touchesFile(change) || !holders[change.Path])
	})
	env, done := p.changes.env, xslices.Filter(kept, touchesFile)
	words := out.explain(dropped, env.Budget/4)
	if len(done) == 0 {
		return Plan{}, &LeftOutError{words}
	}
	report := fmt.Sprintf("Only partly done: %d of %d files. %s\nDone: %s.",
		len(done), len(done)+len(dropped), words, Some(xslices.Map(done, describeChange), env.Budget/4))
	diffs := xslices.Filter(Propose(p).Diffs, func(diff Diff) bool { return !out.Has(diff.Path) })
	part := env.planChanges(p.Title, kept, diffs, func(context.Context) Result { return Result{Text: env.Masks.Screen("", report)} })
	part.changes.check = p.changes.check
	return part, nil
}

func addParents(dirs map[string]bool, name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		dirs[dir] = true
	}
}

func describeChange(change journal.Change) string {
	switch {
	case change.From != "":
		return "move " + change.From + " to " + change.Path
	case change.Source != "":
		return "copy " + change.Source + " to " + change.Path
	case isDeletion(change):
		return "delete " + change.Path
	case change.Before.IsFile():
		return "change " + change.Path
	}
	return "create " + change.Path
}

// Missed gathers the changes that were planned and will not be made, to hold back the plans that build on them.
type Missed struct {
	// unmade are the paths that they would have changed, and uncopied the files that they would have copied.
	unmade, uncopied map[string]bool
	// unemptied are the directories that hold a file which they would have taken away.
	unemptied map[string]bool
}

// Add takes all the changes of a plan.
func (m *Missed) Add(plan Plan) { m.add(plan.fileChanges()) }

func (m *Missed) add(changes []journal.Change) {
	if m.unmade == nil {
		m.unmade, m.uncopied, m.unemptied = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	for _, change := range changes {
		m.unmade[workspace.Fold(change.Path)], m.unmade[workspace.Fold(change.From)] = true, true
		m.uncopied[workspace.Fold(change.Source)] = true
		if isDeletion(change) || change.From != "" {
			addParents(m.unemptied, cmp.Or(change.From, change.Path))
		}
	}
	delete(m.unmade, "")
}

// Refuse gives an error for a plan that counts on one of them.
func (m *Missed) Refuse(plan Plan) error {
	if len(m.unmade) == 0 {
		return nil
	}
	used, changes := slices.Clone(plan.Reads), plan.fileChanges()
	if slices.ContainsFunc(changes, func(change journal.Change) bool { return change.From != "" }) {
		for _, change := range fileByFile(plan.changes.list) {
			// A directory is renamed whole, with the file that was to stay.
			if !touchesFile(change) && change.After.Hash == "" && m.unemptied[change.Path] {
				return fmt.Errorf("Not done: %s/ still holds a file that an earlier call of this reply was to take out of it", change.Path)
			}
		}
	}
	for _, change := range changes {
		if change.Before.IsFile() && change.From == "" && m.uncopied[workspace.Fold(change.Path)] {
			return fmt.Errorf("Not done: an earlier call of this reply was to copy %s first, and did not", change.Path)
		}
		used = append(used, change.Path, change.From, change.Source)
	}
	if at := slices.IndexFunc(used, func(name string) bool { return m.unmade[workspace.Fold(name)] }); at >= 0 {
		return fmt.Errorf("Not done: it builds on a change to %s, by an earlier call of this reply, that was not made", used[at])
	}
	return nil
}

// JoinWrites makes one write of the plans that write the same file one after another, so that the file is never left
// between them. It gives, for each plan, the index of the one that now makes its change.
func JoinWrites(plans []Plan) (writers []int) {
	open := map[string]int{}
	for i, plan := range plans {
		writers = append(writers, i)
		list := plan.changes.list
		if len(list) != 1 || !isWrite(list[0]) || len(plan.Reads) > 0 {
			for _, change := range plan.fileChanges() {
				delete(open, change.Path)
				delete(open, change.From)
				delete(open, change.Source)
			}
			continue
		}
		first, begun := open[list[0].Path]
		if !begun {
			open[list[0].Path] = i
			continue
		}
		write := &plans[first].changes.list[0]
		write.After, write.Data = list[0].After, list[0].Data
		plan.changes.list, writers[i] = nil, first
	}
	return writers
}

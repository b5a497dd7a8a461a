package tool

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

// maxCarriedDiffs is how many diffs a question or a stored result carries with it.
const maxCarriedDiffs = 200

// Proposal is what one or more plans would do, as the user is asked about it.
type Proposal struct {
	Title, Note string
	// Diffs has one for each file, however many of the plans change it, under the name that it ends up with.
	Diffs []Diff
	plans []Plan
}

// Propose takes plans in the order in which they would be applied.
func Propose(plans ...Plan) Proposal {
	proposal := Proposal{plans: plans}
	var notes []string
	rows := diffRows{at: map[string]int{}}
	for _, plan := range plans {
		if rows.addPlan(plan); plan.Note != "" && !slices.Contains(notes, plan.Note) {
			notes = append(notes, plan.Note)
		}
	}
	proposal.Title, proposal.Note, proposal.Diffs = plans[0].Title, strings.Join(notes, " "), rows.diffs
	if slices.ContainsFunc(plans, func(plan Plan) bool { return plan.Title != proposal.Title }) {
		proposal.Title = summarise(rows.diffs)
	}
	return proposal
}

// Divisible reports whether there are several files, of which the user can leave some out.
func (p Proposal) Divisible() bool {
	return len(p.Diffs) > 1 && !slices.ContainsFunc(p.plans, func(plan Plan) bool { return plan.changes == nil })
}

// Abridge keeps a few diffs, those with new lines before the others, and every one of a file that other programs run.
// It counts the rest.
func Abridge(diffs []Diff) (kept []Diff, more int) {
	if len(diffs) <= maxCarriedDiffs {
		return diffs, 0
	}
	hasLines := func(diff Diff) bool { return diff.Unified != "" && diff.Status != "deleted" }
	withLines := min(len(xslices.Filter(diffs, hasLines)), maxCarriedDiffs)
	room := map[bool]int{true: withLines, false: maxCarriedDiffs - withLines}
	for _, diff := range diffs {
		if room[hasLines(diff)]--; room[hasLines(diff)] >= 0 || diff.Unified != "" && workspace.RunsLater(diff.Path) {
			kept = append(kept, diff)
		}
	}
	return kept, len(diffs) - len(kept)
}

// Verb says in a word what is done to the file.
func (d Diff) Verb() string {
	switch {
	case d.Copied:
		return "copy"
	case d.From != "":
		return "move"
	}
	return map[string]string{"added": "create", "changed": "change", "deleted": "delete"}[d.Status]
}

// summarise gives a title such as "Move 300 files, change 2 and delete 1".
func summarise(diffs []Diff) string {
	if len(diffs) == 1 {
		return capitalised(diffs[0].Verb()) + " " + diffs[0].Path
	}
	var verbs, parts []string
	counts := map[string]int{}
	for _, diff := range diffs {
		verb := diff.Verb()
		if counts[verb]++; counts[verb] == 1 {
			verbs = append(verbs, verb)
		}
	}
	title := capitalised(verbs[0]) + " " + counted(counts[verbs[0]], "file")
	for _, verb := range verbs[1:] {
		parts = append(parts, fmt.Sprint(verb, " ", counts[verb]))
	}
	if last := len(parts) - 1; last >= 0 {
		title = strings.Join(append([]string{title}, parts[:last]...), ", ") + " and " + parts[last]
	}
	return title
}

// diffRows follows each file through the changes to it.
type diffRows struct {
	diffs []Diff
	// at has the index of the file that is now at a path.
	at map[string]int
}

func (r *diffRows) addPlan(plan Plan) {
	changes := plan.fileChanges()
	if len(changes) == 0 {
		r.diffs = append(r.diffs, plan.Diffs...)
		return
	}
	// A path that is emptied and then filled again may have a diff for each.
	type key struct {
		path    string
		deleted bool
	}
	given := make(map[key]Diff, len(plan.Diffs))
	for _, diff := range plan.Diffs {
		given[key{diff.Path, diff.Status == "deleted"}] = diff
	}
	for _, change := range changes {
		diff, known := given[key{change.Path, isDeletion(change)}]
		if delete(given, key{change.Path, isDeletion(change)}); !known {
			diff = Diff{Path: change.Path, Status: journal.FileChange{Before: change.Before, After: change.After}.Status()}
		}
		diff.From, diff.Copied = change.From+change.Source, change.Source != ""
		r.add(diff, change)
	}
}

func (r *diffRows) add(diff Diff, change journal.Change) {
	previous := change.Path
	if change.From != "" {
		previous = change.From
	}
	i, known := r.at[previous]
	delete(r.at, previous)
	switch {
	case isDeletion(change):
		r.diffs = append(r.diffs, diff)
		return
	case !known:
		i, r.diffs = len(r.diffs), append(r.diffs, diff)
	case change.From != "":
		r.diffs[i] = r.diffs[i].movedAs(diff)
	default:
		r.diffs[i] = r.diffs[i].followedBy(diff)
	}
	r.at[change.Path] = i
}

// movedAs gives the diff of a file that is then moved.
func (d Diff) movedAs(move Diff) Diff {
	if d.Status == "changed" && d.From == "" {
		d.From = d.Path
	}
	// A move has lines only where the user must see the whole file.
	if move.Unified != "" || d.Unified == "" {
		d.Diff, d.sides = move.Diff, move.sides
		d.Note = strings.Replace(d.Note, "Moved from "+move.From+".", "", 1)
	}
	d.Path, d.Status = move.Path, "added"
	return d
}

// followedBy gives the diff of two changes to the content of one file.
func (d Diff) followedBy(next Diff) Diff {
	if d.sides != nil && next.sides != nil {
		d.sides = &[2][]byte{d.sides[0], next.sides[1]}
		d.Diff = text.Compare(d.sides[0], d.sides[1])
	} else if next.Unified != "" {
		if d.sides = nil; d.Unified == "" {
			d.sides = next.sides
		}
		d.Unified, d.Cells = d.Unified+next.Unified, slices.Concat(d.Cells, next.Cells)
		d.Added, d.Removed = d.Added+next.Added, d.Removed+next.Removed
	}
	if !strings.Contains(d.Note, next.Note) {
		d.Note = strings.TrimSpace(d.Note + " " + next.Note)
	}
	return d
}

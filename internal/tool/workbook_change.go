package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/module"
	"alcove/internal/policy"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

type workbookChange[Edit any] struct {
	// version, if it is given, is the hash that the file must have.
	path, version string
	mayCreate     bool
	edit          Edit
	// report takes the place of the list of cells in the result, and remark ends it.
	report, remark string
	// preposition stands before the path in the result, if "of" will not do.
	preposition string
}

// planNewSheet plans to add a sheet to a workbook, which is made if there is none. The report follows in the result.
func (e *Env) planNewSheet(ctx context.Context, path string, sheet sheetapi.NewSheet, report string) (Plan, error) {
	return planWorkbook(ctx, e, sheetapi.AddSheet, workbookChange[sheetapi.NewSheet]{path: path, mayCreate: true, edit: sheet, report: report, preposition: "to"})
}

func planWorkbook[Edit any](ctx context.Context, e *Env, f module.Func[sheetapi.Change[Edit], sheetapi.Changed], c workbookChange[Edit]) (Plan, error) {
	if e.Withheld(c.path) {
		prepare := func(ctx context.Context) (Plan, error) { return planWorkbookNow(ctx, e, f, c) }
		return planUnseen("Change "+c.path, []policy.Need{secretNeed(c.path)}, c.path, prepare), nil
	}
	return planWorkbookNow(ctx, e, f, c)
}

func planWorkbookNow[Edit any](ctx context.Context, e *Env, f module.Func[sheetapi.Change[Edit], sheetapi.Changed], c workbookChange[Edit]) (Plan, error) {
	old, err := e.openWorkbook(ctx, c.path, c.mayCreate)
	if err != nil {
		return Plan{}, err
	}
	if c.version != "" && c.version != old.version.Hash {
		return Plan{}, fmt.Errorf("%s: %w", c.path, journal.ErrChanged)
	}
	e.Sources = append(e.Sources, c.path)
	changed, err := f.Call(ctx, e.Modules, sheetapi.Change[Edit]{Name: c.path, Raw: old.raw, Masks: e.Masks, Revealed: e.revealed(c.path), Edit: c.edit})
	if err != nil {
		return Plan{}, fmt.Errorf("%s was not changed: %w", c.path, err)
	}
	if len(changed.Body) == 0 {
		return answer(c.path + " has those values already, so nothing was changed."), nil
	}
	after := journal.VersionOf(changed.Body, old.version.Mode)
	heading := fmt.Sprintf("%s %s %s%s.", changed.Done, cmp.Or(c.preposition, "of"), c.path, old.verb(", a new workbook", ""))
	notes := strings.Join(changed.Notes, " ")
	listed := cmp.Or(c.report, listCells(changed, e.Budget-len(heading)-len(notes)-pageFraming))
	result := Result{Text: strings.TrimSpace(heading + "\n" + listed + "\n" + strings.TrimSpace(notes+" "+c.remark))}
	change := journal.Change{Path: c.path, Before: old.version, After: after, Data: changed.Body}
	diff := cellsDiff(journal.FileChange{Path: c.path, Before: old.version, After: after}, changed)
	plan := e.planChanges(old.verb("Create ", "Change ")+c.path, []journal.Change{change}, []Diff{diff}, func(context.Context) Result { return result })
	plan.Needs, plan.Note = append(plan.Needs, policy.Need{Scope: policy.Change}), notes
	if changed.DropsSecret && !e.ByUser {
		plan.Needs = append(plan.Needs, policy.Need{Scope: policy.DropSecret, Target: c.path})
	}
	if changed.ReadsSecret && !e.ByUser {
		plan.Needs = append(plan.Needs, secretNeed(c.path))
		plan.Note = strings.TrimSpace("A new formula reads a masked secret, and its result may tell the model of it. " + notes)
	}
	if old.version.IsFile() { // it may be opened while the card waits
		plan.changes.check = func(ctx context.Context) error { return e.refuseOpenInOffice(ctx, c.path) }
	}
	return plan, nil
}

// openWorkbook reads one that may be changed. One that is to be made has only a path.
func (e *Env) openWorkbook(ctx context.Context, name string, mayCreate bool) (textFile, error) {
	extension := strings.ToLower(path.Ext(name))
	info, err := e.Files.Stat(ctx, name)
	switch {
	case errors.Is(err, workspace.ErrNotFound) && mayCreate && extension == ".xlsx":
		return textFile{path: name}, nil
	case errors.Is(err, workspace.ErrNotFound):
		return textFile{}, fmt.Errorf("%w. A new workbook ends in .xlsx, and starts at A1", e.notFound(ctx, name))
	case err != nil:
		return textFile{}, fmt.Errorf("%s: %w", name, err)
	case !filetype.IsWorkbook(name):
		return textFile{}, fmt.Errorf("%s is no workbook. Change a text file, such as a .csv, with edit or append", name)
	case extension != ".xlsx" && extension != ".xlsm":
		return textFile{}, fmt.Errorf("%s was not changed: only .xlsx and .xlsm workbooks can be. Ask the user to save it as .xlsx", name)
	}
	if err := cmp.Or(checkTableSize(name, info.Size), e.refuseOpenInOffice(ctx, name)); err != nil {
		return textFile{}, err
	}
	raw, err := e.Files.Read(ctx, name)
	if err != nil {
		return textFile{}, fmt.Errorf("%s: %w", name, err)
	}
	return textFile{path: name, raw: raw, version: journal.VersionOf(raw, info.Mode)}, nil
}

var oneLine = strings.NewReplacer("\r", "", "\n", "↵")

func cellName(change sheetapi.CellChange) string {
	if change.Label == "" {
		return change.Place
	}
	return change.Place + " (" + change.Label + ")"
}

// listCells gives the recomputed formulas at least half of the room.
func listCells(changed sheetapi.Changed, room int) string {
	var set, follow []string
	more := changed.More
	for _, follows := range []bool{true, false} {
		lines, left := &set, room
		if follows {
			lines, left = &follow, room/2
		}
		for _, change := range changed.Cells {
			line := oneLine.Replace(cellName(change) + ": " + cmp.Or(change.After, "empty"))
			if change.Before != "" {
				line += oneLine.Replace(" (was " + change.Before + ")")
			}
			switch {
			case change.Follows != follows:
			case len(line) < left:
				*lines, left, room = append(*lines, line), left-len(line)-1, room-len(line)-1
			default:
				more++
			}
		}
	}
	if follow != nil {
		set = append(append(set, "Formulas that follow:"), follow...)
	}
	if more > 0 {
		set = append(set, "And "+counted(more, "more cell")+".")
	}
	return strings.Join(set, "\n")
}

// cellsDiff has the cells as a table for the page, and as lines for whatever shows only those.
func cellsDiff(change journal.FileChange, changed sheetapi.Changed) Diff {
	diff := Diff{Path: change.Path, Status: change.Status(), Cells: changed.Cells}
	var lines strings.Builder
	for _, one := range changed.Cells {
		if one.Before != "" {
			diff.Removed++
			lines.WriteString(oneLine.Replace("-"+cellName(one)+": "+one.Before) + "\n")
		}
		if one.After != "" {
			diff.Added++
			lines.WriteString(oneLine.Replace("+"+cellName(one)+": "+one.After) + "\n")
		}
	}
	if diff.Unified, diff.Note = lines.String(), changed.Done+"."; changed.More > 0 {
		diff.Note += " The list leaves out " + counted(changed.More, "cell") + "."
	}
	return diff
}

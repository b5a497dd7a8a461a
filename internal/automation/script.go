package automation

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

func (a *Automation) setScript(ctx context.Context, order Order, files workspace.FS) error {
	if mount, _ := workspace.SplitMount(files, a.Source); mount != "" {
		return fmt.Errorf("a script sees only the project, and not %s; watch a folder of the project", mount)
	}
	code, err := FindCode(ctx, files, order.Script)
	if err == nil && order.Approved != "" && order.Approved != code.Hash {
		err = fmt.Errorf("%s has changed since it was shown; read it again", code.Path)
	}
	a.Script, a.Approved = code.Path, code.Hash
	return err
}

// approvedCode gives the watch's code, if it is still what the user said yes to.
func (p *pass) approvedCode(ctx context.Context) (Code, error) {
	code, err := ReadCode(ctx, p.Files, p.item.Script)
	if err == nil && code.Hash != p.item.Approved {
		err = fmt.Errorf("%s is not the version that you approved. Edit the watch to read and approve it", code.Path)
	}
	return code, err
}

// script runs the watch's script on one version of a file.
func (p *pass) script(ctx context.Context, file arrival) error {
	if p.hasRunOn(ctx, file) {
		return p.conclude(ctx, outcome{known: file.known.dealtWith(file.version, p.item)})
	}
	code, err := p.approvedCode(ctx)
	if err != nil {
		return err
	}
	file.known.Ran, file.known.Hash = "", file.hash
	known, err := p.openTurnOn(ctx, file)
	if err != nil {
		return err
	}
	defer p.openTurn.Store("")
	turn := known.Turn
	printed, failure := p.Script(ctx, turn, code, known.Path)
	halted := p.halts(ctx, failure)
	ctx = context.WithoutCancel(ctx)
	changes, err := p.closeTurn(ctx, &known, file.via)
	if err != nil {
		return err
	}
	run := Run{Text: strings.TrimSpace(spellChanges(known.Path, changes) + "\n" + printed)}
	switch {
	case len(changes) > 0:
		run.Turn, known.Ran = turn, turn
	case halted:
		return errors.Join(failure, p.ledger.keep(ctx, p.service.Store, p.item.ID, file.known))
	default:
		known.Retry = failure != nil
	}
	return p.conclude(ctx, outcome{known, run, failure})
}

// hasRunOn knows a file that must not be run again. That includes one which an undo has brought back, with a new time in a
// browser: for the same code to run on it would undo the undo.
func (p *pass) hasRunOn(ctx context.Context, file arrival) bool {
	if file.known.Ran == "" || file.known.Hash != file.hash {
		return false
	}
	turn, _ := p.Journal.Describe(ctx, file.known.Ran) // one that the journal has dropped counts as standing
	if turn.Undone {
		return file.known.Code == p.item.Approved
	}
	return turn.Mixed || file.known.Done == file.version
}

// spellChanges says what a script did with a file.
func spellChanges(file string, changes []journal.FileChange) string {
	var written, deleted []string
	for _, change := range changes {
		if change.After.IsFile() {
			written = append(written, change.Path)
		} else if change.MovedTo == "" {
			deleted = append(deleted, change.Path)
		}
	}
	switch {
	case len(changes) == 0:
		return file + ": the script changed nothing"
	case len(written) > 0:
		file += " → " + strings.Join(written, ", ")
	}
	if len(deleted) > 0 {
		return sentences(file, "Deleted: "+strings.Join(deleted, ", "))
	}
	return file
}

package app

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/journal"
	"alcove/internal/tool"
	"alcove/internal/transcript"
	"alcove/internal/workspace"
)

const (
	// A turn's card shows diffs up to this many bytes, and then only names.
	maxCardBytes = 2 << 20
	namesRoom    = 600
)

// Replayed is what an undo or redo did, also in words.
type Replayed struct {
	journal.Outcome
	Text string `json:"text"`
}

// Undo takes back a turn's changes, or those to one file.
func (a *App) Undo(ctx context.Context, what journal.Selection) (Replayed, error) {
	return a.replay(ctx, what, (*journal.Journal).Undo, "undo", "Undid")
}

// Redo makes undone changes again.
func (a *App) Redo(ctx context.Context, what journal.Selection) (Replayed, error) {
	return a.replay(ctx, what, (*journal.Journal).Redo, "redo", "Redid")
}

type direction func(*journal.Journal, context.Context, journal.Selection) (journal.Outcome, error)

func (a *App) replay(ctx context.Context, what journal.Selection, play direction, verb, did string) (Replayed, error) {
	if a.State().Busy {
		return Replayed{}, errBusy
	}
	project, err := a.orWorkspace(ctx)
	if err == nil && what.Path != "" {
		what.Path, err = workspace.CleanIn(project.files, what.Path)
	}
	if err != nil {
		return Replayed{}, err
	}
	release, err := project.take(ctx)
	if err != nil {
		return Replayed{}, err
	}
	defer release()
	outcome, err := play(project.journal, ctx, what)
	replayed := Replayed{outcome, describe(outcome, verb, did)}
	ours := slices.ContainsFunc(project.log.Entries(), func(entry transcript.Entry) bool { return entry.Turn == outcome.Turn })
	if err == nil && ours {
		err = project.log.Append(ctx, transcript.Entry{
			Kind: transcript.Undo, Turn: outcome.Turn, Context: "The user chose " + verb + ".", Text: replayed.Text,
		})
	}
	return replayed, err
}

func describe(outcome journal.Outcome, verb, did string) string {
	var lines []string
	if len(outcome.Restored) > 0 {
		lines = append(lines, did+" the changes to "+tool.Some(outcome.Restored, namesRoom)+".")
	}
	for _, left := range outcome.Left {
		lines = append(lines, "Left "+left.Path+" alone: "+left.Why+".")
	}
	if len(outcome.Modeless) > 0 {
		lines = append(lines, "A browser cannot set file modes, so a script among these has lost its run bit: "+tool.Some(outcome.Modeless, namesRoom)+".")
	}
	if len(lines) == 0 {
		return "There was no file to " + verb + "."
	}
	return strings.Join(lines, "\n")
}

// changedFile is one line of a turn's card.
type changedFile struct {
	tool.Diff
	Standing string `json:"standing"`
}

func (a *App) changes(ctx context.Context, what journal.Selection) ([]changedFile, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	env := project.env()
	if env.Grants, err = project.grants.List(ctx); err != nil {
		return nil, err
	}
	changes, err := project.journal.Changes(ctx, what.Turn)
	if err == nil && len(changes) == 0 {
		err = journal.ErrGone
	}
	files, room := make([]changedFile, len(changes)), maxCardBytes
	for i, change := range changes {
		diff := tool.Diff{Path: change.Path, Status: change.Status()}
		if diff.Note = "This turn changed too much to show every diff."; room > 0 {
			before, after, err := project.journal.Contents(ctx, what.Turn, change)
			if err != nil {
				return nil, err
			}
			diff = env.Redacted(tool.NewDiff(change, before, after))
			room -= len(diff.Unified)
		}
		files[i] = changedFile{diff, project.journal.Standing(ctx, change)}
	}
	return files, err
}

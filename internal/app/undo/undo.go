// Package undo takes turns back, makes them again, shows what they changed, and rewinds conversations.
package undo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/projects"
	"alcove/internal/app/work"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Service works on the open project's journal.
type Service struct {
	Work     *work.Runner
	Projects *projects.Service
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"undo":         rpc.Staged(stoppable(s, s.Undo, "Undoing")),
		"redo":         rpc.Staged(stoppable(s, s.Redo, "Redoing")),
		"undo.history": rpc.Concurrent(s.History),
		"changes":      rpc.Concurrent(s.changes),
		"changes.list": rpc.Concurrent(s.listChanges),

		"rewind":         rpc.Staged(stoppable(s, s.Rewind, "Undoing")),
		"rewind.preview": rpc.InOrder(s.previewRewind),
	}
}

const (
	// A turn's card shows diffs up to this many bytes, and then only names.
	maxCardBytes = 2 << 20
	namesRoom    = 600
	maxNamedLeft = 20
)

// Replayed is what an undo or redo did, also in words.
type Replayed struct {
	journal.Outcome
	Text string `json:"text"`
}

// Undo takes back a turn's changes, or those to one file.
func (s *Service) Undo(ctx context.Context, what journal.Selection) (Replayed, error) {
	return s.replay(ctx, what, (*journal.Journal).Undo, "undo", "Undid")
}

// Redo makes undone changes again.
func (s *Service) Redo(ctx context.Context, what journal.Selection) (Replayed, error) {
	return s.replay(ctx, what, (*journal.Journal).Redo, "redo", "Redid")
}

type direction func(*journal.Journal, context.Context, journal.Selection) (journal.Outcome, error)

func (s *Service) replay(ctx context.Context, what journal.Selection, play direction, verb, did string) (Replayed, error) {
	if s.Work.Busy() {
		return Replayed{}, work.ErrBusy
	}
	project, err := s.Projects.CurrentOrWorkspace(ctx)
	if err == nil && what.Path != "" {
		what.Path, err = workspace.CleanIn(project.Files, what.Path)
	}
	if err != nil {
		return Replayed{}, err
	}
	release, err := project.Lock(ctx)
	if err != nil {
		return Replayed{}, err
	}
	defer release()
	return replayIn(ctx, project, what, play, verb, did)
}

// replayIn is for the holder of the project's lock.
func replayIn(ctx context.Context, project *projects.Project, what journal.Selection, play direction, verb, did string) (Replayed, error) {
	outcome, err := play(project.Journal, ctx, what)
	if err != nil {
		return Replayed{Outcome: outcome}, err
	}
	report := describe(outcome, verb, did, nameOf(ctx, project, outcome.Turn))
	if slices.ContainsFunc(project.Log.Entries(), func(entry transcript.Entry) bool { return entry.Turn == outcome.Turn }) {
		err = project.Log.Append(ctx, transcript.Entry{
			Kind: transcript.Undo, Turn: outcome.Turn, Context: "The user chose " + verb + ".", Text: report,
		})
	}
	// This may quote another conversation, so it is not for the log.
	if verb == "undo" && what == (journal.Selection{}) {
		report += wayOn(ctx, project, outcome)
	}
	return Replayed{outcome, report}, err
}

func describe(outcome journal.Outcome, verb, did, name string) string {
	if outcome.Turn == "" {
		return "There was no file to " + verb + "."
	}
	lines := []string{"No file was changed: there was none to " + verb + " in " + name + "."}
	if len(outcome.Restored) > 0 {
		lines[0] = did + " the changes to " + tool.Some(outcome.Restored, namesRoom) + ". That was " + name + "."
	} else if len(outcome.Left) > 0 || outcome.Stopped {
		lines[0] = "Could not " + verb + " " + name + "."
	}
	if outcome.Stopped {
		lines = append(lines, "It was stopped before the end. Another "+verb+" does the rest.")
	}
	lines = append(lines, describeLeft(outcome.Left)...)
	if outcome.Commands {
		lines = append(lines, "That turn ran a command or an MCP tool, which "+verb+" does not cover.")
	}
	if len(outcome.Modeless) > 0 {
		lines = append(lines, tool.RemadeNote+": "+tool.Some(outcome.Modeless, namesRoom)+".")
	}
	return strings.Join(lines, "\n")
}

func describeLeft(all []journal.Left) (lines []string) {
	for _, left := range all[:min(len(all), maxNamedLeft)] {
		lines = append(lines, "Left "+left.Path+" alone: "+left.Why+".")
	}
	if more := len(all) - maxNamedLeft; more > 0 {
		lines = append(lines, fmt.Sprintf("Left %d more alone.", more))
	}
	return lines
}

// wayOn names the turn that another undo would take back.
func wayOn(ctx context.Context, p *projects.Project, outcome journal.Outcome) string {
	// The undo is done, so a fault here only costs the hint.
	if len(outcome.Left) > 0 {
		earlier, _ := p.Journal.Earlier(ctx, outcome.Turn)
		if earlier.Turn == "" {
			return ""
		}
		return "\nAnother undo tries this turn again. To go past it to " + nameOf(ctx, p, earlier.Turn) + ", name that turn: " + earlier.Turn + "."
	}
	next, _ := p.Journal.Describe(ctx, "")
	switch {
	case next.Turn == "":
		return ""
	case len(next.Changes) == 0:
		return "\nNext in line for undo is " + nameOf(ctx, p, next.Turn) + ", which changed no file."
	}
	return "\nAnother undo takes back " + nameOf(ctx, p, next.Turn) + ", which changed " + tool.Some(pastTurn(next).Paths(), namesRoom/4) + "."
}

// ChangedFile is one line of a turn's card.
type ChangedFile struct {
	tool.Diff
	Standing string `json:"standing"`
}

func (s *Service) changes(ctx context.Context, what journal.Selection) ([]ChangedFile, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return nil, err
	}
	env := project.Env()
	if env.Grants, err = project.Grants.List(ctx); err != nil {
		return nil, err
	}
	changes, err := project.Journal.Changes(ctx, what.Turn)
	if err == nil && len(changes) == 0 {
		err = journal.ErrGone
	}
	if what.Path != "" {
		changes = slices.DeleteFunc(changes, func(change journal.FileChange) bool { return change.Path != what.Path })
	}
	standings := project.Journal.Standings(ctx, changes)
	files, room := make([]ChangedFile, len(changes)), maxCardBytes
	for i, change := range changes {
		diff := tool.Diff{Path: change.Path, Status: change.Status()}
		diff.Note = "This turn changed too much to show every diff."
		switch {
		case change.MovedFrom != "" && (change.After.Unread() || change.Before.Unread()):
			diff.Note = "Moved from " + change.MovedFrom + "."
		case change.Before.Unread():
			diff.Note = "The file that was here was moved to " + change.MovedTo + "."
		case room > 0:
			before, after, err := project.Journal.Contents(ctx, what.Turn, change)
			if err != nil {
				return nil, err
			}
			diff = env.Redacted(env.ReadableDiff(ctx, change, before, after))
			room -= len(diff.Unified)
		}
		diff.From = change.MovedFrom
		files[i] = ChangedFile{diff, standings[i]}
	}
	return files, err
}

// TurnFiles names all that a turn changed, and costs no read of any of it.
type TurnFiles struct {
	Files []transcript.Change `json:"files"`
	// Standings has "applied", "undone", or both if part of the turn is undone.
	Standings []string `json:"standings"`
}

// TurnParams names a turn.
type TurnParams struct {
	Turn string `json:"turn"`
}

func (s *Service) listChanges(ctx context.Context, what TurnParams) (TurnFiles, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return TurnFiles{}, err
	}
	summary, err := project.Journal.Describe(ctx, what.Turn)
	listed := TurnFiles{Files: transcript.ByFile(pastTurn(summary).Changes)}
	if !summary.Undone {
		listed.Standings = append(listed.Standings, "applied")
	}
	if summary.Undone || summary.Mixed {
		listed.Standings = append(listed.Standings, "undone")
	}
	return listed, err
}

package acp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/undo"
	"alcove/internal/workspace/journal"
)

func (s *session) offerCommands() {
	input := &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: "optional: one file, or a turn's id"}}
	commands := []sdk.AvailableCommand{
		{Name: "undo", Description: "Take back the last turn's changes to files", Input: input},
		{Name: "redo", Description: "Make undone changes again", Input: input},
	}
	list, _ := s.core.Skills.List(s.life, struct{}{}) // a message that names a skill says why it cannot be read
	for _, one := range list.Skills {
		if one.ByUser && one.Problem == "" && one.Name != "undo" && one.Name != "redo" {
			hint := &sdk.UnstructuredCommandInput{Hint: cmp.Or(one.Hint, "optional: details for this time")}
			commands = append(commands, sdk.AvailableCommand{Name: one.Name, Description: one.Description, Input: &sdk.AvailableCommandInput{Unstructured: hint}})
		}
	}
	s.send(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: commands}})
}

// command carries out /undo and /redo. Any other message is for the model, even one that starts with a slash.
func (s *session) command(ctx context.Context, message string) (report string, isCommand bool, err error) {
	words := strings.Fields(message)
	if len(words) == 0 || words[0] != "/undo" && words[0] != "/redo" {
		return "", false, nil
	}
	history, err := s.core.Undo.History(ctx, struct{}{})
	if err != nil {
		return "", true, err
	}
	named := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(message), words[0]))
	what := journal.Selection{Path: named}
	if slices.ContainsFunc(history, func(past undo.PastTurn) bool { return past.Turn == named }) {
		what = journal.Selection{Turn: named}
	}
	if words[0] == "/redo" {
		report, err = s.redo(ctx, what)
	} else {
		report, err = s.undo(ctx, what, history)
	}
	return report, true, err
}

// undo passes over the turns of other conversations. An editor has several open, and the user means the one that they typed in.
func (s *session) undo(ctx context.Context, what journal.Selection, history []undo.PastTurn) (string, error) {
	whole := what.Path == ""
	next := slices.IndexFunc(history, func(past undo.PastTurn) bool { return past.Next })
	if whole && what.Turn == "" && next >= 0 && !s.owns(history[next]) {
		own := slices.IndexFunc(history, func(past undo.PastTurn) bool { return !past.Undone && len(past.Changes) > 0 && s.owns(past) })
		if other := history[next]; own < 0 {
			return "This conversation has nothing to undo. To take back " + other.Name() + " of another, send: /undo " + other.Turn, nil
		}
		what.Turn = history[own].Turn
	}
	replayed, err := s.core.Undo.Undo(ctx, what)
	if whole && len(replayed.Restored) > 0 {
		s.undone = append(s.undone, replayed.Turn)
	}
	return replayed.Text, err
}

// redo names the turn that undo took back, since the journal's own next in line stops at another conversation's later turn.
func (s *session) redo(ctx context.Context, what journal.Selection) (string, error) {
	if last := len(s.undone) - 1; last >= 0 && what == (journal.Selection{}) {
		what.Turn, s.undone = s.undone[last], s.undone[:last]
	}
	replayed, err := s.core.Undo.Redo(ctx, what)
	return replayed.Text, err
}

func (s *session) owns(past undo.PastTurn) bool {
	return slices.ContainsFunc(s.project.Log.Entries(), func(entry transcript.Entry) bool { return entry.Turn == past.Turn })
}

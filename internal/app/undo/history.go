package undo

import (
	"context"
	"strings"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/projects"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/journal"
)

const (
	// A turn is named by its request if that is in one of this many conversations, and otherwise by its time.
	maxNamingConversations = 10
	maxRequestRunes        = 60
)

// PastTurn is one turn that the journal holds, whatever has become of its conversation.
type PastTurn struct {
	Turn     string              `json:"turn"`
	Request  string              `json:"request,omitempty"`
	Time     int64               `json:"time,omitempty"`
	Changes  []transcript.Change `json:"changes"`
	Undone   bool                `json:"undone,omitempty"`
	Commands bool                `json:"commands,omitempty"`
	// Next marks the one that an undo takes if it names none.
	Next bool `json:"next,omitempty"`
}

func pastTurn(summary journal.Summary, request string) PastTurn {
	past := PastTurn{Turn: summary.Turn, Request: request, Time: summary.Time, Undone: summary.Undone, Commands: summary.Commands}
	past.Changes = append([]transcript.Change{}, xslices.Map(summary.Changes, transcript.ChangeOf)...)
	return past
}

// Paths lists the files that the turn changed.
func (t PastTurn) Paths() []string {
	return xslices.Map(t.Changes, func(change transcript.Change) string { return change.Path })
}

// Name is how a person knows the turn.
func (t PastTurn) Name() string {
	switch {
	case t.Request != "":
		return "the turn “" + t.Request + "”"
	case t.Time != 0:
		return "the turn of " + time.UnixMilli(t.Time).Format("2 Jan 15:04:05")
	}
	return "the turn " + t.Turn
}

// History lists the turns that can be undone or redone, newest first.
func (s *Service) History(ctx context.Context, _ struct{}) ([]PastTurn, error) {
	project, err := s.Projects.CurrentOrWorkspace(ctx)
	if err != nil {
		return nil, err
	}
	summaries, err := project.Journal.History(ctx)
	if err != nil {
		return nil, err
	}
	next, _ := project.Journal.Describe(ctx, "") // a damaged turn must not hide the others
	requests, history := requests(ctx, project, ""), make([]PastTurn, len(summaries))
	for i, summary := range summaries {
		history[i] = pastTurn(summary, requests[summary.Turn])
		history[i].Next = summary.Turn == next.Turn
	}
	return history, nil
}

func nameOf(ctx context.Context, p *projects.Project, turn string) string {
	if turn == "" {
		return ""
	}
	summary, _ := p.Journal.Describe(ctx, turn) // the id will do
	return PastTurn{Turn: turn, Request: requests(ctx, p, turn)[turn], Time: summary.Time}.Name()
}

// requests gives the start of each recent turn's request, and stops looking once it has that of the wanted turn.
// The journal keeps none, so that deleting a conversation deletes its words.
func requests(ctx context.Context, p *projects.Project, wanted string) map[string]string {
	found := map[string]string{}
	gather := func(log *transcript.Log) {
		for _, entry := range log.Entries() {
			if entry.Kind == transcript.User && found[entry.Turn] == "" {
				words := []rune(strings.Join(strings.Fields(entry.Text), " "))
				if len(words) > maxRequestRunes {
					words = append(words[:maxRequestRunes], '…')
				}
				found[entry.Turn] = string(words)
			}
		}
	}
	if gather(p.Log); found[wanted] != "" {
		return found
	}
	recent, _ := p.Conversations.List(ctx)
	for i := 0; i < min(len(recent), maxNamingConversations) && found[wanted] == ""; i++ {
		if log, err := p.Conversations.Open(ctx, recent[i].ID); err == nil {
			gather(log)
		}
	}
	return found
}

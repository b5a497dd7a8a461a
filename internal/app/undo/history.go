package undo

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/projects"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/journal"
)

const (
	// An undo names its turn by the request if that is in one of this many conversations, and otherwise by its time.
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
	// Conversation and Seq say where the request is.
	Conversation string `json:"conversation,omitempty"`
	Seq          int    `json:"seq,omitempty"`
	// Mixed is set when only some of it is undone, and Unattended when an automation made it.
	Mixed      bool `json:"mixed,omitempty"`
	Unattended bool `json:"unattended,omitempty"`
	// ByHand marks a save in the editor or the grid, or a file that the user created.
	ByHand bool `json:"byHand,omitempty"`
}

func pastTurn(summary journal.Summary) PastTurn {
	past := PastTurn{Turn: summary.Turn, Time: summary.Time, Undone: summary.Undone, Commands: summary.Commands, Mixed: summary.Mixed}
	past.Unattended = strings.HasPrefix(summary.Turn, journal.Aside)
	past.ByHand = summary.Minor && !summary.Commands && !past.Unattended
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
	turns := xslices.Map(summaries, func(one journal.Summary) string { return one.Turn })
	requests, history := requests(ctx, project, turns, math.MaxInt), make([]PastTurn, len(summaries))
	for i, summary := range summaries {
		asked := requests[summary.Turn]
		history[i] = pastTurn(summary)
		history[i].Request, history[i].Conversation, history[i].Seq = asked.words, asked.conversation, asked.seq
		history[i].Next = summary.Turn == next.Turn
	}
	return history, nil
}

func nameOf(ctx context.Context, p *projects.Project, turn string) string {
	if turn == "" {
		return ""
	}
	summary, _ := p.Journal.Describe(ctx, turn) // the id will do
	return PastTurn{Turn: turn, Request: requests(ctx, p, []string{turn}, maxNamingConversations)[turn].words, Time: summary.Time}.Name()
}

// request is what began a turn, and where.
type request struct {
	words, conversation string
	seq                 int
}

// requests looks through the open conversation and so many recent ones, until it has the request of each wanted turn.
// The journal keeps none, so that deleting a conversation deletes its words.
func requests(ctx context.Context, p *projects.Project, wanted []string, most int) map[string]request {
	found := map[string]request{}
	missing := func(turn string) bool { return found[turn].conversation == "" }
	gather := func(conversation string, spoken []transcript.Said) {
		var last request
		for _, said := range spoken {
			// A retry goes by the message before it.
			if said.Kind == transcript.User || said.Kind == transcript.Command {
				last = request{shortened(cmp.Or(said.Run.Command, said.Text, said.Words())), conversation, said.Seq}
			}
			if missing(said.Turn) {
				found[said.Turn] = last
			}
		}
	}
	// The open one is in memory, and most undos are of its turns.
	for _, entry := range p.Log.Entries() {
		if entry.Kind == transcript.User && entry.Text != "" && missing(entry.Turn) {
			found[entry.Turn] = request{shortened(entry.Text), p.Log.ID(), entry.Seq}
		}
	}
	if !slices.ContainsFunc(wanted, missing) {
		return found
	}
	recent, _ := p.Conversations.List(ctx)
	for i := 0; i < min(len(recent), most) && slices.ContainsFunc(wanted, missing); i++ {
		spoken, _ := p.Conversations.Spoken(ctx, recent[i].ID) // the turn's time will do
		gather(recent[i].ID, spoken)
	}
	return found
}

func shortened(text string) string {
	words := []rune(strings.Join(strings.Fields(text), " "))
	if len(words) > maxRequestRunes {
		words = append(words[:maxRequestRunes], '…')
	}
	return string(words)
}

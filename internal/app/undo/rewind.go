package undo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/journal"
)

const maxPreviewFiles = 100

var errRewindStopped = errors.New("stopped before all files were undone, so the conversation was not rewound; rewind again to do the rest")

// RewindPoint is a message that began a turn.
type RewindPoint struct {
	Conversation string `json:"conversation"`
	Seq          int    `json:"seq"`
}

// RewindPreview is what has happened to the files since a message.
type RewindPreview struct {
	// Turns are those whose changes still stand, newest first.
	Turns     []string `json:"turns"`
	Files     []string `json:"files"`
	MoreFiles int      `json:"moreFiles,omitempty"`
	// Commands is set when a turn did what undo does not cover, and Gone when the journal has dropped one's changes.
	Commands bool `json:"commands,omitempty"`
	Gone     bool `json:"gone,omitempty"`
}

// RewindParams names the turns to undo, so that none is undone that the user was not shown.
type RewindParams struct {
	RewindPoint
	Undo []string `json:"undo,omitempty"`
}

// Rewound is the new version of the conversation, which is now the open one.
type Rewound struct {
	Conversation string `json:"conversation"`
	// Left are the files that were to be undone and could not be.
	Left []journal.Left `json:"left"`
}

// holdAt takes the lock on the open conversation, and gives its entries from a message on.
func (s *Service) holdAt(ctx context.Context, point RewindPoint) (p *projects.Project, later []transcript.Entry, release func(), err error) {
	if p, err = s.Projects.Idle(); err != nil {
		return nil, nil, nil, err
	}
	if p.Log.ID() != point.Conversation {
		return nil, nil, nil, errors.New("that conversation is not the open one; open it first")
	}
	if release, err = p.Lock(ctx); err != nil {
		return nil, nil, nil, err
	}
	if _, _, err = transcript.CutBefore(p.Log.Entries(), point.Seq); err != nil {
		release()
		return nil, nil, nil, err
	}
	return p, p.Log.Entries()[point.Seq-1:], release, nil
}

func (s *Service) previewRewind(ctx context.Context, point RewindPoint) (RewindPreview, error) {
	p, later, release, err := s.holdAt(ctx, point)
	if err != nil {
		return RewindPreview{}, err
	}
	defer release()
	preview := standingSince(ctx, p, later)
	preview.MoreFiles = max(len(preview.Files)-maxPreviewFiles, 0)
	preview.Files = preview.Files[:len(preview.Files)-preview.MoreFiles]
	return preview, nil
}

// standingSince goes by the end of each turn, since an undo among the entries may be about a turn before them.
func standingSince(ctx context.Context, p *projects.Project, later []transcript.Entry) RewindPreview {
	since := RewindPreview{Turns: []string{}, Files: []string{}}
	for _, entry := range slices.Backward(later) {
		since.Commands = since.Commands || entry.Kind == transcript.Command && entry.Run != nil && entry.Name != tool.ScriptName
		if entry.Kind != transcript.End {
			continue
		}
		turn, err := p.Journal.Describe(ctx, entry.Turn)
		since.Commands = since.Commands || turn.Commands
		switch {
		case err != nil:
			since.Gone = since.Gone || len(entry.Changes) > 0
		case !turn.Undone && len(turn.Changes) > 0:
			since.Turns = append(since.Turns, entry.Turn)
			for _, change := range transcript.ByFile(pastTurn(turn).Changes) {
				since.Files = append(since.Files, change.Path)
			}
		}
	}
	since.Files = sortedOnce(since.Files)
	return since
}

// Rewind opens a new version of the conversation that ends before a message. The version that it leaves stays whole.
func (s *Service) Rewind(ctx context.Context, order RewindParams) (Rewound, error) {
	p, later, release, err := s.holdAt(ctx, order.RewindPoint)
	if err != nil {
		return Rewound{}, err
	}
	defer release()
	since, undone := standingSince(ctx, p, later), journal.Outcome{Left: []journal.Left{}}
	for _, turn := range since.Turns {
		if !slices.Contains(order.Undo, turn) {
			continue
		}
		one, err := replayIn(ctx, p, journal.Selection{Turn: turn}, (*journal.Journal).Undo, "undo", "Undid")
		if one.Stopped {
			return Rewound{}, errRewindStopped
		}
		if err != nil {
			return Rewound{}, err
		}
		undone.Restored, undone.Modeless = append(undone.Restored, one.Restored...), append(undone.Modeless, one.Modeless...)
		undone.Left = append(undone.Left, xslices.Filter(one.Left, notAmong(undone.Left))...)
	}
	branch, err := p.Log.Branch(ctx, order.Seq, events.NewID())
	if err != nil {
		return Rewound{}, err
	}
	s.Projects.Switch(p, branch)
	if len(order.Undo) > 0 {
		since.Files = nil // those that stay are named with the reason
	}
	if report := describeRewind(undone, since); report != "" {
		err = branch.Append(ctx, transcript.Entry{Kind: transcript.Notice, About: transcript.AboutRewind, Text: report})
	}
	return Rewound{branch.ID(), undone.Left}, err
}

func notAmong(named []journal.Left) func(journal.Left) bool {
	paths := map[string]bool{}
	for _, left := range named {
		paths[left.Path] = true
	}
	return func(left journal.Left) bool { return !paths[left.Path] }
}

func describeRewind(undone journal.Outcome, stays RewindPreview) string {
	var lines []string
	if len(undone.Restored) > 0 {
		lines = append(lines, "Undid the later changes to "+tool.Some(sortedOnce(undone.Restored), namesRoom)+".")
	}
	if len(stays.Files) > 0 {
		lines = append(lines, "Kept the later changes to "+tool.Some(stays.Files, namesRoom)+". The history of changes can still undo them.")
	}
	lines = append(lines, describeLeft(undone.Left)...)
	if stays.Gone {
		lines = append(lines, "Some later changes stay, because the undo journal no longer holds them.")
	}
	if stays.Commands {
		lines = append(lines, "A later turn ran a command or an MCP tool, which undo does not cover.")
	}
	if len(undone.Modeless) > 0 {
		lines = append(lines, tool.RemadeNote+": "+tool.Some(sortedOnce(undone.Modeless), namesRoom)+".")
	}
	return strings.Join(lines, "\n")
}

func sortedOnce(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}

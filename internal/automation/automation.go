package automation

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/workspace"
)

// The kinds of automation.
const (
	Watch    = "watch"
	Schedule = "schedule"
)

const (
	maxTextBytes           = 8000
	shortestPromptInterval = 5 * minute
)

// Order is an automation as the user or the model puts it.
type Order struct {
	Kind        string `json:"kind"`
	Source      string `json:"source,omitempty"`
	Destination string `json:"destination,omitempty"`
	Pattern     string `json:"pattern,omitempty"`
	When        string `json:"when,omitempty"`
	Reminder    string `json:"reminder,omitempty"`
	Prompt      string `json:"prompt,omitempty"`
	// Script is the path of the one that a watch runs, and Approved the Hash of the Code that the user has seen.
	Script   string `json:"script,omitempty"`
	Approved string `json:"approved,omitempty"`
}

// converts is true of a watch that writes CSVs and copies by itself.
func (o Order) converts() bool { return o.Kind == Watch && o.Prompt == "" && o.Script == "" }

// repeats reports whether two orders ask for the same, whichever version of a script they name.
func (o Order) repeats(other Order) bool {
	other.Approved = o.Approved
	return o == other
}

// Automation is an order that has been accepted, and what has come of it.
type Automation struct {
	Order
	ID      string `json:"id"`
	Project string `json:"project"`
	Rule    When   `json:"rule"`
	Paused  bool   `json:"paused,omitempty"`
	// Why says what blocks it.
	Why string `json:"why,omitempty"`
	// Next is a schedule's deadline, or 0 once it is done.
	Next    int64 `json:"next,omitempty"`
	History []Run `json:"history"`
	// Edition counts its edits. The files that a watch did before the edition Since are done again.
	Edition int `json:"edition,omitempty"`
	Since   int `json:"since,omitempty"`
}

// Run is one line of a history.
type Run struct {
	Time         int64  `json:"time"`
	OK           bool   `json:"ok"`
	Late         bool   `json:"late,omitempty"`
	Text         string `json:"text"`
	Conversation string `json:"conversation,omitempty"`
	// Turn names a script's changes in the journal.
	Turn string `json:"turn,omitempty"`
}

// Draft checks an order, and gives the automation that it would be. Nothing is stored.
func Draft(ctx context.Context, order Order, files workspace.FS, clock Clock) (draft Automation, err error) {
	draft.Kind, draft.Prompt = order.Kind, strings.TrimSpace(order.Prompt)
	switch {
	case len(order.Prompt)+len(order.Reminder)+len(order.Pattern) > maxTextBytes:
		err = fmt.Errorf("an automation holds at most %d bytes of text; put the rest in a file and name it", maxTextBytes)
	case order.Kind == Watch:
		err = draft.setWatch(ctx, order, files)
	case order.Kind == Schedule:
		err = draft.setSchedule(order, clock)
	default:
		err = errors.New("the kind must be watch or schedule")
	}
	return draft, err
}

func (a *Automation) setSchedule(order Order, clock Clock) (err error) {
	a.When, a.Reminder = strings.TrimSpace(order.When), strings.TrimSpace(order.Reminder)
	if a.Reminder != "" && a.Prompt != "" {
		return errors.New("give a reminder (words to show) or a prompt (work to do), not both")
	}
	if a.Reminder == "" && a.Prompt == "" {
		a.Reminder = "Time is up"
	}
	a.Rule, err = ParseWhen(a.When, clock)
	if a.Next = a.Rule.First; a.Prompt != "" && a.Rule.Every > 0 && a.Rule.Every < shortestPromptInterval {
		return errors.New("a prompt can run at most every 5 minutes")
	}
	return err
}

func (a *Automation) setWatch(ctx context.Context, order Order, files workspace.FS) (err error) {
	a.Pattern = strings.TrimSpace(order.Pattern)
	if _, err := parsePattern(a.Pattern); err != nil {
		return err
	}
	hasDestination, hasScript := strings.TrimSpace(order.Destination) != "", strings.TrimSpace(order.Script) != ""
	switch {
	case strings.TrimSpace(order.Source) == "" || !hasDestination && !hasScript && a.Prompt == "":
		return errors.New(`a watch needs a source folder, and a destination folder, a prompt or a script, such as {"source": "inbox", "destination": "outbox"}`)
	case hasScript && (hasDestination || a.Prompt != ""):
		return errors.New("a script decides by itself what becomes of each file, so give it without a destination or a prompt")
	}
	if a.Source, err = folder(ctx, files, order.Source); err == nil && hasDestination {
		a.Destination, err = folder(ctx, files, order.Destination)
	}
	if err == nil && workspace.RunsLater(a.Destination) {
		err = fmt.Errorf("other programs run what is in %s, so a watch may not write there; choose another destination", a.Destination)
	}
	if err == nil && hasScript {
		err = a.setScript(ctx, order, files)
	}
	return err
}

// folder gives the real spelling of a directory that need not exist yet.
func folder(ctx context.Context, files workspace.FS, typed string) (string, error) {
	dir, err := workspace.CleanIn(files, strings.TrimSpace(typed))
	if err == nil {
		dir, err = workspace.Resolve(ctx, files, dir)
	}
	if err == nil {
		info, failure := files.Stat(ctx, dir)
		switch {
		case workspace.IsGit(dir):
			err = workspace.ErrGit
		case strings.ContainsAny(dir, "*?"):
			err = errors.New("name a folder here, and give the files as the pattern")
		case failure == nil && info.Kind != workspace.Dir:
			err = errors.New("it is a file; name its folder, and give the file's name as the pattern")
		case !errors.Is(failure, workspace.ErrNotFound):
			err = failure
		}
	}
	if err != nil {
		return "", fmt.Errorf("%.200s: %w", typed, err)
	}
	return dir, nil
}

// Label says in a plain sentence what the automation does.
func (a Automation) Label(clock Clock) string {
	switch {
	case a.Reminder != "":
		return "Remind you " + a.Rule.Label(clock) + ": " + a.Reminder
	case a.Kind == Schedule:
		return "Run this prompt " + a.Rule.Label(clock) + ": " + a.Prompt
	}
	watched := "Watch " + spellFolder(a.Source)
	if a.Pattern != "" {
		watched += " for " + a.Pattern
	}
	switch {
	case a.Prompt != "":
		return watched + " and run this prompt on each file: " + a.Prompt
	case a.Script != "":
		return watched + " and run " + a.Script + " on each file"
	case a.Source == a.Destination:
		return watched + " and write each workbook as CSV beside it"
	}
	return watched + " and write to " + spellFolder(a.Destination) + ": workbooks as CSV, other files as copies"
}

func spellFolder(dir string) string {
	if dir == "." {
		return "this folder"
	}
	return dir + "/"
}

func (a Automation) done() bool { return a.Kind == Schedule && a.Next == 0 }

// State is active, paused, blocked or done.
func (a Automation) State() string {
	switch {
	case a.done():
		return "done"
	case a.Paused:
		return "paused"
	case a.Why != "":
		return "blocked"
	}
	return "active"
}

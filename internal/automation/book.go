package automation

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"alcove/internal/platform/store"
	"alcove/internal/platform/xslices"
)

// Format 2 added scripts and editions. A record of format 1 is a valid one of it.
const format store.Format = 2

const (
	itemsPrefix = "automations/items/"
	// revisionKey changes with every item, so that a tab learns of the others' changes from one small read.
	revisionKey = "automations/revision"
	editLock    = "automations/edit"
	lockTries   = 30

	maxStanding = 50
	maxDone     = 20
	maxHistory  = 50
)

var (
	errGone = errors.New("that automation has been deleted")
	// errUnchanged ends an update that finds nothing to do.
	errUnchanged = errors.New("nothing to change")
)

func itemKey(project, id string) string { return itemsPrefix + project + "/" + id }

func randomID() string { return fmt.Sprintf("%016x", rand.Uint64()) }

// List gives a project's automations, oldest first.
func (s *Service) List(ctx context.Context, project string) ([]Automation, error) {
	return store.LoadAll[Automation](ctx, format, s.Store, itemKey(project, ""))
}

// edit runs work as the only writer among all tabs, and tells them all of its change.
func (s *Service) edit(ctx context.Context, work func(context.Context) error) error {
	ctx = context.WithoutCancel(ctx)
	s.editing.Lock()
	defer s.editing.Unlock()
	unlock, err := s.Store.TryLock(ctx, editLock)
	for try := 1; errors.Is(err, store.ErrLocked); try++ {
		if try == lockTries {
			return errors.New("another tab is busy with the automations; try again")
		}
		time.Sleep(time.Duration(try) * 5 * time.Millisecond)
		unlock, err = s.Store.TryLock(ctx, editLock)
	}
	if err != nil {
		return err
	}
	defer unlock()
	if err := work(ctx); err != nil {
		return err
	}
	if err := format.Save(ctx, s.Store, revisionKey, randomID()); err != nil {
		return err
	}
	return s.refresh(ctx)
}

// update changes the stored automation, which may be newer than any copy.
func (s *Service) update(ctx context.Context, project, id string, change func(*Automation) error) error {
	return s.edit(ctx, func(ctx context.Context) error {
		item, err := s.load(ctx, project, id)
		if err == nil {
			err = change(&item)
		}
		if err != nil {
			return err
		}
		return format.Save(ctx, s.Store, itemKey(project, id), item)
	})
}

func (s *Service) load(ctx context.Context, project, id string) (item Automation, err error) {
	if id != "" {
		err = format.Load(ctx, s.Store, itemKey(project, id), &item)
	}
	if err == nil && item.ID == "" {
		err = errGone
	}
	return item, err
}

// Add stores a draft. One that repeats a standing automation gives that one, resumed, instead of a twin.
func (s *Service) Add(ctx context.Context, project string, draft Automation) (Automation, error) {
	err := s.edit(ctx, func(ctx context.Context) error {
		all, err := s.List(ctx, project)
		standing, done := 0, 0
		for i := len(all) - 1; i >= 0 && err == nil; i-- {
			switch other := all[i]; {
			case other.done():
				if done++; done >= maxDone {
					err = s.Store.Delete(ctx, itemKey(project, other.ID))
				}
			case other.repeats(draft.Order) && (draft.Rule.Recurs() || apart(draft.Next, other.Next) < minute):
				if other.Approved != draft.Approved {
					other.Approved, other.Why, other.Edition = draft.Approved, "", other.Edition+1
				}
				draft = other
				draft.pause(false, s.Clock)
			default:
				standing++
			}
		}
		if err != nil {
			return err
		}
		if standing >= maxStanding {
			return fmt.Errorf("a project can have %d automations; delete one first", maxStanding)
		}
		if draft.ID == "" {
			draft.ID, draft.Project = fmt.Sprintf("%011x%.8s", s.Clock.Now(), randomID()), project
			return s.begin(ctx, &draft)
		}
		return format.Save(ctx, s.Store, itemKey(project, draft.ID), draft)
	})
	s.Wake()
	return draft, err
}

// Pause stops an automation, and its run if it is in one, or resumes it.
func (s *Service) Pause(ctx context.Context, project, id string, paused bool) error {
	defer s.Wake()
	return s.update(ctx, project, id, func(item *Automation) error {
		item.pause(paused, s.Clock)
		return nil
	})
}

// pause does not make up for the repeats that a pause has skipped.
func (a *Automation) pause(paused bool, clock Clock) {
	if now := clock.Now(); a.Paused && !paused && a.Rule.Recurs() && a.Next <= now {
		a.Next = a.Rule.After(now, clock)
	}
	a.Paused = paused
}

// Stop pauses an automation of any project, since a reminder shows wherever the user is. One that is gone has stopped.
func (s *Service) Stop(ctx context.Context, id string) error {
	everywhere, err := store.LoadAll[Automation](ctx, format, s.Store, itemsPrefix)
	if i := slices.IndexFunc(everywhere, func(item Automation) bool { return item.ID == id }); i >= 0 {
		return s.Pause(ctx, everywhere[i].Project, id, true)
	}
	return err
}

// Delete removes an automation and its history. No file is touched.
func (s *Service) Delete(ctx context.Context, project, id string) error {
	return s.edit(ctx, func(ctx context.Context) error {
		item, err := s.load(ctx, project, id)
		if err != nil {
			return err
		}
		return s.retire(ctx, item)
	})
}

// note puts a run first in the history, in the place of the line that its start left. Failures are kept longest.
func (a *Automation) note(run Run) {
	others := xslices.Filter(a.History, func(old Run) bool { return run.Conversation == "" || old.Conversation != run.Conversation })
	history := append([]Run{run}, others...)
	if last := len(history) - 1; last >= maxHistory {
		drop := last
		for drop > maxHistory/2 && !history[drop].OK {
			drop--
		}
		if drop == maxHistory/2 {
			drop = last
		}
		history = slices.Delete(history, drop, drop+1)
	}
	a.History = history
}

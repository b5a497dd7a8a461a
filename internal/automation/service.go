package automation

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"alcove/internal/platform/store"
)

const (
	tickTime = time.Second
	// A run is late when it is further behind than a throttled timer explains.
	lateAfter = minute
	// startTicks is how long reminders wait for the page to be ready for them, unless it calls Check.
	startTicks = 3
)

// Notice is something to tell the user now.
type Notice struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Due  int64  `json:"due"`
	Late bool   `json:"late"`
	OK   bool   `json:"ok"`
	// Conversation is that of a scheduled prompt.
	Conversation string `json:"conversation,omitempty"`
	// Project is that of a schedule, and Repeats says that it will fall due again.
	Project string `json:"project,omitempty"`
	Repeats bool   `json:"repeats,omitempty"`
}

// Service is one tab's view of the automations of all projects.
type Service struct {
	Store store.Store
	Clock Clock
	// Changed and Notify may be called from any goroutine, and must not call back.
	Changed func()
	Notify  func(Notice)

	editing    sync.Mutex
	refreshing sync.Mutex
	ticks      atomic.Int64

	mu       sync.Mutex // guards all below, and the runner's lanes
	revision string
	items    []Automation // replaced, never changed
	runner   *runner
	wake     chan struct{}
}

// Run looks at the clock and the folders each second, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	ticker, wake := time.NewTicker(tickTime), make(chan struct{}, 1)
	defer ticker.Stop()
	s.mu.Lock()
	s.wake = wake
	s.mu.Unlock()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.ticks.Add(1)
		case <-wake:
		}
		_ = s.tick(ctx) // a store that fails is tried again, and the list shows its error
	}
}

// Wake brings the next tick forward.
func (s *Service) Wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Check fires what is due, and starts a look at every watched folder.
func (s *Service) Check(ctx context.Context) error {
	s.ticks.Add(startTicks)
	s.FilesChanged(nil)
	return s.tick(ctx)
}

func (s *Service) tick(ctx context.Context) error {
	s.refreshing.Lock()
	var revision string
	err := format.Load(ctx, s.Store, revisionKey, &revision)
	stale := revision != s.revision
	s.refreshing.Unlock()
	if err == nil && stale {
		err = s.refresh(ctx)
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	items, open := s.items, s.runner
	following := open != nil && open.following
	s.mu.Unlock()
	for _, item := range items {
		// The tab that runs a project shows its reminders. Those of a project that is not open here go to the first tab to see them.
		if item.Reminder != "" && item.due(s.Clock.Now()) && s.ticks.Load() >= startTicks && (!following || item.Project != open.ID) {
			err = errors.Join(err, s.remind(ctx, item))
		}
	}
	if open != nil {
		open.step()
	}
	return err
}

// refresh reads all automations anew, and stops the runs of those that have been paused or deleted.
func (s *Service) refresh(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	var revision string
	if err := format.Load(ctx, s.Store, revisionKey, &revision); err != nil {
		return err
	}
	items, err := store.LoadAll[Automation](ctx, format, s.Store, itemsPrefix)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.revision, s.items = revision, items
	if s.runner != nil {
		s.runner.prune()
	}
	s.mu.Unlock()
	s.Changed()
	return nil
}

func (a Automation) due(now int64) bool { return !a.Paused && a.Next != 0 && a.Next <= now }

// claim takes a schedule's due run for this tab, and moves its deadline to the next one that lies ahead.
func (s *Service) claim(ctx context.Context, item Automation, run Run) (notice Notice, err error) {
	err = s.update(ctx, item.Project, item.ID, func(item *Automation) error {
		if run.Time = s.Clock.Now(); !item.due(run.Time) {
			return errUnchanged
		}
		run.Late, run.OK = run.Time-item.Next > lateAfter, true
		notice = Notice{ID: item.ID, Text: run.Text, Due: item.Next, Late: run.Late, OK: true, Conversation: run.Conversation}
		notice.Project, notice.Repeats = item.Project, item.Rule.Recurs()
		if item.Next = 0; notice.Repeats {
			item.Next = item.Rule.After(run.Time, s.Clock)
		}
		item.Why = ""
		item.note(run)
		return nil
	})
	return notice, err
}

func (s *Service) remind(ctx context.Context, item Automation) error {
	notice, err := s.claim(ctx, item, Run{Text: item.Reminder})
	if err == nil {
		s.Notify(notice)
	} else if errors.Is(err, errUnchanged) || errors.Is(err, errGone) {
		return nil
	}
	return err
}

func (s *Service) record(ctx context.Context, item Automation, runs ...Run) error {
	now := s.Clock.Now()
	return s.update(ctx, item.Project, item.ID, func(item *Automation) error {
		for _, run := range runs {
			run.Time = now
			item.note(run)
		}
		return nil
	})
}

package automation

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"alcove/internal/platform/store"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

const (
	// A blocked automation is tried again this often.
	retryTime     = 3 * second
	maxDirtyPaths = 1000
)

// Project is what watches and prompts need of the open project.
type Project struct {
	ID      string
	Files   workspace.FS
	Journal *journal.Journal
	Convert func(ctx context.Context, path string, raw []byte) ([]sheetapi.CSV, error)
	// Allowed says what stands in the way of unattended work, if anything.
	Allowed func(ctx context.Context, withModel bool) error
	// Ready waits until a prompt can start, or says why none can.
	Ready func(ctx context.Context) error
	// Prompt plays a turn in a new conversation, both with the given id, and gives the model's last words.
	Prompt func(ctx context.Context, id, text string, attachments ...string) (string, error)
	// Idle waits until the user has no turn running.
	Idle func(ctx context.Context) error
	// Script runs approved code on a file, makes its changes as the turn with this id, and gives what it printed.
	Script func(ctx context.Context, id string, code Code, file string) (string, error)
}

// runner runs the open project's watches and prompts, while this tab holds the project's lock.
type runner struct {
	Project
	service   *Service
	life      context.Context
	end       context.CancelFunc
	busy      sync.WaitGroup
	prompting chan struct{} // holds a token while a prompt or a script runs
	openTurn  atomic.Value  // the id of the turn that a watch is playing, if any
	ledger    ledger

	// These are guarded by Service.mu.
	electing, following bool
	unlock              func()
	lanes               map[string]*lane
}

// lane is the work on one automation, so that a slow one holds up no other.
type lane struct {
	// These are guarded by Service.mu.
	stop     context.CancelFunc // set while it works
	edition  int                // of the automation that it last worked for
	dirty    []string
	allDirty bool

	// The rest belongs to the goroutine at work.
	mended    bool
	blockedAt int64
	polledAt  int64
	fileCount int
	sightings map[string]sighting
}

// Open makes project, which may be nil, the one whose watches and prompts this tab offers to run.
func (s *Service) Open(life context.Context, project *Project) {
	var next *runner
	if project != nil {
		life, end := context.WithCancel(life)
		next = &runner{Project: *project, service: s, life: life, end: end, prompting: make(chan struct{}, 1), lanes: map[string]*lane{}}
		context.AfterFunc(life, next.resign)
	}
	s.mu.Lock()
	if s.runner != nil {
		s.runner.end()
	}
	s.runner = next
	s.mu.Unlock()
	s.Wake()
}

// Leads reports whether this tab runs the open project's automations, or is about to.
func (s *Service) Leads() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.runner != nil && !s.runner.following
}

// FilesChanged has the watches look at these paths, or with none at everything.
func (s *Service) FilesChanged(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.runner == nil {
		return
	}
	for _, item := range s.items {
		if lane := s.runner.lanes[item.ID]; lane != nil {
			lane.soil(item.Source, paths)
		}
	}
}

func (l *lane) soil(source string, paths []string) {
	l.allDirty = l.allDirty || len(paths) == 0 || len(l.dirty) > maxDirtyPaths
	for _, path := range paths {
		if _, holdsSource := below(path, source); holdsSource {
			l.allDirty = true
		} else if _, inside := below(source, path); inside && !l.allDirty {
			l.dirty = append(l.dirty, path)
		}
	}
}

// resign hands the project to another tab, once nothing of this one's is running.
func (r *runner) resign() {
	// A step that has begun finishes starting its work first; later ones see that life has ended.
	r.service.mu.Lock()
	r.following = true
	r.service.mu.Unlock()
	r.busy.Wait()
	if r.unlock != nil {
		r.unlock()
	}
}

// step starts work in each idle lane, or tries for the lock.
func (r *runner) step() {
	r.service.mu.Lock()
	defer r.service.mu.Unlock()
	if r.life.Err() != nil {
		return
	}
	if r.unlock == nil {
		if !r.electing {
			r.electing = true
			r.busy.Go(r.elect)
		}
		return
	}
	for _, item := range r.service.items {
		if item.Project == r.ID && item.Reminder == "" && !item.Paused && !item.done() {
			r.start(item)
		}
	}
}

func (r *runner) elect() {
	unlock, err := r.service.Store.TryLock(r.life, "automations/runner/"+r.ID)
	r.service.mu.Lock()
	changed := r.following != (err != nil)
	r.electing, r.following, r.unlock = false, err != nil, unlock
	r.service.mu.Unlock()
	if changed {
		r.service.Changed()
	}
	if err == nil {
		r.step()
	}
}

func (r *runner) start(item Automation) {
	if r.lanes[item.ID] == nil {
		r.lanes[item.ID] = &lane{allDirty: true, sightings: map[string]sighting{}}
	}
	lane, now := r.lanes[item.ID], r.service.Clock.Now()
	if lane.stop == nil && lane.edition != item.Edition {
		lane.edition, lane.allDirty = item.Edition, true
	}
	if lane.stop != nil || item.Why != "" && !lane.allDirty && apart(now, lane.blockedAt) < retryTime {
		return
	}
	ctx, stop := context.WithCancel(r.life)
	dirty, allDirty := lane.dirty, lane.allDirty || item.Why != ""
	lane.stop, lane.dirty, lane.allDirty = stop, nil, false
	r.busy.Go(func() {
		defer stop()
		work := pass{runner: r, item: item, lane: lane}
		err := r.Allowed(ctx, item.Prompt != "")
		switch {
		case err != nil:
		case item.Kind == Watch:
			err = work.run(ctx, dirty, allDirty)
		case item.due(now):
			err = r.runScheduled(ctx, item)
		}
		if ctx.Err() == nil {
			r.block(ctx, work.item, err)
		}
		r.service.mu.Lock()
		defer r.service.mu.Unlock()
		lane.stop, lane.blockedAt, lane.allDirty = nil, r.service.Clock.Now(), lane.allDirty || ctx.Err() != nil
	})
}

// apart is the time between two instants, whichever way the clock has been set.
func apart(a, b int64) int64 { return max(a-b, b-a) }

// block shows what keeps an automation from running, or with nil that nothing does.
func (r *runner) block(ctx context.Context, item Automation, cause error) {
	var why string
	if cause != nil {
		why = cause.Error()
	}
	if why != item.Why {
		_ = r.service.update(ctx, item.Project, item.ID, func(item *Automation) error { // the next step tries again
			item.Why = why
			return nil
		})
	}
}

// prune stops the work on what has been paused, edited or deleted. The caller holds Service.mu.
func (r *runner) prune() {
	for id, lane := range r.lanes {
		i := slices.IndexFunc(r.service.items, func(item Automation) bool { return item.ID == id })
		// A watch that is made again has its old id, and must find the lane taken until this work has ended.
		if i < 0 && lane.stop == nil {
			delete(r.lanes, id)
		}
		if lane.stop != nil && (i < 0 || r.service.items[i].Paused || r.service.items[i].Edition != lane.edition) {
			lane.stop()
		}
	}
}

// awaitTurn lets this lane play a turn, once no other does and ready has returned.
func (r *runner) awaitTurn(ctx context.Context, ready func(context.Context) error) (release func(), err error) {
	select {
	case r.prompting <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := ready(ctx); err != nil {
		<-r.prompting
		return nil, err
	}
	return func() { <-r.prompting }, nil
}

func newTurn() string { return journal.Aside + randomID() }

func (r *runner) runScheduled(ctx context.Context, item Automation) error {
	if _, err := r.Files.List(ctx, "."); err != nil {
		return err
	}
	release, err := r.awaitTurn(ctx, r.Ready)
	if err != nil {
		return err
	}
	defer release()
	run := Run{Text: "Started, and has not finished.", Conversation: newTurn()}
	notice, err := r.service.claim(ctx, item, run)
	if errors.Is(err, errUnchanged) {
		return nil
	} else if err != nil {
		return err
	}
	if run.Text, err = r.Prompt(ctx, run.Conversation, item.Prompt); err != nil {
		run.Text = err.Error()
	}
	run.OK, run.Late, run.Text = err == nil, notice.Late, brief(run.Text)
	if notice.Text, notice.OK = run.Text, run.OK; ctx.Err() == nil {
		r.service.Notify(notice)
	}
	return r.service.record(ctx, item, run)
}

// isBlock tells what keeps all work from going on from what is wrong with one file.
func isBlock(err error) bool {
	var passing interface{ Temporary() bool }
	if errors.As(err, &passing) && passing.Temporary() {
		return true
	}
	return slices.ContainsFunc([]error{workspace.ErrNoAccess, workspace.ErrDetached, workspace.ErrFull, store.ErrFull},
		func(cause error) bool { return errors.Is(err, cause) })
}

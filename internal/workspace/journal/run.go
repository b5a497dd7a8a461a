package journal

import (
	"cmp"
	"context"
	"path"
	"strings"
	"sync"
	"time"

	"alcove/internal/module"
	"alcove/internal/workspace"
)

// A run is the steps that share one intent, and so one wait for the store. No two of them concern the same path,
// so that they can be taken side by side, and each be judged alone after a crash.
const (
	maxRun      = 256
	maxRunBytes = 32 << 20
	// lanes is how many files are written at once. A browser spends most of a change waiting for its other process.
	lanes = 16
	// renameLanes can be more, since recovery judges a rename the same way however many were under way.
	renameLanes = 64
)

// sameName gives one spelling for the paths that any disk may know as one.
func sameName(name string) string { return strings.ReplaceAll(workspace.Fold(name), "ß", "ss") }

// within reports whether a path, or a directory above it, is in a set.
func within(set map[string]bool, name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if set[name] {
			return true
		}
	}
	return false
}

// writeSpan finds out how many writes make a run.
type writeSpan struct {
	taken  map[string]bool // the paths of its steps
	closed map[string]bool // those of them that are no directory afterwards
	above  map[string]bool // the directories that they lie in
	last   step
	count  int
	bytes  int64
}

func newWriteSpan() *writeSpan {
	return &writeSpan{taken: map[string]bool{}, closed: map[string]bool{}, above: map[string]bool{}}
}

// add takes the next step in if it fits. The first always does, and so does the second half of a copied move.
// Source is a file that the step reads, if any.
func (s *writeSpan) add(one step, source string) bool {
	name, size := sameName(one.Path), one.Before.Size+one.After.Size
	if s.count > 0 && !one.completes(s.last) {
		removesDirectory := one.Before.Hash == directoryHash && one.After.Hash == ""
		if s.count >= maxRun || s.bytes+size > maxRunBytes || s.taken[name] || within(s.closed, name) ||
			s.above[name] && !removesDirectory || s.taken[sameName(source)] || s.taken[sameName(one.Twin)] {
			return false
		}
	}
	s.taken[name], s.closed[name] = true, one.After.Hash != directoryHash
	for dir := path.Dir(name); !s.above[dir]; dir = path.Dir(dir) {
		s.above[dir] = true
	}
	s.last, s.count, s.bytes = one, s.count+1, s.bytes+size
	return true
}

// completes reports whether a step removes the file of which the one before it made a copy.
func (s step) completes(before step) bool {
	return s.Twin != "" && s.Twin == before.Path && before.Twin == s.Path && s.After.Hash == "" && before.After.IsFile()
}

// jobs are pieces of work that start in order, and never more than width past the first that has not ended.
type jobs struct {
	count, width int
	// alone marks a job that others depend on, or that depends on others.
	alone func(i int) bool
	work  func(i int) error
	// report hears of each job that was started, in order and on the caller's goroutine. After a false no more start.
	report func(i int, err error) bool
}

// run sees every job through that it starts. Its error is the context's, if that kept any from starting.
func (j jobs) run(ctx context.Context) (err error) {
	var running []chan error
	ended, goOn := 0, true
	waitUntil := func(left int) {
		for ; len(running) > left; running, ended = running[1:], ended+1 {
			goOn = j.report(ended, <-running[0]) && goOn
		}
	}
	defer waitUntil(0)
	for i := range j.count {
		if j.alone(i) || i > 0 && j.alone(i-1) {
			waitUntil(0)
		} else if len(running) == j.width {
			waitUntil(j.width / 2) // jobs that start together share their look-ups of directories
		}
		if !goOn {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		outcome := make(chan error, 1)
		running = append(running, outcome)
		go func() { outcome <- j.work(i) }()
	}
	return nil
}

// together runs count calls of the store at once, which lets it put them on disk in one go.
func together(count int, call func(i int) error) error {
	failures := make([]error, count)
	var calls sync.WaitGroup
	for i := range count {
		calls.Go(func() { failures[i] = call(i) })
	}
	calls.Wait()
	return cmp.Or(failures...)
}

const progressEvery = 100 * time.Millisecond

// progress tells the listener of module.WithProgress how far a job has come, unless the job is over in a moment.
type progress struct {
	listen      func(done, total int)
	done, total int
	told        time.Time
}

func newProgress(ctx context.Context, total int) *progress {
	return &progress{listen: module.Progress(ctx), total: total, told: time.Now()}
}

func (p *progress) advance() {
	if p.done++; p.total > 1 && time.Since(p.told) >= progressEvery {
		p.listen(p.done, p.total)
		p.told = time.Now()
	}
}

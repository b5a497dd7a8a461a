package library

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
	"alcove/internal/platform/pace"
)

const (
	// fetchBatch is how many texts are asked of the store at once.
	fetchBatch = 32
	// A question waits for OCR only if it has no more than fewScans pages to go.
	fewScans    = 10
	reportEvery = 300 * time.Millisecond
)

// Gaps are the files that were asked for, and whose text is missing in whole or in part.
type Gaps struct {
	// Plain files are no documents, whatever their names suggest.
	Plain   []string
	Failed  []Failure
	Pending []string
	// Partial are the mails with attachments that could not be read.
	Partial []Failure
	// Scanned files have pages whose words are not recognised. Recognising says that some of those will be.
	Scanned     []string
	Recognising bool
}

// Failure says why a file has no text, and what to do about it.
type Failure struct{ Path, Why string }

// Collect brings the text of some files up to date, and waits for that until a deadline, with reports to module.Progress.
// The work goes on after that, and after ctx has ended.
func (l *Library[T]) Collect(ctx context.Context, paths []string, deadline time.Time) (Gaps, error) {
	if len(paths) == 0 {
		return Gaps{}, nil
	}
	l.open()
	l.dropStale(ctx)
	stamps, err := l.snap.StatAll(ctx, paths)
	if err != nil {
		return Gaps{}, err
	}
	asked := make([]*file, len(paths))
	l.locked(func() {
		l.catchUp()
		for i, path := range paths {
			if asked[i] = l.fileAt(path); !asked[i].describes(stamps[i]) || l.texts[asked[i].Key] == nil {
				l.enqueue(asked[i])
			}
		}
		l.hurry(asked)
		l.wantScans(asked)
	})
	err = l.await(ctx, asked, deadline)
	return l.gaps(asked), err
}

func (l *Library[T]) await(ctx context.Context, asked []*file, deadline time.Time) error {
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	waiting, reported := slices.Clone(asked), time.Now()
	for {
		var changed chan struct{}
		var pages int
		l.locked(func() {
			// They end in about their order, so looking at all of them each time would be a waste.
			for len(waiting) > 0 && !waiting[0].pending {
				waiting = waiting[1:]
			}
			if changed = l.changed; len(waiting) == 0 {
				pages = l.pagesLeft(asked)
			}
		})
		if len(waiting) == 0 && (pages == 0 || pages > fewScans) {
			return nil
		}
		if time.Since(reported) >= reportEvery {
			reported = time.Now()
			module.Progress(ctx)(len(asked)-len(waiting), len(asked)+pages)
		}
		select {
		case <-changed:
		case <-timeout.C:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *Library[T]) gaps(asked []*file) (gaps Gaps) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, one := range asked {
		text := l.texts[one.Key]
		switch {
		case !one.pending && one.failure != "":
			gaps.Failed = append(gaps.Failed, Failure{one.Path, one.failure})
		case one.pending || text == nil:
			gaps.Pending = append(gaps.Pending, one.Path)
		case text.plain:
			gaps.Plain = append(gaps.Plain, one.Path)
		case text.failure != "":
			gaps.Failed = append(gaps.Failed, Failure{one.Path, text.failure})
		default:
			if len(text.scans) > 0 {
				gaps.Scanned = append(gaps.Scanned, one.Path)
			}
			if count := len(text.unread); count == 1 {
				gaps.Partial = append(gaps.Partial, Failure{one.Path, "attachment " + text.unread[0]})
			} else if count > 1 {
				gaps.Partial = append(gaps.Partial, Failure{one.Path, fmt.Sprintf("%d attachments, such as %s", count, text.unread[0])})
			}
		}
	}
	gaps.Recognising = l.pagesLeft(asked) > 0
	return gaps
}

// Each visits, in order, some files for which Collect had a text. It gives those whose text has been lost since.
func (l *Library[T]) Each(ctx context.Context, paths []string, visit func(i int, text T)) (lost []string, err error) {
	pacer := new(pace.Pacer)
	for start := 0; start < len(paths); start += fetchBatch {
		batch := paths[start:min(start+fetchBatch, len(paths))]
		values, keys := make([]*T, len(batch)), make([]string, len(batch))
		var fetches sync.WaitGroup
		l.locked(func() {
			for i, path := range batch {
				if one := l.files[path]; one != nil && one.Key != "" {
					if text := l.texts[one.Key]; text != nil && !text.plain && text.failure == "" {
						keys[i], values[i] = one.Key, text.value
					}
				}
			}
		})
		for i, key := range keys {
			if key != "" && values[i] == nil {
				fetches.Go(func() { values[i] = l.fetchValue(ctx, key) })
			}
		}
		fetches.Wait()
		for i, value := range values {
			if err := pacer.Breathe(ctx); err != nil {
				return nil, err
			}
			if value != nil {
				visit(start+i, *value)
			} else {
				lost = append(lost, batch[i])
			}
		}
	}
	return lost, nil
}

func (l *Library[T]) fetchValue(ctx context.Context, key string) *T {
	found, ok := l.fetch(ctx, key)
	if !ok {
		l.locked(func() { l.forget(key) }) // so that it is extracted again
		return nil
	}
	return new(l.prepare(found.Text, false))
}

// Known gives those of some paths that have had a text, on this visit or an earlier one.
func (l *Library[T]) Known(paths []string) (known []string) {
	if len(paths) == 0 {
		return nil
	}
	l.open()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, path := range paths {
		if one := l.files[path]; one != nil && one.Key != "" {
			known = append(known, path)
		}
	}
	return known
}

// Kept gives the text of a file whose content has this SHA-256, if it is at hand. It extracts nothing.
func (l *Library[T]) Kept(ctx context.Context, path, hash string) (documentapi.Text, bool) {
	l.dropStale(ctx)
	return l.textOf(ctx, keyOf(path, hash))
}

// Keep takes in a text that was recognised elsewhere, unless it has more of it already.
func (l *Library[T]) Keep(ctx context.Context, path, hash string, text documentapi.Text) {
	l.open()
	key := keyOf(path, hash)
	if known, ok := l.textOf(ctx, key); ok && len(known.Scans) <= len(text.Scans) && known.Languages == text.Languages {
		return
	}
	l.sweeping.RLock()
	defer l.sweeping.RUnlock()
	l.keep(ctx, path, key, record{Text: text})
	var one *file
	var isNew bool
	l.locked(func() { one = l.fileAt(path); isNew = one.Key != key && !one.pending })
	if isNew {
		l.settle(ctx, one, head{Path: path, Key: key}) // without a time, so that the next question checks it
	}
}

// Watch reports the work in the background until ctx ends. The total is 0 while there is none.
func (l *Library[T]) Watch(ctx context.Context, report func(done, total int)) {
	var shown [2]int
	for ctx.Err() == nil {
		var now [2]int
		var changed chan struct{}
		l.locked(func() {
			if changed, now = l.changed, [2]int{l.done, l.done + l.pending}; l.pending == 0 {
				now = l.scans.progress()
			}
		})
		if now != shown {
			shown = now
			report(now[0], now[1])
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
		select { // Work that is over within this time is never shown.
		case <-time.After(reportEvery):
		case <-ctx.Done():
		}
	}
}

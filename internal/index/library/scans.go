package library

import (
	"context"
	"errors"
	"slices"
	"sync"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
)

// pagesAtOnce is how many pages are recognised before they are stored, and other documents get their turn.
const pagesAtOnce = 4

// scanning is the state of OCR, which takes one file at a time, and only while no document waits for its quick text.
type scanning struct {
	queue   []*file
	queued  map[*file]bool
	running bool
	done    int
	// unavailable is set outside the tab.
	unavailable bool
	// failed has the pages, by key, that are not tried again on this visit.
	failed map[string][]int
}

func (s *scanning) progress() [2]int {
	if len(s.queue) == 0 {
		return [2]int{}
	}
	return [2]int{s.done, s.done + len(s.queue)}
}

// toRecognise needs the lock, as do the next two.
func (l *Library[T]) toRecognise(one *file) []int {
	text := l.texts[one.Key]
	if text == nil || len(text.scans) == 0 || l.scans.unavailable {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(text.scans), func(page int) bool { return slices.Contains(l.scans.failed[one.Key], page) })
}

func (l *Library[T]) pagesLeft(files []*file) (pages int) {
	for _, one := range files {
		if l.scans.queued[one] {
			pages += len(l.toRecognise(one))
		}
	}
	return pages
}

func (l *Library[T]) wantScans(files []*file) {
	s := &l.scans
	for _, one := range files {
		if !one.pending && !s.queued[one] && len(l.toRecognise(one)) > 0 {
			s.queue, s.queued[one] = append(s.queue, one), true
		}
	}
	if len(s.queue) > 0 && !s.running {
		s.running = true
		go l.recogniseAll()
		l.announce()
	}
}

func (l *Library[T]) recogniseAll() {
	for l.Life.Err() == nil {
		at, pages, wait := l.nextScan()
		switch {
		case wait != nil:
			select {
			case <-wait:
			case <-l.Life.Done():
			}
		case pages == nil:
			return
		default:
			advanced, err := l.recognise(l.Life, at, pages)
			l.locked(func() {
				if l.scans.unavailable = errors.Is(err, documentapi.ErrNoOCR); !advanced {
					l.scans.failed[at.Key] = append(l.scans.failed[at.Key], pages[0])
				}
				l.announce()
			})
		}
	}
}

// nextScan gives some pages of the first file, or something to wait for, or neither when the work is over.
func (l *Library[T]) nextScan() (at head, pages []int, wait chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pending > 0 {
		return at, nil, l.changed
	}
	s := &l.scans
	for ; len(s.queue) > 0; s.queue, s.done = s.queue[1:], s.done+1 {
		if pages = l.toRecognise(s.queue[0]); len(pages) > 0 {
			return s.queue[0].head, pages[:min(len(pages), pagesAtOnce)], nil
		}
		delete(s.queued, s.queue[0])
	}
	s.running, s.done = false, 0
	l.announce()
	return at, nil, nil
}

func (l *Library[T]) recognise(ctx context.Context, at head, pages []int) (advanced bool, err error) {
	text, ok := l.textOf(ctx, at.Key)
	info, err := l.snap.Stat(ctx, at.Path)
	if err != nil || !ok {
		return false, err
	}
	var raw []byte
	err = l.withBytes(ctx, at.Path, info, func(key string, read []byte) error {
		if key == at.Key {
			raw = read
		}
		return nil
	})
	if raw == nil {
		return false, err
	}
	more, err := l.inReader(ctx, func(ctx context.Context) (documentapi.Text, error) {
		return extract.Recognise(ctx, l.Modules, at.Path, raw, text, pages)
	})
	if advanced = len(more.Lines) > len(text.Lines) || err == nil && len(more.Scans) < len(text.Scans); advanced {
		l.keep(ctx, at.Path, at.Key, record{Text: more})
	}
	return advanced, err
}

type staleness struct {
	mu    sync.Mutex
	known map[string]bool
}

func (l *Library[T]) isStale(ctx context.Context, languages string) bool {
	if languages == "" {
		return false
	}
	s := &l.staleness
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, asked := s.known[languages]; !asked {
		s.known[languages] = extract.Stale(ctx, l.Modules, documentapi.Text{Languages: languages})
	}
	return s.known[languages]
}

// dropStale forgets the texts that were recognised in other languages than the user has now.
func (l *Library[T]) dropStale(ctx context.Context) {
	l.staleness.mu.Lock()
	clear(l.staleness.known)
	l.staleness.mu.Unlock()
	keys := map[string][]string{}
	l.locked(func() {
		for key, text := range l.texts {
			if text.languages != "" {
				keys[text.languages] = append(keys[text.languages], key)
			}
		}
	})
	for languages, stale := range keys {
		if l.isStale(ctx, languages) {
			l.locked(func() {
				for _, key := range stale {
					l.forget(key)
				}
			})
		}
	}
}

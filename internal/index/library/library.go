// Package library keeps the text of a project's documents. It extracts each once, in the background, and knows a text by the
// content of its file, so that a file which is touched, moved or copied is not extracted again.
package library

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"alcove/internal/document/documentapi"
	"alcove/internal/index/statcache"
	"alcove/internal/module"
	"alcove/internal/platform/pace"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

const defaultBudget = 256 << 20

// Options shape a library. Only Modules is needed.
type Options struct {
	// Life ends the work in the background.
	Life    context.Context
	Modules module.Caller
	// Store keeps the texts between visits, below Key, but never those of secret files or attached folders.
	Store store.Store
	Key   string
	// Budget is the bytes of text in memory. Further texts are fetched from the store when they are needed.
	Budget int
}

// Prepare makes a T of a text. It is lasting if it will serve more than one question.
type Prepare[T any] func(text documentapi.Text, lasting bool) T

// Library holds each text as a T, which its user makes of it. It is safe for concurrent use.
type Library[T any] struct {
	Options
	snap    *statcache.Snapshot
	prepare Prepare[T]
	// readers has a place for each extraction that may run at once, and large one for a large file's bytes.
	readers chan struct{}
	large   pace.Turn
	opening sync.Once
	// sweeping is shared by all who store a text, and taken alone to delete those that no file has.
	sweeping sync.RWMutex

	// staleness remembers, for one question, whether OCR has other languages now than a text had.
	staleness staleness

	mu      sync.Mutex
	files   map[string]*file
	texts   map[string]*kept[T] // by key
	bytes   int
	version uint64 // of the snapshot, when its changes were last taken in
	unswept bool
	// changed is closed, and replaced, whenever a piece of work ends.
	changed chan struct{}
	queue   []*file
	workers int
	done    int // the files that have been read since the queue was last empty
	pending int // the files that are queued or being read
	scans   scanning
}

// file is what is known of one path.
type file struct {
	head
	// doubtful is set when the content may have changed and kept its size and time.
	doubtful bool
	// stored is the head that the store has.
	stored head
	// failure is why it could not be read the last time, where that may pass.
	failure string
	// A pending file is queued or running, and again has it checked once more when that is over.
	pending, running, again bool
}

// kept is what was made of one content. It never changes once it is held.
type kept[T any] struct {
	summary
	// text and value are empty if only the store has them.
	text   documentapi.Text
	value  *T
	weight int
	stored bool
}

type summary struct {
	// plain is set for a file that is no document after all.
	plain     bool
	failure   string
	scans     []int
	languages string
	unread    []string
}

// New reads nothing until it is asked for a text.
func New[T any](snap *statcache.Snapshot, options Options, prepare Prepare[T]) *Library[T] {
	options.Budget, options.Life = cmp.Or(options.Budget, defaultBudget), cmp.Or(options.Life, context.Background())
	return &Library[T]{
		Options: options, snap: snap, prepare: prepare, readers: make(chan struct{}, maxReaders), large: pace.NewTurn(),
		files: map[string]*file{}, texts: map[string]*kept[T]{}, changed: make(chan struct{}),
		staleness: staleness{known: map[string]bool{}},
		scans:     scanning{queued: map[*file]bool{}, failed: map[string][]int{}},
	}
}

func (l *Library[T]) locked(work func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	work()
}

// announce wakes those who wait. It needs the lock, as do all of this file's methods that follow.
func (l *Library[T]) announce() {
	close(l.changed)
	l.changed = make(chan struct{})
}

func (l *Library[T]) fileAt(path string) *file {
	if l.files[path] == nil {
		l.files[path] = &file{head: head{Path: path}}
	}
	return l.files[path]
}

// catchUp doubts the files that the snapshot names as changed.
func (l *Library[T]) catchUp() {
	version := l.snap.Version()
	paths, _ := l.snap.Since(l.version)
	if l.version = version; len(paths) == 0 {
		return
	}
	changed := map[string]bool{}
	for _, path := range paths {
		changed[strings.ToLower(path)] = true
	}
	for path, one := range l.files {
		for lower := strings.ToLower(path); lower != ""; lower = lower[:max(strings.LastIndexByte(lower, '/'), 0)] {
			one.doubtful = one.doubtful || changed[lower]
		}
	}
}

// hold replaces what is kept under a key. The text stays in memory if there is room, or if nothing else has it.
func (l *Library[T]) hold(key string, one *kept[T]) {
	l.forget(key)
	if one.value != nil && one.stored && l.bytes+one.weight > l.Budget {
		one.text, one.value = documentapi.Text{}, nil
	}
	if one.value != nil {
		l.bytes += one.weight
	}
	l.texts[key] = one
}

func (l *Library[T]) forget(key string) {
	if old := l.texts[key]; old != nil && old.value != nil {
		l.bytes -= old.weight
	}
	delete(l.texts, key)
}

// mayStore is false in an attached folder, whose name may mean another folder on the next visit.
func (l *Library[T]) mayStore(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return l.Store != nil && !strings.HasSuffix(first, ":") && !workspace.IsSecret(path)
}

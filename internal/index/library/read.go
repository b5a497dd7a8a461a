package library

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/index/statcache"
	"alcove/internal/module"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

const (
	maxReaders = 2
	// There are more workers than readers, so that no reader waits for the folder or the store.
	maxWorkers = 6
	largeFile  = 8 << 20
	// maxReadTime keeps one document from holding up a reader for good.
	maxReadTime = 3 * time.Minute
	// racyTime is how soon after a write another may leave the same time. FAT counts in steps of two seconds.
	racyTime = 3 * time.Second
)

var (
	errTooLarge = fmt.Errorf("it is larger than %d MB. Split it, or save it with smaller pictures", extract.MaxSize>>20)
	errTooSlow  = errors.New("reading it takes too long. Split it")
	errNoRoom   = errors.New("there is no room to keep more text. Open its folder as the project, or free some disk space")
)

func (f *file) describes(stamp statcache.Stamp) bool {
	return !f.doubtful && f.Modified != 0 && stamp.Err == nil && stamp.Info.Size == f.Size && stamp.Info.ModTime.UnixNano() == f.Modified
}

// enqueue needs the lock.
func (l *Library[T]) enqueue(one *file) {
	if one.again = one.running; one.pending {
		return
	}
	one.pending, l.queue, l.pending = true, append(l.queue, one), l.pending+1
	if l.workers < maxWorkers {
		l.workers++
		go l.work()
		l.announce()
	}
}

// hurry puts some files at the head of the queue, so that a search of one folder need not wait for all others. It needs the lock.
func (l *Library[T]) hurry(files []*file) {
	if len(files) >= len(l.queue) {
		return
	}
	urgent := map[*file]bool{}
	for _, one := range files {
		urgent[one] = true
	}
	first := xslices.Filter(l.queue, func(one *file) bool { return urgent[one] })
	l.queue = slices.Concat(first, slices.DeleteFunc(l.queue, func(one *file) bool { return urgent[one] }))
}

func (l *Library[T]) work() {
	for one := l.next(); one != nil; one = l.next() {
		for again := true; again; {
			l.refresh(one)
			l.locked(func() {
				if again, one.again = one.again, false; !again {
					one.pending, one.running, l.done, l.pending = false, false, l.done+1, l.pending-1
					l.wantScans([]*file{one})
					l.announce()
				}
			})
		}
	}
	l.sweep(l.Life)
}

func (l *Library[T]) next() (one *file) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == 0 || l.Life.Err() != nil {
		if l.workers--; l.workers == 0 {
			l.done = 0
		}
		return nil
	}
	one, l.queue = l.queue[0], l.queue[1:]
	one.running = true
	return one
}

// refresh gives a file its text: the stored one if its size and time or else its content are known, or a new one.
func (l *Library[T]) refresh(one *file) {
	l.sweeping.RLock()
	defer l.sweeping.RUnlock()
	ctx, began := l.Life, time.Now()
	info, err := l.snap.Stat(ctx, one.Path)
	var now head
	var current bool
	l.locked(func() {
		now, current = one.head, one.describes(statcache.Stamp{Info: info, Err: err})
		one.doubtful, one.failure = false, ""
	})
	if current && l.recall(ctx, now.Path, now.Key) {
		return
	}
	if now = (head{Path: now.Path, Size: info.Size}); !info.ModTime.IsZero() && began.Sub(info.ModTime).Abs() >= racyTime {
		now.Modified = info.ModTime.UnixNano()
	}
	if err == nil {
		err = l.withBytes(ctx, now.Path, info, func(key string, raw []byte) error {
			if now.Key = key; l.recall(ctx, now.Path, key) {
				return nil
			}
			return l.extract(ctx, now.Path, key, raw)
		})
	}
	if err != nil {
		now = head{Path: now.Path}
		l.locked(func() { one.failure = err.Error() })
	}
	l.settle(ctx, one, now)
}

func (l *Library[T]) withBytes(ctx context.Context, path string, info workspace.Info, use func(key string, raw []byte) error) error {
	if info.Size > extract.MaxSize {
		return errTooLarge
	}
	if info.Size > largeFile {
		if err := l.large.Take(ctx); err != nil {
			return err
		}
		defer l.large.Release()
	}
	raw, err := l.snap.Read(ctx, path)
	if err != nil {
		return err
	}
	return use(keyOf(path, fmt.Sprintf("%x", sha256.Sum256(raw))), raw)
}

// extract keeps a refusal as it would a text, since the same bytes would get the same. It returns only errors that may pass.
func (l *Library[T]) extract(ctx context.Context, path, key string, raw []byte) error {
	if filetype.Readable(path, raw) == "" && filetype.Image(raw) == "" {
		l.keep(ctx, path, key, record{Plain: true})
		return nil
	}
	var full bool
	if l.locked(func() { full = l.bytes > l.Budget+l.Budget/2 }); full && !l.mayStore(path) {
		return errNoRoom
	}
	text, err := l.inReader(ctx, func(ctx context.Context) (documentapi.Text, error) { return extract.Text(ctx, l.Modules, path, raw) })
	if failed, ok := errors.AsType[*module.Error](err); ctx.Err() != nil || ok && failed.Temporary() {
		return err
	}
	made := record{Text: text}
	if err != nil {
		made = record{Failure: err.Error(), passing: errors.Is(err, errTooSlow)}
	}
	l.keep(ctx, path, key, made)
	return nil
}

// inReader runs work when a reader is free. Natively a reader is in this process, so its panic is caught here.
func (l *Library[T]) inReader(ctx context.Context, work func(context.Context) (documentapi.Text, error)) (text documentapi.Text, err error) {
	select {
	case l.readers <- struct{}{}:
	case <-ctx.Done():
		return text, ctx.Err()
	}
	defer func() {
		if <-l.readers; recover() != nil {
			err = errors.New("its reader failed on it. Save it again, or in another format")
		}
	}()
	ctx, cancel := context.WithTimeout(module.WithProgress(ctx, func(int, int) {}), maxReadTime)
	defer cancel()
	if text, err = work(ctx); errors.Is(err, context.DeadlineExceeded) {
		err = errTooSlow
	}
	return text, err
}

package workspace

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// batchWorkers is how many files are open at once on a back end without batches of its own.
const batchWorkers = 8

// Stamp is the outcome of a Stat.
type Stamp struct {
	Info Info
	Err  error
}

// Content is the outcome of a read. The stamp is never newer than the data, so a file that changed while it
// was read does not match its stamp afterwards.
type Content struct {
	Stamp
	// Data is nil after an error and for a file above the size asked for, but not for an empty file.
	Data []byte
}

// Batcher is a back end that handles many files faster together. Call it through StatAll and ReadEach.
type Batcher interface {
	StatAll(ctx context.Context, paths []string) ([]Stamp, error)
	ReadEach(ctx context.Context, paths []string, maxSize int64, visit func(i int, file Content) error) error
}

// Rememberer is a back end that reads faster if it may rely on being told of every change.
type Rememberer interface {
	// Remembering gives such a view of it, and the function that tells the view. The path "." stands for all.
	Remembering() (view FS, forget func(paths []string))
}

// StatAll describes each path. Its own error is one that ends all work: a cancel or a lapsed grant.
func StatAll(ctx context.Context, files FS, paths []string) ([]Stamp, error) {
	if batcher, ok := files.(Batcher); ok {
		return batcher.StatAll(ctx, paths)
	}
	stamps := make([]Stamp, len(paths))
	stat := func(i int) (file Content) {
		file.Info, file.Err = files.Stat(ctx, paths[i])
		return file
	}
	err := fanOut(ctx, len(paths), stat, func(i int, file Content) error {
		stamps[i] = file.Stamp
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stamps, nil
}

// ReadEach visits each path once, in any order, on the caller's goroutine, and reads only a little ahead.
// The data is the visitor's to keep. A cancel, a lapsed grant or the visitor's error ends it.
func ReadEach(ctx context.Context, files FS, paths []string, maxSize int64, visit func(i int, file Content) error) error {
	if batcher, ok := files.(Batcher); ok {
		return batcher.ReadEach(ctx, paths, maxSize, visit)
	}
	return fanOut(ctx, len(paths), func(i int) Content { return ReadStamped(ctx, files, paths[i], maxSize) }, visit)
}

// ReadStamped is what ReadEach does for one file.
func ReadStamped(ctx context.Context, files FS, path string, maxSize int64) (file Content) {
	file.Info, file.Err = files.Stat(ctx, path)
	if file.Err == nil && file.Info.Kind == Dir {
		file.Err = ErrIsDir
	}
	if file.Err != nil || file.Info.Size > maxSize {
		return file
	}
	switch file.Data, file.Err = files.Read(ctx, path); {
	case file.Err != nil:
		file.Data = nil
	case int64(len(file.Data)) > maxSize:
		file.Info.Size, file.Data = int64(len(file.Data)), nil
	case file.Data == nil:
		file.Data = []byte{}
	}
	return file
}

// Fatal gives the error that ends a batch in which one file met err, or nil if the batch goes on.
func Fatal(ctx context.Context, err error) error {
	if err != nil && errors.Is(err, ErrNoAccess) {
		return err
	}
	return ctx.Err()
}

func fanOut(ctx context.Context, count int, fetch func(i int) Content, visit func(i int, file Content) error) error {
	type fetched struct {
		index int
		file  Content
	}
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	results, done := make(chan fetched, batchWorkers), make(chan struct{})
	defer workers.Wait()
	defer close(done)
	for range min(count, batchWorkers) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				select {
				case results <- fetched{i, fetch(i)}:
				case <-done:
					return
				}
			}
		})
	}
	for range count {
		result := <-results
		if err := Fatal(ctx, result.file.Err); err != nil {
			return err
		}
		if err := visit(result.index, result.file); err != nil {
			return err
		}
	}
	return ctx.Err()
}

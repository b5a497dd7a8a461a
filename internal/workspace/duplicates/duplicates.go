// Package duplicates finds the files that have the same content, reading as little as will do.
package duplicates

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"alcove/internal/module"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

const (
	// Files of one size are told apart by their start, and only those that begin alike are read to the end.
	startSize = 64 << 10
	// At most readers parts are in memory, whatever the size of the files.
	partSize = 2 << 20
	readers  = 8
)

// File is a path, and the size that it had when it was listed.
type File struct {
	Path string
	Size int64
}

type likeness struct {
	size int64
	hash [sha256.Size]byte
}

// Find gives each set of equal files as indexes in ascending order, and the paths that could not be read. Empty files
// are no copies of each other. It reports to module.Progress.
func Find(ctx context.Context, files workspace.FS, all []File) (sets [][]int, unreadable []string, err error) {
	c := comparison{files: files, all: all, likeness: make([]likeness, len(all)), failures: make([]error, len(all))}
	var candidates []int
	for i, file := range all {
		if c.likeness[i].size = file.Size; file.Size > 0 {
			candidates = append(candidates, i)
		}
	}
	candidates = slices.Concat(c.sets(candidates)...)
	if err := c.hashAll(ctx, candidates, startSize); err != nil {
		return nil, nil, err
	}
	candidates = slices.Concat(c.sets(candidates)...)
	long := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return all[i].Size <= startSize })
	if err := c.hashAll(ctx, long, 1<<62); err != nil {
		return nil, nil, err
	}
	for i, failure := range c.failures {
		if failure != nil {
			unreadable = append(unreadable, all[i].Path)
		}
	}
	return c.sets(candidates), unreadable, nil
}

type comparison struct {
	files    workspace.FS
	all      []File
	likeness []likeness
	failures []error
	pacer    pace.Pacer
}

// sets groups the candidates that are alike so far.
func (c *comparison) sets(candidates []int) (sets [][]int) {
	places := map[likeness]int{}
	for _, i := range candidates {
		if c.failures[i] != nil {
			continue
		}
		if _, known := places[c.likeness[i]]; !known {
			places[c.likeness[i]], sets = len(sets), append(sets, nil)
		}
		sets[places[c.likeness[i]]] = append(sets[places[c.likeness[i]]], i)
	}
	return slices.DeleteFunc(sets, func(set []int) bool { return len(set) < 2 })
}

func (c *comparison) hashAll(ctx context.Context, chosen []int, limit int64) error {
	const reportEvery = 8 * readers
	done := 0
	for some := range slices.Chunk(chosen, readers) {
		var reads sync.WaitGroup
		for _, i := range some {
			reads.Go(func() { c.failures[i] = c.hash(ctx, i, min(limit, c.all[i].Size)) })
		}
		reads.Wait()
		for _, i := range some {
			if err := workspace.Fatal(ctx, c.failures[i]); err != nil {
				return err
			}
		}
		if done += len(some); limit > startSize || done%reportEvery == 0 {
			module.Progress(ctx)(done, len(chosen))
		}
	}
	return nil
}

func (c *comparison) hash(ctx context.Context, i int, length int64) error {
	sum := sha256.New()
	for offset := int64(0); offset < length; offset += partSize {
		wanted := int(min(length-offset, partSize))
		part, err := workspace.ReadRange(ctx, c.files, c.all[i].Path, offset, wanted)
		if err != nil {
			return err
		}
		if len(part) != wanted {
			return workspace.ErrUnsettled
		}
		sum.Write(part)
		if err := c.pacer.Breathe(ctx); err != nil {
			return err
		}
	}
	c.likeness[i].hash = [sha256.Size]byte(sum.Sum(nil))
	return nil
}

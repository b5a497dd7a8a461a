// Package store keeps Alcove's own state: conversations, the undo journal, grants and settings.
package store

import (
	"context"
	"errors"
)

var (
	// ErrNotFound is returned by Get for a key that holds nothing.
	ErrNotFound = errors.New("nothing is stored under that key")
	// ErrFull is returned by Put when the disk or the browser's quota is used up.
	ErrFull = errors.New("there is no room left in Alcove's own storage; free some disk space and try again")
	// ErrLocked is returned by TryLock while another tab or process holds the lock.
	ErrLocked = errors.New("the lock is held elsewhere")
)

// Store maps keys to bytes. A key is slash-separated, each part is made of [a-z0-9_-], and no key is
// the parent of another. A prefix is empty or ends in a slash.
type Store interface {
	Get(ctx context.Context, key string) ([]byte, error)
	// Put is atomic, and returns once the value would survive a crash.
	Put(ctx context.Context, key string, value []byte) error
	// Delete succeeds when the key is already absent.
	Delete(ctx context.Context, key string) error
	// Keys lists every key below prefix, in byte order.
	Keys(ctx context.Context, prefix string) ([]string, error)
	// Values gives the value of every key below prefix, in the order of Keys.
	Values(ctx context.Context, prefix string) ([][]byte, error)
	// TryLock takes a lock shared by all users of the store. It is freed if its holder dies.
	TryLock(ctx context.Context, name string) (unlock func(), err error)
}

// getEach is Values for stores that have no faster way.
func getEach(ctx context.Context, s Store, prefix string) ([][]byte, error) {
	keys, err := s.Keys(ctx, prefix)
	if err != nil {
		return nil, err
	}
	var values [][]byte
	for _, key := range keys {
		value, err := s.Get(ctx, key)
		if errors.Is(err, ErrNotFound) {
			continue // another process has just deleted it
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

//go:build js && wasm

package browser

import (
	"context"
	"strings"
	"sync"
	"syscall/js"

	"alcove/internal/platform/store"
)

var storeErrors = meanings{"QuotaExceededError": store.ErrFull}

// Store is a store.Store over IndexedDB and Web Locks.
type Store struct {
	shim js.Value
	// large has such values stored one at a time, since the browser makes further copies of each.
	large sync.Mutex
}

// OpenStore opens the named database, which is made on first use.
func OpenStore(name string) *Store { return &Store{shim: host.Call("openStore", name)} }

// call outlasts a cancel, as the other stores do: a stopped turn still has its end to record.
func (s *Store) call(ctx context.Context, method string, args ...any) (js.Value, error) {
	return storeErrors.call(context.WithoutCancel(ctx), s.shim, method, args...)
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := s.call(ctx, "get", key)
	switch {
	case err != nil:
		return nil, err
	case value.IsUndefined():
		return nil, store.ErrNotFound
	}
	return takeBytes(value), nil
}

// Put implements store.Store.
func (s *Store) Put(ctx context.Context, key string, value []byte) error {
	if len(value) >= largeBytes {
		s.large.Lock()
		defer s.large.Unlock()
	}
	array := bytesToJS(value)
	defer discard(array)
	_, err := s.call(ctx, "put", key, array)
	return err
}

// Delete implements store.Store.
func (s *Store) Delete(ctx context.Context, key string) error {
	_, err := s.call(ctx, "delete", key)
	return err
}

// Keys implements store.Store.
func (s *Store) Keys(ctx context.Context, prefix string) ([]string, error) {
	keys, err := s.call(ctx, "keys", prefix)
	if err != nil {
		return nil, err
	}
	return strings.Fields(keys.String()), nil
}

// Values implements store.Store.
func (s *Store) Values(ctx context.Context, prefix string) ([][]byte, error) {
	values, err := s.call(ctx, "values", prefix)
	if err != nil {
		return nil, err
	}
	return sliceFromJS(values, bytesFromJS), nil
}

// TryLock implements store.Store. It waits up to a second for a lock that is on its way to being free.
func (s *Store) TryLock(ctx context.Context, name string) (func(), error) {
	release, err := s.call(ctx, "tryLock", name)
	switch {
	case err != nil:
		return nil, err
	case release.IsNull():
		return nil, store.ErrLocked
	}
	return func() { release.Invoke() }, nil
}

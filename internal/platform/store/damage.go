package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"
)

// damagedPrefix is where records that cannot be read are kept. Nothing deletes them.
const damagedPrefix = "damaged/"

const (
	lockPatience = 5 * time.Second
	lockPoll     = 10 * time.Millisecond
)

var errDamaged = errors.New("it is damaged")

// Damage names a record that could not be read, and the key under which its bytes are now.
type Damage struct {
	Key    string `json:"key"`
	KeptAs string `json:"keptAs"`
}

// Reporting is a Store that tells of each record that is set aside.
type Reporting struct {
	Store
	Report func(Damage)
}

// StandIn gives what is stored in the place of a damaged record, or nil to leave its key empty.
type StandIn func(key string) (any, error)

// WasDamaged reports whether a record below prefix has ever been set aside. For one record, end its key with a slash.
func WasDamaged(ctx context.Context, s Store, prefix string) (bool, error) {
	keys, err := s.Keys(ctx, damagedPrefix+prefix)
	return len(keys) > 0, err
}

// setAside keeps the bytes first and replaces the record in one step, so that a crash never leaves a key
// empty that needs a stand-in.
func (f Format) setAside(ctx context.Context, s Store, key string, raw []byte, standIn StandIn) (err error) {
	ctx = context.WithoutCancel(ctx)
	var replacement any
	if standIn != nil {
		if replacement, err = standIn(key); err != nil {
			return err
		}
	}
	damage := Damage{Key: key, KeptAs: fmt.Sprintf("%s%s/%.8x", damagedPrefix, key, sha256.Sum256(raw))}
	if err := s.Put(ctx, damage.KeptAs, raw); err != nil {
		return err
	}
	switch now, readErr := s.Get(ctx, key); {
	case readErr != nil && !errors.Is(readErr, ErrNotFound):
		return readErr
	case readErr != nil, !bytes.Equal(now, raw): // another tab or process was quicker
	case replacement != nil:
		err = f.Save(ctx, s, key, replacement)
	default:
		err = s.Delete(ctx, key)
	}
	if reporting, ok := s.(Reporting); ok && err == nil {
		reporting.Report(damage)
	}
	return err
}

// Lock is TryLock for a lock that others hold only for a moment.
func Lock(ctx context.Context, s Store, name string) (unlock func(), err error) {
	for start := time.Now(); ; time.Sleep(lockPoll) {
		if unlock, err = s.TryLock(ctx, name); !errors.Is(err, ErrLocked) || time.Since(start) > lockPatience {
			return unlock, err
		}
	}
}

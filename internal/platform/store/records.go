package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
)

const (
	// atOnce is how many reads or writes run together. In a browser such writes share one wait for the disk.
	atOnce = 256
	// maxDepth is far beyond any record of ours, and within what the page and the core can walk through.
	maxDepth = 1000
	// maxTime is the last millisecond that a JavaScript Date can hold.
	maxTime = 8.64e15
)

// ErrInvalid is returned for a record from outside that its owner would not have written.
var ErrInvalid = errors.New("a record has the wrong form")

// Record is a key with the bytes that are stored under it, as a backup carries them.
type Record struct {
	Key   string
	Value []byte
}

// Place says what a record is a part of. The records of a group, such as a conversation, are backed up together.
type Place struct {
	Group string
	// First marks the record without which the others of its group mean nothing. Only it need name the project.
	First   bool
	Project string
}

// Encode gives the record that Save would store.
func (f Format) Encode(key string, value any) (Record, error) {
	data, err := json.Marshal(value)
	return Record{key, fmt.Appendf(nil, `{"v":%d,"data":%s}`, f, data)}, err
}

// Decode fills value from a record that need not be in any store. It fails with ErrNewer or ErrInvalid.
func (f Format) Decode(record Record, value any) error {
	err := f.decode(record.Key, record.Value, value)
	if errors.Is(err, errDamaged) || err == nil && tooDeep(record.Value) {
		return ErrInvalid
	}
	return err
}

func tooDeep(validJSON []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(validJSON) && depth <= maxDepth; i++ {
		switch c := validJSON[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxDepth
}

// ValidName reports whether an id from outside can be one part of a key.
func ValidName(name string) bool {
	for _, c := range name {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_' && c != '-' {
			return false
		}
	}
	return name != "" && len(name) <= 100
}

// ValidTimes reports whether times or spans from outside, in milliseconds, can all be shown.
func ValidTimes(times ...int64) bool { return slices.Min(times) >= 0 && slices.Max(times) <= maxTime }

// GetAll reads many records, and leaves out those that are absent.
func GetAll(ctx context.Context, s Store, keys []string) ([]Record, error) {
	records := make([]Record, len(keys))
	err := together(len(keys), func(i int) error {
		value, err := s.Get(ctx, keys[i])
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		records[i] = Record{keys[i], value}
		return err
	})
	return slices.DeleteFunc(records, func(record Record) bool { return record.Key == "" }), err
}

// PutAll stores many records. In a browser, an interruption leaves only those at the end of the list unwritten.
func PutAll(ctx context.Context, s Store, records []Record) error {
	return together(len(records), func(i int) error { return s.Put(ctx, records[i].Key, records[i].Value) })
}

func together(count int, work func(i int) error) error {
	for start := 0; start < count; start += atOnce {
		failures := make([]error, min(atOnce, count-start))
		var running sync.WaitGroup
		for i := range failures {
			running.Go(func() { failures[i] = work(start + i) })
		}
		running.Wait()
		if err := cmp.Or(failures...); err != nil {
			return err
		}
	}
	return nil
}

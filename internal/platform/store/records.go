package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
)

const (
	// atOnce is how many writes run together. In a browser they share one wait for the disk.
	atOnce = 256
	// maxDepth is far beyond any record of ours, and within what the page and the core can walk through.
	maxDepth = 1000
	// maxTime is the last millisecond that a JavaScript Date can hold.
	maxTime = 8.64e15
	// nameChars are those that a part of a key is made of.
	nameChars = "abcdefghijklmnopqrstuvwxyz0123456789_-"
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
	if tooDeep(record.Value) {
		return ErrInvalid
	}
	// Reading past the envelope that Encode writes halves the work, which in a browser is most of a backup's time.
	data, usual := bytes.CutPrefix(record.Value, fmt.Appendf(nil, `{"v":%d,"data":`, f))
	if data, closed := bytes.CutSuffix(data, []byte("}")); usual && closed {
		if json.Unmarshal(data, value) != nil {
			return ErrInvalid
		}
		return nil
	}
	if err := f.decode(record.Key, record.Value, value); !errors.Is(err, errDamaged) {
		return err
	}
	return ErrInvalid
}

func tooDeep(text []byte) bool {
	if bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) <= maxDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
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
	return name != "" && len(name) <= 100 && strings.Trim(name, nameChars) == ""
}

// ValidTimes reports whether times or spans from outside, in milliseconds, can all be shown.
func ValidTimes(times ...int64) bool { return slices.Min(times) >= 0 && slices.Max(times) <= maxTime }

// GetAll reads many records, and leaves out those that are absent.
func GetAll(ctx context.Context, s Store, keys []string) (records []Record, err error) {
	for len(keys) > 0 {
		values, err := leadingValues(ctx, s, keys)
		if errors.Is(err, ErrNotFound) {
			keys = keys[1:]
			continue
		}
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			records = append(records, Record{keys[i], value})
		}
		keys = keys[len(values):]
	}
	return records, nil
}

// leadingValues reads the first key. If the keys start with all those below its prefix, it reads these in one call.
func leadingValues(ctx context.Context, s Store, keys []string) ([][]byte, error) {
	if prefix, _ := path.Split(keys[0]); len(keys) > 1 && strings.HasPrefix(keys[1], prefix) {
		below, err := s.Keys(ctx, prefix)
		if err == nil && len(below) > 0 && slices.Equal(below, keys[:min(len(below), len(keys))]) {
			if values, err := s.Values(ctx, prefix); err != nil || len(values) == len(below) {
				return values, err
			}
		}
	}
	value, err := s.Get(ctx, keys[0])
	return [][]byte{value}, err
}

// PutAll stores many records. In a browser, an interruption leaves only those at the end of the list unwritten.
func PutAll(ctx context.Context, s Store, records []Record) error {
	for batch := range slices.Chunk(records, atOnce) {
		failures := make([]error, len(batch))
		var writing sync.WaitGroup
		for i, record := range batch {
			writing.Go(func() { failures[i] = s.Put(ctx, record.Key, record.Value) })
		}
		writing.Wait()
		if err := cmp.Or(failures...); err != nil {
			return err
		}
	}
	return nil
}

package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// ErrNewer is returned for a record that a later release wrote, which this one must not reinterpret.
var ErrNewer = errors.New("it was saved by a newer version of Alcove; update Alcove to open it")

// Format is the version of one kind of stored record.
type Format int

type envelope struct {
	Version Format          `json:"v"`
	Data    json.RawMessage `json:"data"`
}

// Save stores value as JSON, marked with the format's version.
func (f Format) Save(ctx context.Context, s Store, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.Put(ctx, key, fmt.Appendf(nil, `{"v":%d,"data":%s}`, f, data))
}

// Load fills value from key, and leaves it as it is when nothing is stored there.
func (f Format) Load(ctx context.Context, s Store, key string, value any) error {
	raw, err := s.Get(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.decode(key, raw, value)
}

// LoadAll gives every record below prefix, in key order.
func LoadAll[T any](ctx context.Context, f Format, s Store, prefix string) ([]T, error) {
	values, err := s.Values(ctx, prefix)
	if err != nil {
		return nil, err
	}
	records := make([]T, len(values))
	for i, raw := range values {
		if err := f.decode(prefix, raw, &records[i]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// DeleteAll removes every key below prefix, last first, so that an interrupted log stays a valid log.
func DeleteAll(ctx context.Context, s Store, prefix string) error {
	keys, err := s.Keys(ctx, prefix)
	for _, key := range slices.Backward(keys) {
		if err := s.Delete(ctx, key); err != nil {
			return err
		}
	}
	return err
}

func (f Format) decode(where string, raw []byte, value any) error {
	var record envelope
	err := json.Unmarshal(raw, &record)
	if err == nil && record.Version > f {
		return fmt.Errorf("cannot open %s: %w", where, ErrNewer)
	}
	if err == nil {
		err = json.Unmarshal(record.Data, value)
	}
	if err != nil {
		return fmt.Errorf("the stored record %s is damaged: %w", where, err)
	}
	return nil
}

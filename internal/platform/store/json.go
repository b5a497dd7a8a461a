package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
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
	record, err := f.Encode(key, value)
	if err != nil {
		return err
	}
	return s.Put(ctx, key, record.Value)
}

// Load fills value from key, and leaves it as it is when nothing is stored there. A damaged record is set aside,
// and then counts as absent.
func (f Format) Load(ctx context.Context, s Store, key string, value any) error {
	return f.LoadOr(ctx, s, key, value, nil)
}

// LoadOr is Load for a record whose absence would mean something else than its loss.
func (f Format) LoadOr(ctx context.Context, s Store, key string, value any, standIn StandIn) error {
	raw, err := f.read(ctx, s, key, value)
	if !errors.Is(err, errDamaged) {
		return err
	}
	if err := f.setAside(ctx, s, key, raw, standIn); err != nil {
		return fmt.Errorf("the stored record %s is damaged, and could not be set aside: %w", key, err)
	}
	_, err = f.read(ctx, s, key, value)
	return err
}

func (f Format) read(ctx context.Context, s Store, key string, value any) ([]byte, error) {
	raw, err := s.Get(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return raw, f.decode(key, raw, value)
}

// LoadAll gives every record below prefix, in key order. Damaged ones are set aside.
func LoadAll[T any](ctx context.Context, f Format, s Store, prefix string) ([]T, error) {
	return LoadAllOr[T](ctx, f, s, prefix, nil)
}

// LoadAllOr is LoadAll with a stand-in for each damaged record.
func LoadAllOr[T any](ctx context.Context, f Format, s Store, prefix string, standIn StandIn) ([]T, error) {
	records, err := decodeAll[T](ctx, f, s, prefix)
	if !errors.Is(err, errDamaged) {
		return records, err
	}
	keys, err := s.Keys(ctx, prefix)
	for i := 0; i < len(keys) && err == nil; i++ {
		err = f.LoadOr(ctx, s, keys[i], new(T), standIn)
	}
	if err != nil {
		return nil, err
	}
	return decodeAll[T](ctx, f, s, prefix)
}

func decodeAll[T any](ctx context.Context, f Format, s Store, prefix string) ([]T, error) {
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
	if err != nil {
		_, _ = fmt.Fscanf(bytes.NewReader(raw), `{"v":%d`, &record.Version) // a later release may be able to mend its own
	}
	if record.Version > f {
		return fmt.Errorf("cannot open %s: %w", where, ErrNewer)
	}
	target := reflect.ValueOf(value).Elem()
	before := reflect.New(target.Type()).Elem()
	before.Set(target)
	if err != nil || record.Version < 1 || json.Unmarshal(record.Data, value) != nil {
		target.Set(before) // a field of the wrong type does not stop the others from being filled
		return fmt.Errorf("cannot open %s: %w", where, errDamaged)
	}
	return nil
}

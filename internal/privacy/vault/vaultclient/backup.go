package vaultclient

import (
	"bytes"
	"context"
	"encoding/json"

	"alcove/internal/platform/store"
)

// BackupKey is the key of the vault's one record.
const BackupKey = key

const format store.Format = 1

// CheckRecord checks what can be checked of a vault in a backup without its password.
func CheckRecord(record store.Record, _ int) error {
	return format.Decode(record, new(json.RawMessage))
}

// Restore makes a backup's record the vault, if there is none. A vault that is here is never replaced.
func (c *Client) Restore(ctx context.Context, record store.Record) (added, differs bool, err error) {
	err = c.operate(ctx, func(ctx context.Context) error {
		return c.exclusively(ctx, func() error {
			ours, err := c.load(ctx)
			if err != nil || ours != nil {
				differs = !bytes.Equal(ours, record.Value)
				return err
			}
			if err := c.options.Store.Put(ctx, key, record.Value); err != nil {
				return err
			}
			added = true
			_, err = c.load(ctx)
			return err
		})
	})
	return added, differs, err
}

package transcript

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"alcove/internal/platform/store"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/jsonmask"
)

// screenedTexts replace an entry's own in a prompt.
type screenedTexts struct{ text, context, attached string }

// screen keeps the secrets in an entry that was never screened from being sent again. The user still sees it whole.
func (c Conversations) screen(entry Entry) Entry {
	if entry.Screened {
		return entry
	}
	texts := screenedTexts{entry.Text, c.Masks.Screen("", entry.Context), c.Masks.Screen("", entry.Attached)}
	if entry.Kind != User {
		texts.text = c.Masks.Screen("", entry.Text)
	}
	if texts != (screenedTexts{entry.Text, entry.Context, entry.Attached}) {
		entry.forModel = &texts
	}
	return entry
}

func screened(entries []Entry) []Entry {
	if !slices.ContainsFunc(entries, func(entry Entry) bool { return entry.forModel != nil }) {
		return entries
	}
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if texts := entry.forModel; texts != nil {
			entries[i].Text, entries[i].Context, entries[i].Attached = texts.text, texts.context, texts.attached
		}
	}
	return entries
}

// MaskStored masks the vault's values in the conversations and notes of every project, where they may have been stored
// before they were secrets. It goes on past a record that it cannot read or write, which the next call tries again.
func MaskStored(ctx context.Context, records store.Store, masks *mask.Set) {
	for _, prefix := range []string{"conversations/", "notes/"} {
		keys, _ := records.Keys(ctx, prefix)
		for _, key := range keys {
			if strings.Contains(key, "/images/") {
				continue
			}
			if raw, err := records.Get(ctx, key); err == nil && json.Valid(raw) {
				if clean := jsonmask.JSON(masks, raw, unmasked...); !bytes.Equal(clean, raw) {
					_ = records.Put(ctx, key, clean)
				}
			}
		}
	}
}

package library

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/workspace"
)

// The store has a head for each path, and a record for each content. It is a cache: what cannot be read is made again.
const (
	headsPrefix = "/heads/"
	textsPrefix = "/texts/"
	// mark starts each value, and its last byte is the format's version. JSON follows, then a line feed, any lines, and a CRC-32.
	mark = "alcove-documents\x01"
	// placeWeight stands for the memory of a Place.
	placeWeight = 120
)

// head says which content a path had. Modified is in nanoseconds, and 0 where the time proves nothing.
type head struct {
	Path           string
	Size, Modified int64
	Key            string
}

// record is what the readers made of a content.
type record struct {
	// Readers is their extract.Version.
	Readers int
	Text    documentapi.Text
	Failure string `json:",omitempty"`
	Plain   bool   `json:",omitempty"`
	// passing is set for a failure that the next visit may not meet.
	passing bool
}

// keyOf takes in the extension, since it can decide how the bytes are read.
func keyOf(name, hash string) string {
	return fmt.Sprintf("%s-%08x", hash, crc32.ChecksumIEEE([]byte(strings.ToLower(path.Ext(name)))))
}

func headKey(path string) string {
	return fmt.Sprintf("%s%x", headsPrefix, sha256.Sum256([]byte(path)))
}

func encode(value any, lines []byte) []byte {
	spelled, _ := json.Marshal(value) // these types always encode
	out := slices.Concat([]byte(mark), spelled, []byte("\n"), lines)
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out))
}

func decode(stored []byte, value any) (lines []byte, ok bool) {
	end := len(stored) - crc32.Size
	if end < len(mark) || !bytes.HasPrefix(stored, []byte(mark)) || crc32.ChecksumIEEE(stored[:end]) != binary.LittleEndian.Uint32(stored[end:]) {
		return nil, false
	}
	spelled, lines, _ := bytes.Cut(stored[len(mark):end:end], []byte("\n"))
	return lines, json.Unmarshal(spelled, value) == nil
}

// open takes in the stored heads.
func (l *Library[T]) open() {
	l.opening.Do(func() {
		if l.Store == nil {
			return
		}
		values, err := l.Store.Values(l.Life, l.Key+headsPrefix)
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, value := range values {
			var stored head
			if _, ok := decode(value, &stored); ok {
				l.files[stored.Path] = &file{head: stored, stored: stored}
			}
		}
		l.unswept = err == nil // an earlier visit may have ended before it could
	})
}

func (l *Library[T]) fetch(ctx context.Context, key string) (found record, ok bool) {
	if l.Store == nil {
		return found, false
	}
	stored, _ := l.Store.Get(ctx, l.Key+textsPrefix+key)
	lines, ok := decode(stored, &found)
	found.Text.Lines = lines
	return found, ok && found.Readers == extract.Version && !l.isStale(ctx, found.Text.Languages)
}

// textOf gives a whole text, from memory or from the store.
func (l *Library[T]) textOf(ctx context.Context, key string) (text documentapi.Text, ok bool) {
	l.locked(func() {
		if one := l.texts[key]; one != nil && one.value != nil {
			text, ok = one.text, true
		}
	})
	if ok {
		return text, true
	}
	found, ok := l.fetch(ctx, key)
	return found.Text, ok && !found.Plain && found.Failure == ""
}

// recall reports whether a content has been read before.
func (l *Library[T]) recall(ctx context.Context, path, key string) bool {
	var known *kept[T]
	if l.locked(func() { known = l.texts[key] }); known != nil {
		if !known.stored && known.value != nil && l.mayStore(path) { // it was met in an attached folder first
			l.keep(ctx, path, key, record{Text: known.text})
		}
		return true
	}
	found, ok := l.fetch(ctx, key)
	if ok {
		l.take(key, found, true)
	}
	return ok
}

// keep stores a record if it may. One that cannot be stored serves this visit.
func (l *Library[T]) keep(ctx context.Context, path, key string, made record) {
	stored := false
	if l.mayStore(path) && !made.passing && ctx.Err() == nil {
		bare := made
		bare.Readers, bare.Text.Lines = extract.Version, nil
		stored = l.Store.Put(ctx, l.Key+textsPrefix+key, encode(bare, made.Text.Lines)) == nil
	}
	l.take(key, made, stored)
}

func (l *Library[T]) take(key string, made record, stored bool) {
	one := &kept[T]{summary: summary{made.Plain, made.Failure, made.Text.Scans, made.Text.Languages, made.Text.Unread}, stored: stored}
	if !made.Plain && made.Failure == "" {
		one.text, one.value, one.weight = made.Text, new(l.prepare(made.Text, true)), cap(made.Text.Lines)+placeWeight*len(made.Text.Places)
	}
	l.locked(func() { l.hold(key, one) })
}

// settle gives a file a new head.
func (l *Library[T]) settle(ctx context.Context, one *file, now head) {
	var stored head
	l.locked(func() {
		l.unswept = l.unswept || one.Key != "" && one.Key != now.Key
		one.Size, one.Modified, one.Key, stored = now.Size, now.Modified, now.Key, one.stored
	})
	var err error
	switch {
	case stored == now || !l.mayStore(now.Path) || ctx.Err() != nil:
		return
	case now.Key != "":
		err = l.Store.Put(ctx, l.Key+headKey(now.Path), encode(now, nil))
	case stored.Key != "":
		err = l.Store.Delete(ctx, l.Key+headKey(now.Path))
	}
	if err == nil {
		l.locked(func() { one.stored = now })
	}
}

// Prune forgets the files that are gone, and deletes the texts that no file has.
func (l *Library[T]) Prune(ctx context.Context) error {
	l.open()
	var paths []string
	l.locked(func() { paths = slices.Collect(maps.Keys(l.files)) })
	stamps, err := l.snap.StatAll(ctx, paths)
	if err != nil {
		return err
	}
	for i, stamp := range stamps {
		if stamp.Err == nil && stamp.Info.Kind == workspace.File || errors.Is(stamp.Err, workspace.ErrNoAccess) {
			continue
		}
		var gone *file
		l.locked(func() {
			if one := l.files[paths[i]]; one != nil && !one.pending {
				gone = one
				delete(l.files, paths[i])
			}
		})
		if gone != nil {
			l.settle(ctx, gone, head{Path: paths[i]})
		}
	}
	l.sweep(ctx)
	return nil
}

// sweep waits until no file is pending, since one that has been moved finds its text by its content.
func (l *Library[T]) sweep(ctx context.Context) {
	var due bool
	if l.locked(func() { due = l.unswept && l.pending == 0 }); !due || ctx.Err() != nil || !l.sweeping.TryLock() {
		return
	}
	defer l.sweeping.Unlock()
	inUse, storable := map[string]bool{}, map[string]bool{}
	l.locked(func() {
		for path, one := range l.files {
			inUse[one.Key], storable[one.Key] = true, storable[one.Key] || l.mayStore(path)
		}
		for key, one := range l.texts {
			if !inUse[key] || one.stored && !storable[key] {
				l.forget(key)
			}
		}
		l.unswept = false
	})
	if l.Store == nil {
		return
	}
	keys, _ := l.Store.Keys(ctx, l.Key+textsPrefix)
	for _, key := range keys {
		if !storable[strings.TrimPrefix(key, l.Key+textsPrefix)] {
			_ = l.Store.Delete(ctx, key) // the next visit tries again
		}
	}
}

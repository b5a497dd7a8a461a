package transcript

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/platform/store"
)

// BackupPrefix is what the keys of all conversations start with.
const BackupPrefix = "conversations/"

// Locate finds the conversation that a key belongs to.
func Locate(key string) (place store.Place, ok bool) {
	parts := strings.Split(key, "/")
	place.First = len(parts) == 4 && parts[2] == "summaries"
	if !place.First && (len(parts) != 5 || parts[2] != "entries" && parts[2] != "images") {
		return place, false
	}
	place.Project, place.Group = parts[1], BackupPrefix+parts[1]+"/"+parts[3]
	return place, true
}

// keyParts splits a key that Locate has accepted.
func keyParts(key string) (area, conversation string) {
	parts := strings.Split(key, "/")
	return parts[2], parts[3]
}

// CheckRecord checks one record of a conversation in a backup. Its summary is at position 0, and its entries follow.
func CheckRecord(record store.Record, position int) (err error) {
	var valid bool
	switch area, id := keyParts(record.Key); area {
	case "summaries":
		var summary Summary
		err = format.Decode(record, &summary)
		valid = summary.ID == id && store.ValidTimes(summary.UpdatedAt)
	case "entries":
		var entry Entry
		err = entryFormat.Decode(record, &entry)
		valid = entry.Conversation == id && entry.Seq == position && entry.wellFormed()
	default:
		var image []byte
		err = format.Decode(record, &image)
		valid = image != nil
	}
	if err == nil && !valid {
		return store.ErrInvalid
	}
	return err
}

func (e Entry) wellFormed() bool {
	var rows [][]any
	if e.Figure != nil && e.Figure.Rows != nil && json.Unmarshal(e.Figure.Rows, &rows) != nil {
		return false
	}
	for _, cell := range slices.Concat(rows...) {
		switch cell.(type) {
		case []any, map[string]any:
			return false
		}
	}
	return e.Kind != "" && (e.Turn == "" || store.ValidName(e.Turn)) && e.Through >= 0 && store.ValidTimes(e.Time)
}

// Imported says what became of a conversation from a backup.
type Imported struct {
	Title string
	// Added is false if all of it was here already. Copied says that it stands beside one that went on differently.
	Added, Copied bool
}

// Import merges a conversation's checked records. A log only grows, so of two that agree as far as the shorter goes,
// the longer is both. Entries keep their bytes.
func (c Conversations) Import(ctx context.Context, records []store.Record) (Imported, error) {
	var theirs Summary
	if err := format.Decode(records[0], &theirs); err != nil {
		return Imported{}, err
	}
	var entries [][]byte
	var images []store.Record
	for _, record := range records[1:] {
		if area, _ := keyParts(record.Key); area == "entries" {
			entries = append(entries, record.Value)
		} else {
			images = append(images, record)
		}
	}
	id, present, err := c.findBranch(ctx, theirs.ID, entries)
	if err != nil || present >= len(entries) {
		return Imported{}, err
	}

	var summary Summary
	if err := format.Load(ctx, c.Store, c.summaryPrefix()+id, &summary); err != nil {
		return Imported{}, err
	}
	imported := Imported{Title: theirs.Title, Added: true, Copied: summary.ID == "" && id != theirs.ID}
	if summary.ID == "" {
		summary = Summary{ID: id, Title: theirs.Title, Forks: theirs.Forks}
	}
	if imported.Copied {
		summary.Title, summary.Forks = summary.Title+" (imported)", nil
	}
	summary.UpdatedAt = max(summary.UpdatedAt, theirs.UpdatedAt)
	line, err := format.Encode(c.summaryPrefix()+id, summary)
	if err != nil {
		return Imported{}, err
	}

	// The entries go last, so that an import that is cut short leaves a shorter conversation, which the next completes.
	writes := []store.Record{line}
	have, err := c.Store.Keys(ctx, c.imagePrefix(id))
	if err != nil {
		return Imported{}, err
	}
	for _, image := range images {
		if image.Key = c.imagePrefix(id) + path.Base(image.Key); !slices.Contains(have, image.Key) {
			writes = append(writes, image)
		}
	}
	log := c.Begin(id)
	for i := present; i < len(entries); i++ {
		writes = append(writes, store.Record{Key: log.key(i + 1), Value: entries[i]})
	}
	return imported, store.PutAll(ctx, c.Store, writes)
}

// findBranch gives the id under which the entries continue what is stored, and how many of them are stored already.
// It rewrites the entries to name that id.
func (c Conversations) findBranch(ctx context.Context, id string, entries [][]byte) (branch string, present int, err error) {
	stored, err := c.Store.Values(ctx, c.entryPrefix(id))
	if err != nil {
		return "", 0, err
	}
	for i := range min(len(stored), len(entries)) {
		if bytes.Equal(stored[i], entries[i]) {
			continue
		}
		// The id comes from where the two parted, so that the next import finds the same copy.
		sum := sha256.Sum256(append([]byte(id), entries[i]...))
		branch = fmt.Sprintf("%.60s-%s", id, strconv.FormatUint(binary.BigEndian.Uint64(sum[:]), 36))
		for j, entry := range entries {
			entries[j] = bytes.Replace(entry, []byte(`"conversation":"`+id+`"`), []byte(`"conversation":"`+branch+`"`), 1)
		}
		return c.findBranch(ctx, branch, entries)
	}
	return id, len(stored), nil
}

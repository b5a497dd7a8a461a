package search

import (
	"container/list"
	"time"

	"alcove/internal/index/search/trigram"
	"alcove/internal/workspace"
)

const (
	// racyTime is how soon after a write another may leave the same time. FAT counts in steps of two seconds.
	racyTime = 3 * time.Second
	// entryOverhead and contentOverhead stand for the structures around the bytes.
	entryOverhead   = 250
	contentOverhead = 350
)

// record is what is stored of one version of a file. It never changes.
type record struct {
	path      string
	size      int64
	modified  int64  // in nanoseconds
	reason    Reason // why it is not text, or ""
	notUTF8   bool
	textSize  int
	signature trigram.Signature
}

// entry is a record in use.
type entry struct {
	record
	racy    bool // the file may have changed since, and kept its size and time
	dropped bool
	checked int // the epoch in which it was last known to be right
	used    int // the last scan that needed its content
	content *content
	weight  int64         // of the content
	place   *list.Element // in the index's cached
	spilled bool          // its text is in the overflow, at offset
	offset  int64
	verdict verdict
}

func isRacy(modified, read time.Time) bool {
	return modified.IsZero() || read.Sub(modified) < racyTime
}

// describes reports whether a file with this stamp is the one that was indexed.
func (e *entry) describes(stamp workspace.Stamp) bool {
	return !e.racy && stamp.Err == nil && stamp.Info.Kind == workspace.File &&
		stamp.Info.Size == e.size && stamp.Info.ModTime.UnixNano() == e.modified
}

func (e *entry) isStorable() bool { return !e.racy && e.reason != TooLarge && !isMounted(e.path) }

func (r *record) footprint() int64 { return int64(entryOverhead + len(r.path) + len(r.signature)) }

// entryAt gives the entry of a scan's path number i, or nil.
func (x *index) entryAt(paths []string, i int) *entry {
	if len(paths) < len(x.order)/2 {
		return x.entries[paths[i]]
	}
	if i == len(x.order) {
		x.order = append(x.order, nil)
	}
	if one := x.order[i]; one == nil || one.dropped || one.path != paths[i] {
		x.order[i] = x.entries[paths[i]]
	}
	return x.order[i]
}

// add replaces the entry for a path.
func (x *index) add(one *entry) {
	if old := x.entries[one.path]; old != nil {
		x.drop(old)
	}
	x.entries[one.path] = one
	x.bytes += one.footprint()
	for x.bytes > x.Budget && x.cached.Len() > 0 {
		x.spillOldest()
	}
}

func (x *index) drop(one *entry) {
	x.evict(one)
	x.bytes -= one.footprint()
	delete(x.entries, one.path)
	one.dropped = true
	x.touch(one)
}

func (x *index) oldest() *entry { return x.cached.Front().Value.(*entry) }

func (x *index) spillOldest() {
	one := x.oldest()
	x.overflow.put(one, one.content.data)
	x.evict(one)
}

// keep caches a text. It makes room only at the cost of earlier scans: one that wants more than the budget would
// otherwise push out its own start, and find nothing cached when it is repeated.
func (x *index) keep(one *entry, file *content, weight int64) {
	x.evict(one)
	for x.bytes+weight > x.Budget && weight <= x.Budget/4 && x.cached.Len() > 0 && x.oldest().used < x.scans {
		x.spillOldest()
	}
	if x.bytes+weight <= x.Budget {
		one.content, one.weight, one.used, one.place = file, weight, x.scans, x.cached.PushBack(one)
		x.bytes += weight
	} else {
		x.overflow.put(one, file.data)
	}
}

func (x *index) use(one *entry) {
	one.used = x.scans
	x.cached.MoveToBack(one.place)
}

func (x *index) evict(one *entry) {
	if one.content != nil {
		x.cached.Remove(one.place)
		x.bytes -= one.weight
		one.content, one.place = nil, nil
	}
}

package indexfile

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
)

func (f *file) readExtensions(in *reader) error {
	for in.rest != "" {
		name := in.take(4)
		content := in.take(int(in.number(4)))
		switch {
		case in.failed:
			return damaged("an extension is cut short")
		case name == "TREE":
			f.Trees = readTrees(content, f.hashSize)
		case name == "link":
			f.link = content
		case name == "sdir": // only announces that entries may be directories
		case name[0] < 'A' || name[0] > 'Z':
			return fmt.Errorf("%w: the required extension %q", ErrUnsupported, name)
		}
	}
	return nil
}

// maxTreePath bounds the directories that the cache of trees is kept for.
const maxTreePath = 4096

// readTrees gives nil for a cache that makes no sense. Like git, we can do without it.
func readTrees(content string, hashSize int) map[string]string {
	type level struct {
		prefix   string
		children int
	}
	in, trees := &reader{rest: content}, map[string]string{}
	for open := []level{{children: 1}}; len(open) > 0; {
		parent := &open[len(open)-1]
		if parent.children == 0 {
			open = open[:len(open)-1]
			continue
		}
		parent.children--
		prefix := parent.prefix + in.until(0)
		if len(open) > 1 {
			prefix += "/"
		}
		entries, errEntries := strconv.Atoi(in.until(' '))
		children, errChildren := strconv.Atoi(in.until('\n'))
		if entries >= 0 {
			trees[prefix] = in.take(hashSize)
		}
		if in.failed || errEntries != nil || errChildren != nil || children < 0 || len(prefix) > maxTreePath {
			return nil
		}
		open = append(open, level{prefix, children})
	}
	return trees
}

// join applies a split index to the shared one that it links to. The link marks the shared entries that are
// deleted and those that are replaced, in order, by the first of our own. The rest of ours are additions.
func (f *file) join(readShared func(name string) ([]byte, error)) error {
	in := &reader{rest: f.link}
	id := in.take(f.hashSize)
	if strings.Trim(id, "\x00") == "" {
		return nil
	}
	data, err := readShared(fmt.Sprintf("sharedindex.%x", id))
	if err != nil {
		return fmt.Errorf("the shared part of git's index cannot be read: %w", err)
	}
	shared, err := parseFile(data, f.hashSize)
	if err != nil {
		return err
	}
	deleted, replaced := in.bitmap(len(shared.Entries)), in.bitmap(len(shared.Entries))
	if in.failed {
		return damaged("its link to the shared index makes no sense")
	}
	own, joined := f.Entries, shared.Entries[:0]
	for i, entry := range shared.Entries {
		if replaced[i] {
			if len(own) == 0 {
				return damaged("it replaces more shared entries than it holds")
			}
			own[0].Path = entry.Path
			entry, own = own[0], own[1:]
		}
		if !deleted[i] {
			joined = append(joined, entry)
		}
	}
	joined = append(joined, own...)
	sort.Slice(joined, func(i, j int) bool { return joined[i].before(&joined[j]) })
	f.Entries = joined
	return nil
}

// bitmap reads size bits in the EWAH encoding: marker words, each giving a run of equal words and the number of
// literal words that follow it.
func (r *reader) bitmap(size int) []bool {
	bits := make([]bool, size)
	if r.rest == "" {
		return bits
	}
	r.take(4) // the number of bits
	words := &reader{rest: r.take(8 * int(r.number(4)))}
	r.take(4) // where the last marker is
	next := func() uint64 { return uint64(words.number(4))<<32 | uint64(words.number(4)) }
	at := 0
	put := func(word uint64) {
		r.failed = r.failed || at > size
		for bit := at; word != 0 && !r.failed; bit, word = bit+1, word>>1 {
			if r.failed = bit >= size; !r.failed {
				bits[bit] = word&1 != 0
			}
		}
		at += 64
	}
	for words.rest != "" && !r.failed {
		marker := next()
		for run := uint32(marker >> 1); run > 0 && !r.failed; run-- {
			put(-(marker & 1))
		}
		for literals := marker >> 33; literals > 0 && !r.failed; literals-- {
			put(next())
		}
	}
	r.failed = r.failed || words.failed
	return bits
}

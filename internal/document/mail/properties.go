package mail

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"alcove/internal/document/compound"
	"alcove/internal/workspace/text/charset/codepage"
)

// The sizes of what comes before the fixed properties of a message, an enclosed one, and a recipient or attachment.
const messageHead, enclosedHead, memberHead = 32, 24, 8

// storage is a folder of an Outlook file: a message, a recipient or an attachment ([MS-OXMSG]).
type storage struct {
	streams  map[string]*compound.Entry
	children map[string]*storage
}

func treeOf(entries []*compound.Entry) *storage {
	root := &storage{}
	for _, entry := range entries {
		if len(entry.Path) > 2*maxEnclosed+3 {
			continue
		}
		at := root
		for _, name := range entry.Path {
			if name = strings.ToLower(name); at.children[name] == nil {
				at.children = with(at.children, name, &storage{})
			}
			at = at.children[name]
		}
		at.streams = with(at.streams, strings.ToLower(entry.Name), entry)
	}
	return root
}

func with[V any](all map[string]V, key string, value V) map[string]V {
	if all == nil {
		all = map[string]V{}
	}
	all[key] = value
	return all
}

// members gives the recipients or the attachments, in their order.
func (s *storage) members(prefix string) (found []*storage) {
	for _, name := range slices.Sorted(maps.Keys(s.children)) {
		if strings.HasPrefix(name, prefix) {
			found = append(found, s.children[name])
		}
	}
	return found
}

// outlookFile keeps its first error, after which every property is empty.
type outlookFile struct {
	*compound.File
	read map[*compound.Entry][]byte
	err  error
}

// properties reads the values of a storage by their ids.
type properties struct {
	*storage
	file     *outlookFile
	fixed    map[uint16]uint64
	codePage int
}

func (f *outlookFile) open(s *storage, head, codePage int) properties {
	const entrySize = 16
	p := properties{s, f, map[uint16]uint64{}, codePage}
	list := p.stream("__properties_version1.0")
	for at := head; at+entrySize <= len(list); at += entrySize {
		p.fixed[binary.LittleEndian.Uint16(list[at+2:])] = binary.LittleEndian.Uint64(list[at+8:])
	}
	p.codePage = cmp.Or(p.number(tagCodePage), windowsPageFor(p.number(tagInternetPage)), codePage)
	return p
}

// windowsPageFor gives the code page in which Outlook keeps the strings of a mail that travelled in another.
func windowsPageFor(internet int) int {
	switch internet {
	case 28592:
		return 1250
	case 20866, 21866, 28595:
		return 1251
	case 20127, 28605, 65001:
		return 0
	case 50220, 50221, 50222, 51932:
		return 932
	}
	return internet
}

func (p properties) stream(name string) []byte {
	entry := p.streams[name]
	if _, done := p.file.read[entry]; entry != nil && !done && p.file.err == nil {
		p.file.read[entry], p.file.err = p.file.Read(entry)
	}
	return p.file.read[entry]
}

func streamName(id, kind uint16) string { return fmt.Sprintf("__substg1.0_%04x%04x", id, kind) }

// The types of a property that has a stream or a storage of its own.
const typeStorage, typeNarrow, typeWide, typeBytes = 0x000D, 0x001E, 0x001F, 0x0102

func (p properties) bytes(id uint16) []byte { return p.stream(streamName(id, typeBytes)) }

func (p properties) number(id uint16) int { return int(uint32(p.fixed[id])) } //nolint:gosec // The upper half is filler.

func (p properties) text(id uint16) string {
	if wide := p.stream(streamName(id, typeWide)); len(wide) > 0 {
		return decodeWith(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), wide)
	}
	return p.inCodePage(p.stream(streamName(id, typeNarrow)), p.codePage)
}

func (p properties) inCodePage(raw []byte, number int) string {
	if len(raw) == 0 {
		return ""
	}
	if number == 0 {
		text, _ := decode(bytes.TrimRight(raw, "\x00"), "")
		return text
	}
	found, err := codepage.Find(number)
	if err != nil {
		p.file.err = cmp.Or(p.file.err, err)
		return ""
	}
	return decodeWith(found, raw)
}

func decodeWith(found encoding.Encoding, raw []byte) string {
	decoded, _ := found.NewDecoder().Bytes(raw) // Bad bytes become U+FFFD, not errors.
	return strings.TrimRight(string(decoded), "\x00")
}

// time spells a moment, which is stored in tenths of a microsecond since 1601.
func (p properties) time(id uint16) string {
	const ticksPerSecond, secondsBefore1970 = 10_000_000, 11_644_473_600
	if p.fixed[id] == 0 {
		return ""
	}
	return time.Unix(int64(p.fixed[id]/ticksPerSecond)-secondsBefore1970, 0).UTC().Format(time.RFC1123Z) //nolint:gosec // The quotient fits.
}

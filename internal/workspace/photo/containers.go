package photo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"time"
)

// jpeg walks the segments that come before the picture itself.
func (f *file) jpeg(start int64) (taken time.Time) {
	const fill, app1, startOfScan = 0xff, 0xe1, 0xda
	for at, parts := start+2, 0; f.has(at, "\xff") && parts < maxParts; parts++ {
		marker, length := f.number(at+1, 1, nil), f.number(at+2, 2, binary.BigEndian)
		switch {
		case marker == startOfScan:
			return taken
		case marker == fill:
			length = -1
		case marker == app1 && f.has(at+4, "Exif\x00"):
			if exact := f.exif(at + 4 + int64(len(exifPrefix))); !exact.IsZero() {
				return exact
			}
		case marker == app1:
			taken = cmp.Or(taken, f.xmp(at+4, length-2))
		}
		at += 2 + length
	}
	return taken
}

func (f *file) png() (taken time.Time) {
	for at, parts := int64(8), 0; at < f.size && parts < maxParts; parts++ {
		length := f.number(at, 4, binary.BigEndian)
		switch {
		case f.has(at+4, "eXIf"):
			if exact := f.exif(at + 8); !exact.IsZero() {
				return exact
			}
		case f.has(at+4, "iTXt"):
			taken = cmp.Or(taken, f.xmp(at+8, length))
		case f.has(at+4, "IDAT"):
			// Some programs put Exif after the picture, whose thousands of chunks would each take a read.
			tail := max(at, f.size-maxText)
			if found := bytes.LastIndex(f.at(tail, f.size-tail), []byte("eXIf")); found >= 0 {
				return cmp.Or(f.exif(tail+int64(found)+4), taken)
			}
			return taken
		}
		at += 12 + length
	}
	return taken
}

func (f *file) webp() (taken time.Time) {
	for at, parts := int64(12), 0; at < f.size && parts < maxParts; parts++ {
		length := f.number(at+4, 4, binary.LittleEndian)
		if f.has(at, "EXIF") {
			taken = cmp.Or(f.exif(at+8), taken)
		} else if f.has(at, "XMP ") {
			taken = cmp.Or(taken, f.xmp(at+8, length))
		}
		at += 8 + length + length%2
	}
	return taken
}

// A box is the content of one in an ISO media file, such as HEIC. An absent one is empty.
type box struct{ start, end int64 }

func (b box) skipping(bytes int64) box { return box{b.start + bytes, b.end} }

// boxes gives those of one kind in a parent.
func (f *file) boxes(parent box, kind string) func(yield func(box) bool) {
	return func(yield func(box) bool) {
		for at, parts := parent.start, 0; at+8 <= parent.end && parts < maxParts; parts++ {
			size, header := f.number(at, 4, binary.BigEndian), int64(8)
			if size == 1 {
				size, header = f.number(at+8, 8, binary.BigEndian), 16
			}
			if size < header || size > parent.end-at || f.has(at+4, kind) && !yield(box{at + header, at + size}) {
				return
			}
			at += size
		}
	}
}

func (f *file) box(parent box, kind string) box {
	for found := range f.boxes(parent, kind) {
		return found
	}
	return box{}
}

// versionAndFlags is the size of what many boxes begin with.
const versionAndFlags = 4

// boxed reads HEIC and AVIF, where Exif is an item, and Canon's CR3, where it is a box.
func (f *file) boxed() time.Time {
	all := box{0, f.size}
	if f.has(8, "crx ") {
		const uuidSize = 16
		return f.exif(f.box(f.box(f.box(all, "moov"), "uuid").skipping(uuidSize), "CMT2").start)
	}
	meta := f.box(all, "meta").skipping(versionAndFlags)
	items := f.box(meta, "iinf")
	for item := range f.boxes(items.skipping(versionAndFlags+f.widthFrom(items, 1)), "infe") {
		idWidth := f.widthFrom(item, 3)
		if at := item.start + versionAndFlags; f.has(at+idWidth+2, "Exif") {
			place := f.itemPlace(meta, f.number(at, idWidth, binary.BigEndian))
			return f.exif(place + 4 + f.number(place, 4, binary.BigEndian))
		}
	}
	return time.Time{}
}

// widthFrom is the width of a box's ids and counts, which grew from two bytes to four with some version.
func (f *file) widthFrom(b box, version int64) int64 {
	if f.number(b.start, 1, nil) >= version {
		return 4
	}
	return 2
}

// itemPlace looks up where an item begins.
func (f *file) itemPlace(meta box, wanted int64) int64 {
	table := f.box(meta, "iloc")
	at, idWidth, hasMethods := table.start+versionAndFlags, f.widthFrom(table, 2), f.number(table.start, 1, nil) > 0
	next := func(width int64) int64 {
		at += width
		return f.number(at-width, width, binary.BigEndian)
	}
	widths := next(2)
	offsetWidth, lengthWidth, baseWidth, indexWidth := widths>>12, widths>>8&15, widths>>4&15, widths&15
	if !hasMethods {
		indexWidth = 0
	}
	for range min(next(idWidth), maxParts) {
		const inMeta = 1
		id, origin := next(idWidth), int64(0)
		inside := hasMethods && next(2)&15 == inMeta
		next(2) // the data reference
		base, extents := next(baseWidth), next(2)
		if id == wanted {
			if inside {
				origin = f.box(meta, "idat").start
			}
			next(indexWidth)
			return origin + base + next(offsetWidth)
		}
		at += extents * (indexWidth + offsetWidth + lengthWidth)
	}
	return f.size
}

package photo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"time"
)

// The tags of Exif. Its plain DateTime is not among them, since an editor sets that on each save.
const (
	tagExifDirectory = 0x8769
	tagOriginal      = 0x9003
	tagDigitized     = 0x9004
)

const exifPrefix = "Exif\x00\x00"

// exif reads the TIFF structure at start. Raw formats vary the number after the byte order, so that is not checked.
func (f *file) exif(start int64) time.Time {
	if f.has(start, exifPrefix) {
		start += int64(len(exifPrefix))
	}
	var order binary.ByteOrder = binary.BigEndian
	if f.has(start, "II") {
		order = binary.LittleEndian
	} else if !f.has(start, "MM") {
		return time.Time{}
	}
	places := map[int64]int64{}
	gather := func(directory int64) {
		const entrySize = 12
		for i := range min(f.number(directory, 2, order), maxParts) {
			entry := directory + 2 + i*entrySize
			places[f.number(entry, 2, order)] = start + f.number(entry+8, 4, order)
		}
	}
	gather(start + f.number(start+4, 4, order))
	if directory, found := places[tagExifDirectory]; found {
		gather(directory)
	}
	for _, tag := range []int64{tagOriginal, tagDigitized} {
		if place, found := places[tag]; found {
			if taken := parseTime(f.at(place, int64(len(time.DateTime)))); !taken.IsZero() {
				return taken
			}
		}
	}
	return time.Time{}
}

// xmp finds the date in XML, where editors and phones' screenshots keep it, as an attribute or an element.
func (f *file) xmp(start, length int64) time.Time {
	text := f.at(start, min(length, maxText))
	find := func(name string) time.Time {
		_, rest, _ := bytes.Cut(text, []byte(name))
		return parseTime(bytes.TrimLeft(rest, "=\"'> \t\r\n"))
	}
	return cmp.Or(find("exif:DateTimeOriginal"), find("photoshop:DateCreated"))
}

// parseTime reads a date and an optional time, whatever stands between their numbers. A camera whose clock was
// never set writes zeros or blanks, which give the zero time.
func parseTime(text []byte) time.Time {
	spelled := bytes.Clone(text[:min(len(text), len(time.DateTime))])
	for _, at := range []int{4, 7, 10, 13, 16} {
		if at < len(spelled) {
			spelled[at] = time.DateTime[at]
		}
	}
	for _, length := range []int{len(time.DateTime), len("2006-01-02 15:04"), len(time.DateOnly)} {
		const firstPhoto = 1826
		if taken, err := time.Parse(time.DateTime[:length], string(spelled[:min(length, len(spelled))])); err == nil && taken.Year() >= firstPhoto {
			return taken
		}
	}
	return time.Time{}
}

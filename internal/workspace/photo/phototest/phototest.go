// Package phototest builds the metadata of pictures for tests.
package phototest

import (
	"encoding/binary"
	"slices"
)

// Exif gives a TIFF structure that says when a picture was taken, and that it was saved in 2001.
func Exif(order binary.AppendByteOrder, taken string) []byte {
	raw := []byte("MM\x00*")
	if order == binary.LittleEndian {
		raw = []byte("II*\x00")
	}
	entry := func(tag, kind uint16, count, value uint32) {
		raw = order.AppendUint32(order.AppendUint32(order.AppendUint16(order.AppendUint16(raw, tag), kind), count), value)
	}
	const ascii, long = 2, 4
	raw = order.AppendUint16(order.AppendUint32(raw, 8), 2)
	entry(0x0132, ascii, 20, 56)
	entry(0x8769, long, 1, 38)
	raw = order.AppendUint16(order.AppendUint32(raw, 0), 1)
	entry(0x9003, ascii, 20, 76)
	return append(order.AppendUint32(raw, 0), "2001:01:01 00:00:00\x00"+taken+"\x00"...)
}

// Segment is one of a JPEG file.
func Segment(marker byte, content []byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(content)+2)), content...)
}

// JPEG gives the start of a photo that was taken at a time such as "2019:05:04 23:30:00".
func JPEG(taken string) string {
	exif := append([]byte("Exif\x00\x00"), Exif(binary.BigEndian, taken)...)
	return string(slices.Concat([]byte("\xff\xd8"), Segment(0xe0, []byte("JFIF\x00")), Segment(0xe1, exif), Segment(0xda, nil)))
}

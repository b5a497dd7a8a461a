// Package photo reads the date on which a picture was taken, from as little of the file as will do.
package photo

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"time"
)

var extensions = strings.Fields(".jpg .jpeg .jpe .jfif .heic .heif .hif .avif .png .webp .tif .tiff " +
	".dng .cr2 .cr3 .nef .nrw .arw .sr2 .orf .rw2 .pef .srw .raf .3fr .erf .iiq .rwl")

// MayBe reports whether a file's name is that of a picture which can hold a date.
func MayBe(name string) bool { return slices.Contains(extensions, strings.ToLower(path.Ext(name))) }

// Reader gives length bytes at an offset, or fewer where the file ends first.
type Reader func(offset int64, length int) ([]byte, error)

// Taken gives the time on the camera's clock, labelled UTC, or the zero time if the file does not say.
// The format is told from the content. Its error is the reader's.
func Taken(size int64, read Reader) (time.Time, error) {
	f := &file{size: size, read: read}
	var taken time.Time
	switch head := f.at(0, 16); {
	case head == nil:
	case bytes.HasPrefix(head, []byte("\xff\xd8")):
		taken = f.jpeg(0)
	case bytes.HasPrefix(head, []byte("\x89PNG")):
		taken = f.png()
	case string(head[:4]) == "RIFF" && string(head[8:12]) == "WEBP":
		taken = f.webp()
	case string(head[4:8]) == "ftyp":
		taken = f.boxed()
	case bytes.HasPrefix(head, []byte("FUJIFILM")):
		const previewPlace = 84
		taken = f.jpeg(f.number(previewPlace, 4, binary.BigEndian))
	default:
		taken = f.exif(0)
	}
	if f.err != nil {
		return time.Time{}, f.err
	}
	return taken, nil
}

const (
	blockSize = 16 << 10
	// maxBlocks and maxParts end the walk through a file that is damaged, or that leads in a circle.
	maxBlocks = 64
	maxParts  = 4096
	// maxText is how much is searched for a date in XMP.
	maxText = 64 << 10
)

// file reads in blocks. Whatever lies outside it reads as nil or 0, so a damaged file just has no date.
type file struct {
	size   int64
	read   Reader
	block  []byte
	start  int64
	blocks int
	err    error
}

func (f *file) at(offset, length int64) []byte {
	if offset < 0 || length < 0 || offset > f.size || length > f.size-offset || f.err != nil {
		return nil
	}
	if offset < f.start || offset+length > f.start+int64(len(f.block)) {
		if f.blocks++; f.blocks > maxBlocks {
			return nil
		}
		f.start = offset
		if f.block, f.err = f.read(offset, int(max(length, blockSize))); int64(len(f.block)) < length {
			return nil
		}
	}
	return f.block[offset-f.start:][:length]
}

func (f *file) has(offset int64, text string) bool {
	return string(f.at(offset, int64(len(text)))) == text
}

func (f *file) number(offset, width int64, order binary.ByteOrder) int64 {
	switch raw := f.at(offset, width); len(raw) {
	case 1:
		return int64(raw[0])
	case 2:
		return int64(order.Uint16(raw))
	case 4:
		return int64(order.Uint32(raw))
	case 8:
		return int64(order.Uint64(raw) & (1<<62 - 1))
	}
	return 0
}

package xls

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"alcove/internal/workspace/filetype"
)

const (
	// maxIndexBytes allows some 4,000 embedded streams. The library's memory grows with the
	// square of their nesting.
	maxIndexBytes = 512 << 10
	smallSector   = 64
)

// Is reports whether raw starts like a binary workbook of any age.
func Is(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte(filetype.Compound)) || isBareStream(raw)
}

// isBareStream recognises records with no compound file around them, as Excel 2 to 4 wrote.
func isBareStream(raw []byte) bool {
	return len(raw) >= 8 && raw[0] == 0x09 && raw[1] <= 8 && raw[1]%2 == 0 && raw[2] >= 4 && raw[2] <= 20 && raw[3] == 0 && raw[7] <= 1
}

// workbookStream takes the records out of the compound file.
func workbookStream(raw []byte) (stream []byte, err error) {
	if isBareStream(raw) {
		return raw, nil
	}
	defer func() {
		if recover() != nil {
			stream, err = nil, damaged("its container cannot be read")
		}
	}()
	file := &guardedFile{raw: raw, indexBudget: maxIndexBytes}
	container, err := mscfb.New(file)
	if err != nil {
		return nil, damaged("its container cannot be read (%v)", err)
	}
	entry, err := findWorkbook(container.File)
	if err != nil {
		return nil, err
	}
	if entry.Size > int64(len(raw)) {
		return nil, damaged("it is cut short")
	}
	file.taken = make([]bool, len(raw)/smallSector+1)
	stream = make([]byte, entry.Size)
	if _, err := io.ReadFull(entry, stream); err != nil {
		return nil, damaged("it is cut short or its sectors are out of place")
	}
	return stream, nil
}

func findWorkbook(entries []*mscfb.File) (*mscfb.File, error) {
	// A file saved for both Excel 97 and 95 holds both streams.
	for _, name := range []string{"EncryptedPackage", "Workbook", "Book"} {
		for _, entry := range entries {
			if len(entry.Path) > 0 || !strings.EqualFold(entry.Name, name) {
				continue
			}
			if name == "EncryptedPackage" {
				return nil, ErrEncrypted
			}
			return entry, nil
		}
	}
	return nil, errors.New("it is an Office file with no workbook in it, perhaps a Word or PowerPoint document")
}

// guardedFile bounds what the library reads as index, and refuses a sector that comes twice in
// the stream, which a looped chain would otherwise pass off as data.
type guardedFile struct {
	raw         []byte
	indexBudget int
	taken       []bool // by small sector; nil while the index is read
}

func (f *guardedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := bytes.NewReader(f.raw).ReadAt(p, offset)
	const linkSize = 4
	if err != nil || n <= linkSize {
		return n, err
	}
	if f.taken == nil {
		if f.indexBudget -= n; f.indexBudget < 0 {
			return 0, errors.New("too many embedded streams")
		}
		return n, nil
	}
	for at := int(offset); at < int(offset)+n; at += smallSector {
		if f.taken[at/smallSector] {
			return 0, errors.New("a sector is used twice")
		}
		f.taken[at/smallSector] = true
	}
	return n, nil
}

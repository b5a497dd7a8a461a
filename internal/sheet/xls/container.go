package xls

import (
	"bytes"
	"errors"
	"strings"

	"alcove/internal/document/compound"
	"alcove/internal/workspace/filetype"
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
	container, err := compound.Open(raw)
	if err != nil {
		return nil, damaged("%v", err)
	}
	entry, err := findWorkbook(container.Entries)
	if err != nil {
		return nil, err
	}
	if stream, err = container.Read(entry); err != nil {
		return nil, damaged("%v", err)
	}
	return stream, nil
}

func findWorkbook(entries []*compound.Entry) (*compound.Entry, error) {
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

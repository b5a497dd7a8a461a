package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/cell"
)

const maxStyles = 64 << 20

var emptyWorkbook = map[string]string{
	"xl/workbook.xml": `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>`,
	"_rels/.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
		`<Relationship Id="r1" Type="` + excelize.SourceRelationshipOfficeDocument + `" Target="xl/workbook.xml"/></Relationships>`,
}

// readFormats hands excelize an empty workbook with these styles, since it unpacks all that it is given.
func (a *archive) readFormats(name string) ([]cell.Format, error) {
	file, err := a.find(name, maxStyles)
	if err != nil {
		return nil, err
	}
	var alone bytes.Buffer
	writer, renamed := zip.NewWriter(&alone), *file
	renamed.Name = "xl/styles.xml"
	for name, content := range emptyWorkbook {
		part, err := writer.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(part, content); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(writer.Copy(&renamed), writer.Close()); err != nil {
		return nil, err
	}
	// excelize overlooks a bad checksum.
	if err := verify(file); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(&alone)
	if err != nil {
		return nil, err
	}
	if book.Styles.CellXfs == nil {
		return nil, nil
	}
	custom := map[int]cell.Format{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = cell.ParseFormat(format.NumFmtID, format.FormatCode)
		}
	}
	formats := make([]cell.Format, len(book.Styles.CellXfs.Xf))
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		var defined bool
		if formats[i], defined = custom[*style.NumFmtID]; !defined {
			formats[i] = cell.ParseFormat(*style.NumFmtID, "")
		}
	}
	return formats, nil
}

func verify(file *zip.File) error {
	source, err := file.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, source)
	return errors.Join(err, source.Close())
}

// IsEncrypted tells an encrypted xlsx from an xls. Both are compound files.
func IsEncrypted(raw []byte) (encrypted bool) {
	const stream = "EncryptedPackage"
	var name []byte
	for _, letter := range []byte(stream) {
		name = append(name, letter, 0)
	}
	// A directory entry starts with its name in UTF-16, and lies at a multiple of its size.
	const entrySize = 128
	for at := 0; at+entrySize <= len(raw) && !encrypted; at += entrySize {
		encrypted = bytes.HasPrefix(raw[at:], name) && int(raw[at+64]) == len(name)+2
	}
	return encrypted
}

// Decrypt gives the workbook inside an encrypted one.
func Decrypt(raw []byte, password string) (plain []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			plain, err = nil, explain(fmt.Errorf("cannot decrypt it (%v)", cause))
		}
	}()
	// Excel encrypts with this password when it protects only a workbook's structure.
	plain, err = excelize.Decrypt(raw, &excelize.Options{Password: cmp.Or(password, "VelvetSweatshop")})
	switch {
	case err == nil && bytes.HasPrefix(plain, []byte("PK\x03\x04")):
		return plain, nil
	case password == "":
		return nil, fmt.Errorf("%w; give its password, or save a copy without one", cell.ErrPassword)
	case err != nil || len(plain) == 0:
		return nil, errors.New("it is damaged, or encrypted in a way that is not supported; save a copy without a password")
	}
	return nil, fmt.Errorf("%w, and that password is wrong", cell.ErrPassword)
}

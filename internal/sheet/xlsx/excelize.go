package xlsx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/cell"
)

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

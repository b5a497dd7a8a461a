package sheet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/delimited"
	"alcove/internal/sheet/jsontable"
	"alcove/internal/sheet/markup"
	"alcove/internal/workspace/text/charset"
	"alcove/internal/workspace/text/charset/guess"
)

// openText decodes a file that is no binary workbook, and hands the text to its reader.
func openText(ctx context.Context, name string, raw []byte, label string) (cell.Source, *charset.Loss, error) {
	if len(raw) > cell.MaxText {
		return nil, nil, fmt.Errorf("%w: the limit for text is %d MB; split the file", cell.ErrTooLarge, cell.MaxText>>20)
	}
	declared := markup.Declared(raw)
	if label == "" && declared != "" && utf8.Valid(raw) && utf8.RuneCount(raw) < len(raw) {
		return nil, nil, fmt.Errorf("it says that it is in %s, but reads as UTF-8 too; give the encoding, most likely utf-8", declared)
	}
	text, loss, err := guess.Decode(raw, cmp.Or(label, declared))
	if err != nil {
		return nil, nil, err
	}
	whole := unsafe.String(unsafe.SliceData(text), len(text)) //nolint:gosec // Spares a copy; nothing else holds text.
	if jsontable.Is(name) {
		source, err := jsontable.Open(ctx, name, whole)
		return source, loss, err
	}
	if markup.Is(text) {
		source, err := markup.Open(text)
		return source, loss, err
	}
	// Programs export delimited text as .xls, but under these names it is a failed download.
	extension := strings.ToLower(path.Ext(name))
	if slices.Contains([]string{".xlsx", ".xlsm", ".xlsb", ".ods", ".ots"}, extension) || extension == ".xls" && len(raw) == 0 {
		return nil, nil, errors.New("it is empty, damaged or not a workbook; get a new copy, or name it .csv if it is plain text")
	}
	source, err := delimited.Open(name, whole)
	if err != nil && bytes.IndexByte(text, 0) >= 0 {
		if likely := guess.UTF16(raw); likely != "" {
			err = fmt.Errorf("it seems to be UTF-16 without a byte order mark; give the encoding %s", likely)
		}
	}
	return source, loss, err
}

package xls

import (
	"fmt"

	"golang.org/x/text/encoding"

	"alcove/internal/workspace/text/charset/codepage"
)

func codePage(number int) (encoding.Encoding, error) {
	found, err := codepage.Find(number)
	if err != nil {
		return nil, fmt.Errorf("%w; save it again as .xlsx", err)
	}
	return found, nil
}

// Package document turns DOCX files into text, and writes zips.
package document

import (
	"context"
	"errors"
)

// Text extracts the text of a DOCX file.
func Text(context.Context, []byte) (string, error) {
	return "", errors.New("DOCX files cannot be read yet")
}

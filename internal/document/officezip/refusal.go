package officezip

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/prose"
	"alcove/internal/document/xmlscan"
	"alcove/internal/workspace/filetype"
)

// Past these limits, and prose.MaxText, a document is refused. A search reads every document of a folder in the tab,
// so together they keep one document within about 200 MB.
const (
	MaxMarkup = 256 << 20 // all parts that are read, unpacked
	MaxDepth  = 500
	// maxElements bounds the time. A page has about a thousand. One that is read into a tree counts three times.
	maxElements = 6_000_000
	maxFiles    = 50_000
	maxTree     = 32 << 20 // the memory of one element that is read whole
	maxHeld     = 32 << 20 // the memory of styles, layouts and whatever else is kept to the end
	// What unpacks to more than smallSize, and to maxRatio times its packed size, is a zip bomb. Documents pack about ten to one.
	smallSize, maxRatio = 16 << 20, 500
	// openingCost counts towards MaxMarkup, so that a small part cannot be asked for without end.
	openingCost = 8 << 10
)

// A RefusalError is told to the user as it stands. Any other error is damage.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

// The refusals of a document that is past a limit.
const (
	ErrTooLarge RefusalError = "this document is too large when unpacked: the limits are 16 MB of text, and 256 MB of markup or 500 times the file's size, with less for one slide. Split it"
	ErrTooDeep  RefusalError = "this document's markup is nested more than 500 deep. Open it and save it again"
)

// Format names a kind of document in refusals.
type Format struct {
	// Name follows "is not", as in "a Word document".
	Name    string
	Program string
	// Old is the extension of the program's former format, if it had one, and New that of this format.
	Old, New string
}

// Foreign refuses a file of another kind.
func (f Format) Foreign() RefusalError {
	return RefusalError("this file is damaged or is not " + f.Name + ". If it is another kind of file, correct its extension")
}

// Encrypted refuses a file with a password.
func (f Format) Encrypted() RefusalError {
	return RefusalError("this document is encrypted with a password. Open it in " + f.Program + " and save a copy without one")
}

// Text opens a document and has write tell its story. It gives all of the text or an error.
func (f Format) Text(ctx context.Context, raw []byte, write func(*Archive, *prose.Story)) (documentapi.Text, error) {
	archive, err := f.open(ctx, raw)
	if err == nil {
		story := prose.New(func() { archive.Fail(ErrTooLarge) })
		if write(archive, story); archive.err == nil {
			return story.Text(), nil
		}
		err = archive.err
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, xmlscan.ErrLongToken):
		err = ErrTooLarge
	case errors.Is(err, xmlscan.ErrTooDeep):
		err = ErrTooDeep
	case !errors.As(err, new(RefusalError)):
		err = fmt.Errorf("this document is damaged (%w). Open it in %s and save it again", err, f.Program)
	}
	return documentapi.Text{}, err
}

func (f Format) open(ctx context.Context, raw []byte) (*Archive, error) {
	compound := bytes.HasPrefix(raw, []byte(filetype.Compound))
	switch {
	case compound && bytes.Contains(raw, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")):
		return nil, f.Encrypted()
	case compound && f.Old != "":
		return nil, RefusalError(fmt.Sprintf("this is the old %[1]s format (%[2]s), which Alcove cannot read. Open it in %[1]s and save it as %[3]s", f.Program, f.Old, f.New))
	case !bytes.HasPrefix(raw, []byte("PK")):
		return nil, f.Foreign()
	}
	return open(ctx, raw)
}

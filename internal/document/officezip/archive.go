// Package officezip is what the readers of zipped XML documents share: the archive, a walk over its XML, limits and refusals.
package officezip

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"

	"github.com/klauspost/compress/flate"

	"alcove/internal/document/officexml"
	"alcove/internal/document/xmlscan"
	"alcove/internal/platform/pace"
)

// Archive is the zip that a document is. It keeps its first error and from then on reads nothing, so every walk over it ends.
type Archive struct {
	ctx   context.Context
	pacer pace.Pacer
	files map[string]*zip.File
	names map[string]string // one copy of each name of an element or attribute
	// room is the markup that may still be unpacked. The others count towards maxElements and maxHeld.
	room     int64
	elements int
	held     int
	err      error
}

func open(ctx context.Context, raw []byte) (*Archive, error) {
	// archive/zip keeps every entry that it finds, whatever number the directory states.
	if bytes.Count(raw, []byte("PK\x01\x02")) > maxFiles {
		return nil, ErrTooLarge
	}
	packed, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, err
	}
	packed.RegisterDecompressor(zip.Deflate, flate.NewReader)
	a := &Archive{ctx: ctx, files: map[string]*zip.File{}, names: map[string]string{}}
	a.room = min(max(int64(len(raw))*maxRatio, smallSize), MaxMarkup)
	for _, file := range packed.File {
		a.files[officexml.PartKey(file.Name)] = file
	}
	return a, nil
}

// Fail ends the reading with an error, unless there is one already.
func (a *Archive) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Failed reports whether the reading has ended with an error.
func (a *Archive) Failed() bool { return a.err != nil }

// Try reads something that the document can do without, and reports whether that worked.
func (a *Archive) Try(read func()) bool {
	if a.err != nil {
		return false
	}
	read()
	worked := a.err == nil
	if a.ctx.Err() == nil && a.room >= 0 && a.elements <= maxElements && a.held <= maxHeld {
		a.err = nil
	}
	return worked
}

// Hold accounts for memory that is kept until the document is read.
func (a *Archive) Hold(size int) {
	if a.held += size; a.held > maxHeld {
		a.Fail(ErrTooLarge)
	}
}

// Has reports whether there is a part of that name.
func (a *Archive) Has(name string) bool { return a.files[officexml.PartKey(name)] != nil }

// Read calls visit at the start of a part's root element. It trusts the stated size, which archive/zip enforces.
func (a *Archive) Read(name string, visit func(r *Reader, root Element)) {
	file := a.files[officexml.PartKey(name)]
	if file == nil {
		a.Fail(fmt.Errorf("%.80q is missing", name))
	}
	if a.err != nil {
		return
	}
	size := min(file.UncompressedSize64, MaxMarkup)
	if a.room -= int64(size) + openingCost; a.room < 0 || size > smallSize && size/maxRatio > file.CompressedSize64 {
		a.Fail(ErrTooLarge)
		return
	}
	content, err := file.Open()
	if err != nil {
		a.Fail(err)
		return
	}
	r := &Reader{Archive: a, scanner: xmlscan.New(a.ctx, &a.pacer, content, int(size)+1), spaces: map[string]string{}}
	r.scanner.MaxDepth = MaxDepth
	// This goes on to the very end, where the checksum is tested.
	for root := range r.Children {
		visit(r, root)
	}
	a.Fail(content.Close())
}

// Tree reads a whole part into memory.
func (a *Archive) Tree(name string) (root *Node) {
	a.Read(name, func(r *Reader, e Element) { root = r.Tree(e) })
	return root
}

// Keep is Tree for a part that stays in memory until the document is read.
func (a *Archive) Keep(name string) (root *Node) {
	a.Read(name, func(r *Reader, e Element) { root = r.Keep(e) })
	return root
}

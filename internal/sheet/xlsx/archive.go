package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"alcove/internal/document/officexml"
	"alcove/internal/document/xmlscan"
	"alcove/internal/platform/pace"
	"alcove/internal/platform/unzip"
	"alcove/internal/sheet/cell"
)

// A part above smallPart that packs better than maxRatio is a zip bomb. Sheets pack about ten to one.
const smallPart, maxRatio = 32 << 20, 500

// An archive finds parts whatever their letter case, slashes or percent signs.
type archive struct {
	parts map[string]*zip.File
	pacer pace.Pacer
}

func openArchive(raw []byte) (*archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, fmt.Errorf("it is cut off or not a whole zip file (%w)", err)
	}
	reader.RegisterDecompressor(zip.Deflate, flate.NewReader)
	a := &archive{parts: map[string]*zip.File{}}
	for _, file := range reader.File {
		a.parts[officexml.PartKey(file.Name)] = file
	}
	return a, nil
}

func (a *archive) has(name string) bool { return a.parts[officexml.PartKey(name)] != nil }

// find goes by the declared size, which archive/zip holds the part to.
func (a *archive) find(name string, limit uint64) (*zip.File, error) {
	file := a.parts[officexml.PartKey(name)]
	if file == nil {
		return nil, fmt.Errorf("the part %s is missing", name)
	}
	size := file.UncompressedSize64
	if size > limit || size > smallPart && size/maxRatio > file.CompressedSize64 {
		return nil, fmt.Errorf("%w: %s unpacks to %d MB, and the limit is %d MB or %d times its packed size",
			cell.ErrTooLarge, name, size>>20, limit>>20, maxRatio)
	}
	return file, nil
}

// scan calls read at the start of a part's root element.
func (a *archive) scan(ctx context.Context, name string, limit uint64, read func(*scanner) error) error {
	file, err := a.find(name, limit)
	if err != nil {
		return err
	}
	source, err := unzip.Open(file)
	if err != nil {
		return fmt.Errorf("cannot unpack %s (%w)", name, err)
	}
	defer func() { _ = source.Close() }()
	s := &scanner{xmlscan.New(ctx, &a.pacer, source, int(file.UncompressedSize64)+1)}
	return s.document(func() error { return read(s) })
}

// A link is a relationship. Its kind is the last word of its type, which Strict files share.
type link struct{ id, kind, target string }

// links gives the relationships of a part, or of the package for "".
func (a *archive) links(ctx context.Context, from string) (links []link, err error) {
	dir, base := path.Split(from)
	name := dir + "_rels/" + base + ".rels"
	if !a.has(name) {
		return nil, nil
	}
	err = a.scan(ctx, name, smallPart, func(s *scanner) error {
		return s.each("Relationship", func() error {
			target := strings.ReplaceAll(string(s.Attribute("Target")), `\`, "/")
			if !path.IsAbs(target) {
				target = path.Join(dir, target)
			}
			links = append(links, link{string(s.Attribute("Id")), path.Base(string(s.Attribute("Type"))), target})
			return s.skip()
		})
	})
	return links, within(name, err)
}

// targetOf gives the part of a kind, or where that part usually is.
func targetOf(links []link, kind, usual string) string {
	for _, l := range links {
		if l.kind == kind {
			return l.target
		}
	}
	return usual
}

func within(place string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", place, err)
}

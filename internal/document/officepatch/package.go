// Package officepatch changes some parts of a zipped Word or Excel file. All other parts are copied without being unpacked.
package officepatch

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"alcove/internal/document/officexml"
	"alcove/internal/platform/unzip"
)

const (
	maxParts = 50_000
	// What unpacks to more than smallPart, and to maxRatio times its packed size, is a zip bomb.
	smallPart, maxRatio = 16 << 20, 500
	// sizesFollow is the flag of an entry whose sizes come after its content.
	sizesFollow = 0x8
	// firstDay is 1980-01-01, the date that Office gives every part.
	firstDay = 0x21
)

// The refusals of Open and Read.
var (
	ErrSigned   = errors.New("it is digitally signed, and any change would break the signature. Save a copy without the signature in Office, and change that")
	ErrTooLarge = errors.New("it is too large when unpacked")
)

// Package is an open file with the changes made so far. Parts are found whatever their letter case, slashes or percent signs.
type Package struct {
	parts   []*part
	byKey   map[string]*part
	comment string
	size    int
	// err is the first failure to keep the content types or the relationships true. Bytes reports it.
	err error
}

type part struct {
	name string
	// packed is nil for a new part, and content for one that is unchanged.
	packed  *zip.File
	content []byte
}

// Open reads the directory of a file.
func Open(raw []byte) (*Package, error) {
	// archive/zip keeps every entry that it finds, whatever number the directory states.
	if bytes.Count(raw, []byte("PK\x01\x02")) > maxParts {
		return nil, fmt.Errorf("%w: it has more than %d parts", ErrTooLarge, maxParts)
	}
	reader, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, fmt.Errorf("it is cut off or not a whole zip file (%w)", err)
	}
	reader.RegisterDecompressor(zip.Deflate, flate.NewReader)
	p := &Package{byKey: map[string]*part{}, comment: reader.Comment, size: len(raw)}
	var packedSize uint64
	for _, file := range reader.File {
		key := officexml.PartKey(file.Name)
		if packedSize += min(file.CompressedSize64, uint64(len(raw))+1); packedSize > uint64(len(raw)) {
			return nil, errors.New("it is damaged: its parts overlap. Open it in Office and save it again")
		}
		one := &part{name: file.Name, packed: file}
		if p.parts = append(p.parts, one); one.isDirectory() {
			continue
		}
		if p.byKey[key] != nil { // programs differ in which of the two they show
			return nil, fmt.Errorf("it is damaged: it has two parts named %.80q. Open it in Office and save it again", file.Name)
		}
		if strings.HasPrefix(key, "/_xmlsignatures/") && strings.HasSuffix(key, ".xml") {
			return nil, ErrSigned
		}
		p.byKey[key] = one
	}
	return p, nil
}

func (p *part) isDirectory() bool { return strings.HasSuffix(p.name, "/") }

// Has reports whether there is a part of that name.
func (p *Package) Has(name string) bool { return p.byKey[officexml.PartKey(name)] != nil }

// Names lists the parts in their order.
func (p *Package) Names() (names []string) {
	for _, one := range p.parts {
		if !one.isDirectory() {
			names = append(names, one.name)
		}
	}
	return names
}

// Read gives a part as it now stands, unless it unpacks to more than limit bytes. The caller must not change the result.
func (p *Package) Read(name string, limit int) ([]byte, error) {
	one := p.byKey[officexml.PartKey(name)]
	if one == nil {
		return nil, fmt.Errorf("the part %.80q is missing", name)
	}
	if one.content != nil {
		return one.content, nil
	}
	size := one.packed.UncompressedSize64
	if size > uint64(limit) || size > smallPart && size/maxRatio > one.packed.CompressedSize64 {
		return nil, fmt.Errorf("%w: %.80s has %d MB, and the limit is %d MB or %d times its packed size", ErrTooLarge, name, size>>20, limit>>20, maxRatio)
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	source, err := unzip.Open(one.packed)
	if err == nil {
		_, err = content.ReadFrom(source)
		err = errors.Join(err, source.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot unpack %.80s (%w)", name, err)
	}
	return content.Bytes(), nil
}

// Set gives a part new content. A part that is not there is appended, and is typed by its extension alone.
func (p *Package) Set(name string, content []byte) {
	key := officexml.PartKey(name)
	if p.byKey[key] == nil {
		p.byKey[key] = &part{name: strings.TrimPrefix(name, "/")}
		p.parts = append(p.parts, p.byKey[key])
	}
	if content == nil {
		content = []byte{}
	}
	p.byKey[key].content = content
}

func (p *Package) drop(name string) {
	key := officexml.PartKey(name)
	p.parts = slices.DeleteFunc(p.parts, func(one *part) bool { return one == p.byKey[key] })
	delete(p.byKey, key)
}

// Bytes gives the changed file. The same changes always give the same bytes.
func (p *Package) Bytes() ([]byte, error) {
	if p.err != nil {
		return nil, p.err
	}
	out := bytes.NewBuffer(make([]byte, 0, p.size+p.size/8))
	writer := zip.NewWriter(out)
	for _, one := range p.parts {
		if err := one.writeTo(writer); err != nil {
			return nil, fmt.Errorf("cannot copy %.80s (%w)", one.name, err)
		}
	}
	if err := errors.Join(writer.SetComment(p.comment), writer.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (p *part) writeTo(writer *zip.Writer) error {
	header := zip.FileHeader{Name: p.name, ModifiedDate: firstDay} //nolint:staticcheck // CreateRaw reads only the old field
	if p.packed != nil {
		header = p.packed.FileHeader
	}
	// The extra field may hold a zip64 record of the old place, and Office refuses a file in which one is out of step.
	header.Extra, header.ReaderVersion, header.Flags = nil, 20, header.Flags&^sizesFollow
	source, err := p.pack(&header)
	if err != nil {
		return err
	}
	target, err := writer.CreateRaw(&header)
	if err == nil {
		_, err = io.Copy(target, source)
	}
	return err
}

// pack gives the part as the zip holds it, and makes the header say so.
func (p *part) pack(header *zip.FileHeader) (io.Reader, error) {
	var packed bytes.Buffer
	switch {
	case p.isDirectory(): // some programs deflate its emptiness, which archive/zip cannot write
		header.Method = zip.Store
	case p.content == nil:
		return p.packed.OpenRaw()
	default:
		header.Method = zip.Deflate
		deflater, err := flate.NewWriter(&packed, levelFor(len(p.content)))
		if err != nil {
			return nil, err
		}
		if _, err := deflater.Write(p.content); err != nil {
			return nil, err
		}
		if err := deflater.Close(); err != nil {
			return nil, err
		}
	}
	header.CRC32, header.UncompressedSize64, header.CompressedSize64 = crc32.ChecksumIEEE(p.content), uint64(len(p.content)), uint64(packed.Len())
	return &packed, nil
}

// levelFor packs a large sheet quickly, since that is most of the time that a change to it takes.
func levelFor(size int) int {
	if size > 1<<20 {
		return flate.BestSpeed
	}
	return flate.DefaultCompression
}

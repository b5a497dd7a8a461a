package document

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"

	"alcove/internal/document/officexml"
)

// archive is the zip that a DOCX file is.
type archive struct {
	stopped  func() error
	files    map[string]*zip.File
	unpacked uint64
}

func openArchive(ctx context.Context, raw []byte) (*archive, error) {
	if !bytes.HasPrefix(raw, []byte("PK")) {
		return nil, errNotWord
	}
	packed, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, err
	}
	files := map[string]*zip.File{}
	for _, file := range packed.File {
		files[officexml.PartKey(file.Name)] = file
	}
	return &archive{stopped: ctx.Err, files: files}, nil
}

// unpack gives a part to use. It trusts the stated size, which archive/zip enforces.
func (a *archive) unpack(name string, limit uint64, use func(*xml.Decoder) error) error {
	file := a.files[officexml.PartKey(name)]
	if file == nil {
		return fmt.Errorf("%.80q is missing", name)
	}
	if a.unpacked += file.UncompressedSize64; file.UncompressedSize64 > limit || a.unpacked > maxMarkup {
		return errTooLarge
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	buffered := bufio.NewReader(content)
	if err = use(xml.NewDecoder(buffered)); err == nil {
		// The checksum is tested only at the very end.
		_, err = io.Copy(io.Discard, buffered)
	}
	return errors.Join(err, content.Close())
}

func (a *archive) decode(name string, into any) error {
	return a.unpack(name, maxDefinitions, func(decoder *xml.Decoder) error { return decoder.Decode(into) })
}

// part is one file of the archive, with what it refers to.
type part struct {
	name      string
	relations []relation
	targets   map[string]string // by id
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// part reads a part's relationships. The empty name stands for the archive itself.
func (a *archive) part(name string) (part, error) {
	var list struct{ Relationship []relation }
	directory, base := path.Split(name)
	if listName := directory + "_rels/" + base + ".rels"; a.files[officexml.PartKey(listName)] != nil {
		if err := a.decode(listName, &list); err != nil {
			return part{}, err
		}
	}
	targets := map[string]string{}
	for _, one := range list.Relationship {
		targets[one.ID] = one.Target
	}
	return part{name, list.Relationship, targets}, nil
}

// related names the parts of one kind. Only the end of a type is the same in Strict files.
func (p part) related(kind string) (names []string) {
	for _, one := range p.relations {
		switch {
		case path.Base(one.Type) != kind:
		case path.IsAbs(one.Target):
			names = append(names, one.Target)
		default:
			names = append(names, path.Join(path.Dir(p.name), one.Target))
		}
	}
	return names
}

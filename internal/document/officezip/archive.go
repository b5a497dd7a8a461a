// Package officezip is what the readers of zipped XML documents share: the archive, its limits, and refusals.
package officezip

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"

	"alcove/internal/document/officexml"
)

// Archive is the zip that a document is.
type Archive struct {
	files    map[string]*zip.File
	unpacked uint64
}

// Open reads the list of a zip's files.
func Open(raw []byte) (*Archive, error) {
	packed, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, err
	}
	files := map[string]*zip.File{}
	for _, file := range packed.File {
		files[officexml.PartKey(file.Name)] = file
	}
	return &Archive{files: files}, nil
}

// Unpack gives a part to use. It trusts the stated size, which archive/zip enforces.
func (a *Archive) Unpack(name string, limit uint64, use func(*xml.Decoder) error) error {
	file := a.files[officexml.PartKey(name)]
	if file == nil {
		return fmt.Errorf("%.80q is missing", name)
	}
	if a.unpacked += file.UncompressedSize64; file.UncompressedSize64 > limit || a.unpacked > MaxMarkup {
		return ErrTooLarge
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

// Decode unmarshals a part.
func (a *Archive) Decode(name string, into any) error {
	return a.Unpack(name, maxDefinitions, func(decoder *xml.Decoder) error { return decoder.Decode(into) })
}

// Part is one file of the archive, with what it refers to.
type Part struct {
	Name      string
	relations []relation
	Targets   map[string]string // by id
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// Part reads a part's relationships. The empty name stands for the archive itself.
func (a *Archive) Part(name string) (Part, error) {
	var list struct{ Relationship []relation }
	directory, base := path.Split(name)
	if listName := directory + "_rels/" + base + ".rels"; a.files[officexml.PartKey(listName)] != nil {
		if err := a.Decode(listName, &list); err != nil {
			return Part{}, err
		}
	}
	targets := map[string]string{}
	for _, one := range list.Relationship {
		targets[one.ID] = one.Target
	}
	return Part{name, list.Relationship, targets}, nil
}

// Related names the parts of one kind. Only the end of a type is the same in Strict files.
func (p Part) Related(kind string) (names []string) {
	for _, one := range p.relations {
		switch {
		case path.Base(one.Type) != kind:
		case path.IsAbs(one.Target):
			names = append(names, one.Target)
		default:
			names = append(names, path.Join(path.Dir(p.Name), one.Target))
		}
	}
	return names
}

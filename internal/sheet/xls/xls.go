// Package xls reads the binary workbooks of Excel 97 to 2003 (BIFF8) and of Excel 5 and 95 (BIFF5).
package xls

import (
	"errors"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"alcove/internal/sheet/cell"
)

// ErrEncrypted is not cell.ErrPassword, because asking for the password would not help.
var ErrEncrypted = errors.New("it is password-protected in the old .xls way, which cannot be read; save it as .xlsx, or without the password")

var errTooOld = errors.New("it is in the format of Excel 4 or older, which cannot be read; save it again as .xlsx")

const (
	versionBIFF5 = 0x0500
	versionBIFF8 = 0x0600
	kindGlobals  = 0x0005
)

// Source is an open workbook. Its sheets are parsed when they are asked for.
type Source struct {
	stream   []byte
	biff8    bool
	date1904 bool
	codePage encoding.Encoding
	sheets   []cell.Sheet
	starts   []int // of each sheet in the stream
	bounds   []int // the same in ascending order, with the end of the stream
	shared   []string
	styles   []int // the number format of each XF record
	codes    map[int]string
	formats  map[int]cell.Format
	layouts  map[int]cell.Layout
}

// Open reads the part of the workbook that all sheets share.
func Open(raw []byte) (*Source, error) {
	stream, err := workbookStream(raw)
	if err != nil {
		return nil, err
	}
	s := &Source{stream: stream, codePage: charmap.Windows1252, codes: map[int]string{}, formats: map[int]cell.Format{}, layouts: map[int]cell.Layout{}}
	if err := s.readGlobals(); err != nil {
		return nil, err
	}
	if len(s.sheets) == 0 {
		return nil, errors.New("it has no worksheets, only charts or macros")
	}
	for _, id := range s.styles {
		if _, parsed := s.formats[id]; !parsed {
			s.formats[id] = cell.ParseFormat(id, s.codes[id])
		}
	}
	s.bounds = append(slices.Clone(s.starts), len(stream))
	slices.Sort(s.bounds)
	if len(slices.Compact(s.bounds)) <= len(s.starts) {
		return nil, damaged("two sheets are in the same place")
	}
	return s, nil
}

// Sheets lists the worksheets, hidden ones included.
func (s *Source) Sheets() []cell.Sheet { return slices.Clone(s.sheets) }

// Layout gives the merged ranges and hidden rows that Rows found.
func (s *Source) Layout(sheet int) cell.Layout { return s.layouts[sheet] }

func (s *Source) readGlobals() error {
	r, rest, err := cutRecord(s.stream)
	if err != nil {
		return err
	}
	if !isBareStream(s.stream) {
		return damaged("its first record is missing")
	}
	version, kind := r.u16(), r.u16()
	if r.id != idBOF || version != versionBIFF5 && version != versionBIFF8 {
		return errTooOld
	}
	if kind != kindGlobals {
		return errors.New("it is a bare sheet or a workspace, not a workbook; open it in a spreadsheet program and save it as .xlsx")
	}
	s.biff8 = version == versionBIFF8
	for r.id != idEOF {
		if r, rest, err = cutRecord(rest); err != nil {
			return err
		}
		if err := s.readGlobal(&r); err != nil {
			return err
		}
		if r.short {
			return damaged("a record of type %#04x is cut short", r.id)
		}
	}
	return nil
}

func (s *Source) readGlobal(r *record) (err error) {
	switch r.id {
	case idFilePass:
		return ErrEncrypted
	case idBOF:
		return damaged("its list of sheets has no end")
	case idCodePage:
		if !s.biff8 {
			s.codePage, err = codePage(r.u16())
		}
	case idDate1904:
		s.date1904 = r.u16() != 0
	case idFormat:
		id, length := r.u16(), r.u8()
		if s.biff8 {
			length |= r.u8() << 8
		}
		s.codes[id] = s.text(r, length)
	case idXF:
		r.skip(2)
		s.styles = append(s.styles, r.u16())
	case idBoundSheet:
		return s.readSheetEntry(r)
	case idSST:
		s.readSharedStrings(r)
	}
	return err
}

func (s *Source) readSheetEntry(r *record) error {
	const worksheet, visibilityBits = 0, 0x03
	start, visibility, kind := int(r.u32()), r.u8(), r.u8()
	name := s.text(r, r.u8())
	if kind != worksheet {
		return nil
	}
	if start >= len(s.stream) {
		return damaged("sheet %q is missing", name)
	}
	s.sheets = append(s.sheets, cell.Sheet{Name: name, Hidden: visibility&visibilityBits != 0})
	s.starts = append(s.starts, start)
	return nil
}

// readSharedStrings ignores the stated counts, which some programs get wrong. A string that is
// truly missing is noticed by the cell that wants it.
func (s *Source) readSharedStrings(r *record) {
	r.skip(8)
	for !r.exhausted() && !r.short {
		s.shared = append(s.shared, r.unicodeText(r.u16()))
	}
}

func (s *Source) text(r *record, length int) string {
	if s.biff8 {
		return r.unicodeText(length)
	}
	return r.legacyText(length, s.codePage)
}

package xls

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf16"

	"alcove/internal/workspace/filetype"
)

// pack lays values out in little-endian order. An int takes two bytes.
func pack(values ...any) []byte {
	var out []byte
	for _, value := range values {
		switch v := value.(type) {
		case int:
			out = little.AppendUint16(out, uint16(v))
		case string:
			out = append(out, v...)
		default:
			var err error
			if out, err = binary.Append(out, little, v); err != nil {
				panic(err)
			}
		}
	}
	return out
}

func rec(id int, values ...any) []byte {
	data := pack(values...)
	return pack(id, len(data), data)
}

func wide(text string) []byte {
	units := utf16.Encode([]rune(text))
	return pack(len(units), byte(wideText), units)
}

func substream(version, kind int, records ...[]byte) []byte {
	return slices.Concat(rec(idBOF, version, kind, 0, 0), slices.Concat(records...), rec(idEOF))
}

type testSheet struct {
	name             string
	visibility, kind byte
	records          [][]byte
}

func book(version int, globals [][]byte, sheets ...testSheet) []byte {
	head := func(start int) (records [][]byte, bodies []byte) {
		records = slices.Clone(globals)
		for _, s := range sheets {
			name := pack(byte(len(s.name)), s.name)
			if version == versionBIFF8 {
				name = slices.Insert(name, 1, 0)
			}
			records = append(records, rec(idBoundSheet, uint32(start+len(bodies)), s.visibility, s.kind, name))
			bodies = append(bodies, substream(version, 0x10, s.records...)...)
		}
		return records, bodies
	}
	records, _ := head(0)
	records, bodies := head(len(substream(version, kindGlobals, records...)))
	return append(substream(version, kindGlobals, records...), bodies...)
}

func oneSheet(globals [][]byte, records ...[]byte) []byte {
	return book(versionBIFF8, globals, testSheet{name: "S", records: records})
}

// sharedStrings writes a table in parts of about size bytes. Each piece of a string is as narrow
// as its characters allow, and every other string has formatting runs and phonetic data.
func sharedStrings(texts []string, size int) []byte {
	parts := [][]byte{pack(uint32(len(texts)), uint32(len(texts)))}
	write := func(values ...any) { parts[len(parts)-1] = append(parts[len(parts)-1], pack(values...)...) }
	breakIfFull := func() {
		if len(parts[len(parts)-1]) >= size {
			parts = append(parts, nil)
		}
	}
	for i, text := range texts {
		units := utf16.Encode([]rune(text))
		breakIfFull()
		write(len(units))
		flags, sizes := byte(0), []byte{}
		if i%2 == 1 {
			flags, sizes = richText|phoneticText, pack(1, uint32(3))
		}
		for {
			piece := units[:min(size, len(units))]
			if slices.ContainsFunc(piece, func(u uint16) bool { return u > 0xFF }) {
				write(flags|wideText, sizes, piece)
			} else {
				write(flags, sizes)
				for _, unit := range piece {
					write(byte(unit))
				}
			}
			if units = units[len(piece):]; len(units) == 0 {
				break
			}
			parts, flags, sizes = append(parts, nil), 0, []byte{}
		}
		for range i % 2 * 7 {
			breakIfFull()
			write(byte(0xEE))
		}
	}
	out := rec(idSST, parts[0])
	for _, part := range parts[1:] {
		out = append(out, rec(idContinue, part)...)
	}
	return out
}

const (
	sectorSize = 512
	endOfChain = uint32(0xFFFFFFFE)
	nothing    = uint32(0xFFFFFFFF)
)

// contained wraps a stream of up to 63 KB: a header, the sector table, the directory, the data.
func contained(name string, stream []byte) []byte {
	pad := func(data []byte, size int, filler byte) []byte {
		return slices.Concat(data, bytes.Repeat([]byte{filler}, size-len(data)))
	}
	entry := func(name string, kind byte, child, start uint32, size int) []byte {
		return pack(pad(pack(utf16.Encode([]rune(name))), 64, 0), 2*len(name)+2, kind, byte(1),
			nothing, nothing, child, make([]byte, 36), start, uint64(size))
	}
	sectors := max(8, len(stream)/sectorSize+1)
	table := pack(uint32(0xFFFFFFFD), endOfChain)
	for i := 1; i < sectors; i++ {
		table = append(table, pack(uint32(2+i))...)
	}
	header := pack(filetype.Compound, make([]byte, 16), 0x3E, 3, 0xFFFE, 9, 6, make([]byte, 10),
		[]uint32{1, 1, 0, 4096, endOfChain, 0, endOfChain, 0, 0})
	return slices.Concat(
		pad(header, sectorSize, 0xFF),
		pad(pack(table, endOfChain), sectorSize, 0xFF),
		pad(pack(entry("Root Entry", 5, 1, endOfChain, 0), entry(name, 2, nothing, 2, sectors*sectorSize)), sectorSize, 0),
		pad(stream, sectors*sectorSize, 0))
}

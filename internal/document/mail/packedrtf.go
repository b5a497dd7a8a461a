package mail

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"alcove/internal/document/prose"
)

// rtfPreface is what the window of [MS-OXRTFCP] holds at the start.
const rtfPreface = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor MS Sans SerifSymbolArial` +
	`Times New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" + `\par \pard\plain\f0\fs20\b\i\u\tab\tx`

var errPackedRTF = errors.New("its formatted text does not unpack")

// unpackRTF undoes Outlook's compression of a body.
func unpackRTF(packed []byte) ([]byte, error) {
	const headSize, windowSize = 16, 4096
	if len(packed) < headSize {
		return nil, errPackedRTF
	}
	size, sum := binary.LittleEndian.Uint32(packed[4:]), binary.LittleEndian.Uint32(packed[12:])
	rest := packed[headSize:]
	if string(packed[8:12]) == "MELA" {
		return rest, nil
	}
	rest = rest[:min(uint64(len(rest)), uint64(binary.LittleEndian.Uint32(packed)-(headSize-4)))]
	if string(packed[8:12]) != "LZFu" || checksum(rest) != sum || size > prose.MaxText {
		return nil, errPackedRTF
	}
	var window [windowSize]byte
	var out []byte
	end := copy(window[:], rtfPreface)
	put := func(b byte) { out, window[end], end = append(out, b), b, (end+1)%windowSize }
	// Each bit of a byte of flags tells a literal from a reference. A bit above them marks when they run out.
	for flags := 1; len(rest) > 0 && len(out) <= int(size); {
		switch {
		case flags == 1:
			flags, rest = int(rest[0])|0x100, rest[1:]
			continue
		case flags&1 == 0:
			put(rest[0])
			rest = rest[1:]
		case len(rest) < 2:
			return nil, errPackedRTF
		default:
			reference := int(binary.BigEndian.Uint16(rest))
			if rest = rest[2:]; reference>>4 == end {
				return out, nil
			}
			for i := range reference&0xF + 2 {
				put(window[(reference>>4+i)%windowSize])
			}
		}
		flags >>= 1
	}
	if len(out) != int(size) {
		return nil, errPackedRTF
	}
	return out, nil
}

// checksum is the usual CRC without its inversions.
func checksum(data []byte) uint32 { return ^crc32.Update(^uint32(0), crc32.IEEETable, data) }

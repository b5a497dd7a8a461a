package search

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"alcove/internal/index/search/trigram"
)

// shardMark starts a shard. Its last byte is the format version, which also covers how text is decoded and signed.
const shardMark = "alcove-index\x03"

// fixedSize is the size of a record's numbers.
const fixedSize = 8 + 8 + 1 + 4 + 4 + 4

// notUTF8Flag is added to the number of a reason.
const notUTF8Flag = 0x80

// storedReasons gives each reason its number.
var storedReasons = [...]Reason{"", Binary, Document}

// encodeShard writes the mark, the records, and a CRC-32 of both. A record is, in little-endian order: size, time,
// reason, the sizes of its text, path and signature, and then the path and the signature.
func encodeShard(records []*record) []byte {
	size := len(shardMark) + crc32.Size
	for _, one := range records {
		size += fixedSize + len(one.path) + len(one.signature)
	}
	out := append(make([]byte, 0, size), shardMark...)
	for _, one := range records {
		out = binary.LittleEndian.AppendUint64(out, uint64(one.size))
		out = binary.LittleEndian.AppendUint64(out, uint64(one.modified))
		for number, reason := range storedReasons {
			if reason == one.reason {
				out = append(out, byte(number))
			}
		}
		if one.notUTF8 {
			out[len(out)-1] |= notUTF8Flag
		}
		for _, size := range [...]int{one.textSize, len(one.path), len(one.signature)} {
			out = binary.LittleEndian.AppendUint32(out, uint32(size))
		}
		out = append(append(out, one.path...), one.signature...)
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out))
}

// decodeShard gives no records if the shard is damaged or of another version. Signatures share its memory.
func decodeShard(shard []byte) (records []record) {
	end := len(shard) - crc32.Size
	if end < len(shardMark) || !bytes.HasPrefix(shard, []byte(shardMark)) ||
		crc32.ChecksumIEEE(shard[:end]) != binary.LittleEndian.Uint32(shard[end:]) {
		return nil
	}
	for rest := shard[len(shardMark):end]; len(rest) > 0; {
		if len(rest) < fixedSize || int(rest[16]&^notUTF8Flag) >= len(storedReasons) {
			return nil
		}
		pathEnd := fixedSize + int64(binary.LittleEndian.Uint32(rest[21:]))
		signatureEnd := pathEnd + int64(binary.LittleEndian.Uint32(rest[25:]))
		if signatureEnd > int64(len(rest)) {
			return nil
		}
		one := record{
			path: string(rest[fixedSize:pathEnd]), reason: storedReasons[rest[16]&^notUTF8Flag], notUTF8: rest[16]&notUTF8Flag != 0,
			size: int64(binary.LittleEndian.Uint64(rest)), modified: int64(binary.LittleEndian.Uint64(rest[8:])),
			textSize: int(binary.LittleEndian.Uint32(rest[17:])), signature: trigram.Signature(rest[pathEnd:signatureEnd]),
		}
		if !one.signature.Describes(one.textSize) {
			return nil
		}
		records, rest = append(records, one), rest[signatureEnd:]
	}
	return records
}

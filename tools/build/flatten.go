package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	wasmHeaderSize = 8
	dataSection    = 11
	opConst, opEnd = 0x41, 0x0b
)

// flattenData joins a module's data segments into one. Go's linker starts a new segment at each run of
// zeros, and their 90,000 addresses take 150 KB of the download where the zeros take next to none.
func flattenData(module []byte) ([]byte, error) {
	flat, rest := slices.Clone(module[:wasmHeaderSize]), bytes.NewBuffer(module[wasmHeaderSize:])
	for rest.Len() > 0 {
		id := rest.Next(1)[0]
		content, err := sized(rest)
		if err == nil && id == dataSection {
			content, err = joinSegments(bytes.NewBuffer(content))
		}
		if err != nil {
			return nil, fmt.Errorf("section %d: %w", id, err)
		}
		flat = appendSized(append(flat, id), content)
	}
	return flat, nil
}

var errSegment = errors.New("a data segment is not of the form that Go's linker writes")

func joinSegments(section *bytes.Buffer) ([]byte, error) {
	count, err := binary.ReadUvarint(section)
	if err != nil {
		return nil, err
	}
	var memory []byte
	for range count {
		if !bytes.Equal(section.Next(2), []byte{0, opConst}) {
			return nil, errSegment
		}
		address, err := binary.ReadUvarint(section)
		if err != nil || !bytes.Equal(section.Next(1), []byte{opEnd}) {
			return nil, errSegment
		}
		data, err := sized(section)
		if err != nil {
			return nil, err
		}
		memory = append(memory, make([]byte, max(int(address)+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	oneSegmentAtZero := []byte{1, 0, opConst, 0, opEnd}
	return appendSized(oneSegmentAtZero, memory), nil
}

func sized(from *bytes.Buffer) ([]byte, error) {
	size, err := binary.ReadUvarint(from)
	if err != nil || size > uint64(from.Len()) {
		return nil, io.ErrUnexpectedEOF
	}
	return from.Next(int(size)), nil
}

func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
)

// tablesMagic starts what Go's runtime knows about each function. The two types below follow runtime/symtab.go.
const tablesMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// tablesHeader is the runtime's pcHeader. Its offsets count from the magic.
type tablesHeader struct {
	Magic, FunctionCount, FileCount, Unused uint64
	Names, Units, Files, Runs, Functions    uint64
}

// funcRecord is the runtime's _func. The offsets of ExtraCount more tables of runs follow it.
type funcRecord struct {
	Entry, Name, Args, DeferReturn uint32
	FrameSizes, Files, Lines       uint32 // offsets of tables of runs; zero for none
	ExtraCount, Unit, StartLine    uint32
	Flags                          uint32
}

var errTables = errors.New("the function tables are not of the form that Go 1.26 writes; build with that version, or adapt tables.go")

// trimTables rewrites a flattened module's function tables in place, which takes 100 KB off the download. A crash
// report still names every function, and gives files and lines for Alcove's own.
func trimTables(module []byte) error {
	start := bytes.Index(module, []byte(tablesMagic))
	if start < 0 || start != bytes.LastIndex(module, []byte(tablesMagic)) {
		return errTables
	}
	tables := module[start:]
	var header tablesHeader
	if _, err := binary.Decode(tables, binary.LittleEndian, &header); err != nil {
		return errTables
	}
	names, functions := tables[header.Names:header.Units], tables[header.Functions:]
	runs := runPacker{old: tables[header.Runs:header.Functions], packed: []byte{0}, offsets: map[string]uint32{}}
	for i := range header.FunctionCount {
		// The index holds two words for each function: its entry, and where its record is.
		record := functions[binary.LittleEndian.Uint32(functions[8*i+4:]):]
		if err := trimRecord(record, names, &runs); err != nil {
			return err
		}
	}
	if runs.broken || len(runs.packed) > len(runs.old) {
		return errTables
	}
	clear(runs.old)
	copy(runs.old, runs.packed)
	return nil
}

func trimRecord(record, names []byte, runs *runPacker) error {
	var f funcRecord
	size, err := binary.Decode(record, binary.LittleEndian, &f)
	if err != nil {
		return errTables
	}
	if name, _, _ := bytes.Cut(names[f.Name:], []byte{0}); !isOwnFunction(string(name)) {
		f.Files, f.Lines, f.Unit, f.StartLine = 0, 0, 0, 0
	}
	f.FrameSizes, f.Files, f.Lines = runs.move(f.FrameSizes), runs.move(f.Files), runs.move(f.Lines)
	for i := range int(f.ExtraCount) {
		slot, moved := record[size+4*i:], uint32(0)
		if i > 0 { // the first says where a signal may interrupt the function, and wasm has no signals
			moved = runs.move(binary.LittleEndian.Uint32(slot))
		}
		binary.LittleEndian.PutUint32(slot, moved)
	}
	_, err = binary.Encode(record, binary.LittleEndian, f)
	return err
}

func isOwnFunction(name string) bool {
	return strings.HasPrefix(name, "alcove/") || strings.HasPrefix(name, "main.")
}

// A runPacker collects the tables of runs that are still used, each once. Such a table gives a value for every place
// in a function, as pairs of a change and a length. A change of zero ends it, except in the first pair.
type runPacker struct {
	old, packed []byte
	offsets     map[string]uint32
	broken      bool
}

// move gives a table's new offset.
func (p *runPacker) move(offset uint32) uint32 {
	if offset == 0 {
		return 0
	}
	table, err := openEnded(bytes.NewBuffer(p.old[offset:]))
	p.broken = p.broken || err != nil
	if _, known := p.offsets[string(table)]; !known {
		p.offsets[string(table)] = uint32(len(p.packed))
		p.packed = append(p.packed, table...)
	}
	return p.offsets[string(table)]
}

// openEnded reads a table, and lets its last run go on past the function's end, where nothing is ever looked up.
// Functions that differ only in length can then share it.
func openEnded(from *bytes.Buffer) ([]byte, error) {
	const longRun = 1<<14 - 1 // the most that two bytes hold
	var table []byte
	change, err := binary.ReadUvarint(from)
	for last := false; !last; {
		length, lengthErr := binary.ReadUvarint(from)
		next, nextErr := binary.ReadUvarint(from)
		if err := errors.Join(err, lengthErr, nextErr); err != nil {
			return nil, err
		}
		if last = next == 0; last {
			length = max(length, longRun)
		}
		table, change = binary.AppendUvarint(binary.AppendUvarint(table, change), length), next
	}
	return append(table, 0), nil
}

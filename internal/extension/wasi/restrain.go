package wasi

import (
	"encoding/binary"
	"errors"
)

const (
	tableSection = 4
	codeSection  = 10

	maxTables    = 8
	maxTableSize = 1 << 20
	// maxLocals is what browsers allow a function.
	maxLocals = 50_000
)

var (
	errMalformed = errors.New("it is damaged or cut short")
	errOversized = errors.New("it declares too many tables, table entries or local variables")
)

// restrain closes two gaps in wazero's limits. Tables, which lie outside a guest's memory, get a greatest size. And as
// wazero looks for a stop only in loops, each function gets an empty one: recursion alone could hang the process.
func restrain(code []byte) ([]byte, error) {
	in := &reader{rest: code}
	out := append(make([]byte, 0, len(code)+len(code)/16), in.take(8)...)
	for len(in.rest) > 0 {
		id := in.take(1)[0]
		section := &reader{rest: in.take(in.number())}
		content := section.rest
		if id == tableSection {
			content = capTables(section)
		} else if id == codeSection && !inTab {
			content = addLoops(section)
		}
		out = append(binary.AppendUvarint(append(out, id), uint64(len(content))), content...)
		in.fail(section.err)
	}
	return out, in.err
}

func capTables(in *reader) []byte {
	count := in.number()
	if count > maxTables {
		in.fail(errOversized)
	}
	out := binary.AppendUvarint(nil, count)
	for ; count > 0 && in.err == nil; count-- {
		kind, hasMost, least, most := in.number(), in.number(), in.number(), uint64(maxTableSize)
		if hasMost == 1 {
			most = min(most, in.number())
		}
		if least > maxTableSize {
			in.fail(errOversized)
		}
		for _, field := range []uint64{kind, 1, least, most} {
			out = binary.AppendUvarint(out, field)
		}
	}
	return out
}

func addLoops(in *reader) []byte {
	const emptyLoop = "\x03\x40\x0b"
	count := in.number()
	out := binary.AppendUvarint(nil, count)
	for ; count > 0 && in.err == nil; count-- {
		whole := in.take(in.number())
		body, locals := &reader{rest: whole}, uint64(0)
		for groups := body.number(); groups > 0 && body.err == nil; groups-- {
			locals += body.number()
			if body.take(1); locals > maxLocals {
				body.fail(errOversized)
			}
		}
		out = binary.AppendUvarint(out, uint64(len(whole)+len(emptyLoop)))
		out = append(append(append(out, whole[:len(whole)-len(body.rest)]...), emptyLoop...), body.rest...)
		in.fail(body.err)
	}
	return out
}

// reader keeps its first error, and gives nothing after it.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if err != nil && r.err == nil {
		r.rest, r.err = nil, err
	}
}

func (r *reader) take(size uint64) (taken []byte) {
	if size > uint64(len(r.rest)) {
		r.fail(errMalformed)
		return nil
	}
	taken, r.rest = r.rest[:size], r.rest[size:]
	return taken
}

func (r *reader) number() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value >= 1<<32 {
		r.fail(errMalformed)
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

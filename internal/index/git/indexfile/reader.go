package indexfile

import "strings"

// reader consumes a string. Past the end it gives zero values and sets failed.
type reader struct {
	rest   string
	failed bool
}

func (r *reader) take(n int) (taken string) {
	if n < 0 || n > len(r.rest) {
		r.rest, r.failed = "", true
		return ""
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

// number reads up to four bytes, the highest first.
func (r *reader) number(size int) (value uint32) {
	taken := r.take(size)
	for i := range len(taken) {
		value = value<<8 | uint32(taken[i])
	}
	return value
}

// until gives what precedes the next end byte, and consumes that too.
func (r *reader) until(end byte) string {
	taken := r.take(strings.IndexByte(r.rest, end))
	r.take(1)
	return taken
}

// varint reads git's offset encoding, in which each continuation also adds one.
func (r *reader) varint() (value int) {
	for range 4 {
		next := r.number(1)
		if value = value<<7 | int(next&0x7f); next&0x80 == 0 {
			return value
		}
		value++
	}
	r.failed = true
	return 0
}

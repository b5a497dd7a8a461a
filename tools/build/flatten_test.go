package main

import (
	"testing"
)

const wasmHeader = "\x00asm\x01\x00\x00\x00"

func TestFlattenDataKeepsEveryByteAtItsAddress(t *testing.T) {
	const memory, custom = "\x05\x03\x01\x00\x01", "\x00\x02\x01n"
	split := wasmHeader + memory + "\x0b\x0e\x02" + "\x00\x41\x07\x0b\x01c" + "\x00\x41\x02\x0b\x02ab" + custom
	want := wasmHeader + memory + "\x0b\x0e\x01" + "\x00\x41\x00\x0b\x08\x00\x00ab\x00\x00\x00c" + custom
	if got, err := flattenData([]byte(split)); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestFlattenDataRefusesWhatItDoesNotKnow(t *testing.T) {
	for name, section := range map[string]string{
		"cut short": "\x0b\x09\x01",
		"passive":   "\x0b\x04\x01\x01\x01a",
	} {
		if _, err := flattenData([]byte(wasmHeader + section)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

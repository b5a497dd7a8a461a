package module

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"unicode/utf8"
)

// Message is a request or a reply: JSON, and then the bodies that were taken out of it, in order. A body is a []byte,
// or a string that JSON would spoil because it is not UTF-8. static/host/module-message.js is the same for JavaScript.
type Message [][]byte

// marker stands in the JSON where a body belongs. It is how JSON spells a []byte of one zero.
const marker = "AA=="

var errMalformed = errors.New("a module's message is malformed; reload the page")

// encode takes a pointer to a value that it may change. What the value's slices hold is left alone.
func encode(value any) (message Message, err error) {
	message = Message{nil}
	walk(reflect.ValueOf(value).Elem(), true, func(leaf reflect.Value) {
		switch {
		case leaf.Kind() == reflect.Slice:
			message = append(message, leaf.Slice3(0, leaf.Len(), leaf.Len()).Bytes())
			leaf.SetBytes([]byte{0})
		case leaf.String() == marker || !utf8.ValidString(leaf.String()):
			message = append(message, []byte(leaf.String()))
			leaf.SetString(marker)
		}
	})
	message[0], err = json.Marshal(value)
	return message, err
}

// decode undoes encode. The value shares the bodies' memory.
func decode(message Message, value any) error {
	if len(message) == 0 {
		return errMalformed
	}
	if err := json.Unmarshal(message[0], value); err != nil {
		return err
	}
	if len(message) == 1 && !bytes.Contains(message[0], []byte(marker)) {
		return nil // there is nothing to walk for
	}
	used := 1
	walk(reflect.ValueOf(value).Elem(), false, func(leaf reflect.Value) {
		isText := leaf.Kind() == reflect.String
		switch {
		case isText && leaf.String() != marker:
			return
		case used >= len(message):
		case isText:
			leaf.SetString(string(message[used]))
		default:
			leaf.SetBytes(message[used])
		}
		used++
	})
	if used != len(message) {
		return errMalformed
	}
	return nil
}

// walk visits each string and []byte that is not empty, through structs and slices. Maps and pointers are left to
// JSON. With clone it replaces each slice on its way by a copy.
func walk(v reflect.Value, clone bool, visit func(leaf reflect.Value)) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				walk(v.Field(i), clone, visit)
			}
		}
	case kind != reflect.String && kind != reflect.Slice || v.Len() == 0 || !v.CanSet():
	case kind == reflect.String || v.Type() == reflect.TypeFor[[]byte]():
		visit(v)
	default:
		if clone {
			v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		}
		for i := range v.Len() {
			walk(v.Index(i), clone, visit)
		}
	}
}

// A frame is a message as one run of bytes, for the way to a worker: each part after its length.
const lengthSize = 4

// FrameSize is how many bytes WriteFrame writes.
func (m Message) FrameSize() (size int) {
	for _, part := range m {
		size += lengthSize + len(part)
	}
	return size
}

// WriteFrame writes the parts from where they are, so that a large body is copied only to its destination.
func (m Message) WriteFrame(w io.Writer) error {
	for _, part := range m {
		for _, piece := range [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(len(part))), part} {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// ParseFrame undoes WriteFrame. The message shares the frame's memory.
func ParseFrame(frame []byte) (message Message, err error) {
	for len(frame) > 0 {
		if len(frame) < lengthSize {
			return nil, errMalformed
		}
		size, rest := int64(binary.LittleEndian.Uint32(frame)), frame[lengthSize:]
		if size > int64(len(rest)) {
			return nil, errMalformed
		}
		message, frame = append(message, rest[:size:size]), rest[size:]
	}
	return message, nil
}

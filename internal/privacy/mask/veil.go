package mask

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Veil is one file with markers in place of its secrets. A change is made to the veiled bytes, where no guess at a
// value can match, and Lift then puts the values back. A nil Veil hides nothing.
type Veil struct {
	// Raw is the veiled file, in the file's own encoding.
	Raw []byte

	set    *Set
	name   string
	order  byteOrder // nil unless UTF-16
	hidden map[string]hidden
}

type hidden struct {
	value string
	raw   []byte
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// Veil hides a file's secrets, or only the added values if the user has revealed it. It gives nil if there are none.
func (s *Set) Veil(name string, raw []byte, revealed bool) *Veil {
	if s == nil {
		return nil
	}
	v := &Veil{set: s, name: name, order: orderOf(raw), hidden: map[string]hidden{}}
	text := v.decode(raw)
	if strings.IndexByte(text, 0) >= 0 {
		return nil // nobody is shown a binary file's bytes
	}
	places := s.places(name, text, revealed)
	if len(places) == 0 {
		return nil
	}
	read, copied := 0, 0
	for _, one := range places {
		start := copied + v.size(text[read:one.start])
		end := start + v.size(text[one.start:one.end])
		v.Raw = append(append(v.Raw, raw[copied:start]...), v.encode(one.marker)...)
		v.hidden[one.marker], read, copied = hidden{text[one.start:one.end], raw[start:end]}, one.end, end
	}
	v.Raw = append(v.Raw, raw[copied:]...)
	return v
}

func orderOf(raw []byte) byteOrder {
	switch {
	case bytes.HasPrefix(raw, []byte("\xFF\xFE")):
		return binary.LittleEndian
	case bytes.HasPrefix(raw, []byte("\xFE\xFF")):
		return binary.BigEndian
	}
	// Only UTF-16 puts a zero in text. Without a mark it is read when a call names it, and its ASCII shows the order.
	if bytes.IndexByte(raw, 0) < 0 {
		return nil
	}
	var zeros [2]int
	for i, b := range raw {
		if b == 0 {
			zeros[i%2]++
		}
	}
	if zeros[0] > zeros[1] {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// decode leaves all but UTF-16 as it is, since the rules look for ASCII.
func (v *Veil) decode(raw []byte) string {
	if v.order == nil {
		return string(raw)
	}
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = v.order.Uint16(raw[2*i:])
	}
	return string(utf16.Decode(units))
}

func (v *Veil) encode(text string) (raw []byte) {
	if v.order == nil {
		return []byte(text)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = v.order.AppendUint16(raw, unit)
	}
	return raw
}

// size is the number of the file's bytes behind a piece of its text. A character counts where it starts.
func (v *Veil) size(text string) (size int) {
	if v.order == nil {
		return len(text)
	}
	for i := range len(text) {
		if text[i] >= 0xF0 {
			size += 4
		} else if utf8.RuneStart(text[i]) {
			size += 2
		}
	}
	return size
}

// Lift puts the values back in changed bytes, and lists the markers that are gone although the model never knew their values.
func (v *Veil) Lift(changed []byte) (raw []byte, lost []string) {
	if v == nil {
		return changed, nil
	}
	var pairs []string
	markers := make(map[string]string, len(v.hidden))
	for marker, one := range v.hidden {
		pairs, markers[string(v.encode(marker))] = append(pairs, string(v.encode(marker)), string(one.raw)), marker
	}
	opening, closing := string(v.encode(Marker)), string(v.encode("]"))
	for _, rest := range strings.Split(string(changed), opening)[1:] {
		if name, _, closed := strings.Cut(rest, closing); closed {
			delete(markers, opening+name+closing)
		}
	}
	for _, marker := range slices.Sorted(maps.Values(markers)) {
		if !v.set.isTold(v.name, v.hidden[marker].value) {
			lost = append(lost, marker)
		}
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(changed))), lost
}

// Garbled reports whether changed bytes hold the tag of a marker that is lost, and so a spoilt copy of it.
func (v *Veil) Garbled(changed []byte, lost []string) bool {
	return slices.ContainsFunc(lost, func(marker string) bool {
		tag, tagged := strings.CutPrefix(strings.TrimSuffix(marker, "]"), Tagged)
		return tagged && bytes.Contains(changed, v.encode(tag))
	})
}

// Count is the number of different secrets.
func (v *Veil) Count() int {
	if v == nil {
		return 0
	}
	return len(v.hidden)
}

// Follow keeps masking the values that a change has moved to where they no longer look like secrets, and reports whether it has.
func (v *Veil) Follow(changed []byte, next *Veil) (moved bool) {
	if v == nil {
		return false
	}
	for marker, one := range v.hidden {
		if (next == nil || next.hidden[marker].value == "") && bytes.Contains(changed, v.encode(marker)) {
			v.set.Remember(one.value)
			moved = true
		}
	}
	return moved
}

// Spell turns the values that the model knows into their markers, so that it can name them in an edit.
func (v *Veil) Spell(text string) string {
	if v == nil {
		return text
	}
	for marker, one := range v.hidden {
		// The value may also be an ordinary word of the file.
		if strings.Contains(text, one.value) && v.set.isTold(v.name, one.value) && !bytes.Contains(v.Raw, v.encode(text)) {
			text = strings.ReplaceAll(text, one.value, marker)
		}
	}
	return text
}

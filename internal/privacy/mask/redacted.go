package mask

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"alcove/internal/privacy/mask/detect"
)

// Redacted is one file with markers in place of its secrets. A change is made to the redacted bytes, where no guess at a
// value can match, and Restore then puts the values back. A nil Redacted hides nothing.
type Redacted struct {
	// Raw is the redacted file, in the file's own encoding.
	Raw []byte

	set    *Set
	name   string
	order  byteOrder // nil unless UTF-16
	hidden map[string]hidden
	// realSize is that of the file with its values.
	realSize int
}

type hidden struct {
	value string
	raw   []byte
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// Redact hides a file's secrets, or only the added values if the user has revealed it. It gives nil if there are none.
func (s *Set) Redact(name string, raw []byte, revealed bool) *Redacted {
	if s == nil {
		return nil
	}
	r := &Redacted{set: s, name: name, order: orderOf(raw), hidden: map[string]hidden{}, realSize: len(raw)}
	text := r.decode(raw)
	if strings.IndexByte(text, 0) >= 0 {
		return nil // nobody is shown a binary file's bytes
	}
	places := s.places(name, text, revealed)
	if len(places) == 0 {
		return nil
	}
	read, copied, most := 0, 0, len(raw)
	for _, one := range places {
		most += 2 * len(one.marker)
	}
	r.Raw = make([]byte, 0, most)
	for _, one := range places {
		start := copied + r.size(text[read:one.start])
		end := start + r.size(text[one.start:one.end])
		r.Raw = append(append(r.Raw, raw[copied:start]...), r.encode(one.marker)...)
		r.hidden[one.marker], read, copied = hidden{strings.Clone(text[one.start:one.end]), bytes.Clone(raw[start:end])}, one.end, end
	}
	r.Raw = append(r.Raw, raw[copied:]...)
	return r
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
func (r *Redacted) decode(raw []byte) string {
	if r.order == nil {
		return borrowed(raw)
	}
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = r.order.Uint16(raw[2*i:])
	}
	return string(utf16.Decode(units))
}

func (r *Redacted) encode(text string) (raw []byte) {
	if r.order == nil {
		return []byte(text)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = r.order.AppendUint16(raw, unit)
	}
	return raw
}

// size is the number of the file's bytes behind a piece of its text. A character counts where it starts.
func (r *Redacted) size(text string) (size int) {
	if r.order == nil {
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

// Restore puts the values back in changed bytes, and lists the markers that are gone although the model never knew their values.
func (r *Redacted) Restore(changed []byte) (raw []byte, lost []string) {
	if r == nil {
		return changed, nil
	}
	var pairs []string
	markers := make(map[string]string, len(r.hidden))
	for marker, one := range r.hidden {
		pairs, markers[string(r.encode(marker))] = append(pairs, string(r.encode(marker)), string(one.raw)), marker
	}
	opening, closing := string(r.encode(Marker)), string(r.encode("]"))
	for _, rest := range strings.Split(borrowed(changed), opening)[1:] {
		if name, _, closed := strings.Cut(rest, closing); closed {
			delete(markers, opening+name+closing)
		}
	}
	for _, marker := range slices.Sorted(maps.Values(markers)) {
		if !r.set.isTold(r.name, r.hidden[marker].value) {
			lost = append(lost, marker)
		}
	}
	restored := bytes.NewBuffer(make([]byte, 0, len(changed)+max(r.realSize-len(r.Raw), 0)))
	_, _ = strings.NewReplacer(pairs...).WriteString(restored, borrowed(changed)) // a buffer takes everything
	return restored.Bytes(), lost
}

// borrowed spares a copy of a whole file. No part of the text may be kept.
func borrowed(raw []byte) string {
	return unsafe.String(unsafe.SliceData(raw), len(raw)) //nolint:gosec // It is only read, while raw stays as it is.
}

// Garbled reports whether changed bytes hold the tag of a marker that is lost, and so a spoilt copy of it.
func (r *Redacted) Garbled(changed []byte, lost []string) bool {
	return slices.ContainsFunc(lost, func(marker string) bool {
		tag, tagged := strings.CutPrefix(strings.TrimSuffix(marker, "]"), Tagged)
		return tagged && bytes.Contains(changed, r.encode(tag))
	})
}

// Count is the number of different secrets.
func (r *Redacted) Count() int {
	if r == nil {
		return 0
	}
	return len(r.hidden)
}

// Follow keeps masking the values that a change has moved to where they no longer look like secrets, and reports whether it has.
func (r *Redacted) Follow(changed []byte, next *Redacted) (moved bool) {
	if r == nil {
		return false
	}
	for marker, one := range r.hidden {
		if (next == nil || next.hidden[marker].value == "") && bytes.Contains(changed, r.encode(marker)) {
			r.set.Remember(one.value)
			moved = true
		}
	}
	return moved
}

// Spell turns the values that the model knows into their markers, so that it can name them in an edit.
func (r *Redacted) Spell(text string) string {
	if r == nil {
		return text
	}
	for marker, one := range r.hidden {
		// The value may also be an ordinary word of the file.
		if strings.Contains(text, one.value) && r.set.isTold(r.name, one.value) && !bytes.Contains(r.Raw, r.encode(text)) {
			text = strings.ReplaceAll(text, one.value, marker)
		}
	}
	return text
}

// Bares reports whether restored bytes, under the given name, show a value that the file hid to a later process, which
// has the added values but remembers no others.
func (r *Redacted) Bares(name string, restored []byte) bool {
	forgetful := func(name string, raw []byte) (*Redacted, []byte) {
		r.set.mu.RLock()
		defer r.set.mu.RUnlock()
		if redacted := (&Set{named: r.set.named}).Redact(name, raw, false); redacted != nil {
			return redacted, redacted.Raw
		}
		return &Redacted{}, raw
	}
	original, _ := r.Restore(r.Raw)
	before, shownBefore := forgetful(r.name, original)
	after, shownAfter := forgetful(name, restored)
	stillHidden := map[string]bool{}
	for _, one := range after.hidden {
		stillHidden[one.value] = true
	}
	for _, one := range before.hidden {
		// Once it is found, a value that is no plain word is hidden wherever else it stands.
		shown := !stillHidden[one.value] ||
			!detect.Distinctive(one.value) && bytes.Count(shownAfter, one.raw) > bytes.Count(shownBefore, one.raw)
		if shown && !r.set.isTold(r.name, one.value) {
			return true
		}
	}
	return false
}

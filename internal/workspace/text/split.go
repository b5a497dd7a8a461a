package text

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"alcove/internal/workspace/text/charset"
)

// SplitError reports that a change starts or ends inside a character, if the file is in an encoding that it may be in.
type SplitError struct{ Line int }

func (e *SplitError) Error() string {
	return fmt.Sprintf("the file is not UTF-8, and on line %d the change may cut a character of several bytes in two", e.Line)
}

// suspects lists the encodings that an undecodable file could be in, and in which a character's later bytes can
// look like ASCII: \, |, a letter or a digit.
func (d *Document) suspects() []string {
	if d.bom != "" {
		return nil
	}
	if d.label == charset.UTF8 {
		if _, loss, _ := charset.Decode(d.body, ""); loss != nil && !loss.Widespread {
			return nil
		}
	}
	return []string{"shift_jis", "gbk", "gb18030", "big5", "euc-kr"}
}

// Suspect has FromEditor keep the characters of one encoding whole. Other changes keep those of all that could be meant.
func (d *Document) Suspect(label string) *Document {
	suspected := *d
	suspected.likely = label
	return &suspected
}

// checkSplit refuses a cut at an offset that some encoding, in which the file reads well, puts inside a character.
func (w *writer) checkSplit(offset int) {
	if len(w.suspected) == 0 || w.err != nil || offset == len(w.text) || !slices.ContainsFunc(w.body[max(offset-2, 0):offset], isHigh) {
		return
	}
	// No later byte of a character is below '0', and the last cut was between characters.
	start := offset
	for start > w.at && w.body[start-1] >= '0' {
		start--
	}
	end := min(offset+utf8.UTFMax, len(w.body))
	w.suspected = slices.DeleteFunc(w.suspected, func(label string) bool {
		read := func(from, to int) []byte {
			text, _, _ := charset.Decode(w.body[from:to], label)
			return text
		}
		if w.err != nil || bytes.Equal(read(start, end), append(read(start, offset), read(offset, end)...)) {
			return false
		}
		if readsWell(w.body, label) {
			w.err = &SplitError{w.lineAt(offset)}
		}
		return true
	})
}

func isHigh(b byte) bool { return b >= utf8.RuneSelf }

// readsWell allows for some damage, but not for the many accents of a Western text that stand before a space.
func readsWell(raw []byte, label string) bool {
	const lettersPerFault = 5
	text, loss, _ := charset.Decode(raw, label)
	return loss == nil || loss.Count*lettersPerFault <= utf8.RuneCount(slices.DeleteFunc(text, func(b byte) bool { return !isHigh(b) }))
}

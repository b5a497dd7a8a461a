package documentapi

import (
	"bytes"

	"alcove/internal/privacy/mask/detect"
)

// Masked gives the lines as mask leaves them, which puts markers in place of secrets and keeps the number of lines. It shows
// mask whole paragraphs and rows, and also a secret that the mark of a doubtful figure has cut in two.
func (t Text) Masked(mask func(lines []byte) []byte) []byte {
	masked, mark := t.maskRejoined(mask), []byte(Doubtful)
	if t.Languages == "" || !bytes.Contains(t.Lines, mark) {
		return masked
	}
	t.Lines = bytes.ReplaceAll(t.Lines, mark, nil)
	lines, before := bytes.Split(masked, feed), bytes.Split(t.Lines, feed)
	for i, line := range bytes.Split(t.maskRejoined(mask), feed) {
		if !bytes.Equal(line, before[i]) {
			lines[i] = line
		}
	}
	return bytes.Join(lines, feed)
}

func (t Text) maskRejoined(mask func(lines []byte) []byte) []byte {
	whole, joints := t.rejoin()
	masked := mask(whole)
	if len(joints) == 0 {
		return masked
	}
	if bytes.Equal(masked, whole) {
		return t.Lines
	}
	broken, start := make([]byte, 0, len(masked)+len(t.Lines)-len(whole)), 0
	for line := range bytes.Lines(whole) {
		hidden := masked
		if end := bytes.IndexByte(masked, '\n'); end >= 0 {
			hidden = masked[:end+1]
		}
		count := 0
		for ; count < len(joints) && joints[count].at < start+len(line); count++ {
			joints[count].at -= start
		}
		broken = breakAgain(broken, line, hidden, joints[:count])
		masked, joints, start = masked[len(hidden):], joints[count:], start+len(line)
	}
	return broken
}

// breakAgain appends a masked line, broken where the plain line was. It copies nothing from the plain one, which only shows
// where the words between the markers stood. A secret that was broken has its marker on each of its lines.
func breakAgain(out, plain, masked []byte, joints []joint) []byte {
	var marker []byte
	for at := 0; len(joints) > 0; {
		words, next := masked, []byte(nil)
		if start := bytes.Index(masked, []byte(detect.Marker)); start >= 0 {
			end := start + bytes.IndexByte(masked[start:], ']') + 1
			if end > start {
				words, next = masked[:start], masked[start:end]
			}
		}
		masked = masked[len(words)+len(next):]
		switch {
		case marker == nil:
		case next == nil:
			at = max(at, len(plain)-len(words))
		default:
			at = min(at+1, len(plain))
			at += max(bytes.Index(plain[at:], words), 0)
		}
		for ; len(joints) > 0 && joints[0].at < at; joints = joints[1:] {
			out = append(append(out, joints[0].Spelling()...), marker...)
		}
		done := 0
		for ; len(joints) > 0 && (next == nil || joints[0].at+len(joints[0].Gap) <= at+len(words)); joints = joints[1:] {
			end := min(max(joints[0].at-at, done), len(words))
			out, done = append(append(out, words[done:end]...), joints[0].Spelling()...), end
			if bytes.HasPrefix(words[done:], []byte(joints[0].Gap)) {
				done += len(joints[0].Gap)
			}
		}
		out, marker, at = append(append(out, words[done:]...), next...), next, at+len(words)
	}
	return append(out, masked...)
}

package documentapi

import "bytes"

// Masked gives the lines as mask leaves them, which must keep their number. It also shows mask a secret that the mark of a
// doubtful figure has cut in two.
func (t Text) Masked(mask func(lines []byte) []byte) []byte {
	masked, mark, feed := mask(t.Lines), []byte(Doubtful), []byte("\n")
	if t.Languages == "" || !bytes.Contains(t.Lines, mark) {
		return masked
	}
	unmarked := bytes.ReplaceAll(t.Lines, mark, nil)
	lines, before := bytes.Split(masked, feed), bytes.Split(unmarked, feed)
	for i, line := range bytes.Split(mask(unmarked), feed) {
		if !bytes.Equal(line, before[i]) {
			lines[i] = line
		}
	}
	return bytes.Join(lines, feed)
}

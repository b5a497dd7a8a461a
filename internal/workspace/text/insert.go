package text

import "strings"

// InsertAfter adds lines below the one line that reads as anchor, give or take the space around it.
// Besides the sentinel errors it returns *MissError, *AmbiguousError and *AlreadyError.
func (d *Document) InsertAfter(anchor, addition string) (Edited, error) {
	anchor = d.toLF(anchor)
	wanted := strings.Split(strings.TrimSpace(anchor), "\n")
	lines := d.Lines(1, d.LineCount())
	var ends AmbiguousError
	for first := range lines {
		if readsAs(lines[first:], wanted) {
			if ends.Count++; len(ends.Lines) < maxListed {
				ends.Lines = append(ends.Lines, first+len(wanted))
			}
		}
	}
	switch {
	case ends.Count == 0:
		return Edited{}, &MissError{d.nearest(anchor)}
	case ends.Count > 1:
		return Edited{}, &ends
	}
	line := ends.Lines[0]
	added := strings.TrimSuffix(shown(d.toLF(addition)), "\n")
	if strings.TrimSpace(added) != "" && readsAs(lines[line:], strings.Split(strings.TrimSpace(added), "\n")) {
		return Edited{}, &AlreadyError{line + 1}
	}
	if line == len(lines) || addition == "" {
		return d.Append(addition)
	}
	if err := d.checkText(addition); err != nil {
		return Edited{}, err
	}
	offset := 0
	for range line {
		offset += strings.IndexByte(d.text[offset:], d.eol) + 1
	}
	w := d.newWriter()
	w.out = append(w.out, w.take(offset)...)
	w.insert(added+"\n", offset-1)
	return w.edited(Edited{Count: 1, Spans: []Span{{line + 1, line + 1 + strings.Count(added, "\n")}}})
}

func readsAs(lines, wanted []string) bool {
	for i, line := range wanted {
		if i >= len(lines) || strings.TrimSpace(lines[i]) != strings.TrimSpace(line) {
			return false
		}
	}
	return true
}

package tool

import (
	"errors"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/workspace/text"
)

// Read shows a long paragraph as several lines, while an edit works on whole ones. This file goes between the two.

// shownLine gives the line at which read starts to show a line of the rejoined text.
func (f textFile) shownLine(whole int) int {
	for _, one := range f.extracted.Breaks {
		if one.Line < whole {
			whole++
		}
	}
	return whole
}

// renumbered gives an edit's error the numbers of the lines as read shows them.
func (f textFile) renumbered(err error) error {
	if miss, ok := errors.AsType[*text.MissError](err); ok && miss.Nearest.First > 0 {
		miss.Nearest = text.Span{First: f.shownLine(miss.Nearest.First), Last: f.shownLine(miss.Nearest.Last+1) - 1}
	}
	if several, ok := errors.AsType[*text.AmbiguousError](err); ok {
		for i, line := range several.Lines {
			several.Lines[i] = f.shownLine(line)
		}
	}
	if done, ok := errors.AsType[*text.AlreadyError](err); ok {
		done.Line = f.shownLine(done.Line)
	}
	return err
}

// replaceInParagraphs is Replace for old text that may have been copied with the ends of lines that the document lacks.
func replaceInParagraphs(file textFile, old, replacement string, all bool) (text.Edited, error) {
	edited, err := file.Replace(old, replacement, all)
	shown := file.word
	if err == nil || len(shown.extracted.Breaks) == 0 || !strings.Contains(old, "\n") {
		return edited, err
	}
	asShown, missed := shown.AsProse().Replace(old, replacement, all)
	if missed != nil {
		return edited, err
	}
	place := asShown.Places[0]
	old, replacement = rejoinEdit(shown.extracted.Breaks, asShown.Spans[0].First,
		string(shown.Bytes()[place.Start:place.End]), string(asShown.Raw[place.NewStart:place.NewEnd]))
	return file.Replace(old, replacement, all)
}

// rejoinEdit takes the breaks out of old text that starts on a line, and their counterparts out of the new. A counterpart
// is a line's end with the same word before or after it, or the one at the same place among as many.
func rejoinEdit(breaks []documentapi.Break, line int, old, replacement string) (_, _ string) {
	from, to := strings.Split(old, "\n"), strings.Split(replacement, "\n")
	fromSeams, toSeams := make([]*documentapi.Break, len(from)), make([]*documentapi.Break, len(to))
	lastWord := func(line string) string { return line[strings.LastIndexByte(line, ' ')+1:] }
	firstWord := func(line string) string { return strings.SplitN(line, " ", 2)[0] }
	next := 0
	for i := range len(from) - 1 {
		at := slices.IndexFunc(breaks, func(one documentapi.Break) bool { return one.Line == line+i })
		if at < 0 {
			continue
		}
		fromSeams[i] = &breaks[at]
		for j := next; j < len(to)-1; j++ {
			sameEnd, sameStart := lastWord(to[j]) == lastWord(from[i]), firstWord(to[j+1]) == firstWord(from[i+1])
			if len(from) == len(to) && i == j || len(from) != len(to) && (sameEnd || sameStart) {
				toSeams[j], next = fromSeams[i], j+1
				break
			}
		}
	}
	return joinAtSeams(from, fromSeams), joinAtSeams(to, toSeams)
}

func joinAtSeams(lines []string, seams []*documentapi.Break) string {
	joined := lines[0]
	for i, line := range lines[1:] {
		switch seam := seams[i]; {
		case seam == nil:
			joined += "\n" + line
		case seam.Struck:
			joined = strings.TrimSuffix(joined, documentapi.StruckMark) + seam.Gap + strings.TrimPrefix(line, documentapi.StruckMark)
		default:
			joined += seam.Gap + line
		}
	}
	return joined
}

// paragraphEnding gives the line of the rejoined text that an anchor names. Paragraphs are long, so a part of one will do.
func paragraphEnding(file textFile, anchor, addition string) (int, error) {
	edited, err := file.InsertAfter(anchor, addition)
	if err == nil {
		return edited.Spans[0].First - 1, nil
	}
	if _, missed := errors.AsType[*text.MissError](err); missed {
		anchor = strings.TrimSpace(anchor)
		if edited, err = replaceInParagraphs(file, anchor, anchor+"\uFDD0", false); err == nil {
			line := edited.Spans[0].Last
			if next := file.Lines(line+1, 1); len(next) == 0 || strings.TrimSpace(next[0]) != strings.TrimSpace(addition) {
				return line, nil
			}
			err = &text.AlreadyError{Line: line + 1}
		}
	}
	return 0, file.word.renumbered(err)
}

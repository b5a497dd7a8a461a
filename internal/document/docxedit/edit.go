// Package docxedit changes the text of a Word file in place. It splices the XML, so that all else keeps its bytes.
package docxedit

import (
	"cmp"
	"context"
	"errors"
	"sort"
	"strings"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/docx"
	"alcove/internal/document/officezip"
)

var (
	errStale     = errors.New("its text is not the one that the change was made for. Read it again")
	errNoChange  = errors.New("the new text changes nothing in the document. Blank lines and the rule under a table's first row are not stored")
	errProtected = errors.New("it is protected against changes. The user can lift that in Word, under Review, Restrict Editing")
	errReadOnly  = errors.New("its author has asked for it to be opened read-only, or with a password for changes. The user can lift that in Word, " +
		"under Save As, Tools, General Options")
	errOnlyTracked  = errors.New("it is protected so that every change is tracked. Repeat the call without \"tracked\": false")
	errOnlyComments = errors.New("it is protected so that only comments can be added. Call edit with comment, and the same text as old_string and new_string")
)

// Edit makes a change, or refuses it whole. No error quotes the document, which may hold secrets.
func Edit(ctx context.Context, request documentapi.WordEdit) (documentapi.EditedWord, error) {
	var none documentapi.EditedWord
	layout, err := docx.Trace(ctx, request.File)
	if err != nil {
		return none, err
	}
	e, err := newEditor(ctx, request.File, layout)
	if err != nil {
		return none, err
	}
	e.everywhere, e.date = request.Everywhere, time.Unix(request.Time, 0).UTC().Format(time.RFC3339)
	e.takesBold, e.pictures = !strings.Contains(layout.Source, "**"), request.Pictures
	if err := e.obeySettings(request); err != nil {
		return none, err
	}
	if err := e.apply(request); err != nil {
		return none, errors.Join(e.err, err)
	}
	raw, changed, err := e.save()
	if err != nil {
		return none, err
	}
	return documentapi.EditedWord{File: raw, Text: changed.Text, Tracked: len(e.made) > 0 && e.tracked, KeptMarks: e.keptMarks}, nil
}

// obeySettings decides whether changes are tracked, and refuses those that the document's protection forbids.
func (e *editor) obeySettings(request documentapi.WordEdit) error {
	var settings *node
	// Some programs write the settings and no relationship to them. Protection and tracking are honoured all the same.
	if name := cmp.Or(e.related("settings"), "word/settings.xml"); e.file.Has(name) {
		settings = e.open(name).root
	}
	protection, allowed := settings.child("documentProtection"), "none"
	if enforced := protection.attr("enforcement"); enforced != "" && officezip.IsOn(enforced) && protection.attr("edit") != "" {
		allowed = protection.attr("edit")
	}
	if e.tracked = isOn(settings.child("trackRevisions")) || allowed == "trackedChanges"; request.Tracked != nil {
		e.tracked = *request.Tracked
	}
	changesText := request.Append != ""
	for _, one := range request.Replacements {
		changesText = changesText || one.Old != one.New
	}
	switch {
	case settings.child("writeProtection") != nil:
		return errReadOnly
	case allowed == "trackedChanges" && !e.tracked && changesText:
		return errOnlyTracked
	case allowed == "comments" && changesText:
		return errOnlyComments
	case allowed != "none" && allowed != "trackedChanges" && allowed != "comments":
		return errProtected
	}
	return e.err
}

func (e *editor) apply(request documentapi.WordEdit) error {
	shown, end := string(e.layout.Text.Lines), 0
	for _, one := range request.Replacements {
		if one.At < end || one.At > len(shown) || !strings.HasPrefix(shown[one.At:], one.Old) {
			return errStale
		}
		end = one.At + len(one.Old)
	}
	count := e.indexOf(int32(len(shown)))
	e.lines, e.repeats = e.linesOf(e.layout.Chars[:count]), e.linesOf(e.layout.Chars[count:])
	comment := strings.TrimSpace(storable(request.Comment))
	if comment != "" {
		e.markPlaces(request.Replacements, request.Append != "")
	}
	for rest := request.Replacements; len(rest) > 0; {
		var next stretch
		if next, rest = e.nextStretch(shown, rest); len(e.lines) == 0 {
			return errStale
		}
		if err := e.changeLines(next); err != nil {
			return err
		}
	}
	if request.Append != "" {
		if err := e.addToBody(storable(request.Append)); err != nil {
			return err
		}
	}
	if e.settleParagraphs(); comment != "" {
		return e.attach(comment)
	}
	if len(e.expected.gone)+len(e.expected.added) == 0 {
		return errNoChange
	}
	for _, p := range e.parts {
		if len(p.changed) > 0 {
			return nil
		}
	}
	return errNewMark
}

// nextStretch gives the whole paragraphs that the first replacement is in, with all the others that are in those.
func (e *editor) nextStretch(shown string, replacements []documentapi.Replacement) (_ stretch, rest []documentapi.Replacement) {
	startOf := func(i int) int { return int(e.lines[i].chars()[0].At) }
	endOf := func(i int) int { return int(e.layout.Chars[e.lines[i].end].At) }
	first := replacements[0]
	s := stretch{all: e.lines, from: sort.Search(len(e.lines), func(i int) bool { return endOf(i) >= first.At })}
	s.to = s.from
	start, done := first.At, first.At
	widen := func() {
		for s.to > 0 && s.to < len(e.lines) && e.lines[s.to].continues(e.lines[s.to-1]) {
			s.to++
		}
	}
	var wanted strings.Builder
	for ; len(replacements) > 0; replacements = replacements[1:] {
		one := replacements[0]
		if done > first.At && (s.to == s.from || one.At > max(endOf(s.to-1), done)) {
			break
		}
		wanted.WriteString(shown[done:one.At] + storable(one.New))
		done = one.At + len(one.Old)
		// The line that starts where it ends is touched unless the new text also ends a line.
		endsLine := strings.HasSuffix(wanted.String(), "\n") || wanted.Len() == 0 && (start == 0 || shown[start-1] == '\n')
		for s.to < len(e.lines) && (startOf(s.to) < done || startOf(s.to) == done && !endsLine) {
			s.to++
		}
		if widen(); done == first.At {
			replacements = replacements[1:]
			break
		}
	}
	for s.from > 0 && s.from < len(e.lines) && e.lines[s.from].continues(e.lines[s.from-1]) {
		s.from--
	}
	from, to := start, done
	if s.from < s.to {
		from, to = min(start, startOf(s.from)), max(done, endOf(s.to-1))
	}
	// A change within the rule under a table's first row has to be seen with the rest of that.
	from = strings.LastIndexByte(shown[:from], '\n') + 1
	if to > 0 && shown[to-1] != '\n' {
		to += max(strings.IndexByte(shown[to:], '\n'), 0)
	}
	s.wanted = e.wantedLines(shown[from:start]+wanted.String()+shown[done:to], e.lines[s.from:s.to])
	return s, replacements
}

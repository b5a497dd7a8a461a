package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/llm"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

var (
	trackedParam = Param{Name: "tracked", Type: llm.Boolean, Advanced: true, Aliases: []string{"track", "trackchanges", "redline"}}
	commentParam = Param{Name: "comment", Advanced: true}
)

// refuseWordOptions stops a call that asks of another kind of file what only Word's can do.
func refuseWordOptions(file textFile, args Args) error {
	if file.word == nil && (args.Bool(trackedParam.Name) || args.String(commentParam.Name) != "") {
		return fmt.Errorf("nothing was changed: only a Word document takes tracked or comment, and %s is not one. Repeat the call without them", file.path)
	}
	return nil
}

// openWord gives the text of a Word file as one that may be changed. It has a line for each paragraph, however long.
func (e *Env) openWord(ctx context.Context, path string, raw []byte, info workspace.Info) (textFile, error) {
	shown := textFile{path: path, raw: raw, version: journal.VersionOf(raw, info.Mode), extractedFrom: filetype.Word}
	err := e.extract(ctx, &shown, nil)
	if err == nil {
		shown.Document, err = text.Decode(e.maskedLines(path, shown.extracted))
	}
	if err != nil {
		return textFile{}, err
	}
	whole := textFile{path: path, raw: shown.extracted.Rejoined(), word: &shown}
	whole.Document, err = text.Decode(whole.raw)
	if whole, err = e.withMarkers(whole, err); err != nil {
		return textFile{}, fmt.Errorf("%s: %w", path, err)
	}
	whole.Document = whole.AsProse()
	return whole, nil
}

// editWord is planEdit for a Word file. With a comment, the text may stay as it is.
func (e *Env) editWord(ctx context.Context, file textFile, args Args) (Plan, error) {
	const somewhere = "\uFDD0" // no text has it
	old, replacement := file.markers.Spell(args.String("old_string")), args.String("new_string")
	onlyComments := args.String(commentParam.Name) != "" && args.String("old_string") == replacement
	if onlyComments {
		replacement = old + somewhere
	}
	edited, err := replaceInParagraphs(file, old, replacement, args.Bool("replace_all"))
	if err != nil {
		return Plan{}, e.explainMiss(*file.word, "old_string", file.word.renumbered(err))
	}
	request := documentapi.WordEdit{Everywhere: args.Bool("replace_all")}
	if onlyComments {
		edited.Raw = file.Bytes()
		for i, place := range edited.Places {
			edited.Places[i].NewStart, edited.Places[i].NewEnd = place.Start, place.End
		}
	} else if err := e.refuseLostLines(file, edited.Raw, false, args); err != nil {
		return Plan{}, err
	}
	return e.planWord(ctx, "Edit "+file.path, file, edited, request, args)
}

// appendToWord is planAppend for a Word file, whose end is that of its body.
func (e *Env) appendToWord(ctx context.Context, file textFile, args Args) (Plan, error) {
	after, addition := args.String("after"), strings.TrimRight(args.String("text"), "\r\n")+"\n"
	if strings.TrimSpace(addition) == "" {
		return Plan{}, e.explainMiss(*file.word, "after", text.ErrNoChange)
	}
	var request documentapi.WordEdit
	content := file.Bytes()
	at, line := len(content), 0
	if strings.TrimSpace(after) == "" {
		request.Append = addition
	} else {
		var err error
		if line, err = paragraphEnding(file, file.markers.Spell(after), addition); err != nil {
			return Plan{}, e.explainAnchor(*file.word, err)
		}
		at = len(strings.Join(file.Lines(1, line), "\n")) + 1
	}
	edited := text.Edited{
		Raw: slices.Concat(content[:at], []byte(addition), content[at:]), Count: 1,
		Places: []text.Place{{Start: at, End: at, NewStart: at, NewEnd: at + len(addition)}},
		Spans:  []text.Span{{First: line + 1, Last: line + strings.Count(addition, "\n")}},
	}
	return e.planWord(ctx, "Add to "+file.path, file, edited, request, args)
}

func (e *Env) planWord(ctx context.Context, title string, file textFile, edited text.Edited, request documentapi.WordEdit, args Args) (Plan, error) {
	next, remark, err := e.reviseWord(ctx, file, edited, request, args)
	if err != nil {
		return Plan{}, fmt.Errorf("%s was not changed: %w", file.path, err)
	}
	above := 0
	if request.Append != "" {
		same := 0
		for was, is := file.word.Bytes(), next.file.Bytes(); same < min(len(was), len(is)) && was[same] == is[same]; {
			same++
		}
		above = bytes.Count(next.file.Bytes()[:same], []byte("\n"))
	}
	for i, span := range edited.Spans {
		last := next.file.LineCount()
		edited.Spans[i] = text.Span{First: min(above+next.file.shownLine(span.First), last), Last: min(above+next.file.shownLine(span.Last+1)-1, last)}
	}
	result := e.reportEdit(*file.word, next.file, edited)
	result.Text = strings.Replace(result.Text, "Edited "+file.path, "Edited "+file.path+remark, 1)
	if next.remark != "" {
		result.Text, next.remark = result.Text+next.remark, ""
	}
	plan := e.planRevisions(title, []revision{next}, result)
	return plan, nil
}

// reviseWord carries an edit of a Word file's text over to the file. The remark says how it was made.
func (e *Env) reviseWord(
	ctx context.Context, file textFile, edited text.Edited, request documentapi.WordEdit, args Args,
) (next revision, remark string, err error) {
	if err := e.refuseOpenInOffice(ctx, file.path); err != nil {
		return next, "", errors.New(strings.TrimPrefix(err.Error(), file.path+" was not changed: "))
	}
	unmasked, err := e.unmask(file, edited.Raw)
	if request.Comment = args.String(commentParam.Name); err != nil || e.addsMarker(nil, []byte(request.Comment)) {
		return next, "", errMarker
	}
	if request.Append != "" {
		request.Append = string(unmasked.raw[len(file.raw):])
	} else {
		request.Replacements = replacementsOf(file, edited, unmasked.raw)
	}
	if tracked, given := args[trackedParam.Name].(bool); given {
		request.Tracked = &tracked
	}
	old := file.word
	var embedded []string
	if request.Pictures, embedded, err = e.picturesFor(ctx, old.path, addedPictures(request)); err != nil {
		return next, "", err
	}
	request.File, request.Time = old.raw, time.Now().Unix()
	reply, err := extract.EditWord(ctx, e.Modules, request)
	if err != nil {
		return next, "", err
	}
	after := journal.VersionOf(reply.File, old.version.Mode)
	extracts.keep(string(filetype.Word)+after.Hash, reply.Text)
	next = revision{
		file:   textFile{path: old.path, raw: reply.File, version: after, extractedFrom: filetype.Word, extracted: reply.Text},
		change: journal.Change{Path: old.path, Before: old.version, After: after, Data: reply.File},
		needs:  unmasked.needs,
	}
	next.diff = e.ReadableDiff(ctx, journal.FileChange{Path: old.path, Before: old.version, After: after}, old.raw, reply.File)
	if reply.Tracked {
		remark, next.diff.Note = " as a tracked change", strings.TrimSpace("A tracked change, which can be accepted or rejected in Word. "+next.diff.Note)
	}
	if embedded != nil {
		next.diff.Note = strings.TrimSpace(next.diff.Note + " New pictures: " + Some(embedded, namesRoom) + ".")
	}
	if request.Comment != "" {
		remark += " with a comment"
	}
	if reply.KeptMarks {
		next.remark = "\nThe marks of notes and comments stay, also where the new text has left them out."
	}
	if edited.InComments && request.Everywhere {
		next.remark += "\nComments that hold the old text stay as their authors wrote them."
	}
	next.file.Document, err = text.Decode(e.maskedLines(old.path, reply.Text))
	return next, remark, err
}

// addedPictures gives the addresses of the pictures that an edit adds as lines of their own.
func addedPictures(request documentapi.WordEdit) (addresses []string) {
	for _, one := range append(slices.Clip(request.Replacements), documentapi.Replacement{New: request.Append}) {
		for line := range strings.Lines(one.New) {
			if _, address := documentapi.PictureLine(line); address != "" && !strings.Contains(one.Old, "("+address) && !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// replacementsOf gives an edit's places with the values of their secrets. Restored is all of the new text.
func replacementsOf(file textFile, edited text.Edited, restored []byte) (found []documentapi.Replacement) {
	restore := func(masked []byte) string {
		raw, _ := file.markers.Restore(masked)
		return string(raw)
	}
	old, at, done := file.Bytes(), 0, 0
	for _, place := range edited.Places {
		place = wholeMarkers(old, place)
		if place.Start < done {
			return []documentapi.Replacement{{Old: string(file.raw), New: string(restored)}}
		}
		at += len(restore(old[done:place.Start]))
		one := documentapi.Replacement{At: at, Old: restore(old[place.Start:place.End]), New: restore(edited.Raw[place.NewStart:place.NewEnd])}
		found, at, done = append(found, one), at+len(one.Old), place.End
	}
	return found
}

// wholeMarkers widens a place that starts or ends within a secret's marker.
func wholeMarkers(masked []byte, place text.Place) text.Place {
	around := func(at int) (before, after int) {
		const longest = 200
		from := max(at-longest, 0)
		start := bytes.LastIndex(masked[from:min(at+len(mask.Marker)-1, len(masked))], []byte(mask.Marker))
		if start < 0 {
			return 0, 0
		}
		end := from + start + bytes.IndexByte(masked[from+start:], ']') + 1
		if end <= at {
			return 0, 0
		}
		return at - from - start, end - at
	}
	before, _ := around(place.Start)
	_, after := around(place.End)
	return text.Place{Start: place.Start - before, End: place.End + after, NewStart: place.NewStart - before, NewEnd: place.NewEnd + after}
}

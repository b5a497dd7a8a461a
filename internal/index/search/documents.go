package search

import (
	"bytes"
	"context"
	"path"
	"slices"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/index/library"
	"alcove/internal/index/search/trigram"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

// OCR takes seconds for a picture, so an album's photos and a program's icons are not recognised unasked.
const (
	maxPictures    = 100
	minPictureSize = 2 << 10
)

// Failure says why a document could not be read.
type Failure = library.Failure

// Place says where in a document a match is. It is empty in a text file.
type Place struct {
	// Label is like "page 3" or "Stock!B2". In a text file it names the encoding, if a match was found in one that is unusual.
	Label       string `json:",omitempty"`
	Page        int    `json:",omitempty"`
	Sheet, Cell string `json:",omitempty"`
	InDocument  bool   `json:",omitempty"`
	Recognised  bool   `json:",omitempty"`
}

// document is a document's text, ready to be searched.
type document struct {
	documentapi.Text
	*content
}

func prepare(text documentapi.Text, lasting bool) document {
	var signature trigram.Signature
	if lasting {
		signature, _ = sign(new(trigram.Signer), text.Lines, withMarkup, func() error { return nil })
	}
	return document{text, newContent(text.Lines, signature)}
}

// placeOf names the point of a line that follows before.
func (d document) placeOf(line int, before []byte) Place {
	at := d.PlaceOf(line)
	place := Place{Label: at.Where(line, before), InDocument: true, Recognised: at.Recognised}
	if at.Attachment == "" {
		place.Page, place.Sheet, place.Cell = at.Page, at.Sheet, at.Cell(line, before)
	}
	return place
}

// isOwnWords is false for the line that starts a page or a slide, which would match any "page" or "10".
func (d document) isOwnWords(found hit) bool {
	return d.PlaceOf(found.number).Line != found.number || !bytes.HasSuffix(found.line, []byte("]")) ||
		!bytes.HasPrefix(found.line, []byte("[Page ")) && !bytes.HasPrefix(found.line, []byte("[Slide "))
}

// redacted gives a text's lines with markers in place of its secrets.
func (q Query) redacted(path string, text documentapi.Text) []byte {
	return text.Masked(func(lines []byte) []byte {
		if q.Masks != nil {
			if redacted := q.Masks.Redact(path, lines, slices.Contains(q.Allowed, path)); redacted != nil {
				return redacted.Raw
			}
		}
		return lines
	})
}

// Texts keeps the text of a project's documents.
type Texts = *library.Library[document]

// Texts is nil without Options.Documents.
func (p *Project) Texts() Texts { return p.library }

// sorted is a search's files, by what their names promise.
type sorted struct{ texts, documents, pictures []string }

func (p *Project) sort(paths []string) (files sorted) {
	if p.library == nil {
		return sorted{texts: paths}
	}
	files.texts = make([]string, 0, len(paths))
	lists := map[string]*[]string{} // by extension
	for _, name := range paths {
		list := lists[path.Ext(name)]
		if list == nil {
			switch list = &files.texts; {
			case extract.IsPicture(name):
				list = &files.pictures
			case filetype.MayBeReadable(name) && !isWebPage(name):
				list = &files.documents
			}
			lists[path.Ext(name)] = list
		}
		*list = append(*list, name)
	}
	return files
}

// visitor is given the text of each file of a search, one at a time and in any order.
type visitor struct {
	// texts scans some text files, and gives those that it had to leave out.
	texts    func(paths []string) (Skipped, error)
	document func(path string, text document)
}

// visit goes through a search's files, and notes in found what it could not read. It waits for documents as long as the query says.
func (p *Project) visit(ctx context.Context, query Query, paths []string, found *Found, visit visitor) error {
	files := p.sort(paths)
	unread, err := visit.texts(files.texts)
	if err != nil || p.library == nil {
		found.leaveOut(unread)
		return err
	}
	pictures, others, err := p.choosePictures(ctx, files)
	if err != nil {
		return err
	}
	documents := slices.Concat(files.documents, unread[Document], pictures)
	delete(unread, Document)
	gaps, err := p.library.Collect(ctx, documents, time.Now().Add(query.Wait))
	if err != nil {
		return err
	}
	missing := map[string]bool{}
	for _, name := range slices.Concat(gaps.Plain, gaps.Pending, xslices.Map(gaps.Failed, func(one Failure) string { return one.Path })) {
		missing[name] = true
	}
	documents = slices.DeleteFunc(documents, func(name string) bool { return missing[name] })
	unjudged := map[string]document{}
	lost, err := p.library.Each(ctx, documents, func(i int, text document) {
		if visit.document(documents[i], text); query.Masks != nil && text.signature != nil && !text.verdict.known.Load() {
			unjudged[documents[i]] = text
		}
	})
	p.judgeDocuments(unjudged)
	if err == nil && len(gaps.Plain) > 0 {
		var more Skipped
		more, err = visit.texts(gaps.Plain)
		unread = merge(unread, more)
	}
	if err == nil && path.Clean(query.Path) == "." {
		err = p.library.Prune(ctx)
	}
	found.Failed, found.Partial, found.Scanned, found.Recognising = gaps.Failed, gaps.Partial, gaps.Scanned, gaps.Recognising
	found.Searched -= len(gaps.Failed)
	found.leaveOut(merge(unread, Skipped{Pending: append(gaps.Pending, lost...), Picture: others}))
	found.nameForeign()
	return err
}

// judgeDocuments is judgeSoon for documents.
func (p *Project) judgeDocuments(texts map[string]document) {
	if len(texts) == 0 || !p.judging.CompareAndSwap(false, true) {
		return
	}
	time.AfterFunc(storeDelay, func() {
		defer p.judging.Store(false)
		for name, file := range texts {
			if len(file.data) <= maxJudgedAhead {
				file.verdict.isPlain(name, file.Rejoined())
				time.Sleep(time.Millisecond)
			}
		}
	})
}

// choosePictures takes those that have been recognised before, and all the rest if they are few. In a git repository, whose
// pictures are mostly a program's, it does so only if the search is for nothing but pictures.
func (p *Project) choosePictures(ctx context.Context, files sorted) (chosen, others []string, err error) {
	wanted := len(files.pictures) > 0 && len(files.pictures) <= maxPictures
	if wanted && len(files.texts)+len(files.documents) > 0 {
		_, err := p.files.Stat(ctx, ".git")
		wanted = err != nil
	}
	known := map[string]bool{}
	for _, name := range p.library.Known(files.pictures) {
		known[name] = true
	}
	var stamps []workspace.Stamp
	if wanted {
		if stamps, err = p.index.snap.StatAll(ctx, files.pictures); err != nil {
			return nil, nil, err
		}
	}
	for i, name := range files.pictures {
		if known[name] || wanted && (stamps[i].Info.Size >= minPictureSize || len(stamps) == 1) {
			chosen = append(chosen, name)
		} else {
			others = append(others, name)
		}
	}
	return chosen, others, nil
}

func (f *Found) leaveOut(unread Skipped) {
	for reason, paths := range unread {
		if f.Searched -= len(paths); len(paths) > 0 {
			f.Skipped = merge(f.Skipped, Skipped{reason: paths})
		}
	}
}

// nameForeign tells the documents in formats that cannot be read from other binary files.
func (f *Found) nameForeign() {
	formats := map[string]filetype.Foreign{} // by extension
	for _, reason := range []Reason{Binary, TooLarge} {
		f.Skipped[reason] = slices.DeleteFunc(f.Skipped[reason], func(name string) bool {
			format, known := formats[path.Ext(name)]
			if !known {
				format, _ = filetype.ForeignOf(name, nil)
				formats[path.Ext(name)] = format
			}
			if format.IsDocument {
				f.Failed = append(f.Failed, Failure{Path: name, Why: format.Error()})
			}
			return format.IsDocument
		})
		if len(f.Skipped[reason]) == 0 {
			delete(f.Skipped, reason)
		}
	}
}

// HasGaps reports whether any document was not searched in full.
func (f *Found) HasGaps() bool {
	return len(f.Failed)+len(f.Partial)+len(f.Scanned)+len(f.Skipped[Pending]) > 0
}

// reopen visits again some files that a search has visited.
func (p *Project) reopen(ctx context.Context, paths []string, isDocument map[string]bool, visit visitor) error {
	_, err := visit.texts(xslices.Filter(paths, func(name string) bool { return !isDocument[name] }))
	if documents := xslices.Filter(paths, func(name string) bool { return isDocument[name] }); err == nil && len(documents) > 0 {
		_, err = p.library.Each(ctx, documents, func(i int, text document) { visit.document(documents[i], text) })
	}
	return err
}

package tool

import (
	"context"
	"fmt"

	"alcove/internal/document/cite"
	"alcove/internal/document/documentapi"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

// ViewedText gives the lines of any file as the workbench shows them, by its exact path. It is for the user's eyes only.
func (e *Env) ViewedText(ctx context.Context, path string) (documentapi.Text, error) {
	own, _, err := e.shownLines(ctx, path)
	return own, err
}

// Quotable gives a file's text as the model may see it, by its exact path, so that no verdict tells of a secret.
func (e *Env) Quotable(ctx context.Context, path string) (*cite.Source, error) {
	if e.Withheld(path) {
		return nil, fmt.Errorf("%s is a secret file", path)
	}
	own, raw, err := e.shownLines(ctx, path)
	if err != nil {
		return nil, err
	}
	own.Lines = e.maskedLines(path, own)
	if filetype.Markup(path, raw) == filetype.WebPage {
		// The model may have been shown its source, or its words.
		words, _ := e.quickText(ctx, path, filetype.WebPage, raw) // the source is still there
		own.Lines = append(own.Lines, e.maskedLines(path, words)...)
	}
	return &cite.Source{Text: own}, nil
}

func (e *Env) shownLines(ctx context.Context, path string) (_ documentapi.Text, raw []byte, err error) {
	info, err := e.Files.Stat(ctx, path)
	if err != nil {
		return documentapi.Text{}, nil, fmt.Errorf("%s: %w", path, err)
	}
	if raw, err = e.load(ctx, path, info); err != nil {
		return documentapi.Text{}, nil, err
	}
	format := filetype.Readable(path, raw)
	if filetype.Image(raw) != "" {
		format = picture
	}
	if format != "" && format != filetype.WebPage {
		extracted, err := e.quickText(ctx, path, format, raw)
		return extracted, raw, err
	}
	file, err := e.decodeFile(path, raw, info, "", false)
	if err != nil {
		return documentapi.Text{}, nil, err
	}
	return documentapi.Text{Lines: []byte(file.ForEditor() + "\n")}, raw, nil
}

// quickText leaves a scan that has not been recognised as it is.
func (e *Env) quickText(ctx context.Context, path string, format filetype.Document, raw []byte) (documentapi.Text, error) {
	file := textFile{path: path, raw: raw, version: journal.VersionOf(raw, 0), extractedFrom: format}
	err := e.extract(ctx, &file, nil)
	return file.extracted, err
}

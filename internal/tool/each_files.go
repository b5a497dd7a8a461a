package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool/each"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/glob"
	"alcove/internal/workspace/journal"
)

// filesToAsk gives the files that a glob means, and words for those that were left out.
func (e *Env) filesToAsk(ctx context.Context, typed, except string) (paths []string, leftOut string, err error) {
	set, err := e.fileSet(ctx, typed, glob.Wide)
	if err != nil || set.isFile {
		return []string{set.start}, "", err
	}
	listing, err := e.Search.Walk(ctx, set.start)
	if err != nil {
		return nil, "", err
	}
	paths = xslices.Filter(listing.Files, func(file string) bool {
		return set.pattern.Match(set.below(file)) && file != except && !glob.IsLitter(path.Base(file))
	})
	switch {
	case len(paths) == 0:
		return nil, "", fmt.Errorf("no file matches %.200q. See the files with %s", typed, suggest("tree", "path", set.start))
	case len(paths) > maxEachFiles:
		return nil, "", fmt.Errorf("%d files match, and each takes at most %d. Give a narrower glob", len(paths), maxEachFiles)
	}
	return paths, omissions(listing.Ignored, listing.Skipped), nil
}

// textToAsk makes an each.Run's Open. Its errors do not name the file, since a row does.
func (e *Env) textToAsk(scans scanChoice) func(context.Context, string) (each.File, error) {
	return func(ctx context.Context, path string) (each.File, error) {
		file, err := e.openToAsk(ctx, path, scans)
		if err != nil {
			return each.File{}, errors.New(e.Masks.Screen("", strings.TrimPrefix(err.Error(), path+": ")))
		}
		note := file.lossNote() + file.scansNote(file.extracted.Scans)
		if unread := file.extracted.Unread; len(unread) > 0 {
			note += "Not read: " + Some(unread, namesRoom)
		}
		return each.File{Text: file.extracted, Note: e.Masks.Screen("", strings.TrimSpace(note)), Unnumbered: file.extractedFrom == filetype.WebPage}, nil
	}
}

// openToAsk leaves the masked words of any file in its extracted text, those of a workbook, a mail or a web page too.
func (e *Env) openToAsk(ctx context.Context, path string, scans scanChoice) (file textFile, err error) {
	if e.Withheld(path) {
		return file, errors.New("a secret file, so it was not read")
	}
	info, err := e.Files.Stat(ctx, path)
	if err != nil {
		return file, err
	}
	raw, err := e.load(ctx, path, info)
	if err != nil {
		return file, err
	}
	format := filetype.Readable(path, raw)
	if filetype.Image(raw) != "" {
		format = picture
	}
	if format == "" {
		if file, err = e.withMarkers(e.decodeFile(path, raw, info, "", false)); err == nil && file.LineCount() > 0 {
			file.extracted.Lines = []byte(strings.Join(file.Lines(1, file.LineCount()), "\n") + "\n")
		}
		return file, err
	}
	file = textFile{path: path, raw: raw, version: journal.VersionOf(raw, info.Mode), extractedFrom: format}
	if err = e.extract(ctx, &file, scans); err == nil {
		file.extracted.Lines = e.maskedLines(path, file.extracted)
	}
	return file, err
}

func (e *Env) planSaveTable(ctx context.Context, table each.Table, old textFile, format string) (Plan, error) {
	body, err := sheetapi.Write.Call(ctx, e.Modules, sheetapi.Grid{Rows: table.Grid(), Format: format})
	if err != nil {
		return Plan{}, err
	}
	return e.planSaved("Save the answers as "+old.path, old, body, fmt.Sprintf("Saved %s to %s.", counted(len(table.Rows), "row"), old.path))
}

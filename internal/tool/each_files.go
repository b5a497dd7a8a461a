package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool/each"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

// filesToAsk gives the files that a glob means, and words for those that were left out. A real name wins over a pattern,
// case does not count, and a pattern without a slash looks at names in every directory.
func (e *Env) filesToAsk(ctx context.Context, typed, except string) (paths []string, leftOut string, err error) {
	dir, info, pattern := e.realStart(ctx, typed)
	switch {
	case info.Kind != workspace.Dir && pattern == "":
		return []string{dir}, "", nil
	case pattern == "":
		pattern = "**"
	case !strings.Contains(typed, "/"):
		pattern = "**/" + pattern
	}
	if !doublestar.ValidatePattern(pattern) {
		return nil, "", fmt.Errorf("the glob %q is malformed; use one like contracts/*.pdf", typed)
	}
	listing, err := e.Search.Walk(ctx, dir)
	if err != nil {
		return nil, "", err
	}
	paths = xslices.Filter(listing.Files, func(file string) bool {
		inside := strings.ToLower(strings.TrimPrefix(file, dir+"/"))
		// Office keeps a lock file beside each open document.
		return doublestar.MatchUnvalidated(strings.ToLower(pattern), inside) && file != except && !strings.HasPrefix(path.Base(file), "~$")
	})
	switch {
	case len(paths) == 0:
		return nil, "", fmt.Errorf("no file matches %.200q. See the files with %s", typed, suggest("tree", "path", dir))
	case len(paths) > maxEachFiles:
		return nil, "", fmt.Errorf("%d files match, and each takes at most %d. Give a narrower glob", len(paths), maxEachFiles)
	}
	return paths, omissions(listing.Ignored, listing.Skipped), nil
}

// realStart splits a glob into the longest start that is a real path, whatever signs its names have, and the rest.
func (e *Env) realStart(ctx context.Context, typed string) (start string, info workspace.Info, rest string) {
	typed = strings.TrimSuffix(typed, "/")
	for end := len(typed); end > 0; end = strings.LastIndexAny(typed[:end], "/:") {
		candidate := typed[:end]
		if strings.HasPrefix(typed[end:], ":") {
			candidate += ":"
		}
		if found, err := e.Resolve(ctx, candidate); err == nil {
			if info, err = e.Files.Stat(ctx, found); err == nil {
				return found, info, strings.TrimLeft(typed[end:], "/:")
			}
		}
	}
	return ".", workspace.Info{Kind: workspace.Dir}, strings.TrimPrefix(typed, "/")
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

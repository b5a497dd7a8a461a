package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/module"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

// MaxDocumentSize is the size in bytes of the largest document that is read.
const MaxDocumentSize = extract.MaxSize

// openToRead is open for a caller that will not change the file, and so may have the text of a document or a picture.
// It waits for OCR of the chosen scans. With nil it waits for none, and takes no picture.
func (e *Env) openToRead(ctx context.Context, path string, info workspace.Info, encoding, as string, scans scanChoice) (textFile, error) {
	if readsAsRows(path, info) {
		return textFile{}, errRows
	}
	raw, err := e.load(ctx, path, info)
	if err != nil {
		return textFile{}, err
	}
	format := formatToRead(path, raw, as, encoding)
	if scans != nil && filetype.Image(raw) != "" {
		format = picture
	}
	if format == "" {
		return e.withMarkers(e.decodeFile(path, raw, info, encoding, false))
	}
	if format == filetype.Workbook {
		return textFile{}, errRows
	}
	file := textFile{path: path, raw: raw, version: journal.VersionOf(raw, info.Mode), extractedFrom: format}
	if err := e.extract(ctx, &file, scans); err != nil {
		return textFile{}, file.orSource(err)
	}
	if filetype.Of(path, raw) == "" && format != picture {
		file.version.Hash = wordsOf + file.version.Hash
	}
	if file.Document, err = text.Decode(e.maskedLines(path, file.extracted)); err != nil {
		return textFile{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func (e *Env) maskedLines(path string, extracted documentapi.Text) []byte {
	return extracted.Masked(func(lines []byte) []byte { return e.masked(path, lines) })
}

// extract fills in a file's extracted text. A failure of OCR loses only the scans, and is left in the file.
func (e *Env) extract(ctx context.Context, file *textFile, scans scanChoice) (err error) {
	if err := checkDocumentSize(file.path, int64(len(file.raw))); err != nil {
		return err
	}
	key := string(file.extractedFrom) + file.version.Hash
	text, known := e.knownText(ctx, *file, key)
	if !known {
		if text, err = extract.Text(ctx, e.Modules, file.path, file.raw); err != nil {
			return fmt.Errorf("%s: %w", file.path, err)
		}
	}
	if scans != nil && len(text.Scans) > 0 {
		text, file.unrecognised = scans(module.WithProgress(ctx, e.recognising(file.path)), e.Modules, file.path, file.raw, text)
		if keeper, keeps := e.Search.(textKeeper); keeps && text.Languages != "" {
			keeper.KeepText(context.WithoutCancel(ctx), file.path, file.version.Hash, text)
		}
	}
	file.extracted = text
	extracts.keep(key, text)
	return ctx.Err()
}

func (e *Env) recognising(path string) func(done, total int) {
	return func(done, total int) {
		if e.OnOCR != nil {
			e.OnOCR(path, done, total)
		}
	}
}

// textKeeper is a Searcher that keeps documents' texts, unmasked, by the hash of their files.
type textKeeper interface {
	KeptText(ctx context.Context, path, hash string) (documentapi.Text, bool)
	KeepText(ctx context.Context, path, hash string, text documentapi.Text)
}

// knownText takes whichever of the cache and the index has recognised more.
func (e *Env) knownText(ctx context.Context, file textFile, key string) (documentapi.Text, bool) {
	text, known := extracts.find(key)
	known = known && !extract.Stale(ctx, e.Modules, text)
	if keeper, keeps := e.Search.(textKeeper); keeps && (!known || len(text.Scans) > 0) {
		if kept, ok := keeper.KeptText(ctx, file.path, file.version.Hash); ok && (!known || len(kept.Scans) < len(text.Scans)) {
			return kept, true
		}
	}
	return text, known
}

// only is the file with some of its lines, numbered from 1.
func (f textFile) only(first, last int) (_ textFile, err error) {
	f.Document, err = text.Decode([]byte(strings.Join(f.Lines(first, last-first+1), "\n") + "\n"))
	return f, err
}

// refuseFalseDocument stops a new file from getting a document's name and plain text, which no program would open.
func refuseFalseDocument(path, content string) error {
	if format := filetype.Named(path); format != "" && filetype.Of("", []byte(content)) != format {
		return notWritable(path, format)
	}
	foreign, isForeign := filetype.ForeignOf(path, nil)
	switch {
	case isForeign && foreign.IsDocument:
		return fmt.Errorf("%s was not written: Alcove cannot write %s. %s", path, foreign.Name, writeInstead(path))
	case isForeign || extract.IsPicture(path):
		return fmt.Errorf("%s was not written: a file of that name cannot hold text. Choose another extension, such as .txt, or .svg for a drawing", path)
	case strings.HasSuffix(strings.ToLower(path), ".rtf") && !strings.HasPrefix(content, `{\rtf`):
		return fmt.Errorf("%s was not written: the text is not Rich Text. %s", path, writeInstead(path))
	}
	return nil
}

func checkDocumentSize(path string, size int64) error {
	if size > MaxDocumentSize {
		return fmt.Errorf("%s is larger than %d MB, the limit for documents. Split it, or save it with smaller pictures", path, MaxDocumentSize>>20)
	}
	return nil
}

func notWritable(path string, format filetype.Document) error {
	if format == filetype.Workbook {
		return fmt.Errorf("%s was not written: a workbook cannot be changed as text. Set its cells with cells, write a .csv file, "+
			"or make a new workbook from a query, with save", path)
	}
	if format == filetype.Word {
		return fmt.Errorf("%s was not written: a Word document cannot be written as plain text. Change one with edit or append. %s", path, writeInstead(path))
	}
	return fmt.Errorf("%s was not written: Alcove can read %s but not write one. %s", path, format.WithArticle(), writeInstead(path))
}

func writeInstead(path string) string {
	stem := path[:max(strings.LastIndexByte(path, '.'), 0)]
	return fmt.Sprintf("Write Markdown to a new file, such as %s.docx or %[1]s.md", cmp.Or(stem, path))
}

// extracts spares paging a conversion for each page. Its keys are hashes of content, so all projects can share it.
var extracts extractCache

// Older texts are dropped past either limit. The newest always stays.
const (
	maxExtracts      = 16
	maxExtractsBytes = 32 << 20
)

type extractCache struct {
	lock        sync.Mutex
	newestFirst []keptText
}

type keptText struct {
	key  string
	text documentapi.Text
}

func (c *extractCache) find(key string) (documentapi.Text, bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	for _, one := range c.newestFirst {
		if one.key == key {
			return one.text, true
		}
	}
	return documentapi.Text{}, false
}

func (c *extractCache) keep(key string, text documentapi.Text) {
	c.lock.Lock()
	defer c.lock.Unlock()
	kept, size := []keptText{{key, text}}, len(text.Lines)
	for _, one := range c.newestFirst {
		if one.key == key {
			continue
		}
		if size += len(one.text.Lines); size <= maxExtractsBytes && len(kept) < maxExtracts {
			kept = append(kept, one)
		}
	}
	c.newestFirst = kept
}

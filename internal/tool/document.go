package tool

import (
	"context"
	"fmt"
	"sync"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

// MaxDocumentSize is the size in bytes of the largest document that is read.
const MaxDocumentSize = 100 << 20

// DocumentText extracts the text of a document. An error names the file and says why it has no text.
func (e *Env) DocumentText(ctx context.Context, path string, raw []byte) (text documentapi.Text, isDocument bool, err error) {
	format := filetype.Of(path, raw)
	if format == "" || format == filetype.Workbook {
		return text, false, nil
	}
	text, err = e.extract(ctx, path, format, raw, journal.VersionOf(raw, 0).Hash)
	return text, true, err
}

// openToRead is open for a caller that will not change the file, and so may have a document's text.
func (e *Env) openToRead(ctx context.Context, path string, info workspace.Info, encoding string) (textFile, error) {
	if readsAsRows(path, info) {
		return textFile{}, errRows
	}
	raw, err := e.load(ctx, path, info)
	if err != nil {
		return textFile{}, err
	}
	format := filetype.Of(path, raw)
	if format == "" {
		return e.withMarkers(e.decodeFile(path, raw, info, encoding, false))
	}
	if format == filetype.Workbook {
		return textFile{}, errRows
	}
	version := journal.VersionOf(raw, info.Mode)
	extracted, err := e.extract(ctx, path, format, raw, version.Hash)
	if err != nil {
		return textFile{}, err
	}
	doc, err := text.Decode(e.masked(path, extracted.Lines))
	if err != nil {
		return textFile{}, fmt.Errorf("%s: %w", path, err)
	}
	return textFile{Document: doc, path: path, version: version, extractedFrom: format, extracted: extracted}, nil
}

func (e *Env) extract(ctx context.Context, path string, format filetype.Document, raw []byte, hash string) (documentapi.Text, error) {
	if err := checkDocumentSize(path, int64(len(raw))); err != nil {
		return documentapi.Text{}, err
	}
	key := string(format) + hash
	if known, ok := extracts.find(key); ok {
		return known, nil
	}
	extracted, err := extract.Text(ctx, e.Modules, path, raw)
	if err != nil {
		return documentapi.Text{}, fmt.Errorf("%s: %w", path, err)
	}
	extracts.keep(key, extracted)
	return extracted, nil
}

// refuseFalseDocument stops a new file from getting a document's name and plain text, which no program would open.
func refuseFalseDocument(path, content string) error {
	if format := filetype.Named(path); format != "" && filetype.Of("", []byte(content)) != format {
		return notWritable(path, format)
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
		return fmt.Errorf("%s was not written: a workbook cannot be changed as text. Write a .csv file, or make a new workbook "+
			"from a query, with save", path)
	}
	return fmt.Errorf("%s was not written: Alcove can read a %s but not write one. Put the text in a new file, such as %s.md", path, format, path)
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
		if size += len(one.text.Lines); size <= maxExtractsBytes && len(kept) < maxExtracts {
			kept = append(kept, one)
		}
	}
	c.newestFirst = kept
}

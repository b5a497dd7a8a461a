// Package webpage reads HTML as the words that a browser shows, without running or fetching anything.
package webpage

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	htmlcharset "golang.org/x/net/html/charset"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
	"alcove/internal/workspace/text/charset"
)

const (
	maxSize, maxElements = 32 << 20, 300_000

	errTooLarge officezip.RefusalError = "this page is too large: the limits are 32 MB, 300,000 elements and 16 MB of text. Split it, or print it to PDF"
	errTooDeep  officezip.RefusalError = "this page's markup is nested more than 500 deep. Open it in a browser and print it to PDF"
)

// Text reads a page, with its title first and a place under each heading.
func Text(ctx context.Context, raw []byte) (documentapi.Text, error) {
	story, err := read(ctx, raw, true)
	if err != nil {
		return documentapi.Text{}, err
	}
	if !story.HasWords() && len(raw) > 0 {
		story.Add("[This page shows no words, unless its scripts write some]")
	}
	return story.Text(), nil
}

// Words reads the body of a mail.
func Words(ctx context.Context, raw []byte) (string, error) {
	story, err := read(ctx, raw, false)
	if err != nil {
		return "", err
	}
	return story.String(), nil
}

func read(ctx context.Context, raw []byte, withTitle bool) (*prose.Story, error) {
	if len(raw) > maxSize {
		return nil, errTooLarge
	}
	decoded, _, err := charset.Decode(raw, encodingOf(raw))
	if err != nil {
		return nil, err
	}
	page, err := simplify(ctx, decoded)
	if err != nil {
		return nil, err
	}
	root, err := html.ParseWithOptions(bytes.NewReader(page.markup), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, errTooDeep // the only complaint that the parser has
	}
	w := &walker{ctx: ctx, sheet: parseSheet(string(page.styles)), holdsTable: tableHolders(root)}
	w.story = prose.New(func() { w.err = cmp.Or[error](w.err, errTooLarge) })
	if title := strings.Join(strings.Fields(prose.Plain(page.title)), " "); withTitle && title != "" {
		w.story.Add("[Title] " + title)
	}
	w.children(root, inherited{})
	w.endLine()
	return w.story, w.err
}

// encodingOf asks about the whole file whether it is UTF-8, since the library looks only at its first kilobyte.
func encodingOf(raw []byte) string {
	if utf8.Valid(raw) && utf8.RuneCount(raw) < len(raw) {
		return charset.UTF8
	}
	_, name, _ := htmlcharset.DetermineEncoding(raw, "")
	return name
}

package tool

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/app/native"
	"alcove/internal/document/documentapi"
	"alcove/internal/document/documenttest"
	"alcove/internal/module"
)

func (b *bench) documentCall(name, args string, wantOK bool, want string) {
	b.t.Helper()
	if got, ok := b.call(name, args); ok != wantOK || !strings.Contains(got, want) {
		b.t.Errorf("%s %s gave %v, %q; want %v, %q", name, args, ok, got, wantOK, want)
	}
}

// countedCalls counts the calls of one function.
type countedCalls struct {
	function string
	count    int
}

func (c *countedCalls) Call(ctx context.Context, name, function string, request module.Message) (module.Message, error) {
	if function == c.function {
		c.count++
	}
	return native.Modules.Call(ctx, name, function, request)
}

func TestReadPagesThroughADocument(t *testing.T) {
	b := newBench(t, nil)
	// The directory's name makes the content new to the cache.
	paragraphs := []string{b.dir}
	for line := 2; line <= 150; line++ {
		paragraphs = append(paragraphs, fmt.Sprint("Clause ", line))
	}
	b.put("A.DOCX", string(documenttest.Docx(paragraphs...)))
	modules := &countedCalls{function: documentapi.Read.Name}
	b.env.Modules = modules

	b.documentCall("read", `{"path": "A.DOCX"}`, true, "A.DOCX (text extracted from a Word document), lines 1-100 of 150:")
	b.documentCall("read", `{"path": "A.DOCX", "start": 101}`, true, "150\tClause 150")
	if view, err := b.env.View(t.Context(), "A.DOCX"); err != nil || !view.Extracted || !view.Known || modules.count != 1 {
		t.Errorf("the view is %+v, %v, after %d conversions", view, err, modules.count)
	}
	b.put("A.DOCX", string(documenttest.Docx("Rewritten")))
	b.documentCall("read", `{"path": "A.DOCX"}`, true, "1\tRewritten")
}

func TestDocumentsAreNeverWritten(t *testing.T) {
	pdf := string(documenttest.PDF("Total"))
	files := map[string]string{"a.docx": string(documenttest.Docx("Total")), "b.pdf": pdf, "download": pdf}
	b := newBench(t, files)
	b.env.ByUser = true
	const reason = "but not write one"
	for _, name := range []string{"b.pdf", "download"} {
		b.documentCall("edit", `{"path": "`+name+`", "old_string": "Total", "new_string": "Sum"}`, false, reason)
		b.documentCall("append", `{"path": "`+name+`", "text": "more"}`, false, reason)
		b.documentCall("write", `{"path": "`+name+`", "content": "new"}`, false, reason)
	}
	b.documentCall("write", `{"path": "new.pptx", "content": "new"}`, false, reason)
	b.documentCall("search", `{"query": "Total"}`, true, "Left out: a.docx, b.pdf, download (documents: open them with read)")
}

func TestUnreadableDocumentsSayWhy(t *testing.T) {
	b := newBench(t, map[string]string{"a.pdf": string(documenttest.PDF("a")), "cut.docx": "PK\x03\x04", "huge.pdf": ""})
	if err := os.Truncate(filepath.Join(b.dir, "huge.pdf"), MaxDocumentSize+1); err != nil {
		t.Fatal(err)
	}
	b.documentCall("read", `{"path": "a.pdf"}`, true, "[Page 1 of 1]\n2\ta")
	b.documentCall("read", `{"path": "cut.docx"}`, false, "cut.docx: this document is damaged")
	b.documentCall("read", `{"path": "huge.pdf"}`, false, "huge.pdf is larger than 100 MB")
}

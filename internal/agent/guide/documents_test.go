package guide

import (
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/native"
	"alcove/internal/document/documenttest"
	"alcove/internal/index/search/searchtest"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
	"alcove/internal/tool"
	"alcove/internal/tool/notes"
	"alcove/internal/workspace"
)

func TestTheFirstLookFindsAPassageOfADocument(t *testing.T) {
	filler := strings.Split(strings.Repeat("The parties keep their records in good order and show them on request.,", 60), ",")
	files := workspace.NewMemory()
	for name, content := range map[string][]byte{
		"a.docx": documenttest.Docx(filler...), "cut.docx": []byte("PK\x03\x04"), "rates.yml": []byte("deposit: 500\n"),
		"b.docx": documenttest.Docx(append(filler, "The deposit is returned to the tenant in May.")...),
	} {
		if err := files.Write(t.Context(), name, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	look := func(request string) Briefing {
		env := &tool.Env{
			Files: files, Search: searchtest.Fresh{Files: files, Modules: native.Modules}, Modules: native.Modules,
			Budget: tool.BudgetFor(8192), Notes: notes.Book{Store: store.NewMemory(), Project: "p"},
		}
		briefing, err := New(On, llm.Info{}, tool.Offered(), env).Brief(t.Context(), transcript.Entry{Kind: transcript.User, Text: request}, nil)
		if err != nil || len(briefing.Included) == 0 {
			t.Fatalf("got %+v: %v", briefing, err)
		}
		return briefing
	}
	got := look("When do tenants get their deposits returned?")
	if got.Included[0] != "b.docx" || !strings.Contains(got.Text, "to the tenant in May") || !strings.Contains(got.Text, "Could not be read: cut.docx") {
		t.Errorf("got:\n%s", got.Text)
	}
	if got := look("Set the tenant's deposit to 600"); got.Included[0] != "rates.yml" {
		t.Errorf("an order is shown %q", got.Included)
	}
	if got := look("Change May to June in b.docx, as a tracked change"); !strings.Contains(got.Text, "tenant in May") || !strings.Contains(got.Text, wordHint) {
		t.Errorf("an order about a Word file is shown:\n%s", got.Text)
	}
}

func TestOfAllDocumentsOnlyAWordFileMayBeEdited(t *testing.T) {
	s := shapes{Guide: New(On, llm.Info{}, tool.Offered(), &tool.Env{})}
	for _, name := range []string{"a.pdf", "a.docx"} {
		s.allowEdits([]openFile{{View: tool.View{Path: name, Extracted: true}, passages: [][]string{{"Terms"}}}}, nil)
	}
	if len(s.calls) != 2 || s.calls[0].Args[0].Enum[0] != "a.docx" || s.calls[0].Args[3].Name != "tracked" || s.calls[0].Args[3].Required {
		t.Errorf("got %+v", s.calls)
	}
}

package tool

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/internal/document/extract"
	"alcove/internal/sheet/sheettest"
	"alcove/internal/workspace/filetype"
)

// mailWith takes pairs of an attachment's name and its content.
func mailWith(body string, files ...string) string {
	mail := "Subject: Order\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n" + body
	for i := 0; i < len(files); i += 2 {
		mail += fmt.Sprintf("\n--b\nContent-Disposition: attachment; filename=%q\nContent-Transfer-Encoding: base64\n\n%s",
			files[i], base64.StdEncoding.EncodeToString([]byte(files[i+1])))
	}
	return mail + "\n--b--\n"
}

func TestAttachmentsAreReadWhereTheyCanBeNamed(t *testing.T) {
	book := sheettest.XLSX(sheettest.Sheet{Name: "Stock", Rows: [][]any{{"item"}, {4, "kettle"}}})
	mail := mailWith("Hello", "terms.docx", string(documenttest.Docx(strings.Repeat("long ", 500), "deposit")),
		"old.eml", mailWith("forwarded", "stock.xlsx", string(book)), "notes.txt", "Gr\xfc\xdfe", "users.csv", "user,password\nann,hunter2",
		".env", "MODE=private", ".", "a", "..", "b", ". .", "c",
		"cut.docx", "PK\x03\x04", "all.zip", string(documenttest.Zip(map[string]string{"a": ""})))
	text, err := extract.Text(t.Context(), newBench(t, nil).env.Modules, "a.eml", []byte(mail))
	lines := string(text.Lines)
	if err != nil || strings.Contains(lines, "hunter2") || strings.Contains(lines, "private") {
		t.Fatalf("got %s%v", lines, err)
	}
	for word, want := range map[string]string{
		"Hello": "", "deposit": "attachment terms.docx", "forwarded": "attachment old.eml", "Grüße": "attachment notes.txt",
		"kettle": "attachment old.eml, attachment stock.xlsx, Stock!B2", "ann,[withheld]": "attachment users.csv",
		"holds credentials": "attachment .env", "not read: this document is damaged": "attachment cut.docx", "Unpack it": "attachment all.zip",
	} {
		before, _, found := strings.Cut(lines, word)
		if got := text.Where(strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n")-1); !found || got != want {
			t.Errorf("%s is at %q, want %q, in\n%s", word, got, want, lines)
		}
	}
}

func TestAttachmentsHaveLimits(t *testing.T) {
	nested := "Subject: innermost\n\n"
	for range 6 {
		nested = mailWith("", "a.eml", nested)
	}
	b := newBench(t, map[string]string{"deep.eml": nested, "many.eml": mailWith("", strings.Fields(strings.Repeat("a.txt word ", 201))...)})
	b.documentCall("read", `{"path": "deep.eml"}`, true, "is not read: mails are nested more than 5 deep")
	b.documentCall("read", `{"path": "many.eml", "start": 800}`, true, "word\n803\t\n804\t[Attachment a.txt is not read: the limit is 200")
}

func TestAMailIsReadAsWordsAndChangedAsSource(t *testing.T) {
	b := newBench(t, nil)
	b.documentCall("write", `{"path": "new.eml", "content": "Subject: a\n\nb"}`, true, "")
	b.put("a.eml", "Subject: =?utf-8?Q?Zo=C3=AB?=\n\nHello\n")
	b.documentCall("read", `{"path": "a.eml"}`, true, "(text extracted from an e-mail), lines 1-3 of 3:\n1\tSubject: Zoë")
	b.documentCall("write", `{"path": "a.eml", "content": "Subject: b\n"}`, false, `first read {"path": "a.eml", "as": "source", "start": 1}`)
	b.documentCall("edit", `{"path": "a.eml", "old_string": "Hello", "new_string": "Bye"}`, true, "")
	b.documentCall("read", `{"path": "a.eml", "as": "source"}`, true, "1\tSubject: =?utf-8?Q?Zo=C3=AB?=\n2\t\n3\tBye")
	b.documentCall("write", `{"path": "a.eml", "content": "Subject: b\n"}`, true, "")
	b.put("cut.rtf", `{\rtf1 a`)
	b.documentCall("read", `{"path": "cut.rtf"}`, false, `Its source: read {"path": "cut.rtf", "as": "source"}`)
}

func TestAWebPageIsReadAsSourceUnlessItsWordsAreAskedFor(t *testing.T) {
	b := newBench(t, map[string]string{"a.html": strings.Repeat("<p>caf&eacute;</p>\n\n", 150)})
	b.documentCall("read", `{"path": "a.html"}`, true, "lines 1-100 of 300:\n1\t<p>caf&eacute;</p>")
	b.documentCall("read", `{"path": "a.html"}`, true, `Only its words: read {"path": "a.html", "as": "text"}`)
	b.documentCall("read", `{"path": "a.html", "as": "text"}`, true, "100\tcafé\n"+`Next page: read {"path": "a.html", "as": "text", "start": 101}`)
}

func TestFormatsThatCannotBeReadAreNamed(t *testing.T) {
	b := newBench(t, map[string]string{"old.doc": filetype.Compound + "\x00", "readme.doc": "plain", "Point.msg": "float64 x"})
	b.documentCall("read", `{"path": "old.doc"}`, false, "old.doc: it is a Word 97-2003 document, which Alcove cannot read. Open it in Word")
	b.documentCall("read", `{"path": "readme.doc"}`, true, "1\tplain")
	b.documentCall("edit", `{"path": "Point.msg", "old_string": "x", "new_string": "y"}`, true, "")
}

package tool

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"alcove/internal/app/native"
	"alcove/internal/document/documentapi"
	"alcove/internal/document/documenttest"
	"alcove/internal/module"
	"alcove/internal/privacy/mask"
)

// scanner stands in for the tab's OCR, and for PDF: a file's lines are its pages, and one that starts with ~ is a scan
// of the rest, with a bar between its lines. A word that ends in ? is doubtful.
type scanner struct {
	languages  string
	recognised int
	failure    error
}

const pdfMark, pngMark = "%PDF-1.4\n", "\x89PNG\r\n\x1a\n"

func (s *scanner) Call(ctx context.Context, name, function string, request module.Message) (module.Message, error) {
	pages := func(file []byte) []string { return strings.Split(string(file), "\n")[2:] }
	server := module.Server{
		documentapi.PDFText.Handle(func(_ context.Context, file []byte) (text documentapi.Text, _ error) {
			for i, page := range pages(file) {
				text.Places = append(text.Places, documentapi.Place{Line: text.LineCount() + 1, Page: i + 1, Label: fmt.Sprint("page ", i+1)})
				if text.Lines = fmt.Appendf(text.Lines, "[Page %d of %d]\n", i+1, len(pages(file))); page[0] == '~' {
					text.Scans = append(text.Scans, i+1)
				} else {
					text.Lines = append(text.Lines, strings.ReplaceAll(page, "|", "\n")+"\n"...)
				}
			}
			return text, nil
		}),
		documentapi.PDFPicture.Handle(func(_ context.Context, request documentapi.PictureRequest) (documentapi.Picture, error) {
			if page := pages(request.File)[request.Page-1]; page != "~torn" {
				return documentapi.Picture{PNG: []byte(pngMark + page[1:])}, nil
			}
			return documentapi.Picture{}, errors.New("it is torn")
		}),
		documentapi.Shrink.Handle(func(_ context.Context, request documentapi.ShrinkRequest) ([]byte, error) { return request.File, nil }),
		documentapi.OCRLanguages.Handle(func(context.Context, module.None) (string, error) { return "eng" + s.languages, nil }),
		documentapi.OCRWords.Handle(s.words),
	}
	if name != "pdf" && name != "ocr" || name == "ocr" && errors.Is(s.failure, documentapi.ErrNoOCR) {
		return native.Modules.Call(ctx, name, function, request)
	}
	return server.Call(ctx, name, function, request)
}

func (s *scanner) words(_ context.Context, file []byte) (seen documentapi.Recognition, _ error) {
	s.recognised++
	for y, text := range strings.Split(string(file[len(pngMark):]), "|") {
		line := documentapi.RecognisedLine{Baseline: float64(50 + 12*y), Height: 10}
		for x, word := range strings.Fields(text) {
			word, doubtful := strings.CutSuffix(word, "?")
			line.Words = append(line.Words, documentapi.RecognisedWord{Text: word, Left: float64(40 * x), Right: float64(40*x + 37), Confidence: 95})
			if doubtful {
				line.Words[x].Confidence = 60
			}
		}
		seen.Lines = append(seen.Lines, line)
	}
	return seen, s.failure
}

// scanned makes a.pdf. The directory's name makes its content new to the cache.
func scanned(t *testing.T, pages ...string) (*bench, *scanner) {
	b, ocr := newBench(t, nil), &scanner{}
	b.env.Modules = ocr
	b.put("a.pdf", pdfMark+b.dir+"\n"+strings.Join(pages, "\n"))
	return b, ocr
}

func (b *bench) read(args string) Result {
	b.t.Helper()
	plan, err := b.plan("read", args)
	var result Result
	if err == nil {
		result, err = plan.Apply(b.t.Context())
	}
	if err != nil {
		b.t.Fatalf("read %s: %v", args, err)
	}
	return result
}

func TestReadGivesOnePage(t *testing.T) {
	b, _ := scanned(t, "Cover", "Rent|"+strings.Repeat("Clause of some length|", 400)+"Deposit", "End")
	b.put("a.txt", "one\n")
	b.put("a.docx", string(documenttest.Docx("one")))
	b.documentCall("read", `{"path": "a.pdf", "page": 3}`, true, "a.pdf (text extracted from a PDF, page 3), lines 406-407 of 407:\n406\t[Page 3 of 3]\n407\tEnd\n")
	b.documentCall("read", `{"path": "a.pdf", "page": 1}`, true, `Next page: read {"path": "a.pdf", "page": 2}`)
	b.documentCall("read", `{"path": "a.pdf", "page": 2, "start": 1}`, true, `The rest: read {"path": "a.pdf", "page": 2, "start": 229}`)
	b.documentCall("read", `{"path": "a.pdf", "page": 2, "start": 229}`, true, "lines 229-405 of 407")
	b.documentCall("read", `{"path": "a.pdf", "start": 101}`, true, "(text extracted from a PDF, starting in page 2), lines 101-200")
	b.documentCall("read", `{"path": "a.pdf", "page": 4}`, false, "a.pdf has no page 4: it has 3 pages")
	b.documentCall("read", `{"path": "a.pdf", "page": -1}`, false, "a.pdf has no page -1")
	b.documentCall("read", `{"path": "a.pdf", "page": 3, "start": 9}`, false, "page 3 of a.pdf has only 2 lines")
	b.documentCall("read", `{"path": "a.txt", "page": 1}`, false, "a.txt has no pages")
	b.documentCall("read", `{"path": "a.docx", "page": 1}`, false, "a.docx has no pages")
}

func TestALongScanIsRecognisedAsItIsRead(t *testing.T) {
	var pages []string
	for page := 1; page <= 300; page++ {
		pages = append(pages, "~"+strings.Repeat("Some clause|", 57)+fmt.Sprint("Sheet ", page))
	}
	b, ocr := scanned(t, pages...)
	for _, step := range []struct {
		args, want string
		ok         bool
		recognised int
	}{
		{``, "lines 1-100 of 120 so far", true, 2},
		{`, "start": 60`, "60\tSheet 1\n61\t[Page 2 of 300]\n62\t[Recognised", true, 3},
		{`, "page": 200`, "page 200), lines 1-60 of 60 on this page:\n1\t[Page 200 of 300]", true, 4},
		{`, "page": 200, "start": 60`, "60\tSheet 200\n", true, 4},
		{`, "page": 2`, "120\tSheet 2\n", true, 4},
		{``, "scans of pages 4-199, 201-300 are not recognised yet", true, 4},
		{`, "start": 9000`, `Next: read {"path": "a.pdf", "page": 9}`, false, 9},
	} {
		if b.documentCall("read", `{"path": "a.pdf"`+step.args+`}`, step.ok, step.want); ocr.recognised != step.recognised {
			t.Errorf("after %s, %d pages are recognised", step.args, ocr.recognised)
		}
	}
	ocr.languages, ocr.recognised = "+deu", 0
	if b.read(`{"path": "a.pdf"}`); ocr.recognised != 2 {
		t.Errorf("with a new language, %d pages were recognised again", ocr.recognised)
	}
}

func TestScansThatCannotBeRecognisedAreNamed(t *testing.T) {
	b, ocr := scanned(t, "Cover", "~Total 12.50?", "~torn", "Terms", "~Signed")
	b.put("all.pdf", pdfMark+b.dir+"\n~One")
	ocr.failure = documentapi.ErrNoOCR
	b.documentCall("read", `{"path": "a.pdf"}`, true, "6\tTerms\n7\t[Page 5 of 5]\nThe words in the scans of pages 2-3, 5 are missing: OCR needs Alcove's page")
	b.documentCall("read", `{"path": "all.pdf"}`, false, "scans of page 1 are missing: OCR needs")
	ocr.failure = errors.New("it is offline")
	b.documentCall("read", `{"path": "a.pdf", "page": 2}`, true, "page 2 are missing: it is offline")
	ocr.failure = nil
	b.documentCall("read", `{"path": "a.pdf"}`, true, "5\tTotal 12.50[?]\n6\t[Page 3 of 5]\n7\t[This picture could not be read: it is torn]")
	b.documentCall("read", `{"path": "a.pdf", "page": 5}`, true, "12\tSigned")
}

func TestAMailsScansAreRecognisedAFewAtATime(t *testing.T) {
	b, ocr := scanned(t)
	mail := "From: a@example.org\nSubject: " + b.dir + "\nContent-Type: multipart/mixed; boundary=b\n\n"
	for i, file := range []string{pdfMark + "\n~One\nTyped\n~Two\n~torn\n~Three\n~Four", pngMark + "Five", pngMark + "Six"} {
		mail += fmt.Sprintf("--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=f%d\nContent-Transfer-Encoding: base64\n\n%s\n",
			i, base64.StdEncoding.EncodeToString([]byte(file)))
	}
	b.put("a.eml", mail+"--b--\n")
	b.documentCall("read", `{"path": "a.eml"}`, true, "Each read does a few more")
	text := b.read(`{"path": "a.eml"}`).Text
	rest := text
	for want := range strings.FieldsSeq("One Typed Two torn Three Four f1] Five f2] Six") {
		if _, rest, _ = strings.Cut(rest, want); rest == "" || ocr.recognised != 6 || strings.Contains(text, "a few more") {
			t.Fatalf("after %d pages, %q is not in its place in %s", ocr.recognised, want, text)
		}
	}
}

func TestAPictureComesOnlyWhereItMay(t *testing.T) {
	b, ocr := scanned(t, "Cover", "The code is open sesame 4711", "~The code is open sesame 4711? today", "~Plain", "~The code is 4711? sesame", "~Late")
	b.put("a.png", pngMark+b.dir+"|Receipt")
	b.env.Masks = &mask.Set{}
	b.env.Masks.Add("CODE", "open sesame 4711")
	b.env.Masks.Add("OTHER", "is 4711 sesame")
	want := func(args string, picture bool, text string) {
		t.Helper()
		if got := b.read(args); (got.Picture != nil) != picture || !strings.Contains(got.Text, text) || strings.Contains(got.Text, "4711") {
			t.Errorf("read %s gave %+v, want %q", args, got, text)
		}
	}
	want(`{"path": "a.png"}`, false, "a.png (text extracted from a picture), lines 1-3 of 3:\n1\t[Recognised")
	if view, err := b.env.ViewAttached(t.Context(), "a.png"); err != nil || !strings.Contains(view.Opening(999).Inline(999).Text, "Receipt") {
		t.Errorf("attached, it is %+v, %v", view, err)
	}
	b.env.Views = true
	want(`{"path": "a.png"}`, true, "Receipt")
	want(`{"path": "a.pdf", "page": 1}`, true, "Cover")
	want(`{"path": "a.pdf", "page": 4}`, true, "Plain")
	for _, page := range []string{"2", "3", "5"} {
		want(`{"path": "a.pdf", "page": `+page+`}`, false, "it would show a secret")
	}
	ocr.failure = errors.New("it is offline")
	want(`{"path": "a.pdf", "page": 6}`, false, "could not be checked for secrets")
	b.env.Budget = BudgetFor(4096)
	want(`{"path": "a.pdf", "page": 1}`, false, "no room")
}

func TestTheCommandShowsAPictureButCannotRecogniseIt(t *testing.T) {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 2048, 100)))
	b := newBench(t, map[string]string{"a.png": file.String(), "cut.png": file.String()[:40]})
	b.documentCall("read", `{"path": "a.png"}`, false, "a.png is a picture. The words in this picture are missing: OCR needs")
	b.env.Views = true
	if size, err := png.DecodeConfig(bytes.NewReader(b.read(`{"path": "a.png"}`).Picture.Data)); err != nil || size.Width != smallSide {
		t.Errorf("the picture is %+v, %v", size, err)
	}
	b.documentCall("read", `{"path": "cut.png"}`, false, "this picture is damaged")
}

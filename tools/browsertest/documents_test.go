package browsertest

import (
	"strings"
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/tools/tab"
)

// drawnAt draws Latin text at a place on a PDF page.
func drawnAt(place, text string) string { return "BT /F1 10 Tf " + place + " Td (" + text + ") Tj ET " }

func TestDocumentsAreReadInTheTab(t *testing.T) {
	t.Parallel()
	digest := "<" + strings.Repeat("ab", 32) + ">"
	locked := "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O " + digest + " /U " + digest + " >>"
	columns := drawnAt("36 30", "Footer") + drawnAt("36 700", "left one") + drawnAt("36 688", "left two") +
		drawnAt("300 700", "right one") + drawnAt("300 688", "right two")
	files := map[string]struct {
		raw  []byte
		want string
	}{
		"Letter.DOCX": {documenttest.Docx("Zoë", "日本"), "(text extracted from a Word document), lines 1-2 of 2:\n1\tZoë\n2\t日本"},
		"cut.docx":    {documenttest.Docx("a")[:90], "cut.docx: this document is damaged"},
		"Report.PDF":  {documenttest.PDF("one\ntwo (2)", "three"), "1\t[Page 1 of 2]\n2\tone\n3\ttwo (2)\n4\t[Page 2 of 2]\n5\tthree"},
		"download":    {documenttest.PDF("nameless"), "2\tnameless"},
		"columns.pdf": {documenttest.DrawnPDF("", columns), "2\tleft one\n3\tleft two\n4\t\n5\tright one\n6\tright two\n7\t\n8\tFooter"},
		"table.pdf":   {documenttest.DrawnPDF("", drawnAt("300 700", "12.50")+drawnAt("36 700", "Total")), "2\tTotal\t12.50"},
		"turned.pdf":  {documenttest.DrawnPDF("", "0 1 -1 0 612 0 cm "+drawnAt("36 500", "one")+drawnAt("36 488", "two")), "2\tone\n3\ttwo"},
		"japan.pdf":   {documenttest.DrawnPDF("", "BT /F2 10 Tf 36 700 Td <93fa967b> Tj ET"), "2\t日本"},
		"power.pdf":   {documenttest.DrawnPDF("", "BT /F1 10 Tf 36 700 Td (10) Tj /F1 7 Tf 4 Ts (2) Tj ET"), "2\t10^2"},
		"locked.pdf":  {documenttest.DrawnPDF(locked, columns), "locked.pdf: this PDF is encrypted"},
		"cut.pdf":     {documenttest.PDF("a")[:60], "cut.pdf: this file is damaged"},
		"empty.pdf":   {nil, "empty.pdf: this file is damaged"},
	}
	contents := map[string]string{}
	for name, file := range files {
		contents[name] = string(file.raw)
	}
	p := openApp(t, tab.Options{})
	p.openFolder(newFolder(t, contents))
	for name, file := range files {
		got := eval[string](p, `alcove.tool("read", {path: `+tab.Quote(name)+`}).then((result) => result.text)`)
		if !strings.Contains(got, file.want) {
			t.Errorf("%s reads as %q, want %q in it", name, got, file.want)
		}
	}
}

func TestDocumentsPDFReaderStopsAndStartsAgain(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{})
	got := eval[[]string](p, `Promise.all([import("/host/modules.js"), import("/host/module-message.js")]).then(async ([modules, {encode, decode}]) => {
		const pdf = modules.sharedModule("pdf"), pages = [];
		const file = new TextEncoder().encode(`+tab.Quote(string(documenttest.PDF("again")))+`);
		const deflate = (parts) => new Response(new Blob(parts).stream().pipeThrough(new CompressionStream("deflate"))).blob();
		const [head, tail] = `+tab.Quote(string(documenttest.DrawnPDF("", "BOMB")))+`.split(/>>\nstream\nBOMB/);
		const zeros = await deflate(Array(300).fill(new Blob([new Uint8Array(1 << 20)])));
		const bomb = await new Response(new Blob([head, "/Filter /FlateDecode >>\nstream\n", zeros, tail])).bytes();
		const call = (id, name, request) => pdf.call(id, name, encode(request), (done, total) => id % 2 || done || pages.push(id + ": " + done + " of " + total + ";")).then(decode);
		const read = (id, file) => call(id, "text", file)
			.then(({value, error}) => error?.message ?? new TextDecoder().decode(value.Lines), (error) => error.message);
		const stopped = read(1, file);
		pdf.cancel(1);
		const texts = await Promise.all([stopped, read(2, file), read(3, bomb).then((text) => text.slice(0, 24)), read(4, file)]);
		const picture = await createImageBitmap(new Blob([(await call(5, "picture", {File: file, Page: 1, DPI: 72})).value.PNG]));
		return [...texts, ...pages, " " + picture.width];
	})`)
	const text = "[Page 1 of 1]\nagain\n"
	if want := "the pdf module was stopped" + text + "this PDF needs more than" + text + "2: 0 of 1;4: 0 of 1; 612"; strings.Join(got, "") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package browsertest

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

// ocrDrawStatement gives a ruled table as a JPEG of 900 by 900 pixels, turned by some degrees and half in shadow.
const ocrDrawStatement = `(degrees) => {
	const canvas = Object.assign(document.createElement("canvas"), { width: 900, height: 900 }), pen = canvas.getContext("2d");
	const light = pen.createLinearGradient(300, 0, 600, 0);
	light.addColorStop(0, "white");
	light.addColorStop(1, "#777");
	pen.fillStyle = light;
	pen.fillRect(0, 0, 900, 900);
	pen.translate(450, 450);
	pen.rotate(degrees * Math.PI / 180);
	pen.fillStyle = "black";
	pen.font = "26px sans-serif";
	pen.fillText("Please check this statement within thirty days", -350, -160);
	[["Item", "Count", "Debit", "Credit"], ["Rent", "4", "500.00", ""], ["Wage", "7", "", "900.00"], ["Food", "2", "120.18", ""]]
		.forEach((row, y) => row.forEach((cell, x) => {
			pen.strokeRect(180 * x - 360, 50 * y - 100, 180, 50);
			pen.fillText(cell, 180 * x - 354, 50 * y - 66);
		}));
	return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}`

func (p *page) ocrStatement(degrees int) string {
	jpeg, err := base64.StdEncoding.DecodeString(eval[string](p, fmt.Sprintf("(%s)(%d)", ocrDrawStatement, degrees)))
	must(p.t, err)
	return string(jpeg)
}

func TestScansAndPhotosAreRecognised(t *testing.T) {
	t.Parallel()
	var fetched atomic.Bool
	p, server, dir := openChat(t, tab.Options{Script: axeScript(t), Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fetched.CompareAndSwap(false, strings.Contains(r.URL.Path, "/vendor/ocr/"))
			next.ServeHTTP(w, r)
		})
	}}, llmtest.Call("read", map[string]any{"path": "scan.pdf", "page": 2}), llmtest.Say("The wage is a credit."))
	if fetched.Load() {
		t.Error("OCR was loaded before its first use")
	}

	const exifTurnsRight = "\xFF\xD8\xFF\xE1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	const rows = "| Item | Count | Debit | Credit |\n| --- | --- | --- | --- |\n| Rent | 4 | 500.00 |  |\n| Wage | 7 |  | 900.00 |\n"
	scan := fmt.Sprintf("q 612 0 0 612 0 90 cm BI /W 900 /H 900 /CS /RGB /BPC 8 /F [/AHx /DCT] ID %x> EI Q ", p.ocrStatement(183))
	files := []struct{ name, content, want string }{
		{"scan.pdf", string(documenttest.DrawnPDF("", drawnAt("36 700", "Cover"), scan+"BT /F1 14 Tf -1 0 0 -1 400 60 Tm (Received) Tj ET")), rows},
		{"photo.jpg", exifTurnsRight + p.ocrStatement(-90)[2:], "Please check this statement within thirty days"},
		{"plain.png", attachPicture(t, 40), "no words in this picture"},
		{"bomb.gif", "GIF89a\x30\x75\x30\x75\x00\x00\x00;", "30000 by 30000 pixels"},
		{"cut.jpg", "\xFF\xD8\xFF\xE0", "this picture is damaged"},
	}
	for _, file := range files {
		must(t, os.WriteFile(filepath.Join(dir, file.name), []byte(file.content), 0o644))
		// Whether a figure is doubted depends on the machine's fonts.
		got := eval[string](p, `alcove.tool("read", {path: `+tab.Quote(file.name)+`}).then(({text}) => text.replace(/^\d+\t|\[\?\]/gm, ""))`)
		if !strings.Contains(got, file.want) || file.name == "scan.pdf" && strings.Count(got, "Received") != 1 {
			t.Errorf("%s reads as %q, want %q in it", file.name, got, file.want)
		}
	}

	p.ask("Is the wage a debit?")
	p.waitText("The wage is a credit.")
	if sent := server.Requests()[1].Last(); len(sent.Images) != 1 {
		t.Errorf("the model was sent %.300v", sent)
	}
	p.check(p.Click(tab.CSS(".fold summary:has(code)")))
	p.wait(`document.querySelector(".result-picture")?.naturalHeight > 1000`)
	p.inspect("ocr-picture")
	p.ocrAddsAndRemovesALanguage()
}

func (p *page) ocrAddsAndRemovesALanguage() {
	english, err := os.ReadFile(filepath.Join(repoRoot, "static/vendor/ocr/eng.traineddata.gz"))
	must(p.t, err)
	dir := newFolder(p.t, map[string]string{"deu.traineddata.gz": string(english), "fra.traineddata": "<!doctype html>"})
	p.click("Settings")
	p.click("Scans")
	p.waitText("Built in")
	p.check(p.Upload(".settings input[type=file]", filepath.Join(dir, "deu.traineddata.gz"), filepath.Join(dir, "fra.traineddata")))
	p.waitText("fra.traineddata was not added: it is no language")
	p.waitIn(".settings li", "German")
	p.inspect("ocr-languages")
	p.click("Remove German")
	p.wait(`document.querySelectorAll(".settings li").length === 1`)
}

package browsertest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

const (
	composeReport = "# Monthly report\n\nSales reached **65,000** in March.\n\n![Sales by region](sales.png)\n\n" +
		"| Region | Sales |\n|---|---|\n| North | 22,100 |\n| South | 21,900 |\n| East | 21,000 |\n"
	composeLetter = "{{Name}}\n{{Region}}\n\nDear {{Name}},\n\nYour account shows **{{Sales}}** for March.\n\nYours sincerely,\nAda Byron\n"
)

func composePart(t *testing.T, file, part string) []byte {
	t.Helper()
	archive, err := zip.OpenReader(file)
	must(t, err)
	defer archive.Close()
	content, err := fs.ReadFile(archive, part)
	must(t, err)
	return content
}

// composeShot is for views whose accessibility other tests check.
func (p *page) composeShot(name string) {
	p.t.Helper()
	if *screenshots != "" {
		p.inspect("compose-" + name)
	}
}

func TestComposeAReportAndFiftyLetters(t *testing.T) {
	t.Parallel()
	rows := [][]any{{"Name", "Region", "Sales"}}
	for i := range 50 {
		rows = append(rows, []any{fmt.Sprint("Customer ", i+1), []string{"North", "South", "East"}[i%3], 1300})
	}
	rows[2][2], rows[5][2] = 1000, 1400
	rows[3][2] = 1500
	server := llmtest.Start(t,
		llmtest.Call("chart", map[string]string{
			"sql": "select Region, sum(Sales) as Sales from 'march.xlsx' group by 1 order by 2 desc", "kind": "bar", "save": "sales.png",
		}),
		llmtest.Call("write", map[string]string{"path": "report.docx", "content": composeReport}),
		llmtest.Say("The report is ready."),
		llmtest.Call("merge", map[string]string{"template": "letter.md", "path": "march.xlsx", "to": "letters/{Name}.docx"}),
		llmtest.Say("The letters are ready."))
	dir := newFolder(t, map[string]string{"march.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "March", Rows: rows})), "letter.md": composeLetter})
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(dir)

	p.ask("Make the monthly report")
	p.waitIn(".approval", "North | 22100")
	p.composeShot("chart")
	p.click("Allow once")
	p.waitIn(".approval", "Pictures in it: sales.png")
	p.waitIn(".approval", "yes to change files in this folder.")
	p.composeShot("report")
	p.click("Allow once")
	p.waitText("The report is ready.")
	p.waitIdle()
	chart := composePart(t, filepath.Join(dir, "report.docx"), "word/media/image1.png")
	wantFile(t, dir, "sales.png", string(chart))
	picture, err := png.Decode(bytes.NewReader(chart))
	must(t, err)
	if red, green, _, _ := picture.At(picture.Bounds().Dx()*21/40, picture.Bounds().Dy()/2).RGBA(); red>>8 != 0x12 || green>>8 != 0x89 {
		t.Errorf("there is no bar in the middle of the picture, but %x, %x", red, green)
	}
	if *screenshots != "" {
		must(t, os.WriteFile(filepath.Join(*screenshots, "compose-sales.png"), chart, 0o644))
	}

	p.ask("Write to each customer")
	p.waitIn(".approval", "Dear Customer 1,")
	p.waitIn(".approval .file-rows", "Customer 50 · South · 1300")
	p.inspect("compose-letters")
	p.click("Allow once")
	p.waitText("50 files changed")
	p.waitIdle()
	if last := composePart(t, filepath.Join(dir, "letters", "Customer 50.docx"), "word/document.xml"); !bytes.Contains(last, []byte("Customer 50")) {
		t.Errorf("the last letter is %s", last)
	}
	p.waitIn(".changes li", "letters/Customer")
	p.composeShot("merged")
	p.check(p.Click(tab.CSS(`[aria-label="50 files changed"] [aria-label="Undo this turn"]`)))
	p.wait(`document.querySelector('[aria-label="50 files changed"] [aria-label="Redo this turn"]:enabled')`)
	if left, _ := fs.Glob(os.DirFS(dir), "letters/*"); len(left) > 0 {
		t.Errorf("undo left %q", left)
	}
}

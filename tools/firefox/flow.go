package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/canary"
	"alcove/tools/tab"
)

const (
	listBefore = "# Shopping\r\n- milk\r\n- eggs\r\n"
	listAfter  = "# Shopping\r\n- oat milk\r\n- six eggs\r\n"
	docxText   = "The lease ends in March."
	pdfText    = "Invoice total 42 euros"
	reply      = "It now says oat milk."
)

var uploads = map[string][]byte{
	"list.txt":    []byte(listBefore),
	"lease.docx":  documenttest.Docx(docxText),
	"invoice.pdf": documenttest.PDF(pdfText),
	"<img src=x>": {0, 1, 2, 0xFF},
}

var script = []llmtest.Step{
	llmtest.Call("edit", map[string]string{"path": "list.txt", "old_string": "milk", "new_string": "oat milk"}),
	llmtest.Say(reply),
}

type step struct {
	name string
	take func(*user)
}

type flow struct {
	page, model        string // addresses
	profile, downloads string // directories
	files              []string
	outside            *canary.Canary
}

func newFlow(scratch, page, model string, outside *canary.Canary) (*flow, error) {
	f := &flow{page: page, model: model, outside: outside, profile: filepath.Join(scratch, "profile"), downloads: filepath.Join(scratch, "downloads")}
	err := errors.Join(os.Mkdir(f.profile, 0o700), os.Mkdir(f.downloads, 0o700), writePreferences(f.profile, f.downloads))
	for name, content := range uploads {
		path := filepath.Join(scratch, name)
		f.files = append(f.files, path)
		err = errors.Join(err, os.WriteFile(path, content, 0o600))
	}
	return f, err
}

// visits are the steps before and after the browser's restart.
func (f *flow) visits() [][]step {
	return [][]step{
		{
			{"start", f.start}, {"upload", f.upload}, {"turn", f.turn}, {"type and save", typeAndSave},
			{"read documents", readDocuments}, {"download", f.download},
		},
		{{"come back", f.comeBack}, {"download again", f.download}, {"run a script", runScript}, {"probe the sandbox", f.probe}},
	}
}

func (f *flow) start(u *user) {
	u.visit(f.page)
	u.see(".start", "no folder picker")
}

func (f *flow) upload(u *user) {
	u.click(tab.Label("Work without a folder"))
	u.upload("input[name=upload-files]", f.files)
	seeFiles(u)
}

func seeFiles(u *user) {
	for name := range uploads {
		u.see("[role=treeitem]", name)
	}
}

func (f *flow) turn(u *user) {
	settings := object{"provider": "openai", "baseUrl": f.model, "model": llmtest.Model, "permissionMode": "ask"}
	u.run("alcove.configure(" + tab.Quote(settings) + ")")
	u.click(tab.Role("textbox", "Message"))
	u.press("Make the milk oat milk" + enter)
	u.click(tab.Label("Allow once"))
	u.see(".chat", reply)
	u.wait("!alcove.state.busy")
}

func typeAndSave(u *user) {
	u.shortcut("p")
	u.see("[role=option]", "list.txt")
	u.press("list:3:3" + enter)
	u.see(".monaco-editor", "- oat milk")
	u.wait(`document.activeElement.closest(".monaco-editor")`)
	u.press("six ")
	u.shortcut("s")
	u.wait(`alcove.tool("read", { path: "list.txt" }).then(({ text }) => text.includes("six eggs"))`)
}

func readDocuments(u *user) {
	for _, document := range [][2]string{{"lease.docx", docxText}, {"invoice.pdf", pdfText}} {
		name, text := document[0], document[1]
		u.click(tab.Role("treeitem", name))
		u.click(tab.Label("Text"))
		u.see("#editor-pane", text)
		u.wait(fmt.Sprintf(`alcove.tool("read", { path: %q }).then(({ text }) => text.includes(%q))`, name, text))
	}
}

func (f *flow) comeBack(u *user) {
	u.visit(f.page)
	seeFiles(u)
	u.see(".chat", reply)
	u.click(tab.Role("treeitem", "list.txt"))
	u.see(".monaco-editor", "- six eggs")
}

func runScript(u *user) {
	const code = "print(open('list.txt').read().upper())"
	u.run(`alcove.tool("write", { path: "loud.py", content: ` + tab.Quote(code) + ` })`)
	u.click(tab.Role("treeitem", "loud.py"))
	u.click(tab.Label("Run loud.py"))
	u.see(".run", "SIX EGGS")
	u.wait("!alcove.state.busy")
}

func (f *flow) probe(u *user) {
	u.run(canary.Start("sealed"))
	u.wait("window.verdict")
	u.do(func() error {
		var verdict string
		if err := u.eval("window.verdict", &verdict); err != nil || verdict != canary.Sealed || f.outside.Heard() {
			return errors.Join(fmt.Errorf("the probes say %q, and the canary heard something: %v", verdict, f.outside.Heard()), err)
		}
		return nil
	})
}

func (f *flow) download(u *user) {
	u.click(tab.Label("Download as zip"))
	u.do(func() error { return retry(f.takeZip) })
}

// takeZip checks every byte of the downloaded zip, and then removes it.
func (f *flow) takeZip() error {
	found, _ := fs.Glob(os.DirFS(f.downloads), "*.zip")
	if len(found) != 1 {
		return fmt.Errorf("downloaded %q, want one zip", found)
	}
	path := filepath.Join(f.downloads, found[0])
	packed, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	got, want := map[string][]byte{}, maps.Clone(uploads)
	want["list.txt"] = []byte(listAfter)
	for _, file := range archive.File {
		if got[file.Name], err = fs.ReadFile(archive, file.Name); err != nil {
			return err
		}
	}
	if !maps.EqualFunc(got, want, bytes.Equal) {
		return fmt.Errorf("the zip holds %.60q, want %.60q", got, want)
	}
	return os.Remove(path)
}

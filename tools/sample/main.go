// Command sample makes the folder behind "Try it on a sample folder": the office of a made-up bakery. It prints the
// files as one JSON object, by path and in base64, or writes them into a new directory:
//
//	go run ./tools/sample [DIR]
package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/newdocx"
)

//go:embed texts
var texts embed.FS

func main() {
	files, err := folder()
	switch {
	case err != nil:
	case len(os.Args) > 1:
		err = write(os.Args[1], files)
	default:
		err = json.NewEncoder(os.Stdout).Encode(files)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// folder always gives the same bytes, so that building again makes no new release.
func folder() (map[string][]byte, error) {
	var failures []error
	made := func(data []byte, err error) []byte {
		failures = append(failures, err)
		return data
	}
	text := func(name string) string { return string(made(texts.ReadFile("texts/" + name))) }
	files := map[string][]byte{
		"README.md":                   []byte(text("README.md")),
		"notes.md":                    []byte(text("notes.md")),
		"contracts/cleaning.docx":     made(word(text("cleaning.md"))),
		"contracts/flour-supply.docx": made(word(text("flour-supply.md"))),
		"contracts/oven-service.pdf":  typeset(text("oven-service.md")),
		"contracts/shop-lease.pdf":    typeset(text("shop-lease.md")),
		"sales.xlsx":                  made(sales()),
		"scans/scan-0042.pdf":         made(scan(text("invoice.txt"))),
	}
	for _, photo := range photos() {
		files["photos/"+photo.name] = made(photo.jpeg())
	}
	return files, errors.Join(failures...)
}

func word(markdown string) ([]byte, error) {
	written, err := newdocx.Write(context.Background(), documentapi.Markdown{Text: markdown})
	return written.Data, err
}

func write(dir string, files map[string][]byte) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return fmt.Errorf("the sample needs a new directory: %w", err)
	}
	tree := fstest.MapFS{}
	for name, data := range files {
		tree[name] = &fstest.MapFile{Data: data}
	}
	return os.CopyFS(dir, tree)
}

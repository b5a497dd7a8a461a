package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// copyPDFium takes PDFium from the Go module that the command links, so that the tab and the command run the same bytes.
func copyPDFium() error {
	const from, path = "github.com/klippa-app/go-pdfium", vendorDir + "/pdf/pdfium.wasm.gz"
	var module struct{ Dir string }
	listing, err := exec.Command("go", "mod", "download", "-json", from).Output()
	if err == nil {
		err = json.Unmarshal(listing, &module)
	}
	if err != nil {
		return fmt.Errorf("go mod download %s: %w", from, err)
	}
	plain, err := os.ReadFile(filepath.Join(module.Dir, "internal/pdfium_wasm/pdfium.wasm"))
	if err != nil || holdsPacked(path, plain) {
		return err
	}
	packed, err := compress(plain)
	if err == nil {
		err = os.RemoveAll(filepath.Dir(path))
	}
	if err != nil {
		return err
	}
	return install(path, packed, 0o644)
}

func holdsPacked(path string, plain []byte) bool {
	packed, _ := os.ReadFile(path) // a missing file is no gzip either
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return false
	}
	held, err := io.ReadAll(reader)
	return err == nil && bytes.Equal(held, plain)
}

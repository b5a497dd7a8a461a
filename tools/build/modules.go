package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// core builds the core, and the modules that it loads later.
func core() error {
	modules, err := os.ReadDir("wasm")
	for _, module := range modules {
		if err := buildModule(module.Name()); err != nil {
			return err
		}
	}
	return errors.Join(err, removeStrayModules())
}

// removeStrayModules keeps a module that has been renamed or deleted out of the release.
func removeStrayModules() error {
	built, err := filepath.Glob("static/*.wasm.gz")
	for _, path := range built {
		if _, gone := os.Stat(filepath.Join("wasm", strings.TrimSuffix(filepath.Base(path), ".wasm.gz"))); errors.Is(gone, fs.ErrNotExist) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func buildModule(name string) error {
	plain, path := filepath.Join(cacheDir, name+".wasm"), "static/"+name+".wasm.gz"
	if name == "core" {
		plain = "static/core.wasm" // the others would be above what some hosts allow a file
	}
	module, err := compile("./wasm/"+name, "", "GOOS=js", "GOARCH=wasm")
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil && holds(plain, module) {
		return nil
	}
	packed, err := compress(module)
	if err != nil {
		return err
	}
	// The plain module goes last, because it is what marks the pair as up to date.
	if err := install(path, packed, 0o644); err != nil {
		return err
	}
	return install(plain, module, 0o644)
}

func compress(data []byte) ([]byte, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(data)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

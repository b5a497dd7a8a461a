package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"alcove/tools/build/squeeze"
)

// core builds the core, and the modules that it loads later.
func core() error {
	modules, err := os.ReadDir("wasm")
	for _, module := range modules {
		if err := buildModule(module.Name()); err != nil {
			return err
		}
	}
	return err
}

func buildModule(name string) error {
	plain, path := filepath.Join(cacheDir, name+".wasm"), "static/"+name+".wasm.gz"
	if name == "core" {
		plain = "static/core.wasm" // the others would be above what some hosts allow a file
	}
	module, err := compile("./wasm/"+name, wasmFlags(name), "GOOS=js", "GOARCH=wasm")
	if err == nil {
		module, err = flattenData(module)
	}
	// Another Go might change the tables' meaning and keep their header.
	if err == nil && name == "core" && version.Lang(runtime.Version()) == "go1.26" {
		err = trimTables(module)
	}
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil && holds(plain, module) {
		return nil
	}
	packed, err := compress(name, module)
	if err != nil {
		return err
	}
	// The plain module goes last, because it is what marks the pair as up to date.
	if err := install(path, packed, 0o644); err != nil {
		return err
	}
	return install(plain, module, 0o644)
}

// wasmFlags turns inlining off in the core, except where files' bytes go through, which makes it 8% smaller.
// The other modules are built as usual, and so share their compiled packages with the linter.
func wasmFlags(module string) []string {
	if module != "core" {
		return nil
	}
	flags := []string{"-gcflags=all=-l"}
	for hot := range strings.FieldsSeq(`math/bits unicode/utf8 bytes internal/bytealg internal/byteorder alcove/internal/text`) {
		flags = append(flags, "-gcflags="+hot+"=")
	}
	return flags
}

// compress spends some seconds more on the core, which every first visit waits for, to make it 6% smaller.
func compress(module string, data []byte) ([]byte, error) {
	if module == "core" {
		return squeeze.Gzip(data), nil
	}
	var packed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(data)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

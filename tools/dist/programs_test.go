package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"
)

var greeter = fstest.MapFS{"hello": {Data: []byte("#!/bin/sh\necho hello\n"), Mode: 0o755}, "LICENSE.txt": textFile("terms")}

func TestAnArchiveUnpacksToAProgramThatRuns(t *testing.T) {
	name, data, err := archive("hello", "linux/arm64", greeter)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	unpack := exec.Command("sh", "-c", "tar xzf hello-linux-arm64.tar.gz && hello-linux-arm64/hello && cat hello-linux-arm64/LICENSE.txt")
	unpack.Dir = dir
	if output, err := unpack.CombinedOutput(); err != nil || string(output) != "hello\nterms" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	name, data, err := archive("hello", "windows/amd64", greeter)
	must(t, err)
	unpacked, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	licence, err := fs.ReadFile(unpacked, "hello-windows-amd64/LICENSE.txt")
	if name != "hello-windows-amd64.zip" || string(licence) != "terms" {
		t.Errorf("%s holds %q, %v", name, licence, err)
	}
}

func TestChecksumsAreThoseOfSHA256Sum(t *testing.T) {
	const want = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.zip\n" +
		"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855  b.tar.gz\n"
	if got := checksums(fstest.MapFS{"b.tar.gz": textFile(""), "a.zip": textFile("abc")}); got != want {
		t.Errorf("got %q", got)
	}
}

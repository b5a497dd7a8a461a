package wasi

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	wasi "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"pgregory.net/rapid"

	"alcove/internal/document/documentapi"
)

// drawStep gives an operation that can be done to any file system, and says whether it worked.
func drawStep(t *rapid.T) func(wasi.FS) bool {
	paths := rapid.SampledFrom([]string{"a", "b", "d", "e", "d/a", "d/e", "e/a", "d/e/a"})
	name, other := paths.Draw(t, "name"), paths.Draw(t, "other")
	flag := rapid.SampledFrom([]wasi.Oflag{0, wasi.O_CREAT, wasi.O_CREAT | wasi.O_TRUNC, wasi.O_CREAT | wasi.O_EXCL, wasi.O_APPEND}).Draw(t, "flag")
	data, offset := rapid.SliceOfN(rapid.Byte(), 1, 4).Draw(t, "data"), rapid.Int64Range(0, 9).Draw(t, "offset")
	verb := rapid.SampledFrom([]string{"mkdir", "rmdir", "unlink", "rename", "write", "truncate"}).Draw(t, "verb")
	return func(files wasi.FS) bool {
		switch verb {
		case "mkdir":
			return files.Mkdir(name, 0o755) == 0
		case "rmdir":
			return files.Rmdir(name) == 0
		case "unlink":
			return files.Unlink(name) == 0
		case "rename":
			return name == other || files.Rename(name, other) == 0
		}
		file, errno := files.OpenFile(name, wasi.O_RDWR|flag, 0o644)
		if errno != 0 {
			return false
		}
		defer file.Close()
		if verb == "truncate" {
			return file.Truncate(offset) == 0
		}
		_, _ = file.Seek(offset, 0)
		_, errno = file.Write(data)
		return errno == 0
	}
}

func TestChangesMatchARealDirectory(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		given := []documentapi.File{{Path: "a", Data: []byte("first")}, {Path: "d/a", Data: []byte("second")}}
		got := map[string]string{}
		for _, file := range given {
			got[file.Path] = string(file.Data)
			_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, file.Path)), 0o755)
			_ = os.WriteFile(filepath.Join(dir, file.Path), file.Data, 0o644)
		}
		files, err := newFileSystem(given)
		if err != nil {
			r.Fatal(err)
		}
		for range 25 {
			if step := drawStep(r); step(files) != step(sysfs.DirFS(dir)) {
				r.Fatal("the step worked on only one of them")
			}
		}
		written, deleted := files.changes(given)
		for _, file := range written {
			got[file.Path] = string(file.Data)
		}
		for _, name := range deleted {
			delete(got, name)
		}
		want := map[string]string{}
		err = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
			if data, isDir := os.ReadFile(filepath.Join(dir, name)); isDir == nil {
				want[name] = string(data)
			}
			return err
		})
		if err != nil || !maps.Equal(got, want) {
			r.Fatalf("got %q, want %q, %v", got, want, err)
		}
	})
}

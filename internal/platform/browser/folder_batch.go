//go:build js && wasm

package browser

import (
	"context"
	"encoding/binary"
	"io/fs"
	"math"
	"slices"
	"strings"
	"syscall/js"
	"time"

	"alcove/internal/workspace"
)

// How a file fared in a batch of static/host/batch.js.
const (
	outcomeStamped = iota
	outcomeLoaded
	outcomeDirectory
	outcomeFailed
)

const (
	// No valid path holds this, so many can cross into JavaScript as one string.
	pathSeparator = "//"
	recordBytes   = 4 * 8
	stampsOnly    = -1
)

// Remembering implements workspace.Rememberer. The view keeps the handles that its listings give.
func (f *Folder) Remembering() (view workspace.FS, forget func(paths []string)) {
	if f.shim.Get("remembering").IsUndefined() {
		return f, func([]string) {} // the virtual workspace has no handles
	}
	shim := f.shim.Call("remembering")
	return &Folder{shim: shim}, func(paths []string) { shim.Call("forget", strings.Join(paths, pathSeparator)) }
}

// StatAll implements workspace.Batcher.
func (f *Folder) StatAll(ctx context.Context, paths []string) ([]workspace.Stamp, error) {
	stamps := make([]workspace.Stamp, len(paths))
	err := f.batch(ctx, paths, stampsOnly, func(i int, file workspace.Content) error {
		if mayPass(file.Err) {
			file.Info, file.Err = f.Stat(ctx, paths[i])
		}
		stamps[i] = file.Stamp
		return workspace.Fatal(ctx, file.Err)
	})
	if err != nil {
		return nil, err
	}
	return stamps, nil
}

// ReadEach implements workspace.Batcher.
func (f *Folder) ReadEach(ctx context.Context, paths []string, maxSize int64, visit func(int, workspace.Content) error) error {
	return f.batch(ctx, paths, maxSize, func(i int, file workspace.Content) error {
		switch {
		case mayPass(file.Err):
			file = workspace.ReadStamped(ctx, f, paths[i], maxSize)
		case file.Info.Kind == workspace.Dir:
			file.Err = workspace.ErrIsDir
		case file.Err == nil && file.Data == nil && file.Info.Size <= maxSize:
			file.Err = errTooLarge
		}
		if err := workspace.Fatal(ctx, file.Err); err != nil {
			return err
		}
		return visit(i, file)
	})
}

func (f *Folder) batch(ctx context.Context, paths []string, maxSize int64, visit func(int, workspace.Content) error) error {
	if len(paths) == 0 {
		return ctx.Err()
	}
	batch := f.shim.Call("batch", joinValid(paths), maxSize)
	defer batch.Call("stop")
	for left := len(paths); left > 0; {
		ready, err := fileErrors.call(ctx, batch, "next")
		if err != nil {
			return err
		}
		parts := batchParts{list: ready.Get("parts")}
		for record := range slices.Chunk(bytesFromJS(ready.Get("numbers")), recordBytes) {
			if err := visit(parts.decode(record)); err != nil {
				return err
			}
			left--
		}
	}
	return nil
}

// joinValid leaves an empty place for each invalid path.
func joinValid(paths []string) string {
	valid := make([]string, len(paths))
	for i, path := range paths {
		if fs.ValidPath(path) {
			valid[i] = path
		}
	}
	return strings.Join(valid, pathSeparator)
}

// batchParts holds the bytes and exceptions of one delivery, in the order of its records.
type batchParts struct {
	list  js.Value
	taken int
}

func (p *batchParts) take() js.Value {
	p.taken++
	return p.list.Index(p.taken - 1)
}

func (p *batchParts) decode(record []byte) (index int, file workspace.Content) {
	number := func(at int) int64 { return int64(math.Float64frombits(binary.LittleEndian.Uint64(record[8*at:]))) }
	switch number(1) {
	case outcomeFailed:
		file.Err = fileErrors.explain(p.take())
	case outcomeDirectory:
		file.Info.Kind = workspace.Dir
	case outcomeLoaded:
		file.Data = make([]byte, number(2))
		js.CopyBytesToGo(file.Data, p.take())
		fallthrough
	case outcomeStamped:
		file.Info = workspace.Info{Size: number(2), ModTime: time.UnixMilli(number(3))}
	}
	return int(number(0)), file
}

package fstest

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"alcove/internal/workspace"
)

func ranges(f folder) {
	f.put("f", []byte("0123456789"))
	for _, one := range []struct {
		offset int64
		length int
		want   string
	}{{0, 4, "0123"}, {3, 0, ""}, {7, 9, "789"}, {10, 1, ""}, {1<<32 + 2, 3, ""}, {8, math.MaxInt, "89"}} {
		got, err := workspace.ReadRange(f.ctx, f.FS, "f", one.offset, one.length)
		if err != nil || string(got) != one.want {
			f.Errorf("%d bytes at %d are %q, %v; want %q", one.length, one.offset, got, err, one.want)
		}
	}
	f.put("f", []byte("changed"))
	if got, err := workspace.ReadRange(f.ctx, f.FS, "f", 1, 4); err != nil || string(got) != "hang" {
		f.Errorf("after a change the range is %q, %v", got, err)
	}
	for name, wanted := range map[string]error{
		"none": workspace.ErrNotFound, ".": workspace.ErrIsDir, "f/below": workspace.ErrNotDir, "../f": workspace.ErrOutside,
	} {
		f.want("range of "+name, failure(workspace.ReadRange(f.ctx, f.FS, name, 0, 1)), wanted)
	}
	f.want("negative offset", failure(workspace.ReadRange(f.ctx, f.FS, "f", -1, 1)), workspace.ErrRange)
}

func batches(f folder) {
	const limit = 2 << 20
	f.want("mkdir", f.Mkdir(f.ctx, "d", 0), nil)
	paths := []string{"", "d", ".", "none", "none/below", "d/0/below", "../x", "a//b"}
	for i, size := range []int{0, 1, 1000, limit, limit + 1} {
		name := "d/" + strconv.Itoa(i)
		f.put(name, bytes.Repeat([]byte{byte(i)}, size))
		paths = append(paths, name)
	}
	// These are more bytes than a back end holds at once.
	paths = append(paths, slices.Repeat([]string{"d/3"}, 10)...)
	f.want("list", failure(f.List(f.ctx, "d")), nil)
	stamps, err := workspace.StatAll(f.ctx, f.FS, paths)
	f.want("stat all", err, nil)
	visits := make([]byte, len(paths))
	f.want("read each", workspace.ReadEach(f.ctx, f.FS, paths, limit, func(i int, file workspace.Content) error {
		visits[i]++
		if slices.Index(paths, paths[i]) < i && len(file.Data) == limit {
			return nil
		}
		info, err := f.Stat(f.ctx, paths[i])
		f.wantStamp(paths[i], stamps[i], workspace.Stamp{Info: info, Err: err})
		data, err := f.Read(f.ctx, paths[i])
		f.wantStamp(paths[i], file.Stamp, workspace.Stamp{Info: info, Err: err})
		if absent := err != nil || len(data) > limit; absent != (file.Data == nil) || !absent && !bytes.Equal(file.Data, data) {
			f.Errorf("%q gave %d bytes of %d", paths[i], len(file.Data), len(data))
		}
		return nil
	}), nil)
	if bytes.Count(visits, []byte{1}) != len(paths) {
		f.Errorf("the paths were visited %v times", visits)
	}
	f.want("stat nothing", failure(workspace.StatAll(f.ctx, f.FS, nil)), nil)
}

func (f folder) wantStamp(name string, got, want workspace.Stamp) {
	f.Helper()
	same := got.Info.Kind == want.Info.Kind && got.Info.Size == want.Info.Size && got.Info.ModTime.Equal(want.Info.ModTime)
	if !errors.Is(got.Err, want.Err) || want.Err == nil && !same {
		f.Errorf("%q has the stamp %+v, want %+v", name, got, want)
	}
}

func batchEnds(f folder) {
	f.put("f", []byte("x"))
	paths := slices.Repeat([]string{"f"}, 300)
	stamps, err := workspace.StatAll(f.ctx, f.FS, paths)
	if err != nil || slices.ContainsFunc(stamps, func(stamp workspace.Stamp) bool { return stamp.Info.Size != 1 }) {
		f.Errorf("a long batch gave %+v, %v", stamps, err)
	}
	enough := errors.New("enough")
	f.want("refuse", workspace.ReadEach(f.ctx, f.FS, paths, 1, func(int, workspace.Content) error { return enough }), enough)
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	visits := 0
	f.want("cancel", workspace.ReadEach(ctx, f.FS, paths, 1, func(int, workspace.Content) error {
		visits++
		cancel()
		return nil
	}), context.Canceled)
	if visits != 1 {
		f.Errorf("%d files were visited after the cancel", visits-1)
	}
	f.want("stat after the cancel", failure(workspace.StatAll(ctx, f.FS, paths)), context.Canceled)
}

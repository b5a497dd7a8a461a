package tool

import (
	"context"
	"slices"
	"sync"
	"time"

	"alcove/internal/module"
	"alcove/internal/workspace"
	"alcove/internal/workspace/photo"
)

const photosAtOnce = 32

// A datedFile has its date as the user's clock or the camera's showed it, labelled UTC.
type datedFile struct {
	path  string
	size  int64
	date  time.Time
	taken bool // the date is the one on which the photo was taken
	// err is why the file could not be looked at. Asked is set once it has been looked into for its date.
	err   error
	asked bool
}

func (e *Env) wallClock(instant time.Time) time.Time {
	if e.Offset != nil {
		return instant.UTC().Add(time.Duration(e.Offset(instant.UnixMilli())) * time.Millisecond)
	}
	_, seconds := instant.Local().Zone()
	return instant.UTC().Add(time.Duration(seconds) * time.Second)
}

// stampFiles gives each file its size and the time of its last change.
func (e *Env) stampFiles(ctx context.Context, paths []string) ([]*datedFile, error) {
	stamps, err := workspace.StatAll(ctx, e.Files, paths)
	files := make([]*datedFile, len(stamps))
	for i, stamp := range stamps {
		files[i] = &datedFile{path: paths[i], size: stamp.Info.Size, date: e.wallClock(stamp.Info.ModTime), err: stamp.Err}
	}
	return files, err
}

// datePhotos gives each photo the date on which it was taken, where it says.
func (e *Env) datePhotos(ctx context.Context, files []*datedFile) error {
	photos := slices.DeleteFunc(slices.Clone(files), func(file *datedFile) bool {
		return file.asked || file.err != nil || !photo.MayBe(file.path) || e.Withheld(file.path)
	})
	done := 0
	for some := range slices.Chunk(photos, photosAtOnce) {
		var reads sync.WaitGroup
		for _, file := range some {
			reads.Go(func() {
				taken, err := photo.Taken(file.size, func(offset int64, length int) ([]byte, error) {
					return workspace.ReadRange(ctx, e.Files, file.path, offset, length)
				})
				if file.asked, file.err = true, err; !taken.IsZero() {
					file.date, file.taken = taken, true
				}
			})
		}
		reads.Wait()
		for _, file := range some {
			if err := workspace.Fatal(ctx, file.err); err != nil {
				return err
			}
		}
		if done += len(some); done%(8*photosAtOnce) == 0 {
			module.Progress(ctx)(done, len(photos))
		}
	}
	return nil
}

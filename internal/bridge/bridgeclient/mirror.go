package bridgeclient

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/workspace"
)

// settleTime is how long after a write another may still get the same time.
const settleTime = time.Second

// Mirror is the difference between a workspace and the bridge's copy.
type Mirror struct {
	// Wanted are the files that Send will send, and Bytes their size.
	Wanted []string
	Bytes  int
	// Withheld are the files that were left out.
	Withheld []string

	files  workspace.FS
	call   Call
	stamps map[string]string
}

// Compare tells the bridge what files holds, and learns what it lacks.
func Compare(ctx context.Context, call Call, files workspace.FS, withheld func(path string) bool) (*Mirror, error) {
	paths, dirs, err := walk(ctx, files, ".", math.MaxInt, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	stamps, err := workspace.StatAll(ctx, files, paths)
	if err != nil {
		return nil, err
	}
	m, listing := &Mirror{files: files, call: call, stamps: map[string]string{}}, bridgeapi.Mirror{Directories: dirs}
	for i, name := range paths {
		if withheld(name) {
			m.Withheld = append(m.Withheld, name)
		} else if stamps[i].Err == nil { // else it has just been deleted
			m.stamps[name] = stampOf(stamps[i].Info)
			listing.Files = append(listing.Files, bridgeapi.Stamped{Path: name, Stamp: m.stamps[name]})
		}
	}
	var wanted bridgeapi.Wanted
	err = call(ctx, bridgeapi.MethodMirror, listing, &wanted, nil)
	slices.Sort(wanted.Paths)
	for i, name := range paths {
		// Only what was listed is sent, whatever the bridge asks for.
		if _, lacked := slices.BinarySearch(wanted.Paths, name); lacked && m.stamps[name] != "" {
			m.Wanted, m.Bytes = append(m.Wanted, name), m.Bytes+int(stamps[i].Info.Size)
		}
	}
	return m, err
}

func stampOf(info workspace.Info) string {
	var doubt int64
	if time.Since(info.ModTime) < settleTime {
		doubt = time.Now().UnixNano()
	}
	return fmt.Sprintf("%x-%x-%x", info.Size, info.ModTime.UnixNano(), doubt)
}

// Send brings the copy up to date.
func (m *Mirror) Send(ctx context.Context) error {
	return workspace.ReadEach(ctx, m.files, m.Wanted, largestFile, func(i int, file workspace.Content) error {
		chunk, err := bridgeapi.Chunk{Stamped: bridgeapi.Stamped{Path: m.Wanted[i], Stamp: m.stamps[m.Wanted[i]]}}, file.Err
		if file.Data == nil {
			err = cmp.Or(err, errTooLarge)
		}
		for rest := file.Data; err == nil && !chunk.Last; chunk.Offset += bridgeapi.MaxChunk {
			size := min(len(rest), bridgeapi.MaxChunk)
			chunk.Data, chunk.Last, rest = rest[:size], size == len(rest), rest[size:]
			err = m.call(ctx, bridgeapi.MethodPut, chunk, nil, nil)
		}
		if err != nil {
			return fmt.Errorf("%s could not be copied for the command: %w", chunk.Path, err)
		}
		return nil
	})
}

// walk lists all below root, parents first, but for links and the directories to skip.
func walk(ctx context.Context, files workspace.FS, root string, most int, skip func(name string) bool) (paths, dirs []string, err error) {
	dirs = []string{root}
	for i := 0; i < len(dirs); i++ {
		entries, err := files.List(ctx, dirs[i])
		if err != nil {
			return nil, nil, err
		}
		for _, entry := range entries {
			if name := path.Join(dirs[i], entry.Name); entry.Kind == workspace.File {
				paths = append(paths, name)
			} else if entry.Kind == workspace.Dir && !skip(entry.Name) {
				dirs = append(dirs, name)
			}
		}
		if len(paths)+len(dirs) > most {
			return nil, nil, fmt.Errorf("%s holds more than %d entries; name a directory in it, or run ls", root, most)
		}
	}
	return paths, dirs[1:], nil
}

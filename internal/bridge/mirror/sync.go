package mirror

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/workspace"
)

// coarsestClock is how long a file's time may stay the same while its content changes.
const coarsestClock = 2 * time.Second

// copied is a file that came from the workspace.
type copied struct {
	stamp string
	sum   hash.Hash
	size  int64
	whole bool
	// settled is how the file looked when its content was last found right, if its time could be trusted by then.
	settled fs.FileInfo
}

// Sync removes what has left the workspace, makes its directories, and names the files to Put: those that are new
// or changed there, and those that a command changed or deleted here.
func (m *Mirror) Sync(ctx context.Context, listing bridgeapi.Mirror) (bridgeapi.Wanted, error) {
	files, directories, err := outline(listing)
	if err != nil {
		return bridgeapi.Wanted{}, err
	}
	if !m.inPlace() {
		return bridgeapi.Wanted{}, errors.New("the bridge's copy of the workspace has been removed; disconnect and pair again for a new one")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.prune(ctx, files, directories); err != nil {
		return bridgeapi.Wanted{}, err
	}
	m.directories = directories
	for _, name := range slices.Sorted(maps.Keys(directories)) { // parents come first
		if err := m.makeDirectory(name); err != nil {
			return bridgeapi.Wanted{}, err
		}
	}
	wanted := bridgeapi.Wanted{Paths: []string{}}
	for _, file := range listing.Files {
		if err := ctx.Err(); err != nil {
			return bridgeapi.Wanted{}, err
		}
		if !m.holds(ctx, file) {
			wanted.Paths = append(wanted.Paths, file.Path)
		}
	}
	return wanted, nil
}

// outline gives the listed files, and the directories with all that are implied.
func outline(listing bridgeapi.Mirror) (files, directories map[string]bool, err error) {
	files, directories = map[string]bool{}, map[string]bool{".": true}
	imply := func(name string) {
		for ; !directories[name]; name = path.Dir(name) {
			directories[name] = true
		}
	}
	for _, name := range listing.Directories {
		if err := checkName(name); err != nil {
			return nil, nil, err
		}
		imply(name)
	}
	for _, file := range listing.Files {
		if err := checkName(file.Path); err != nil {
			return nil, nil, err
		}
		files[file.Path] = true
		imply(path.Dir(file.Path))
	}
	for name := range files {
		if directories[name] {
			return nil, nil, fmt.Errorf("%q is listed both as a file and as a directory", name)
		}
	}
	return files, directories, nil
}

func checkName(name string) error {
	if _, err := filepath.Localize(name); err != nil {
		return fmt.Errorf("%q cannot be a path in the mirror on this system; rename it", name)
	}
	return nil
}

// prune leaves a directory in place while it holds something that a command added.
func (m *Mirror) prune(ctx context.Context, files, directories map[string]bool) error {
	reachable := func(name string, kind workspace.Kind) bool {
		info, err := m.disk.Stat(ctx, name)
		return err == nil && info.Kind == kind && m.makeDirectory(path.Dir(name)) == nil
	}
	for name := range m.files {
		if files[name] {
			continue
		}
		if reachable(name, workspace.File) {
			if err := m.root.Remove(name); err != nil {
				return err
			}
		}
		delete(m.files, name)
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(m.directories))) {
		if !directories[name] && reachable(name, workspace.Dir) {
			_ = m.root.Remove(name)
		}
	}
	return nil
}

// makeDirectory replaces whatever else has the name. Its parent must be a directory.
func (m *Mirror) makeDirectory(name string) error {
	info, err := m.root.Lstat(name)
	if err == nil && info.IsDir() {
		if info.Mode()&0o700 == 0o700 {
			return nil
		}
		return m.root.Chmod(name, info.Mode()|0o700)
	}
	if err := m.clear(name); err != nil {
		return err
	}
	return m.root.Mkdir(name, 0o755)
}

func (m *Mirror) clear(name string) error {
	if info, err := m.root.Lstat(name); err == nil && info.IsDir() {
		m.unlockTree(name)
	}
	return m.root.RemoveAll(name)
}

// holds reads the file only if its size and time cannot vouch for it.
func (m *Mirror) holds(ctx context.Context, wanted bridgeapi.Stamped) bool {
	known := m.files[wanted.Path]
	if known == nil || !known.whole || known.stamp != wanted.Stamp {
		return false
	}
	if info, err := m.root.Lstat(wanted.Path); err == nil && known.settled != nil && looksSame(known.settled, info) {
		return true
	}
	file, info, err := m.openFile(ctx, wanted.Path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer file.Close()
	old, sum := time.Since(info.ModTime()) > coarsestClock, sha256.New()
	if _, err := io.Copy(sum, io.LimitReader(file, known.size+1)); err != nil || !bytes.Equal(sum.Sum(nil), known.sum.Sum(nil)) {
		return false
	}
	if old {
		known.settled = info
	}
	return true
}

// Put writes a piece of a file in a directory that Sync has made. A file that starts with #! is executable.
func (m *Mirror) Put(ctx context.Context, chunk bridgeapi.Chunk) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	file, err := m.openFor(ctx, chunk)
	if err == nil {
		_, err = file.WriteAt(chunk.Data, chunk.Offset)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("%q could not be mirrored: %w", chunk.Path, err)
	}
	known := m.files[chunk.Path]
	known.sum.Write(chunk.Data)
	known.size += int64(len(chunk.Data))
	known.whole = chunk.Last
	return nil
}

func (m *Mirror) openFor(ctx context.Context, chunk bridgeapi.Chunk) (*os.File, error) {
	if chunk.Offset == 0 {
		return m.begin(ctx, chunk)
	}
	if known := m.files[chunk.Path]; known == nil || known.whole || known.stamp != chunk.Stamp || known.size != chunk.Offset {
		return nil, errors.New("its pieces are out of order or of two versions; run the command again")
	}
	file, _, err := m.openFile(ctx, chunk.Path, os.O_WRONLY)
	return file, err
}

// begin makes a new file rather than write through the old one, which may be a link to another.
func (m *Mirror) begin(ctx context.Context, chunk bridgeapi.Chunk) (*os.File, error) {
	if checkName(chunk.Path) != nil || m.directories[chunk.Path] || chunk.Path == "." {
		return nil, workspace.ErrNameRefused
	}
	if err := m.expect(ctx, path.Dir(chunk.Path), workspace.Dir, workspace.ErrNotDir); err != nil {
		return nil, err
	}
	m.files[chunk.Path] = &copied{stamp: chunk.Stamp, sum: sha256.New()}
	if err := m.clear(chunk.Path); err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o644)
	if bytes.HasPrefix(chunk.Data, []byte("#!")) {
		mode = 0o755
	}
	return m.root.OpenFile(chunk.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

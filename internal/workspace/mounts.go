package workspace

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Virtual is the mount of the virtual workspace.
const Virtual = "workspace:"

var (
	// ErrDetached is the answer for a path in a mount that is not there now.
	ErrDetached = errors.New("no folder of that name is attached; attach or reconnect it first")
	// ErrMountRoot refuses to move or delete a mount itself.
	ErrMountRoot = errors.New("that is a whole mount; name a file or directory in it")
)

// Mounts is a project with further folders beside it. A mount is a top-level directory whose name ends in a
// colon, and which the root's listing leaves out. Only the spelling "name:/file" is routed, never
// "name:file", so the guards always see a mounted path's parts one by one.
type Mounts struct {
	root  FS
	alias string
	*mountTable
}

// A mountTable is shared by all views of one Mounts.
type mountTable struct {
	mu      sync.Mutex
	mounted []mounted
}

type mounted struct {
	name  string
	files FS // nil while detached
}

// NewMounts returns root with nothing mounted yet. alias, if not empty, is a mount that stands for the root.
func NewMounts(root FS, alias string) *Mounts {
	return &Mounts{root: root, alias: alias, mountTable: &mountTable{}}
}

// Set puts files at a mount. With nil the name stays taken, and its paths fail with ErrDetached.
func (m *Mounts) Set(name string, files FS) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.mounted {
		if m.mounted[i].name == name {
			m.mounted[i].files = files
			return
		}
	}
	m.mounted = append(m.mounted, mounted{name, files})
}

func (m *Mounts) find(name string) (files FS, known bool) {
	if name == m.alias {
		return m.root, true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, one := range m.mounted {
		if one.name == name {
			return one.files, true
		}
	}
	return nil, false
}

// routerOf finds the mounts that files is, or that it wraps.
func routerOf(files FS) (*Mounts, bool) {
	if wrapper, ok := files.(interface{ Unwrap() FS }); ok {
		return routerOf(wrapper.Unwrap())
	}
	m, ok := files.(*Mounts)
	return m, ok
}

// MountsOf names the mounts that can be read beside a project. A plain folder has none. A back end with
// the method Unlisted is left out: it is read only where a path names it.
func MountsOf(files FS) (names []string) {
	m, ok := routerOf(files)
	if !ok {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, one := range m.mounted {
		if _, unlisted := one.files.(interface{ Unlisted() }); one.files != nil && !unlisted {
			names = append(names, one.name)
		}
	}
	return names
}

// SplitMount gives the mount that a clean path lies in, which is empty for the project, and the path within it.
func SplitMount(files FS, name string) (mount, within string) {
	first, rest, deeper := strings.Cut(name, "/")
	switch _, routed := routerOf(files); {
	case !routed || !strings.HasSuffix(first, ":"):
		return "", name
	case deeper:
		return first, rest
	}
	return first, "."
}

// CleanIn is Clean for a project that may have mounts. A path stays in the mount that it starts in.
func CleanIn(files FS, typed string) (string, error) {
	m, ok := routerOf(files)
	if !ok {
		return Clean(typed)
	}
	mount, rest := m.cutTyped(typed)
	name, err := Clean(rest)
	if err != nil {
		return "", err
	}
	if mount != "" && mount != m.alias {
		return path.Join(mount, name), nil
	}
	// What is left must not read as a mount, whether it is typed again or routed.
	retyped, _ := m.cutTyped(name)
	if routed, _ := SplitMount(m, name); retyped != "" || routed != "" {
		return "", ErrOutside
	}
	return name, nil
}

// cutTyped takes the mount off a path. A colon elsewhere in the first part is just part of a file's name.
func (m *Mounts) cutTyped(typed string) (mount, rest string) {
	slashed := strings.ReplaceAll(typed, `\`, "/")
	for strings.HasPrefix(slashed, "./") {
		slashed = strings.TrimLeft(slashed[2:], "/")
	}
	name, rest, found := strings.Cut(slashed, ":")
	// One letter is a drive, which Clean refuses.
	if !found || len(name) < 2 || len(name) > maxPathBytes || strings.ContainsFunc(name, endsMountName) {
		return "", typed
	}
	mount = Fold(name) + ":"
	if _, known := m.find(mount); !known && rest != "" && rest[0] != '/' {
		return "", typed
	}
	return mount, strings.TrimLeft(rest, "/")
}

func endsMountName(r rune) bool { return r == '/' || unicode.IsControl(r) }

func (m *Mounts) route(name string) (FS, string, error) {
	if !fs.ValidPath(name) {
		return nil, "", ErrOutside
	}
	mount, within := SplitMount(m, name)
	if mount == "" {
		return m.root, name, nil
	}
	if files, _ := m.find(mount); files != nil {
		return files, within, nil
	}
	return nil, "", ErrDetached
}

// List implements FS.
func (m *Mounts) List(ctx context.Context, dir string) ([]Entry, error) {
	files, within, err := m.route(dir)
	if err != nil {
		return nil, err
	}
	return listOnce(ctx, listed{m, dir}, func() ([]Entry, error) { return files.List(ctx, within) })
}

// Stat implements FS.
func (m *Mounts) Stat(ctx context.Context, name string) (Info, error) {
	files, name, err := m.route(name)
	if err != nil {
		return Info{}, err
	}
	return files.Stat(ctx, name)
}

// Read implements FS.
func (m *Mounts) Read(ctx context.Context, name string) ([]byte, error) {
	files, name, err := m.route(name)
	if err != nil {
		return nil, err
	}
	return files.Read(ctx, name)
}

// Write implements FS.
func (m *Mounts) Write(ctx context.Context, name string, data []byte, mode fs.FileMode) error {
	files, name, err := m.route(name)
	if err != nil {
		return err
	}
	return files.Write(ctx, name, data, mode)
}

// Mkdir implements FS.
func (m *Mounts) Mkdir(ctx context.Context, name string, mode fs.FileMode) error {
	files, name, err := m.route(name)
	if err != nil {
		return err
	}
	return files.Mkdir(ctx, name, mode)
}

// Remove implements FS.
func (m *Mounts) Remove(ctx context.Context, name string) error {
	files, name, err := m.route(name)
	if err != nil {
		return err
	}
	return files.Remove(ctx, name)
}

// Rename implements FS, within one mount.
func (m *Mounts) Rename(ctx context.Context, from, to string) error {
	files, source, err := m.route(from)
	if err != nil {
		return err
	}
	_, target, err := m.route(to)
	if err != nil {
		return err
	}
	if !SameMount(m, from, to) {
		return ErrCannotRename
	}
	return files.Rename(ctx, source, target)
}

// SameMount reports whether two clean paths lie in one folder.
func SameMount(files FS, a, b string) bool {
	first, _ := SplitMount(files, a)
	second, _ := SplitMount(files, b)
	return first == second
}

// SetTime implements FS.
func (m *Mounts) SetTime(ctx context.Context, name string, modified time.Time) error {
	files, name, err := m.route(name)
	if err != nil {
		return err
	}
	return files.SetTime(ctx, name, modified)
}

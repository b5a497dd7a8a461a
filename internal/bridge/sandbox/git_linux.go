package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
)

const (
	// searchDepth is how far below the project repositories are looked for before each command.
	searchDepth     = 5
	maxRepositories = 200
)

// Only what exists can be mounted read-only, so while commands run, a stand-in that means nothing to git takes the
// place of what is absent. Stand-ins are known by their text or mode, so any later command clears up after a crash.
const standInMode = fs.ModeSticky | 0o755

var standIns = map[string]string{
	"config":          "# Alcove's sandbox holds this place.\n",
	"config.worktree": "# Alcove's sandbox holds this place.\n",
	"commondir":       "./\n",
}

// mount puts a part of the project over itself, which also keeps it from being moved or removed.
type mount struct{ option, path string }

// gitGuard makes read-only whatever tells git to run a program.
type gitGuard struct {
	root         *os.Root
	mounts       []mount
	pinned       map[string]bool
	held         []string
	repositories int
	err          error
}

// guardGit gives the mounts for a project's repositories, and a function to call when the command has ended.
func guardGit(dir string) ([]mount, func(), error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	lock, err := root.Open(".")
	if err != nil {
		return nil, nil, errors.Join(err, root.Close())
	}
	// Removing a stand-in would undo its mount for every other command, so that is left to the last one to end.
	_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_SH)
	g := &gitGuard{root: root, pinned: map[string]bool{".": true}}
	release := func() {
		if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			g.removeStandIns()
		}
		// A process being started may hold a copy of the descriptor for a moment.
		_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_UN)
		lock.Close()
		root.Close()
	}
	if info, err := root.Lstat(".git"); err != nil {
		g.hold(".git")
	} else if info.Mode().Type() == fs.ModeSymlink {
		g.err = errors.New(`.git is a link, which the sandbox cannot protect: replace it with a file that says "gitdir: PATH"`)
	}
	g.search(".", searchDepth)
	if g.err != nil {
		release()
		return nil, nil, g.err
	}
	return g.mounts, release, nil
}

// Tidy removes the stand-ins from a project, unless a process that guards it is still alive.
func Tidy(dir string) {
	lock, err := os.Open(dir)
	if err != nil {
		return
	}
	err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	lock.Close()
	if err != nil {
		return
	}
	if _, release, err := guardGit(dir); err == nil {
		release()
	}
}

func (g *gitGuard) search(dir string, depth int) {
	entries, err := os.ReadDir(filepath.Join(g.root.Name(), dir))
	if errors.Is(err, fs.ErrPermission) {
		g.bind("--ro-bind", dir)
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case g.err != nil || g.pinned[name]:
		case entry.Name() == ".git" && entry.IsDir():
			g.repository(name)
		case entry.Name() == ".git" && entry.Type().IsRegular():
			g.bind("--ro-bind", name)
		case entry.IsDir() && depth > 0 && entry.Name() != "node_modules":
			g.search(name, depth-1)
		}
	}
}

// repository leaves a git directory writable enough for a commit.
func (g *gitGuard) repository(dir string) {
	if g.repositories++; g.repositories > maxRepositories {
		g.err = fmt.Errorf("the sandbox can protect %d git repositories, and this folder has more: open one of them", maxRepositories)
		return
	}
	if g.isStandIn(dir) && !g.has(dir, "HEAD") {
		g.hold(dir)
		return
	}
	guarded := []string{"hooks", "config", "config.worktree", "commondir", "modules", "worktrees"}
	for _, name := range guarded {
		// A link cannot be mounted over, only the directory that holds it.
		if _, err := g.root.Readlink(path.Join(dir, name)); err == nil {
			g.bind("--ro-bind", dir)
			return
		}
	}
	g.bind("--bind", dir)
	before := len(g.held)
	for _, name := range guarded {
		g.hold(path.Join(dir, name))
	}
	if len(g.held)-before < len(guarded) {
		g.bind("--ro-bind", dir)
		return
	}
	g.nested(path.Join(dir, "modules"))
	g.nested(path.Join(dir, "worktrees"))
}

// nested opens the git directories of submodules and worktrees, in a directory that stays read-only.
func (g *gitGuard) nested(dir string) {
	entries, _ := fs.ReadDir(g.root.FS(), dir)
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !entry.IsDir():
		case g.has(name, "HEAD"):
			g.repository(name)
		default:
			g.pinned[name] = true // It is read-only already.
			g.nested(name)
		}
	}
}

func (g *gitGuard) has(dir, name string) bool {
	_, err := g.root.Lstat(path.Join(dir, name))
	return err == nil
}

// bind also pins the directories above, or moving one aside would make room for another repository.
func (g *gitGuard) bind(option, name string) {
	if parent := path.Dir(name); !g.pinned[parent] {
		g.bind("--bind", parent)
	}
	g.pinned[name] = true
	g.mounts = append(g.mounts, mount{option, filepath.Join(g.root.Name(), name)})
}

// hold makes a name read-only, with a stand-in if it is absent.
func (g *gitGuard) hold(name string) {
	switch err := g.makeStandIn(name); {
	case err == nil || errors.Is(err, fs.ErrExist):
		g.held = append(g.held, name)
		g.bind("--ro-bind", name)
	case !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS):
		g.err = fmt.Errorf("the sandbox cannot protect %s: %w", name, err)
	case name == ".git":
		g.bind("--ro-bind", ".")
	}
}

func (g *gitGuard) makeStandIn(name string) error {
	text, isFile := standIns[path.Base(name)]
	if !isFile {
		if err := g.root.Mkdir(name, standInMode.Perm()); err != nil {
			return err
		}
		_ = g.root.Chmod(name, standInMode) // Where modes are not kept, an empty directory stays behind.
		return nil
	}
	file, err := g.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = g.root.Remove(name) // An empty commondir would stop git.
	}
	return err
}

func (g *gitGuard) isStandIn(name string) bool {
	info, err := g.root.Lstat(name)
	if err != nil {
		return false
	}
	text, isFile := standIns[path.Base(name)]
	if !isFile {
		return info.IsDir() && info.Mode()&fs.ModeSticky != 0
	}
	if !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	content, _ := g.root.ReadFile(name)
	return string(content) == text
}

func (g *gitGuard) removeStandIns() {
	for _, name := range g.held {
		if g.isStandIn(name) {
			_ = g.root.Remove(name) // This leaves a directory that the user has filled meanwhile.
		}
	}
}

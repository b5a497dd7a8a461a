package sandbox

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// system is all that commands see of the computer, besides toolchains. Of /var it has what programs need in order to run.
var system = strings.Fields(`/bin /sbin /lib /lib32 /lib64 /libx32 /usr /etc /opt /sys /nix /gnu /snap
	/var/cache/fontconfig /var/lib/alternatives /var/lib/dpkg /var/lib/rpm /var/lib/ca-certificates /var/lib/gems /var/lib/ghc
	/var/lib/texmf /var/lib/ghostscript /var/lib/libreoffice /var/lib/snapd/snap`)

// systemNeeds can lead out of the system.
var systemNeeds = []string{"/etc/resolv.conf", "/home/linuxbrew/.linuxbrew", "/run/current-system"}

// mounts builds a command's view of the files, as bubblewrap's arguments.
type mounts struct {
	args []string
	// layers say, in order, which of the computer's directories have been shown or covered.
	layers []layer
	// covers become read-only once all that belongs in them is mounted.
	covers []string
}

type layer struct {
	path  string
	shown bool
}

func (b *Box) layout(program string, repositories []mount) []string {
	m := &mounts{}
	for _, path := range system {
		if _, err := os.Lstat(path); err == nil {
			m.copy(path)
		}
	}
	m.add("--proc", "/proc", "--dev", "/dev", "--dir", "/run", "--bind", b.temp, "/tmp", "--bind", b.temp, "/var/tmp")
	tools := b.tools(program)
	for _, path := range otherProjects(tools) {
		m.hide(path, path)
	}
	b.showTools(m, tools)

	// A secret place may hold the project, or lie in it.
	secrets := b.secrets(append(hostSockets(), credentialsIn(tools)...)...)
	for _, path := range secrets {
		if !within(path, b.dir) && m.shows(path) {
			m.hide(path, path)
		}
	}
	m.makeRoom(b.Dir())
	m.add("--bind", b.dir, b.Dir())
	m.layers = append(m.layers, layer{b.dir, true})
	for _, part := range repositories {
		m.add(part.option, part.path, part.path)
	}
	for _, path := range secrets {
		if within(path, b.dir) && m.shows(path) {
			m.hide(path, b.inside(path))
		}
	}
	for _, path := range append(m.covers, "/") {
		m.add("--remount-ro", path)
	}
	return m.args
}

func (b *Box) showTools(m *mounts, paths []string) {
	if exists(b.home) {
		m.makeRoom(b.home)
		m.cover(b.home, b.home)
	}
	paths = slices.Clone(paths)
	for _, path := range systemNeeds {
		paths = append(paths, resolved(path), path)
	}
	slices.Sort(paths)
	for _, path := range paths {
		if !m.shows(path) && exists(path) && !within(b.home, path) {
			m.makeRoom(path)
			m.add("--ro-bind-try", path, path)
			m.layers = append(m.layers, layer{path, true})
		}
	}
}

func (m *mounts) add(args ...string) { m.args = append(m.args, args...) }

func (m *mounts) shows(path string) bool {
	for _, layer := range slices.Backward(m.layers) {
		if within(path, layer.path) {
			return layer.shown
		}
	}
	return false
}

// copy shows a link as a link, so that it leads only to what is shown anyway.
func (m *mounts) copy(path string) {
	if target, err := os.Readlink(path); err == nil {
		m.add("--symlink", target, path)
	} else {
		m.add("--ro-bind-try", path, path)
	}
	m.layers = append(m.layers, layer{path, true})
}

func (m *mounts) cover(path, seenAt string) {
	if !slices.Contains(m.covers, seenAt) {
		m.add("--tmpfs", seenAt)
		m.covers = append(m.covers, seenAt)
		m.layers = append(m.layers, layer{path, false})
	}
}

func (m *mounts) hide(path, seenAt string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		m.cover(path, seenAt)
	} else if err == nil {
		m.add("--ro-bind", os.DevNull, seenAt)
	}
}

// makeRoom keeps the directories above a mount out of the Box's temporary directory, where a command could swap them
// for links, and where a write beside the project would seem to succeed.
func (m *mounts) makeRoom(path string) {
	for _, temp := range []string{"/tmp/", "/var/tmp/"} {
		if rest, found := strings.CutPrefix(path, temp); found {
			if first, _, deeper := strings.Cut(rest, "/"); deeper && !m.shows(path) {
				m.cover(temp+first, temp+first)
			}
		}
	}
}

// hostSockets lists the sockets that programs listen on. A read-only mount does not keep anyone from connecting.
func hostSockets() (paths []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, rest, found := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); found {
			if info, err := os.Stat("/" + rest); err == nil && info.Mode().Type() == fs.ModeSocket {
				paths = append(paths, "/"+rest)
			}
		}
	}
	return paths
}

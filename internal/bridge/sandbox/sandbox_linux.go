package sandbox

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"alcove/internal/bridge/bridgeapi"
)

var isolation = []string{"--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"}

// bubblewrap is looked up once, before any command could put another on PATH.
var bubblewrap = sync.OnceValues(func() (string, error) { return exec.LookPath("bwrap") })

func detect() bridgeapi.Sandbox {
	bwrap, err := bubblewrap()
	if err != nil {
		return bridgeapi.Sandbox{Why: "bubblewrap is not installed. Install it (apt install bubblewrap, dnf install bubblewrap) and start again."}
	}
	trial := slices.Concat(isolation, []string{"--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"})
	if why := complaint(bwrap, trial...); why != "" {
		restriction, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") // only Ubuntu has it
		return bridgeapi.Sandbox{Why: "bubblewrap does not start (" + why + "). " + namespaceAdvice(string(restriction))}
	}
	return bridgeapi.Sandbox{On: true, Kind: "bubblewrap"}
}

// namespaceAdvice names Ubuntu's own profile, which frees bwrap alone and leaves the restriction on for other programs.
func namespaceAdvice(restriction string) string {
	if strings.TrimSpace(restriction) == "1" {
		return "AppArmor keeps it from using user namespaces. On Ubuntu 24.04, run `sudo apt install apparmor-profiles`, " +
			"`sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/` and " +
			"`sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`, and start again. Later releases need only the last of these."
	}
	return "It needs user namespaces: allow them in the sysctl user.max_user_namespaces, or in the container's settings."
}

// inside is the path at which commands see a file.
func (b *Box) inside(path string) string {
	switch {
	case path == b.temp:
		return "/tmp"
	case b.shownAs != "" && within(path, b.dir):
		return b.shownAs + path[len(b.dir):]
	}
	return path
}

func (b *Box) confine(program *Program, network bool) error {
	bwrap, err := bubblewrap()
	if err != nil {
		return err
	}
	var repositories []mount
	// Nobody runs git in a scratch copy from outside.
	if b.shownAs == "" {
		if repositories, program.unguard, err = guardGit(b.dir); err != nil {
			return err
		}
		program.Guarded = b.dir
		// Go refuses to build a program where .git is there and is no repository.
		if !exists(filepath.Join(b.dir, ".git", "HEAD")) && isDirectory(filepath.Join(b.dir, ".git")) {
			program.Env = append(program.Env, "GOFLAGS="+strings.TrimSpace(valueIn(program.Env, "GOFLAGS")+" -buildvcs=false"))
		}
	}
	args := slices.Concat(isolation, b.layout(program.Argv[0], repositories), []string{"--chdir", b.inside(program.Dir)})
	if network {
		args = append(args, "--share-net")
	}
	// The variables go in a file: arguments are public, and bubblewrap itself must not obey one such as LD_PRELOAD.
	for _, variable := range program.Env {
		if name, value, _ := strings.Cut(variable, "="); name != "" {
			args = append(args, "--setenv", name, value)
		}
	}
	file, err := argumentFile(args)
	if err != nil {
		program.Release()
		return fmt.Errorf("cannot set up the sandbox: %w", err)
	}
	if filepath.IsAbs(program.Argv[0]) {
		program.Argv = append([]string{b.inside(program.Argv[0])}, program.Argv[1:]...)
	}
	program.Argv = append([]string{bwrap, "--args", "3", "--"}, program.Argv...)
	program.Env, program.Files = []string{}, []*os.File{file}
	return nil
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func valueIn(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

func argumentFile(args []string) (*os.File, error) {
	fd, err := unix.MemfdCreate("arguments", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "arguments")
	if _, err = file.WriteString(strings.Join(args, "\x00") + "\x00"); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

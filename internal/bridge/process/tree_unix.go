//go:build unix

package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"alcove/internal/bridge/sandbox"
)

var shellPath = sync.OnceValue(func() string {
	if bash, err := exec.LookPath("bash"); err == nil {
		return bash
	}
	return "/bin/sh"
})

// Shell names the shell that reads command lines.
func Shell() string { return filepath.Base(shellPath()) }

func shellArgv(line string) []string {
	if Shell() == "bash" {
		// Without --norc, a bash that believes sshd started it reads ~/.bashrc.
		return []string{shellPath(), "--norc", "-c", "--", line, "bash"}
	}
	return []string{shellPath(), "-c", "--", line}
}

// startTree runs the program under a supervisor, which kills the tree when the other end of its lifeline is closed.
// The system closes that end for us however we die.
func startTree(program *sandbox.Program, std streams) (cmd *exec.Cmd, kill func(), err error) {
	self, err := ownProgram()
	if err != nil {
		return nil, nil, err
	}
	lifeline, held, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer lifeline.Close()
	cmd = &exec.Cmd{
		Path:        self,
		Args:        append([]string{supervisorName, strconv.Itoa(len(program.Files)), program.Guarded}, program.Argv...),
		ExtraFiles:  append([]*os.File{lifeline}, program.Files...),
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	connect(cmd, program, std)
	if err := cmd.Start(); err != nil {
		held.Close()
		return nil, nil, err
	}
	return cmd, func() {
		held.Close()
		// A command may have suspended its supervisor. Neither signal is sent once the supervisor has been waited for.
		_ = cmd.Process.Signal(syscall.SIGCONT)
		time.AfterFunc(2*sweepLimit, func() { _ = cmd.Process.Kill() })
	}, nil
}

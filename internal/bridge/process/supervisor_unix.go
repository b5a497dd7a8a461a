//go:build unix

package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

// A supervisor is this same program, started under supervisorName with a count of files to pass on, the guarded project and
// then a command's arguments. It is the command's parent, and outlives it only to kill and remove what is left.
const (
	supervisorName = "alcove-supervisor"
	lifelineFD     = 3
	// sweepLimit gives up on processes that cannot be killed, such as those of another user.
	sweepLimit = 3 * time.Second
)

// The statuses that a shell would give.
const (
	statusNotStarted = 127
	statusSignalled  = 128
)

// Doing this here makes every program that can start a command able to keep one.
func init() {
	if len(os.Args) > 3 && os.Args[0] == supervisorName {
		files, _ := strconv.Atoi(os.Args[1])
		status := supervise(os.Args[3:], files)
		tidy(os.Args[2])
		syscall.Exit(status)
	}
}

func supervise(argv []string, files int) int {
	adoptOrphans()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	pid, err := spawn(argv, files)
	if err != nil {
		fmt.Fprintf(os.Stderr, "cannot start %s: %v. Check that it is installed and executable.\n", argv[0], err)
		return statusNotStarted
	}
	go func() {
		_, _ = os.NewFile(lifelineFD, "lifeline").Read(make([]byte, 1))
		stop <- syscall.SIGHUP
	}()
	go func() {
		<-stop
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	}()
	status := waitFor(pid)
	_ = syscall.Kill(-pid, syscall.SIGKILL)
	sweep()
	if status.Signaled() {
		return statusSignalled + int(status.Signal())
	}
	return status.ExitStatus()
}

// spawn gives the command a session of its own: one group to kill, and no terminal to prompt on or to type into.
func spawn(argv []string, files int) (pid int, err error) {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	passed := []uintptr{0, 1, 2}
	syscall.CloseOnExec(lifelineFD)
	for fd := lifelineFD + 1; fd <= lifelineFD+files; fd++ {
		syscall.CloseOnExec(fd)
		passed = append(passed, uintptr(fd))
	}
	return syscall.ForkExec(path, argv, &syscall.ProcAttr{Env: os.Environ(), Files: passed, Sys: &syscall.SysProcAttr{Setsid: true}})
}

// waitFor also collects the orphans that end meanwhile.
func waitFor(pid int) (status syscall.WaitStatus) {
	for {
		ended, err := syscall.Wait4(-1, &status, 0, nil)
		if ended == pid || errors.Is(err, syscall.ECHILD) {
			return status
		}
	}
}

// sweep kills our children until there are none: each death hands us the next generation.
func sweep() {
	for limit := time.Now().Add(sweepLimit); time.Now().Before(limit); {
		ended, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if ended == 0 {
			killChildren()
			time.Sleep(time.Millisecond)
		}
	}
}

package process

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"alcove/internal/bridge/sandbox"
)

// ownProgram holds even after the file has been replaced or removed.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes us the parent of every descendant whose own parent ends, whatever session it has moved to.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func killChildren() {
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The line is "PID (NAME) STATE PARENT ...", and the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && string(fields[1]) == self {
			_ = unix.Kill(-pid, unix.SIGKILL)
			_ = unix.Kill(pid, unix.SIGKILL)
		}
	}
}

// tidy has work only if the program that started us was killed. An empty name is no directory.
func tidy(guarded string) { sandbox.Tidy(guarded) }

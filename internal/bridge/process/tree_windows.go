package process

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"alcove/internal/bridge/sandbox"
)

// gitBash is the bash of Git for Windows, if there is one. The bash.exe on PATH would run the line in WSL.
var gitBash = sync.OnceValue(func() string {
	git, err := exec.LookPath("git")
	if err != nil {
		return findGitBash("", "", os.Getenv("ProgramFiles"))
	}
	execPath, _ := exec.Command(git, "--exec-path").Output() // without an answer, the other places remain
	return findGitBash(strings.TrimSpace(string(execPath)), git, os.Getenv("ProgramFiles"))
})

// Shell names the shell that reads command lines.
func Shell() string {
	if gitBash() != "" {
		return "bash"
	}
	return "cmd"
}

func commandPrompt() string { return cmp.Or(os.Getenv("ComSpec"), "cmd.exe") }

func shellArgv(line string) []string {
	if bash := gitBash(); bash != "" {
		return []string{bash, "--norc", "-c", "--", line, "bash"}
	}
	return []string{commandPrompt(), "/d/s/c", line}
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// startTree puts the program in a job that is killed when its handle is closed, which the system does however we
// die. It starts suspended, so that it has no child before it is in the job.
func startTree(program *sandbox.Program, std streams) (cmd *exec.Cmd, kill func(), err error) {
	job, err := newJob()
	if err != nil {
		return nil, nil, err
	}
	kill = sync.OnceFunc(func() {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	})
	argv := program.Argv
	cmd = exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if len(argv) == 3 && argv[1] == "/d/s/c" {
		// cmd.exe does not undo the usual quoting of arguments.
		cmd.SysProcAttr.CmdLine = syscall.EscapeArg(argv[0]) + ` /d /s /c "` + argv[2] + `"`
	}
	connect(cmd, program, std)
	if err = cmd.Start(); err == nil {
		if err = enlist(job, cmd.Process.Pid); err == nil {
			return cmd, kill, nil
		}
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	kill()
	return nil, nil, err
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return job, err
}

func enlist(job windows.Handle, pid int) error {
	const rights = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(rights, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

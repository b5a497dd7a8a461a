//go:build linux || windows

package process

import (
	"os"
	"path/filepath"
)

// findGitBash gives the bash.exe of Git for Windows, or "". The git on PATH may be in cmd, in mingw64\bin or a package
// manager's shim, so git's own word on its helpers (ROOT\mingw64\libexec\git-core) comes first. It only reads paths,
// so it is built and tested on Linux too.
func findGitBash(execPath, git, programFiles string) string {
	for _, root := range [][2]string{{execPath, "../../.."}, {git, "../.."}, {programFiles, "Git"}} {
		bash := filepath.Join(root[0], root[1], "bin", "bash.exe")
		if info, err := os.Stat(bash); err == nil && filepath.IsAbs(root[0]) && !info.IsDir() {
			return bash
		}
	}
	return ""
}

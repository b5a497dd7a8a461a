// Package version names what is being built, for the programs' --version.
package version

import (
	"os/exec"
	"strings"
)

// LinkFlag sets main.version to the checkout's tag or commit. Outside a git checkout it sets nothing.
func LinkFlag() string {
	described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	if err != nil {
		return ""
	}
	return "-X main.version=" + strings.TrimSpace(string(described))
}

//go:build linux || darwin

package sandbox

import (
	"cmp"
	"context"
	"os/exec"
	"strings"
)

// complaint runs a program and gives its reason for failing, or nothing.
func complaint(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), tryLimit)
	defer cancel()
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		return cmp.Or(strings.TrimSpace(string(output)), err.Error())
	}
	return ""
}

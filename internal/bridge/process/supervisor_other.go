//go:build unix && !linux

package process

import "os"

func ownProgram() (string, error) { return os.Executable() }

// Only Linux hands orphans to a supervisor. Elsewhere a process that leaves the command's group escapes.
func adoptOrphans() {}
func killChildren() {}

// tidy has nothing to remove: only bubblewrap needs stand-ins.
func tidy(string) {}

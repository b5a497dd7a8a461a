package main

import (
	"fmt"
	"os"
	"os/exec"
)

// protocolTypes declares the core's methods and events for the type checker. The page does not load them.
func protocolTypes() error {
	cmd := exec.Command("go", "run", "-trimpath", "./tools/protocol")
	cmd.Stderr = os.Stderr
	declarations, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("tools/protocol: %w", err)
	}
	return install("static/protocol.d.ts", declarations, 0o644)
}

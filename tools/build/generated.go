package main

import (
	"fmt"
	"os"
	"os/exec"
)

// protocolTypes declares the core's methods and events for the type checker. The page does not load them.
func protocolTypes() error { return generate("tools/protocol", "static/protocol.d.ts") }

func sampleFolder() error { return generate("tools/sample", "static/sample.json") }

// generate installs what a program prints.
func generate(program, path string) error {
	cmd := exec.Command("go", "run", "-trimpath", "./"+program)
	cmd.Stderr = os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return install(path, printed, 0o644)
}

//go:build !linux && !darwin

package sandbox

import (
	"errors"

	"alcove/internal/bridge/bridgeapi"
)

const noSandbox = "Alcove has no sandbox for this system. On Windows, run it in WSL 2 with bubblewrap installed."

func detect() bridgeapi.Sandbox { return bridgeapi.Sandbox{Why: noSandbox} }

func (*Box) inside(path string) string { return path }

func (*Box) confine(*Program, bool) error { return errors.New(noSandbox) }

//go:build !linux && !darwin && !js

package workspace

import (
	"errors"
	"os"
	"syscall"
)

const errCrossDevice = syscall.EXDEV

func renameExclusive(*os.Root, string, string) error { return errors.ErrUnsupported }

func keepAttributes(_, _ *os.File) {}

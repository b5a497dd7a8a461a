package main

import (
	"errors"
	"os"

	"alcove/internal/site/pack"
	"alcove/tools/version"
)

func command() error {
	if err := embedPage(); err != nil {
		return err
	}
	program, err := compile("./cmd/alcove", version.LinkFlag())
	if err != nil {
		return err
	}
	return install("bin/alcove", program, 0o755)
}

// bridge leaves cgo out, so that the program is static.
func bridge() error {
	program, err := compile("./cmd/alcove-bridge", version.LinkFlag(), "CGO_ENABLED=0")
	if err != nil {
		return err
	}
	return install("bin/alcove-bridge", program, 0o755)
}

// embedPage does nothing before the page is built, since only `alcove serve` needs it.
func embedPage() error {
	static := os.DirFS("static")
	if pack.IsEmbedded(static) {
		return nil
	}
	files, err := pack.Snapshot(static)
	if errors.Is(err, pack.ErrNotBuilt) {
		return nil
	}
	if err != nil {
		return err
	}
	archive, err := pack.Zip(files)
	if err != nil {
		return err
	}
	return install(pack.EmbeddedPath, archive, 0o644)
}

package main

import (
	"os"

	"alcove/internal/site/release"
)

// describeRelease follows every step that writes to static/: the service worker refuses a file that has changed since.
func describeRelease() error {
	script, err := release.Script(os.DirFS("static"))
	if err != nil {
		return err
	}
	return install("static/"+release.Name, script, 0o644)
}

package workspace

import (
	"os"
	"path/filepath"
)

// located is a back end that knows where on this machine it is, as none does in a browser.
type located interface{ Location() string }

func locationOf(files FS) string {
	switch one := files.(type) {
	case located:
		return one.Location()
	case *Mounts:
		return locationOf(one.root)
	case interface{ Unwrap() FS }:
		return locationOf(one.Unwrap())
	}
	return ""
}

// BelowRoot makes an absolute path of this machine relative, if it lies in the project.
func BelowRoot(files FS, absolute string) (below string, inside bool) {
	location := locationOf(files)
	if location == "" || !filepath.IsAbs(absolute) {
		return "", false
	}
	root, err := filepath.Abs(location)
	if err == nil {
		below, err = filepath.Rel(root, absolute)
	}
	return below, err == nil && filepath.IsLocal(below)
}

// IsElsewhere reports whether an absolute path names a real entry of this machine, or one in a real directory such as /tmp.
func IsElsewhere(files FS, absolute string) bool {
	if locationOf(files) == "" {
		return false
	}
	top := filepath.Clean(absolute)
	for parent := filepath.Dir(top); parent != filepath.Dir(parent); parent = filepath.Dir(top) {
		top = parent
	}
	_, err := os.Lstat(top)
	return err == nil
}

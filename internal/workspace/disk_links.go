//go:build !js

package workspace

import (
	"io/fs"
	"path/filepath"
)

// SecretLinkTargets lists the project's files that a link with a secret's name, such as .env, leads to from the top.
func (d *Disk) SecretLinkTargets() (paths []string) {
	entries, _ := fs.ReadDir(d.root.FS(), ".")
	top, _ := filepath.EvalSymlinks(d.root.Name())
	top, _ = filepath.Abs(top)
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink || !IsSecret(entry.Name()) {
			continue
		}
		if target, err := filepath.EvalSymlinks(filepath.Join(top, entry.Name())); err == nil {
			if inside, err := filepath.Rel(top, target); err == nil && filepath.IsLocal(inside) {
				paths = append(paths, filepath.ToSlash(inside))
			}
		}
	}
	return paths
}

// RealPath gives the absolute path that a name on disk leads to, with every link followed.
func RealPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

package workspace

import (
	"context"
	"slices"
)

// Remembering implements Rememberer for the project. The view follows later calls of Set.
func (m *Mounts) Remembering() (view FS, forget func(paths []string)) {
	faster, ok := m.root.(Rememberer)
	if !ok {
		return m, func([]string) {}
	}
	root, forget := faster.Remembering()
	return &Mounts{root: root, alias: m.alias, mountTable: m.mountTable}, forget
}

// A share is the part of a batch that one back end gets.
type share struct {
	mount   string
	files   FS
	paths   []string
	indexes []int
}

// divide sorts paths by back end, and gives refuse those that have none.
func (m *Mounts) divide(paths []string, refuse func(i int, file Content) error) (shares []share, err error) {
	for i, name := range paths {
		files, within, err := m.route(name)
		if err != nil {
			if err := refuse(i, Content{Stamp: Stamp{Err: err}}); err != nil {
				return nil, err
			}
			continue
		}
		mount, _ := SplitMount(m, name)
		at := slices.IndexFunc(shares, func(one share) bool { return one.mount == mount })
		if at < 0 {
			at, shares = len(shares), append(shares, share{mount: mount, files: files})
		}
		shares[at].paths, shares[at].indexes = append(shares[at].paths, within), append(shares[at].indexes, i)
	}
	return shares, nil
}

// StatAll implements Batcher.
func (m *Mounts) StatAll(ctx context.Context, paths []string) ([]Stamp, error) {
	stamps := make([]Stamp, len(paths))
	shares, _ := m.divide(paths, func(i int, file Content) error {
		stamps[i] = file.Stamp
		return nil
	})
	for _, one := range shares {
		found, err := StatAll(ctx, one.files, one.paths)
		if err != nil {
			return nil, err
		}
		for at, i := range one.indexes {
			stamps[i] = found[at]
		}
	}
	return stamps, nil
}

// ReadEach implements Batcher.
func (m *Mounts) ReadEach(ctx context.Context, paths []string, maxSize int64, visit func(i int, file Content) error) error {
	shares, err := m.divide(paths, visit)
	if err != nil {
		return err
	}
	for _, one := range shares {
		err := ReadEach(ctx, one.files, one.paths, maxSize, func(at int, file Content) error { return visit(one.indexes[at], file) })
		if err != nil {
			return err
		}
	}
	return nil
}

package overlay

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"
	"unicode/utf8"

	"alcove/internal/workspace"
)

const maxNameBytes = 255

var (
	// ErrInsideItself refuses to move a directory below itself.
	ErrInsideItself = errors.New("a directory cannot go inside itself")

	errRoot       = fmt.Errorf("%w: it is a root", ErrHidden)
	errHoldsGuard = fmt.Errorf("it holds a secret file, a link or .git, so %w. Use the file tool", ErrHidden)
	errClash      = fmt.Errorf("%w by a move. Choose another name, or remove that file first", workspace.ErrExists)
)

// checkNew refuses a path that may not be made in the project.
func (o *Overlay) checkNew(within string) error {
	if within == "" {
		return nil
	}
	clean, err := workspace.CleanIn(o.files, within)
	switch mount, _ := workspace.SplitMount(o.files, within); {
	case isGuarded(within):
		return errGuarded
	case mount != "":
		return errOutside
	case err != nil || clean != within || !utf8.ValidString(within) || workspace.IsSwap(within) || len(path.Base(within)) > maxNameBytes:
		return workspace.ErrNameRefused
	}
	return nil
}

func (o *Overlay) create(at place, n *node) error {
	if err := o.checkNew(at.within); err != nil {
		return err
	}
	if o.created++; o.created > MaxCreated {
		return ErrFull
	}
	at.parent.add(at.name, n)
	return nil
}

// Write makes data the whole of a file, and keeps it.
func (o *Overlay) Write(ctx context.Context, name string, data []byte) error {
	at, err := o.find(ctx, name)
	if err != nil {
		return err
	}
	return o.fill(ctx, at, data)
}

// Append adds to a file, which it makes if need be.
func (o *Overlay) Append(ctx context.Context, name string, more []byte) error {
	at, err := o.find(ctx, name)
	var data []byte
	if err == nil && at.node != nil && !at.dir {
		if data, err = o.content(ctx, at.node); !at.written {
			data = slices.Clip(data)
		}
	}
	if err != nil {
		return err
	}
	return o.fill(ctx, at, append(data, more...))
}

func (o *Overlay) fill(ctx context.Context, at place, data []byte) (err error) {
	n := at.node
	if n == nil {
		n = &node{}
	}
	total := o.written - len(n.data) + len(data)
	switch {
	case n.dir:
		return workspace.ErrIsDir
	case total > MaxWritten:
		return ErrFull
	case at.node == nil:
		err = o.create(at, n)
	case n.copied:
		n.origin, n.copied = "", false
	default:
		err = o.look(ctx, n)
	}
	if err == nil {
		o.written, n.data, n.written, n.modified = total, data, true, time.Now()
	}
	return err
}

// Mkdir makes one directory.
func (o *Overlay) Mkdir(ctx context.Context, name string) error {
	at, err := o.find(ctx, name)
	if err != nil {
		return err
	}
	if at.node != nil {
		return workspace.ErrExists
	}
	return o.create(at, newDir())
}

// Remove deletes a file or an empty directory.
func (o *Overlay) Remove(ctx context.Context, name string) error {
	at, err := o.existing(ctx, name)
	if err != nil {
		return err
	}
	return o.unlink(ctx, at)
}

func (o *Overlay) unlink(ctx context.Context, at place) error {
	if at.parent == nil {
		return errRoot
	}
	if at.dir {
		switch err := o.load(ctx, at.node); {
		case err != nil:
			return err
		case len(at.children) > 0:
			return workspace.ErrNotEmpty
		case len(at.hidden) > 0:
			return errHoldsGuard
		}
	}
	at.parent.drop(at.name)
	o.written -= len(at.data)
	at.data = nil
	return nil
}

// Copy copies a file without reading it.
func (o *Overlay) Copy(ctx context.Context, from, to string) error {
	source, err := o.file(ctx, from)
	if err != nil {
		return err
	}
	target, err := o.find(ctx, to)
	switch {
	case err != nil || target.node == source.node:
		return err
	case source.written:
		return o.fill(ctx, target, slices.Clip(source.data))
	case target.node != nil && target.dir:
		return workspace.ErrIsDir
	}
	if err := o.create(target, &node{origin: source.origin, copied: true, stamp: source.stamp}); err != nil {
		return err
	}
	if target.node != nil {
		o.written -= len(target.data)
	}
	return nil
}

// Rename moves an entry without reading it. Only what the script has made may take the place of one of the project's
// files: two files that get the same new name are far more often a mistake than meant.
func (o *Overlay) Rename(ctx context.Context, from, to string) error {
	source, err := o.existing(ctx, from)
	if err != nil {
		return err
	}
	target, err := o.find(ctx, to)
	if err != nil {
		return err
	}
	if source.parent == nil || target.parent == nil {
		return errRoot
	}
	if target.node == source.node { // another spelling of its own name
		if target.name, target.node = path.Base(path.Clean(to)), nil; target.name == source.name || target.name == "." || target.name == ".." {
			return nil
		}
		if target.within != "" {
			target.within = path.Join(path.Dir(target.within), target.name)
		}
	}
	if err := o.checkMove(ctx, source.node, target.parent, target.within); err != nil {
		return err
	}
	if target.node != nil {
		if err := o.displace(ctx, target, source.node); err != nil {
			return err
		}
	}
	source.parent.drop(source.name)
	target.parent.add(target.name, source.node)
	return nil
}

func (o *Overlay) displace(ctx context.Context, target place, by *node) error {
	switch {
	case target.dir && !by.dir:
		return workspace.ErrIsDir
	case !target.dir && by.dir:
		return workspace.ErrNotDir
	case !by.dir && by.isOriginal() && target.isOriginal():
		return errClash
	}
	return o.unlink(ctx, target)
}

func (n *node) isOriginal() bool { return n.origin != "" && !n.copied }

// checkMove lists all that lies below n, and judges each by the path that it would get.
func (o *Overlay) checkMove(ctx context.Context, n, newParent *node, within string) error {
	if n == newParent {
		return ErrInsideItself
	}
	if err := o.checkNew(within); err != nil || !n.dir {
		return err
	}
	if err := o.load(ctx, n); err != nil {
		return err
	}
	if len(n.hidden) > 0 {
		return errHoldsGuard
	}
	for name, child := range n.children {
		below := ""
		if within != "" {
			below = within + "/" + name
		}
		if err := o.checkMove(ctx, child, newParent, below); err != nil {
			return err
		}
	}
	return ctx.Err()
}

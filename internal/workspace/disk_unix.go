//go:build linux || darwin

package workspace

import (
	"errors"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"
)

const errCrossDevice = unix.EXDEV

// renameExclusive has the kernel refuse a name that is taken, so that no other program can get in between.
func renameExclusive(root *os.Root, from, to string) error {
	source, err := root.Open(path.Dir(from))
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := root.Open(path.Dir(to))
	if err != nil {
		return err
	}
	defer func() { _ = target.Close() }()
	err = renameAt(int(source.Fd()), path.Base(from), int(target.Fd()), path.Base(to))
	if errors.Is(err, unix.EINVAL) {
		return errors.ErrUnsupported // the answer of a file system without the flag, such as NFS
	}
	return err
}

// keepAttributes gives a replacement the extended attributes of the old file, as far as this user may.
func keepAttributes(file, old *os.File) {
	from, to := int(old.Fd()), int(file.Fd())
	names := sized(func(into []byte) (int, error) { return unix.Flistxattr(from, into) })
	for name := range strings.SplitSeq(string(names), "\x00") {
		// The system drops a program's privileges whenever its content changes.
		if name != "" && name != "security.capability" {
			_ = unix.Fsetxattr(to, name, sized(func(into []byte) (int, error) { return unix.Fgetxattr(from, name, into) }), 0)
		}
	}
}

// sized asks for a value's length, and then for the value.
func sized(get func(into []byte) (int, error)) []byte {
	size, err := get(nil)
	if err != nil || size == 0 {
		return nil
	}
	value := make([]byte, size)
	if size, err = get(value); err != nil {
		return nil
	}
	return value[:size]
}

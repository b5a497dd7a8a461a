package workspace

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"path"
	"runtime"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxPathBytes = 4096
	swapSuffix   = ".alcove-swap"
)

// Clean turns a path as people and models write it into one relative to the root.
func Clean(typed string) (string, error) {
	if len(typed) > maxPathBytes || strings.ContainsFunc(typed, unicode.IsControl) {
		return "", ErrNameRefused
	}
	name := path.Clean(strings.ReplaceAll(typed, `\`, "/"))
	if name == "/" {
		return ".", nil
	}
	hasDrive := len(name) > 2 && name[1:3] == ":/"
	if first, _, _ := strings.Cut(name, "/"); first == "" || first == ".." || first == "~" || hasDrive {
		return "", ErrOutside
	}
	return name, nil
}

// IsSwap reports whether name is the temporary twin of a file being written.
func IsSwap(name string) bool {
	return strings.HasSuffix(name, ".crswap") || strings.HasSuffix(name, swapSuffix)
}

// SwapPath is where the disk back end stages a write to name. It is fixed, so that a leftover can be found.
func SwapPath(name string) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(path.Base(name)))
	return path.Join(path.Dir(name), fmt.Sprintf(".%x%s", sum.Sum64(), swapSuffix))
}

// RemoveSwaps clears away what a write to name left when it was killed.
func RemoveSwaps(ctx context.Context, files FS, name string) {
	if runtime.GOOS != "js" {
		_ = files.Remove(ctx, SwapPath(name))
		return
	}
	// Chromium takes the first free name of these. It refuses to remove one that is being written.
	swap := name + ".crswap"
	for n := 1; files.Remove(ctx, swap) == nil; n++ {
		swap = fmt.Sprintf("%s.%d.crswap", name, n)
	}
}

// Resolve spells a cleaned path as the disk does. Each part is matched exactly, or else as the only
// look-alike, so that no twin is made of a name that differs in case, accents or kind of space.
// Parts that do not exist are kept as given.
func Resolve(ctx context.Context, files FS, name string) (string, error) {
	if name == "." {
		return name, nil
	}
	parts := strings.Split(name, "/")
	mount, _ := SplitMount(files, name)
	for i, part := range parts {
		if i == 0 && mount != "" {
			continue
		}
		entries, err := files.List(ctx, path.Join(".", path.Join(parts[:i]...)))
		if errors.Is(err, ErrNotFound) {
			break
		}
		if err != nil {
			return "", err
		}
		if parts[i], err = spelling(entries, part); err != nil {
			return "", err
		}
	}
	return path.Join(parts...), nil
}

func spelling(entries []Entry, wanted string) (string, error) {
	for _, entry := range entries {
		if entry.Name == wanted {
			return wanted, nil
		}
	}
	var alike []string
	folded := Fold(wanted)
	for _, entry := range entries {
		if Fold(entry.Name) == folded {
			alike = append(alike, entry.Name)
		}
	}
	switch len(alike) {
	case 0:
		return wanted, nil
	case 1:
		return alike[0], nil
	}
	return "", fmt.Errorf("%q could be any of %q; give the exact name", wanted, alike)
}

// Fold gives one spelling for names that look alike, or that some file system treats as the same.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.ToLower(name) // a plan folds each of its paths many times
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == '‘' || r == '’':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case r > unicode.MaxASCII && unicode.Is(unicode.Cf, r):
			return -1 // invisible, and ignored by HFS+
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFC.String(name))
}

// Exists reports whether anything can be found at a path.
func Exists(ctx context.Context, files FS, name string) bool {
	_, err := files.Stat(ctx, name)
	return err == nil
}

package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"alcove/internal/document/placeholder"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

const (
	// rowNumber is the placeholder for a row's place in the result, unless a column has that name.
	rowNumber = "row"
	// longestName leaves room for the ending of the temporary file through which a file is written.
	longestName = 200
)

var (
	// In a file's name, single braces always mean a column.
	namePlaceholder = lazyregexp.New(`\{\{[^{}]+\}\}|\{[^{}]+\}`)
	// Windows keeps these names for devices, and browsers refuse them everywhere.
	deviceName = lazyregexp.New(`(?i)^(con|prn|aux|nul|com\d|lpt\d|clock\$) *(\.|$)`)
)

// letterPaths gives each row a path that is safe, free and its own.
func (e *Env) letterPaths(ctx context.Context, m *mailMerge, to string) (paths []string, err error) {
	var found []placeholder.Typed
	for _, at := range namePlaceholder.FindAllStringIndex(to, -1) {
		found = append(found, placeholder.Typed{Name: strings.Trim(to[at[0]:at[1]], "{} "), Start: at[0], End: at[1]})
	}
	names := xslices.Filter(xslices.Map(found, func(one placeholder.Typed) string { return one.Name }), func(name string) bool { return !m.isRowNumber(name) })
	if len(names) > 0 {
		if err := m.checkColumns("to", names); err != nil {
			return nil, err
		}
	}
	rows, folders := map[string]int{}, folderCache{}
	var taken []string
	for row := range m.Page.Rows {
		name, err := m.pathOf(row, to, found)
		if err != nil {
			return nil, err
		}
		folder, err := folders.of(ctx, e, name)
		if err != nil {
			return nil, err
		}
		name = path.Join(folder.path, path.Base(name))
		if earlier, clashes := rows[workspace.Fold(name)]; clashes {
			return nil, fmt.Errorf("rows %d and %d would both be %s. Put a column that tells them apart in to, or their number, as in %s {row}%s",
				earlier+1, row+1, name, strings.TrimSuffix(to, path.Ext(to)), path.Ext(to))
		}
		if folder.holds[workspace.Fold(path.Base(name))] {
			taken = append(taken, name)
		}
		rows[workspace.Fold(name)], paths = row, append(paths, name)
	}
	if len(taken) > 0 {
		return nil, fmt.Errorf("merge never replaces a file, and these exist: %s. Give another folder in to", Some(taken, namesRoom))
	}
	return paths, nil
}

func (m *mailMerge) isRowNumber(name string) bool {
	return strings.EqualFold(name, rowNumber) && m.columns.Of(name) == 0
}

// pathOf fills in a row's values, which can never add a folder or hide a file.
func (m *mailMerge) pathOf(row int, to string, found []placeholder.Typed) (filled string, err error) {
	filled = placeholder.Fill(to, found, func(name string) string {
		if m.isRowNumber(name) {
			return fmt.Sprintf("%0*d", len(strconv.Itoa(m.Total)), row+1)
		}
		value := strings.Map(inFileName, strings.Join(strings.Fields(m.value(row, name)), " "))
		if value == "" {
			err = fmt.Errorf("%s is blank in row %d, so it cannot name a file. Use {row} in to, or leave the row out with sql", name, row+1)
		}
		return value
	})
	typed := strings.Split(to, "/")
	for part := range strings.SplitSeq(filled, "/") {
		isOwn := !slices.Contains(typed, part)
		if err == nil && isOwn && (len(part) > longestName || deviceName.MatchString(part) || strings.Trim(part, ". ~") != part) {
			err = fmt.Errorf("row %d gives the name %.250q, which not every system allows. Use another column or {row} in to", row+1, part)
		}
	}
	return filled, err
}

// inFileName replaces what a file's name cannot hold, as in the invoice 2026/17, and drops what is invisible.
func inFileName(char rune) rune {
	switch {
	case strings.ContainsRune(`/\:*?"<>|`, char):
		return '-'
	case unicode.In(char, unicode.Cc, unicode.Cf):
		return -1
	}
	return char
}

// folderCache lists each folder once, by its folded path, so that York and york share one.
type folderCache map[string]listedFolder

type listedFolder struct {
	path string
	// holds has the folded names in it.
	holds map[string]bool
}

func (c folderCache) of(ctx context.Context, e *Env, file string) (listedFolder, error) {
	key := workspace.Fold(path.Dir(file))
	if folder, known := c[key]; known {
		return folder, nil
	}
	resolved, err := e.destination(ctx, file)
	if err != nil {
		return listedFolder{}, err
	}
	folder := listedFolder{path.Dir(resolved), map[string]bool{}}
	entries, err := e.Files.List(ctx, folder.path)
	if err != nil && !errors.Is(err, workspace.ErrNotFound) {
		return folder, fmt.Errorf("%s: %w", folder.path, err)
	}
	for _, entry := range entries {
		folder.holds[workspace.Fold(entry.Name)] = true
	}
	c[key] = folder
	return folder, nil
}

package look

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

const (
	// minFamily is how many files must be named alike to be listed as one pattern.
	minFamily = 5
	// A folder that has more entries than this is listed by kind.
	maxEntries = 24
)

var numbered = lazyregexp.New(`\d.*\d|\d`)

// Listing is a project in few tokens: a line for each folder, with a pattern for files that are named alike.
type Listing struct {
	Text string
	// Files, Folders and Patterns are what the text shows, as whole paths.
	Files, Folders, Patterns []string
}

// List shows the folders of the favoured files first, and then those nearest the top, as far as room goes.
func List(files, favoured []string, room int) (listing Listing) {
	names := map[string][]string{}
	for _, file := range files {
		names[path.Dir(file)] = append(names[path.Dir(file)], path.Base(file))
	}
	rank := func(dir string) int {
		if at := slices.IndexFunc(favoured, func(file string) bool { return path.Dir(file) == dir }); at >= 0 {
			return at
		}
		return len(favoured) + strings.Count(dir, "/")
	}
	var lines []string
	for _, dir := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) }) {
		one := listFolder(dir, names[dir])
		if len(one.Text) > room {
			one = Listing{Text: fmt.Sprintf("%s/: %d files", dir, len(names[dir]))}
		}
		if room -= len(one.Text) + 1; room < 0 {
			break
		}
		lines, listing.Files, listing.Patterns = append(lines, one.Text), append(listing.Files, one.Files...), append(listing.Patterns, one.Patterns...)
		for ; dir != "." && !slices.Contains(listing.Folders, dir); dir = path.Dir(dir) {
			listing.Folders = append(listing.Folders, dir)
		}
	}
	slices.Sort(lines)
	if more := len(names) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more folders", more))
	}
	listing.Text = strings.Join(lines, "\n")
	return listing
}

func listFolder(dir string, names []string) (listing Listing) {
	groups := grouped(names, func(name string) string {
		return numbered.ReplaceAllString(strings.TrimSuffix(name, path.Ext(name)), "*") + path.Ext(name)
	})
	if len(groups) > maxEntries {
		var single []string
		maps.DeleteFunc(groups, func(_ string, members []string) bool {
			if len(members) == 1 {
				single = append(single, members...)
			}
			return len(members) == 1
		})
		slices.Sort(single)
		maps.Copy(groups, grouped(single, func(name string) string { return "*" + path.Ext(name) }))
	}
	keys := slices.Sorted(maps.Keys(groups))
	entries := xslices.Map(keys[:min(len(keys), 2*maxEntries)], func(key string) string {
		if len(groups[key]) == 1 {
			listing.Files = append(listing.Files, path.Join(dir, key))
			return key
		}
		listing.Patterns = append(listing.Patterns, path.Join(dir, key))
		return fmt.Sprintf("%s (%d files, like %s)", key, len(groups[key]), groups[key][0])
	})
	listing.Text = dir + "/: " + strings.Join(entries, ", ")
	return listing
}

// grouped files names under their pattern where enough of them share it, and the others under themselves.
func grouped(names []string, patternOf func(string) string) map[string][]string {
	families, groups := map[string][]string{}, map[string][]string{}
	for _, name := range names {
		families[patternOf(name)] = append(families[patternOf(name)], name)
	}
	for pattern, members := range families {
		if len(members) >= minFamily {
			groups[pattern] = members
			continue
		}
		for _, name := range members {
			groups[name] = []string{name}
		}
	}
	return groups
}

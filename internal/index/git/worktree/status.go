package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/index/git"
	"alcove/internal/index/git/history"
)

// status gives a page of `git status --short -uall --no-renames`. Every page has the branch, the total and the note.
func (g *Git) status(ctx context.Context, request git.Request) (string, error) {
	now, err := g.look(ctx)
	if err != nil {
		return "", err
	}
	changes := slices.DeleteFunc(slices.Clone(now.changes), func(change git.Change) bool { return !within(change.Path, request.Path) })
	heading := now.headline()
	switch len(changes) {
	case 0:
		heading += ": no changes" + under(request.Path) + "." + g.missingNote(ctx, request.Path)
	case 1:
		heading += ": 1 change" + under(request.Path)
	default:
		heading += fmt.Sprintf(": %d changes%s", len(changes), under(request.Path))
	}
	note := uncheckedNote(now.findings, request.Path)
	if request.Rev = ""; request.Budget > 0 {
		request.Budget = max(request.Budget-len(heading)-len(note)-len("\n\n"), 1)
	}
	pager := history.NewPager(request)
	for i := 0; i < len(changes) && !pager.Full(); i++ {
		pager.Add(changes[i].Code + " " + quote(changes[i].Path))
	}
	lines, err := pager.Text()
	if err != nil {
		return "", err
	}
	return strings.Join(slices.DeleteFunc([]string{heading, lines, note}, func(part string) bool { return part == "" }), "\n"), nil
}

// missingNote keeps a mistyped path from passing for an unchanged file.
func (g *Git) missingNote(ctx context.Context, scope string) string {
	if under(scope) == "" {
		return ""
	}
	if _, err := g.snap.Stat(ctx, scope); !isAbsent(err) {
		return ""
	}
	return " The folder has no such path; check its spelling, or leave path out."
}

func under(scope string) string {
	if scope == "" || scope == "." {
		return ""
	}
	return " in " + quote(scope)
}

// listChanges merges two lists that are sorted by path. Like git it puts untracked paths last.
func listChanges(staged []stagedChange, findings []finding) []git.Change {
	var changes, others []git.Change
	onDisk := map[string]byte{}
	for _, found := range findings {
		if found.code == untracked {
			others = append(others, git.Change{Path: found.path, Code: "??"})
		} else if found.code != 0 {
			onDisk[found.path] = found.code
		}
	}
	for i := range staged {
		path, code := staged[i].path, staged[i].code()
		if second, changed := onDisk[path]; changed {
			code += string(second)
			delete(onDisk, path)
		}
		changes = append(changes, git.Change{Path: path, Code: (code + " ")[:2]})
	}
	for path, second := range onDisk {
		changes = append(changes, git.Change{Path: path, Code: " " + string(second)})
	}
	slices.SortFunc(changes, func(a, b git.Change) int { return strings.Compare(a.Path, b.Path) })
	return append(changes, others...)
}

var doubtNouns = [doubtKinds][2]string{
	doubtLink:       {"symbolic link", "symbolic links"},
	doubtSubmodule:  {"submodule", "submodules"},
	doubtFilter:     {"file stored through LFS or another filter", "files stored through LFS or another filter"},
	doubtName:       {"file whose name the browser hides", "files whose names the browser hides"},
	doubtUnreadable: {"unreadable path", "unreadable paths"},
	doubtEndings:    {"file that differs only by CRLF line endings", "files that differ only by CRLF line endings"},
}

// uncheckedNote counts by reason what has no verdict at or below scope.
func uncheckedNote(findings []finding, scope string) string {
	var counts [doubtKinds]int
	previous := ""
	for _, found := range findings {
		if found.code == 0 && found.path != previous && within(found.path, scope) {
			counts[found.doubt]++
			previous = found.path
		}
	}
	var parts []string
	for reason, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, doubtNouns[reason][min(count, 2)-1]))
		}
	}
	if parts == nil {
		return ""
	}
	return "Not checked: " + strings.Join(parts, ", ") + "."
}

func (c *checkout) headline() string {
	line := "On branch " + c.head.Branch
	if c.head.Detached {
		line = "HEAD detached at " + c.repo.Short(c.head.ID)
	}
	if c.head.Unborn {
		line += ", no commits yet"
	}
	if c.operation != "" {
		line += ", " + c.operation
	}
	return line
}

// quote spells a path as `git status --short` does when core.quotePath is off.
func quote(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || r == 0x7f }) {
		return path
	}
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		if at := strings.IndexByte("\a\b\t\n\v\f\r\"\\", b); at >= 0 {
			quoted = append(quoted, '\\', `abtnvfr"\`[at])
		} else if b < ' ' || b == 0x7f {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}

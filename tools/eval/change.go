package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// change is what must happen to one file.
type change struct {
	path string
	// solve gives the reference content. It is nil when the file must go.
	solve func(before files) string
	// accepts tells whether content is right.
	accepts func(before files, content string) bool
	// begun, if set, tells whether content is right as far as it goes.
	begun func(before files, content string) bool
}

func parseChange(verb string, args []string) ([]change, error) {
	count := len(args)
	args = append(args, "", "")
	switch {
	case verb == "replace" && (count == 3 || count == 4):
		return []change{replacement(args[0], args[1], args[2], cmp.Or(args[3], regexp.QuoteMeta(args[2])))}, nil
	case verb == "add" && (count == 4 || count == 5):
		return []change{addition(args[0], args[1], args[2], args[3], args[4])}, nil
	case verb == "create" && count == 3:
		return []change{creation(args[0], args[1], args[2])}, nil
	case verb == "move" && count == 2:
		return []change{{path: args[0]}, arrival(args[0], args[1])}, nil
	case verb == "fix" && count == 3:
		return []change{repair(args[0], args[1], args[2])}, nil
	}
	return nil, fmt.Errorf("cannot read %q with %d arguments; see tasks/README.md", verb, count)
}

func oneFinalNewline(text string) string { return strings.TrimRight(text, "\n") + "\n" }

func matchesWhole(pattern, text string) bool {
	return regexp.MustCompile(`\A(?:` + pattern + `)\z`).MatchString(text)
}

// replacement wants text that matches pattern wherever old stood, and every other byte kept.
func replacement(path, old, reference, pattern string) change {
	with := func(pattern string) func(files, string) bool {
		return func(before files, content string) bool {
			kept := strings.Split(oneFinalNewline(before[path]), old)
			for i := range kept {
				kept[i] = regexp.QuoteMeta(kept[i])
			}
			return matchesWhole(strings.Join(kept, "(?:"+pattern+")"), oneFinalNewline(content))
		}
	}
	return change{
		path:    path,
		solve:   func(before files) string { return strings.ReplaceAll(before[path], old, reference) },
		accepts: with(pattern),
		begun:   with(pattern + "|" + regexp.QuoteMeta(old)),
	}
}

// addition wants one new line, anywhere below the text from and above the text to (or the end).
func addition(path, reference, pattern, from, to string) change {
	span := func(text string) (first, last int) {
		first = strings.Index(text, from) + len(from)
		if to == "" {
			return first, len(text)
		}
		return first, first + strings.Index(text[first:], to)
	}
	if strings.HasSuffix(path, ".md") {
		pattern = `\n?(?:` + pattern + `) *\n?` // a blank line beside it does a note no harm
	}
	return change{
		path: path,
		solve: func(before files) string {
			text := before[path]
			_, last := span(text)
			at := len(oneFinalNewline(text[:last]))
			return text[:at] + reference + "\n" + text[at:]
		},
		accepts: func(before files, content string) bool {
			text, content := oneFinalNewline(before[path]), oneFinalNewline(content)
			first, last := span(text)
			for at := first; at <= last; at++ {
				added, found := between(content, text[:at], text[at:])
				if found && (at == 0 || text[at-1] == '\n') && matchesWhole(`(?:`+pattern+`)\n`, added) {
					return true
				}
			}
			return false
		},
	}
}

func between(text, head, tail string) (middle string, found bool) {
	rest, hasHead := strings.CutPrefix(text, head)
	middle, hasTail := strings.CutSuffix(rest, tail)
	return middle, hasHead && hasTail
}

func creation(path, reference, pattern string) change {
	return change{
		path:    path,
		solve:   func(files) string { return reference },
		accepts: func(_ files, content string) bool { return matchesWhole(pattern, strings.TrimSpace(content)) },
	}
}

func arrival(from, to string) change {
	return change{
		path:    to,
		solve:   func(before files) string { return before[from] },
		accepts: func(before files, content string) bool { return oneFinalNewline(content) == before[from] },
	}
}

// repair lets the paragraph that holds the bug change in any way. The turn's check judges the behaviour.
func repair(path, bug, reference string) change {
	return change{
		path:  path,
		solve: func(before files) string { return strings.Replace(before[path], bug, reference, 1) },
		accepts: func(before files, content string) bool {
			above, below, _ := strings.Cut(before[path], bug)
			_, tail, _ := strings.Cut(below, "\n\n")
			_, found := between(oneFinalNewline(content), above[:strings.LastIndex(above, "\n\n")+1], tail)
			return found
		},
	}
}

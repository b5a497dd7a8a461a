package tool

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/workspace"
	"alcove/internal/workspace/nearest"
)

var (
	placeholderPattern = lazyregexp.New(`\{\{[^{}/]*\}\}|\{[^{}/]*\}`)
	extensionPattern   = lazyregexp.New(`\.(\{ext\}|[\pL\d]*\pL[\pL\d]*)$`)

	placeholders = []string{"{name}", "{stem}", "{ext}", "{folder}", "{path}", "{n}", "{year}", "{month}", "{day}", "{date}"}
	dateLayouts  = map[string]string{"{year}": "2006", "{month}": "01", "{day}": "02", "{date}": "2006-01-02"}
	// placeholderAliases are other words that models use for them.
	placeholderAliases = map[string]string{
		"{filename}": "{name}", "{basename}": "{name}", "{extension}": "{ext}", "{parent}": "{folder}", "{dir}": "{folder}",
		"{index}": "{n}", "{number}": "{n}", "{yyyy}": "{year}", "{mm}": "{month}", "{dd}": "{day}",
	}
)

// properPlaceholder gives the proper spelling of one, or "".
func properPlaceholder(typed string) string {
	if word := cmp.Or(placeholderAliases[strings.ToLower(typed)], strings.ToLower(typed)); slices.Contains(placeholders, word) {
		return word
	}
	return ""
}

// hasPlaceholders does not count what the source's own path holds, which is a real name.
func hasPlaceholders(to, from string) bool {
	return slices.ContainsFunc(placeholderPattern.FindAllString(to, -1), func(one string) bool {
		return properPlaceholder(one) != "" && !strings.Contains(from, one)
	})
}

// A pathTemplate says where each of many files goes: below a real directory, in folders and under a name that may
// have placeholders.
type pathTemplate struct {
	start, folders, name string
}

func (e *Env) pathTemplate(ctx context.Context, typed string) (template pathTemplate, err error) {
	if typed, err = e.relativePattern(ctx, strings.ReplaceAll(typed, `\`, "/")); err != nil {
		return template, err
	}
	start, info, rest := e.realStart(ctx, typed)
	if info.Kind != workspace.Dir {
		return template, fmt.Errorf("%s is a file, and is never overwritten. Choose another name", start)
	}
	for _, one := range placeholderPattern.FindAllString(rest, -1) {
		if properPlaceholder(one) == "" {
			return template, fmt.Errorf("%.40s is no placeholder. There are: %s", one, strings.Join(placeholders, " "))
		}
		rest = strings.ReplaceAll(rest, one, properPlaceholder(one))
	}
	if strings.ContainsAny(rest, "*?") {
		return template, fmt.Errorf("to takes no wildcard. Use placeholders, as in new/{stem}.md: %s", strings.Join(placeholders, " "))
	}
	folders, name := path.Split(rest)
	if !extensionPattern.MatchString(name) && !containsAny(name, "{name}", "{stem}", "{n}", "{path}") {
		folders, name = rest, "{name}"
	}
	return pathTemplate{start, folders, name}, nil
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func (t pathTemplate) needsDates() bool {
	return containsAny(t.folders+t.name, "{year}", "{month}", "{day}", "{date}")
}

// fill gives the path of one file. Below is its path from the glob's start, and it is the nth of total.
func (t pathTemplate) fill(file *datedFile, below string, n, total int) string {
	base, folder := path.Base(file.path), strings.Trim(path.Base(path.Dir(file.path)), ":")
	stem := nearest.Stem(base)
	dotted := base[len(stem):]
	name := t.name
	// In {name}-old.{ext} and {name}-old.jpg the extension is not meant twice.
	if _, after, found := strings.Cut(name, "{name}"); found &&
		(strings.Contains(after, "{ext}") || dotted != "" && strings.HasSuffix(strings.ToLower(after), strings.ToLower(dotted))) {
		base = stem
	}
	if front, found := strings.CutSuffix(name, "{ext}"); found {
		name = strings.TrimSuffix(front, ".") + "{.ext}"
	}
	if folder == "." {
		folder = ""
	}
	value := func(placeholder string) string {
		switch placeholder {
		case "{name}":
			return base
		case "{stem}":
			return stem
		case "{.ext}":
			return dotted
		case "{ext}":
			return cmp.Or(strings.ToLower(strings.TrimPrefix(dotted, ".")), "no extension")
		case "{folder}":
			return folder
		case "{path}":
			return below
		case "{n}":
			return fmt.Sprintf("%0*d", len(strconv.Itoa(total)), n)
		}
		return file.date.Format(dateLayouts[placeholder])
	}
	return path.Join(t.start, placeholderPattern.ReplaceAllStringFunc(t.folders+"/"+name, value))
}

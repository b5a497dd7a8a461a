package guide

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

const undefinedName = "The change would leave a name undefined that is still used."

var (
	codeFile   = lazyregexp.New(`\.(?:py|[cm]?[jt]sx?|go)$`)
	definition = lazyregexp.New(`(?m)^(?:export (?:default )?)?(?:async )?(?:def|function|func|class|const|let|var|type) +(\w+)|^(\w+) *:?= `)
	// importing is a statement that brings names in from another file.
	importing = lazyregexp.New(`(?m)^(?:from \S+ import (?:\([^)]*\)|.*)|import (?:\{[^}]*\})?.*|(?:const|let|var) (?:\{[^}]*\}|\w+) = require\(.*)`)
)

// definedIn lists the names that some code defines at its top level.
func definedIn(name, content string) []string {
	if !codeFile.MatchString(name) {
		return nil
	}
	return xslices.Map(definition.FindAllStringSubmatch(content, -1), func(match []string) string { return match[1] + match[2] })
}

func (j *job) contentOf(ctx context.Context, name string) string {
	view, err := j.ahead.View(ctx, name)
	if err != nil {
		return ""
	}
	return string(view.Bytes())
}

// usersOf gives the files that count on a name which a file no longer defines.
func (j *job) usersOf(ctx context.Context, home, name string) (users []string, err error) {
	candidates := xslices.Filter(j.files, func(one string) bool { return codeFile.MatchString(one) && !j.env.Withheld(one) })
	held, err := j.env.Search.Holding(ctx, search.Probe{Paths: candidates, Words: []string{name}, Exact: true})
	word := func(text string) *regexp.Regexp { return regexp.MustCompile(`\b` + regexp.QuoteMeta(text) + `\b`) }
	use, module := word(name), word(strings.TrimSuffix(path.Base(home), path.Ext(home)))
	isGo := path.Ext(home) == ".go"
	for _, one := range held.Files {
		content := j.contentOf(ctx, one.Path)
		imports := xslices.Filter(importing.FindAllString(content, -1), use.MatchString)
		switch {
		case !use.MatchString(content):
		case isGo && path.Dir(one.Path) == path.Dir(home):
			users = append(users, one.Path)
		case one.Path == home && len(imports) == 0, one.Path != home && slices.ContainsFunc(imports, module.MatchString),
			one.Path != home && strings.Contains(content, "."+name) && slices.ContainsFunc(importing.FindAllString(content, -1), module.MatchString):
			users = append(users, one.Path)
		}
	}
	// The files of a Go package share their names.
	if isGo && slices.ContainsFunc(candidates, func(one string) bool {
		return path.Dir(one) == path.Dir(home) && slices.Contains(definedIn(one, j.contentOf(ctx, one)), name)
	}) {
		return nil, err
	}
	return users, err
}

// checkNames halts a job that takes a definition away from code which still uses it.
func (j *job) checkNames(ctx context.Context) error {
	for _, diff := range j.diffs {
		before, _, known := diff.Sides()
		if !known || diff.Status != "changed" {
			continue
		}
		left := definedIn(diff.Path, j.contentOf(ctx, diff.Path))
		for _, name := range xslices.Filter(definedIn(diff.Path, string(before)), func(one string) bool { return !slices.Contains(left, one) }) {
			if users, err := j.usersOf(ctx, diff.Path, name); err != nil {
				return err
			} else if len(users) > 0 {
				return &halt{undefinedName, code(name) + ": " + strings.Join(xslices.Map(users, code), ", ")}
			}
		}
	}
	return nil
}

package guide

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

var (
	identifier = lazyregexp.New(`[\pL_$][\pL\pN_$]*`)
	// namedImport has the names of an import on one line, with what stands before and after them.
	namedImport = lazyregexp.New(`^(from \S+ import |import \{ ?)([\w, ]*\w)( ?\} from .*|)$`)
)

// moveDefinitions carries code to another file, and mends the imports of Python and of JavaScript modules. A small model
// that is asked to do so breaks other lines. Whatever this cannot mend, checkNames refuses.
func (j *job) moveDefinitions(ctx context.Context, from, to string, old, moved, kept []string) error {
	names, code := definedIn(from, strings.Join(moved, "\n")), strings.Join(moved, "\n")
	left, there := strings.Join(kept, "\n"), j.contentOf(ctx, to)
	var needed []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(identifier.FindAllString(code, -1)))) {
		imports := xslices.Filter(importing.FindAllString(left, -1), func(statement string) bool { return slices.Contains(boundBy(statement), name) })
		switch {
		case slices.Contains(definedIn(to, there), name), slices.Contains(boundBy(strings.Join(importing.FindAllString(there, -1), "\n")), name):
		case len(imports) > 0 && path.Dir(from) == path.Dir(to):
			needed = append(needed, imports[0])
		case len(imports) > 0, slices.Contains(definedIn(from, left), name) && path.Ext(from) != ".go":
			return &halt{undefinedName, asText(name + ": " + to)}
		}
	}
	for i, line := range moved {
		if strings.Contains("\n"+left, "\nexport ") && definition.MatchString(line) && !strings.HasPrefix(line, "export ") {
			moved[i] = "export " + line
		}
	}
	if needed = slices.Compact(slices.Sorted(slices.Values(needed))); len(needed) > 0 && !j.is(ctx, to, workspace.File) {
		moved, needed = slices.Concat(needed, []string{""}, moved), nil
	}
	if err := j.stage(ctx, j.addCall(ctx, to, moved), editCall(from, old, kept)); err != nil {
		return err
	}
	for _, statement := range needed {
		if err := j.addImport(ctx, to, statement, ""); err != nil {
			return err
		}
	}
	for _, name := range names {
		users, err := j.usersOf(ctx, from, name)
		for _, user := range users {
			if statement := cmp.Or(j.siblingImport(ctx, name, from, to, user), importOf(name, to, user)); err == nil && (statement != "" || user == to) {
				err = j.addImport(ctx, user, statement, name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var importSource = lazyregexp.New(`(?m)^from \S+|["'][^"']*["']`)

// boundBy gives the names that some imports bring in, among their keywords.
func boundBy(statements string) []string {
	return xslices.Filter(identifier.FindAllString(importSource.ReplaceAllString(statements, ""), -1), func(word string) bool {
		return !slices.Contains([]string{"import", "from", "as", "const", "let", "var", "require"}, word)
	})
}

// siblingImport spells a Python import as the project's others do, where the name moves within its package.
func (j *job) siblingImport(ctx context.Context, name, from, to, user string) string {
	if path.Ext(to) != ".py" || path.Dir(from) != path.Dir(to) || user == to {
		return ""
	}
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), ".py") }
	for _, match := range pythonSource.FindAllStringSubmatch(j.contentOf(ctx, user), -1) {
		if slices.Contains(j.files, path.Join(path.Dir(to), match[2]+".py")) {
			return "from " + match[1] + stem(to) + " import " + name
		}
	}
	return ""
}

var pythonSource = lazyregexp.New(`(?m)^from ((?:\w*\.)*)(\w+) import `)

// importOf is the statement by which a file gets a name from another, or "" where Alcove cannot tell.
func importOf(name, home, user string) string {
	relative, _ := filepath.Rel(path.Dir(user), home) // both are relative to the project
	switch relative = filepath.ToSlash(relative); {
	case home == user, path.Ext(home) == ".go", path.Ext(home) == ".cjs":
		return ""
	case path.Ext(home) == ".py" && path.Dir(home) != ".":
		return "" // how a package is imported depends on how the project is run
	case path.Ext(home) == ".py":
		return "from " + strings.TrimSuffix(home, ".py") + " import " + name
	case !strings.HasPrefix(relative, "."):
		relative = "./" + relative
	}
	relative = strings.TrimSuffix(strings.TrimSuffix(relative, ".tsx"), ".ts")
	return "import { " + name + ` } from "` + relative + `";`
}

// addImport puts a statement below a file's other imports, and takes a name out of those.
func (j *job) addImport(ctx context.Context, file, statement, name string) error {
	content := j.contentOf(ctx, file)
	if strings.Contains(content, "require(") {
		return nil
	}
	old, at := look.Lines(content), 0
	var updated []string
	for _, line := range old {
		isImport := importing.MatchString(line) && !strings.ContainsAny(line[len(line)-1:], "({")
		if parts := namedImport.FindStringSubmatch(line); parts != nil {
			others := slices.DeleteFunc(strings.Split(parts[2], ", "), func(one string) bool { return one == name })
			if line = parts[1] + strings.Join(others, ", ") + parts[3]; len(others) == 0 {
				at = len(updated)
				continue
			}
		}
		if updated = append(updated, line); isImport || at == len(updated)-1 && (strings.HasPrefix(line, "#!") || len(line) > 5 && strings.HasSuffix(line, `"""`)) {
			at = len(updated)
		}
	}
	if statement != "" {
		updated = slices.Insert(updated, at, statement)
	}
	if slices.Equal(old, updated) {
		return nil
	}
	return j.stage(ctx, editCall(file, old, updated))
}

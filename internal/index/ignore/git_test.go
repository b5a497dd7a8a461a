package ignore_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/index/ignore"
)

var (
	dirNames  = []string{"a", "b", "ab", "(x)", "d.o"}
	fileNames = []string{"c", "bc", "a.o", "b.c.o", ".o", "a+b", "$a", "é", "#a", "!a", "[a]", "a ", "1", "-", "]", "A", "*", `\`}
	pieces    = []string{
		"*", "*", "?", "??", "a", "b", "c", ".o", "*.o", "é", "+", "$", "(x)", "#", `\#`, `\!`, `\*`, `\\`, `\ `, `\[`, " ",
		"[a-c]", "[!a]", "[^b-c]", "[]]", "[]-a]", "[c-a]", "[a-]", "[a-b-c]", `[\]]`, "[a/]", "[", "[é]", "[*]",
		"[[:digit:]]", "[[:upper:][:punct:]]", "[![:alpha:]]", "[[:nope:]]", "[[:a]", "[[:digit:]-a]",
	}
)

func pick(random *rand.Rand, from ...string) string { return from[random.IntN(len(from))] }

func randomRules(random *rand.Rand) string {
	rules := pick(random, "", "", "\uFEFF")
	for range 1 + random.IntN(6) {
		var segments []string
		for range 1 + random.IntN(5)/2 {
			// Git versions differ on two stars that follow a plain prefix, as in a**/b.
			mixed := strings.ReplaceAll(pick(random, pieces...)+pick(random, pieces...), "**", "*")
			segments = append(segments, pick(random, "**", "*", mixed, pick(random, pieces...), pick(random, dirNames...), pick(random, fileNames[:16]...)))
		}
		rules += pick(random, "", "", "!") + pick(random, "", "", "/") + strings.Join(segments, "/") +
			pick(random, "", "", "", "/", "  ") + pick(random, "\n", "\r\n")
	}
	return rules
}

// randomFolder fills root with files and ignore files, and returns the content of each.
func randomFolder(random *rand.Rand, root string) map[string]string {
	files := map[string]string{root + "/.gitignore": randomRules(random)}
	for range 25 {
		dir := root
		for range random.IntN(4) {
			dir += "/" + pick(random, dirNames...)
		}
		files[dir+"/"+pick(random, fileNames...)] = ""
		if dir != root && random.IntN(8) == 0 {
			files[dir+"/.gitignore"] = randomRules(random)
		}
	}
	return files
}

func isIgnored(files map[string]string, file string) bool {
	var rules *ignore.Rules
	dir := "."
	for name := range strings.SplitSeq(file, "/") {
		rules = rules.With(dir, []byte(files[path.Join(dir, ".gitignore")]))
		dir = path.Join(dir, name)
		if rules.Match(dir, dir != file) == ignore.Ignored {
			return true
		}
	}
	return false
}

func TestRulesEqualThoseOfGit(t *testing.T) {
	random, root, files := rand.New(rand.NewPCG(3, 7)), t.TempDir(), map[string]string{}
	for i := range 80 {
		for name, content := range randomFolder(random, fmt.Sprint("case", i)) {
			files[name] = content
			name = filepath.Join(root, name)
			if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	git(t, root, "init", "-q")
	listed := map[string]bool{}
	for file := range strings.SplitSeq(git(t, root, "-c", "core.ignoreCase=false", "ls-files", "-zo", "--exclude-per-directory=.gitignore"), "\x00") {
		listed[file] = true
	}
	if len(listed) < len(files)/4 || len(listed) > len(files)*9/10 {
		t.Fatalf("git keeps %d of %d files, which tests little", len(listed), len(files))
	}
	for file := range files {
		if isIgnored(files, file) == listed[file] {
			top, _, _ := strings.Cut(file, "/")
			t.Errorf("%q: git lists it: %t; top rules: %q", file, listed[file], files[top+"/.gitignore"])
		}
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", args...)
	command.Dir = dir
	out, err := command.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return string(out)
}

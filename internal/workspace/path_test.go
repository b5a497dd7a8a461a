package workspace

import (
	"io/fs"
	"strings"
	"testing"
)

func TestClean(t *testing.T) {
	for typed, want := range map[string]string{
		"": ".", "/": ".", "./a//b/": "a/b", `src\main.go`: "src/main.go", "s/../x": "x", "..x": "..x",
		"../x": "", "a/../../x": "", `..\x`: "", "/etc/passwd": "", `C:\x`: "", "~/x": "", "a\x00b": "",
	} {
		if got, err := Clean(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("Clean(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add(`a\..\../b`)
	f.Fuzz(func(t *testing.T, typed string) {
		if got, err := Clean(strings.ToValidUTF8(typed, "")); err == nil && !fs.ValidPath(got) {
			t.Fatalf("Clean(%q) = %q", typed, got)
		}
	})
}

func TestResolveFindsTheRealName(t *testing.T) {
	ctx, files := t.Context(), NewMemory()
	_ = files.Mkdir(ctx, "Docs", 0)
	for _, name := range []string{"Docs/Notes.md", "Zoe\u0308 9\u202fAM.txt", "it’s.txt", "twin", "TWIN"} {
		_ = files.Write(ctx, name, nil, 0)
	}
	for asked, want := range map[string]string{
		"docs/notes.MD": "Docs/Notes.md", "docs/New/X.md": "Docs/New/X.md", "Zoë 9 AM.txt": "Zoe\u0308 9\u202fAM.txt",
		"it's.txt": "it’s.txt", "TWIN": "TWIN", "twin": "twin", "Twin": "",
	} {
		if got, err := Resolve(ctx, files, asked); got != want || (err != nil) != (want == "") {
			t.Errorf("Resolve(%q) = %q, %v; want %q", asked, got, err, want)
		}
	}
}

func TestGuards(t *testing.T) {
	for _, guard := range []struct {
		holds   func(string) bool
		yes, no string
	}{
		{
			IsGit,
			".git|.GIT/config|sub/.git|.git./x|.git /x|GIT~1/hooks/x|.git::$INDEX_ALLOCATION/x|.g\u200cit/x",
			".gitignore|.github/x|git/x|a.git.txt",
		},
		{
			RunsLater,
			".husky/pre-commit|.VSCode/Tasks.json|a/.envrc|.github/workflows/ci.yml|.alcove/hooks.json|Jenkinsfile",
			"tasks.json|.github/README.md|workflows/a.yml|src/main.go",
		},
		{
			func(dir string) bool { return CheckRoot(dir) != nil },
			"/r/.git|/r/.git/hooks|.github|/r/.github/workflows|.vscode|.husky|/home/u/.kube|/home/u/.ssh/old",
			"/r/project|.|workflows|/home/u/.config/nvim",
		},
		{
			IsSecret,
			".env|.ENV|a/.env.local|.envrc|prod.env|.npmrc|id_rsa|example.com.key|tls.pem.bak|.aws/credentials|.git/modules/s/config",
			".env.example|.env.local.sample|example.env|id_rsa.pub|env.go|keys.md|.env/lib/a.py|credentials.go",
		},
	} {
		for name := range strings.SplitSeq(guard.yes+"|"+guard.no, "|") {
			if want := strings.Contains("|"+guard.yes+"|", "|"+name+"|"); guard.holds(name) != want {
				t.Errorf("guard on %q is %v", name, !want)
			}
		}
	}
}

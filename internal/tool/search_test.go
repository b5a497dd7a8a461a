package tool

import (
	"regexp"
	"strings"
	"testing"
)

var nextPageCall = regexp.MustCompile(`call (\w+) (\{.*"page": \d+\})`)

// followPages makes a call, then each call for a next page that a result names.
func followPages(t *testing.T, b *bench, name, args string) (pages []string) {
	t.Helper()
	for {
		page, ok := b.call(name, args)
		if !ok || len(page) > b.env.Budget {
			t.Fatalf("%s %s: ok is %t, %d bytes:\n%s", name, args, ok, len(page), page)
		}
		pages = append(pages, page)
		next := nextPageCall.FindStringSubmatch(page)
		if next == nil {
			return pages
		}
		name, args = next[1], next[2]
	}
}

func TestSearchGroupsByFileAndSaysWhatItLeftOut(t *testing.T) {
	b := newBench(t, map[string]string{
		".gitignore": "*.log", "x.log": "K=", ".env": "K=canary", "node_modules/m.js": "K=", "i.png": "\x89\x00\x00\x01K=",
		"a/b.txt": "K=1\nno\n\tK=2\n", "c": "K=3",
	})
	want := "3 matching lines in 2 files:\na/b.txt\n1\tK=1\n3\t\tK=2\nc\n1\tK=3\n" +
		"Left out: .env (secret); node_modules (dependencies); 1 binary; 1 ignored by git. To look in a skipped folder, give it as path."
	if got, _ := b.call("search", `{"query":"K="}`); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got, _ := b.call("search", `{"query":"K=","path":".env"}`); strings.Contains(got, "canary") {
		t.Errorf("got:\n%s", got)
	}
}

func TestSearchPagesHoldEveryMatch(t *testing.T) {
	b := newBench(t, map[string]string{"d/a.txt": strings.Repeat("a <needle>\n", 777), "e.txt": "<needle>"})
	b.env.Budget = 1500
	all := strings.Join(followPages(t, b, "search", `{"query":"<ne+dle>","regex":true,"path":"d"}`), "\n")
	if !strings.HasPrefix(all, "777 matching lines in 1 file, page 1 of") || strings.Count(all, "\ta <needle>") != 777 {
		t.Errorf("got:\n%s", all)
	}
}

func TestSearchSaysWhatToTryNext(t *testing.T) {
	b := newBench(t, map[string]string{"src/notes.md": "alpha f(x)\n"})
	for args, want := range map[string]string{
		`{"query":"alpha|beta","regex":false}`: `search {"query": "alpha|beta", "regex": true}`,
		`{"query":"Alpha"}`:                    `search {"query": "alpha"}`,
		`{"query":"alpha","glob":"*.go"}`:      `search {"query": "alpha"}`,
		`{"query":"f(x)","regex":true}`:        `search {"query": "f(x)"}`,
		`{"query":"f(","regex":true}`:          "without regex",
		`{"query":"notes.md"}`:                 `read {"path": "src/notes.md"}`,
		`{"query":"omega"}`:                    "tree {}",
		`{"query":"alpha","page":4}`:           `search {"query": "alpha"}`,
	} {
		if got, _ := b.call("search", args); !strings.Contains(got, want) {
			t.Errorf("%s: %q lacks %q", args, got, want)
		}
	}
}

package search_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"alcove/internal/index/search"
	"alcove/internal/workspace"
)

func places(found search.Found) string {
	var all []string
	for _, match := range found.Matches {
		all = append(all, fmt.Sprintf("%s:%d", match.Path, match.Line))
	}
	return strings.Join(all, " ")
}

func TestFind(t *testing.T) {
	p := project(t, map[string]string{
		"a.go": "func Äpfel()\r\nfunc äpfel() x\r\n", "src/b.py": "a.c\nabc\nΟΔΟΣ", "src/in/c.py": "abc\n",
		"wide": "\xff\xfeh\x00i\x00\n\x00\xe4\x00p\x00", "long": strings.Repeat("hay\n", 30000) + strings.Repeat("y", 70000) + "z9",
	}, nil)
	for _, c := range []struct {
		query search.Query
		want  string
	}{
		{search.Query{Text: "äp"}, "a.go:1 a.go:2 wide:2"},
		{search.Query{Text: "Äp"}, "a.go:1"},
		{search.Query{Text: "οδος"}, "src/b.py:3"},
		{search.Query{Text: "a.c"}, "src/b.py:1"},
		{search.Query{Text: `^func\Wäp\S+\)$`, Regex: true}, "a.go:1"},
		{search.Query{Text: `z\d$`, Regex: true}, "long:30001"},
		{search.Query{Text: "abc", Glob: "*.{py,js}"}, "src/b.py:2 src/in/c.py:1"},
		{search.Query{Text: "abc", Glob: "src/*.py"}, "src/b.py:2"},
		{search.Query{Text: "abc", Glob: "in/", Path: "src"}, "src/in/c.py:1"},
		{search.Query{Text: "abc", Path: "src/b.py"}, "src/b.py:2"},
	} {
		found, err := p.Find(t.Context(), c.query)
		check(t, err)
		equal(t, fmt.Sprintf("%+v", c.query), places(found), c.want)
	}
	for _, bad := range []search.Query{{}, {Text: "a\nb"}, {Text: "(", Regex: true}, {Text: "a", Glob: "["}, {Text: "a", Path: "none"}} {
		if _, err := p.Find(t.Context(), bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestWithheldFilesAreNeverRead(t *testing.T) {
	p := project(t, map[string]string{".env": "K=1", "a": "K=2"}, map[string]error{".env": workspace.ErrNoAccess})
	found, err := p.Find(t.Context(), search.Query{Text: "K=", Withhold: func(path string) bool { return path == ".env" }})
	check(t, err)
	equal(t, "matches", places(found), "a:1")
	equal(t, "skipped", found.Skipped, search.Skipped{search.Secret: {".env"}})
}

func TestLongLinesAreCutAroundTheMatch(t *testing.T) {
	for _, before := range []int{0, 50, 999, 40000} {
		line := strings.Repeat("€", before) + "needle" + strings.Repeat("€", 40000-before)
		found, err := project(t, map[string]string{"a": line}, nil).Find(t.Context(), search.Query{Text: "needle"})
		check(t, err)
		got := found.Matches[0].Text
		if len(got) > 206 || !utf8.ValidString(got) || !strings.Contains(got, "needle") || !strings.Contains(line, strings.Trim(got, "…")) {
			t.Errorf("after %d: %q", before, got)
		}
	}
}

func TestPagesEqualAPlainScan(t *testing.T) {
	lines := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("abkK\u212AéÉ ."))))
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "k", "K", "é", "b+", "(ab)?", "(ka){0,2}", ".", "^", "$", "|", "(?i:k)", "[ab]"}), 1, 4)
	rapid.Check(t, func(r *rapid.T) {
		query := search.Query{Text: strings.Join(parts.Draw(r, "query"), ""), Regex: rapid.Bool().Draw(r, "regex"), PageSize: rapid.IntRange(1, 200).Draw(r, "size")}
		source := query.Text
		if !query.Regex {
			source = regexp.QuoteMeta(source)
		}
		if !strings.Contains(source, "K") {
			source = "(?i)" + source
		}
		oracle, files := regexp.MustCompile(source), map[string]string{}
		var want, got []string
		for _, name := range []string{"a", "b/c"} {
			for i, line := range lines.Draw(r, name) {
				files[name] += line + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "ending")
				if oracle.MatchString(line) || !query.Regex && !strings.ContainsAny(query.Text, "^|[{") && oracle.MatchString(norm.NFC.String(line)) {
					want = append(want, fmt.Sprintf("%s:%d", name, i+1))
				}
			}
		}
		p := project(t, files, nil)
		for pages := 1; query.Page < pages; {
			query.Page++
			found, err := p.Find(t.Context(), query)
			if err != nil || found.Total != len(want) {
				r.Fatalf("total %d, want %d: %v", found.Total, len(want), err)
			}
			pages, got = found.Pages, append(got, places(found))
		}
		if strings.Join(got, " ") != strings.Join(want, " ") {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestHoldingKeepsTheOrderAndNamesTheRest(t *testing.T) {
	files := map[string]string{"z": "1", "big": strings.Repeat("x", 2<<20), "huge": strings.Repeat("x", 2<<20+1), "png": "\x89PNG\x00\x00\x01", "a": "22"}
	probe := search.Probe{Paths: []string{"z", "big", "huge", "png", "gone", "a"}, Words: []string{"1", "x", "2"}, Exact: true, MaxSize: 2 << 20}
	held, err := project(t, files, nil).Holding(t.Context(), probe)
	check(t, err)
	equal(t, "read", held.Files, []search.Holder{{Path: "z", Words: 1, Size: 1}, {Path: "big", Words: 2, Size: 2 << 20}, {Path: "a", Words: 4, Size: 2}})
	equal(t, "skipped", held.Skipped, search.Skipped{search.TooLarge: {"huge"}, search.Binary: {"png"}, search.Unreadable: {"gone"}})
}

func TestHoldingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := project(t, map[string]string{"a": "x"}, nil).Holding(ctx, search.Probe{Paths: []string{"a"}, Words: []string{"x"}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

package browsertest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/tools/tab"
)

type finderMatch struct {
	Path      string
	Positions []int
}

func finderFind(p *page, paths []string, query string, limit int) []finderMatch {
	return eval[[]finderMatch](p, fmt.Sprintf(`import("/ui/finder/fuzzy.js").then(({ PathIndex }) => new PathIndex(%s).find(%s, %d))`,
		tab.Quote(paths), tab.Quote(query), limit))
}

func TestFinderMatches(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{})
	for _, c := range []struct{ query, better, worse string }{
		{"chat", "static/ui/deep/down/chat.js", "chat/a.js"},
		{"main", "cmd/alcove/main.go", "maintain.go"},
		{"main", "the/long/main_test.go", "domain.go"},
		{"qo", "finder/quick-open.js", "quota.js"},
		{"fb", "src/FooBar.java", "fab.java"},
		{"read", "docs/thread.md", "rxexaxd.md"},
		{"README", "readme.md", "docs/readme.md"},
		{`ui\chat.js`, "static/ui/chat.js", "ui/chat/a.js"},
		{" notes  my ", "my notes.txt", "my/other notes.txt"},
		{"./a/b.go", "a/b.go", "a/a/b.go"},
		{"workspace:notes", "workspace:/notes.md", "workspace:/no/tests.md"},
		{"οδος", "ΟΔΟΣ.md", "ΟΔΟΣΤΡΩΜΑ.md"},
	} {
		if got := finderFind(p, []string{c.worse, c.better}, c.query, 2); len(got) != 2 || got[0].Path != c.better {
			t.Errorf("%q finds %v, want %q and then %q", c.query, got, c.better, c.worse)
		}
	}
	if got := finderFind(p, []string{"İİ/😀b.md"}, "ib", 1); len(got) != 1 || !slices.Equal(got[0].Positions, []int{0, 5}) {
		t.Errorf("got %v, want the places 0 and 5", got)
	}

	// A path is found exactly if it holds the query's letters in order, and a limit only cuts the ranking short.
	rapid.Check(t, func(t *rapid.T) {
		paths := rapid.SliceOfN(rapid.StringMatching(`[abAB/._]{1,12}`), 1, 20).Draw(t, "paths")
		query := rapid.StringMatching(`[ab][ab/.]{0,3}`).Draw(t, "query")
		all := finderFind(p, paths, query, len(paths))
		if want := len(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !finderHolds(path, query) })); len(all) != want {
			t.Fatalf("found %v, want %d paths", all, want)
		}
		for _, match := range all {
			var marked []byte
			for _, at := range match.Positions {
				marked = append(marked, match.Path[at])
			}
			if !strings.EqualFold(string(marked), query) {
				t.Fatalf("%v marks %q", match, marked)
			}
		}
		if best := finderFind(p, paths, query, 3); fmt.Sprint(best) != fmt.Sprint(all[:min(3, len(all))]) {
			t.Fatalf("the best three are %v, of %v", best, all)
		}
	})
}

func finderHolds(path, query string) bool {
	rest, found := strings.ToLower(path), true
	for i := 0; found && i < len(query); i++ {
		_, rest, found = strings.Cut(rest, query[i:i+1])
	}
	return found
}

// finderTyping types each query into quick open a letter at a time, and times each keystroke up to the new layout.
const finderTyping = `(async (queries) => {
	const field = document.activeElement, times = [];
	for (const query of queries) {
		for (let length = 0; length <= query.length; length++) {
			await new Promise(requestAnimationFrame);
			const start = performance.now();
			field.value = query.slice(0, length);
			field.dispatchEvent(new Event("input"));
			await Promise.resolve();
			if (!document.querySelector("[role=option]").offsetHeight) throw new Error("nothing is listed");
			times.push(performance.now() - start);
		}
	}
	return times;
})(["e", "packages", "components/button", "srcservtest.ts", "test user spec", "packages/src/e.ts"])`

// BenchmarkFinderKeystroke reports the time from a keystroke to the list's new layout, among 50,000 paths.
func BenchmarkFinderKeystroke(b *testing.B) {
	words := strings.Fields("components button service test user spec internal render settings index util network editor model")
	random := rand.New(rand.NewPCG(1, 2))
	paths := make([]string, 50_000)
	for i := range paths {
		word := func() string { return words[random.IntN(len(words))] }
		paths[i] = fmt.Sprintf("packages/%s/src/%s/%s/%s-%s%d.ts", word(), word(), word(), word(), word(), i)
	}
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	check(buildVendor())
	check(buildCore())
	page, err := tab.Open(tab.Options{Static: repoRoot + "/static"})
	check(err)
	defer func() { check(page.Close()) }()
	check(page.Wait("window.alcove"))
	check(page.Eval(`{ const call = alcove.call.bind(alcove), paths = `+tab.Quote(paths)+`;
		alcove.call = async (method, params) => (method === "files.paths" ? { paths } : call(method, params)); }`, nil))
	check(page.Click(tab.Label("Work without a folder")))
	check(page.Click(tab.Label("Go to file")))
	check(page.WaitText("the best 50"))
	var times []float64
	for b.Loop() {
		var round []float64
		check(page.Eval(finderTyping, &round))
		times = append(times, round...)
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "median-ms/key")
	b.ReportMetric(times[len(times)-1], "worst-ms/key")
	b.ReportMetric(0, "ns/op")
}

package search_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"alcove/internal/index/search"
	"alcove/internal/index/search/searchtest"
	"alcove/internal/index/statcache"
	"alcove/internal/platform/store"
	"alcove/internal/workspace/text"
)

var (
	words = []string{
		"reader", "Render", "READ", "func ", "kiss", "\u212Aiſs", "İst", "ist", "äpfel", "ÄPFEL", "οδος", "ΟΔΟΣ", "日本語", "a_b", "@[", "`{", " ", "(", "7",
	}
	syntaxParts = []string{"|", "|", ".*", `\w+`, `\b`, "^", "$", "(er)?", "(read|rend)er", "[rk]", "[^a]", "(?i:kiss)", "(ist){1,2}", `\x{FFFD}`, `\s`}
	fileNames   = []string{"a", "b.go", "c.tmp", "d/e", "d/f.md", "d/g/h", "d.x", "d-y/i", "node_modules/j", ".env"}
)

func pick(random *rand.Rand, from ...string) string { return from[random.IntN(len(from))] }

func randomText(random *rand.Rand) string {
	var out strings.Builder
	for range random.IntN(30) {
		out.WriteString(pick(random, pick(random, words...), pick(random, words[:5]...), pick(random, "\n", "\n", "\r\n", "\r", "\xff")))
		if random.IntN(30) == 0 {
			out.WriteString(strings.Repeat(pick(random, "0123456\n", "01234567"), 1000+random.IntN(50)))
		}
	}
	if random.IntN(8) > 0 {
		return out.String() + pick(random, "", "", "", "", "", "\n", "\n", "\x00")
	}
	wide := []byte("\xff\xfe")
	for _, unit := range utf16.Encode([]rune(out.String())) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	return string(wide)
}

func randomQuery(random *rand.Rand) search.Query {
	query := search.Query{
		Text: pick(random, words...), Regex: random.IntN(2) == 0, Path: pick(random, "", "", "d"),
		Guarded: random.IntN(2) == 0, ForEditor: random.IntN(4) == 0, PageSize: 1 << 20,
	}
	if query.Regex {
		query.Text = ""
		for range 1 + random.IntN(3) {
			query.Text += pick(random, regexp.QuoteMeta(pick(random, words...)), pick(random, syntaxParts...))
		}
	}
	return query
}

// eachText reads the files straight from the folder, and names those that are too large or are not text.
func eachText(t *testing.T, folder *aged, paths []string, maxSize int64, visit func(name string, doc *text.Document)) search.Skipped {
	t.Helper()
	skipped := search.Skipped{}
	for _, name := range paths {
		raw, err := folder.Read(t.Context(), name)
		check(t, err)
		switch doc, err := text.Decode(raw); {
		case int64(len(raw)) > maxSize:
			skipped[search.TooLarge] = append(skipped[search.TooLarge], name)
		case err != nil:
			skipped[search.Binary] = append(skipped[search.Binary], name)
		default:
			visit(name, doc)
		}
	}
	return skipped
}

// everyLine runs the regexp on each line of each file, with no short cut.
func everyLine(t *testing.T, folder *aged, query search.Query) (want []string) {
	t.Helper()
	source := query.Text
	if !query.Regex {
		source = regexp.QuoteMeta(source)
	}
	if letters := strings.ReplaceAll(source, "FFFD", ""); letters == strings.ToLower(letters) {
		source = "(?i)" + source
	}
	listing, err := searchtest.Fresh{Files: folder}.Walk(t.Context(), query.Path)
	check(t, err)
	equal(t, "the listing is sorted", slices.IsSorted(listing.Files), true)
	pattern := regexp.MustCompile(source)
	eachText(t, folder, listing.Files, text.MaxSize, func(name string, doc *text.Document) {
		content := string(doc.Bytes())
		if query.ForEditor || !strings.Contains(content, "\n") && strings.Contains(strings.TrimSuffix(content, "\r"), "\r") {
			content = doc.ForEditor()
		}
		for i, line := range slices.Collect(strings.Lines(content)) {
			if (name != ".env" || !query.Guarded) && pattern.MatchString(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) {
				want = append(want, fmt.Sprintf("%s:%d", name, i+1))
			}
		}
	})
	return want
}

// edit changes the folder at random, and gives the path of the change.
func edit(t *testing.T, random *rand.Rand, folder *aged, files map[string]string) string {
	t.Helper()
	name, content := pick(random, fileNames...), randomText(random)
	if random.IntN(8) == 0 {
		name, content = pick(random, ".gitignore", "d/.gitignore"), pick(random, "", "*.tmp", "g/", "d", "e\n!node_modules", "*")
	}
	if _, exists := files[name]; exists && random.IntN(3) == 0 {
		delete(files, name)
		check(t, folder.Remove(t.Context(), name))
		if dir := path.Dir(name); dir != "d" && folder.Remove(t.Context(), dir) == nil {
			return dir
		}
		return name
	}
	files[name] = content
	fill(t, folder, map[string]string{name: content})
	return name
}

func TestTheIndexEqualsAPlainScan(t *testing.T) {
	matches := 0
	for seed := range uint64(12) {
		random, files := rand.New(rand.NewPCG(seed, 1)), map[string]string{"d/e": ""}
		folder, kept := agedFolder(t, files), store.NewMemory()
		var snap *statcache.Snapshot
		var indexed *search.Project
		for step := range 60 {
			if step%20 == 0 {
				snap = statcache.New(folder)
				options := search.Options{Store: kept, Key: "index", Budget: []int64{0, 1, 6000, 40000}[random.IntN(4)]}
				if seed%2 == 0 {
					options.Scratch = scratchFile(t)
				}
				indexed = search.New(snap, options)
			}
			if changed := []string{edit(t, random, folder, files)}; random.IntN(4) > 0 {
				snap.Changed(changed)
			} else {
				snap.Changed(nil)
			}
			query := randomQuery(random)
			got, err := indexed.Find(t.Context(), query)
			check(t, err)
			plain, err := searchtest.Fresh{Files: folder}.Find(t.Context(), query)
			check(t, err)
			want := everyLine(t, folder, query)
			if !reflect.DeepEqual(got, plain) || !slices.Equal(slices.Sorted(strings.FieldsSeq(places(got))), slices.Sorted(slices.Values(want))) {
				t.Fatalf("seed %d, step %d, %+v:\nindexed %.2000v\nplain %.2000v\nwant %.2000v", seed, step, query, got, plain, want)
			}
			matches += min(got.Total, 1)
			compareHoldings(t, indexed, folder, slices.Sorted(maps.Keys(files)))
			if random.IntN(5) == 0 {
				check(t, indexed.Flush(t.Context()))
			}
		}
	}
	if matches < 240 {
		t.Errorf("only %d queries matched, which tests little", matches)
	}
}

func compareHoldings(t *testing.T, indexed *search.Project, folder *aged, paths []string) {
	t.Helper()
	probe := search.Probe{Paths: paths, Words: []string{"read", "kiss", "ist", "äpfel", "7"}, MaxSize: 12000}
	got, err := indexed.Holding(t.Context(), probe)
	check(t, err)
	want := search.Holdings{Files: []search.Holder{}}
	want.Skipped = eachText(t, folder, paths, probe.MaxSize, func(name string, doc *text.Document) {
		if held := search.WordsIn(probe.Words, doc.Bytes()); held != 0 {
			want.Files = append(want.Files, search.Holder{Path: name, Words: held, Size: len(doc.Bytes())})
		}
	})
	equal(t, "holdings", got, want)
}

package tool

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/workspace/text/charset"
)

func encoded(t *testing.T, label, text string) string {
	t.Helper()
	codec, _, _ := charset.Lookup(label)
	raw, err := codec.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func (b *bench) bytesOf(name string) string {
	raw, _ := os.ReadFile(filepath.Join(b.dir, name))
	return string(raw)
}

var proposedCall = regexp.MustCompile(`(\w+) (\{.*"encoding": "[^"]*"\})`)

// follows makes the call that a message proposes, and wants a text in its result.
func (b *bench) follows(message, want string) {
	b.t.Helper()
	call := proposedCall.FindStringSubmatch(message)
	if call == nil {
		b.t.Fatalf("no call in %q", message)
	}
	b.says(call[1], call[2], true, want)
}

func TestEachMessageAboutAnEncodingCanBeFollowed(t *testing.T) {
	for label, word := range map[string]string{"windows-1252": "München", "windows-1251": "Москва", "shift_jis": "山田さんの店です", "utf-16le": "Köln"} {
		content := "city,n\n" + strings.Repeat(word+",1\n", 9)
		b := newBench(t, map[string]string{"t.csv": encoded(t, label, content)})
		message, _ := b.call("read", `{"path": "t.csv"}`)
		b.follows(message, word)
		if label == "utf-16le" {
			b.says("query", `{"path": "t.csv", "sql": "select city from data"}`, false, "encoding utf-16le")
			b.says("query", `{"path": "t.csv", "sql": "select city from data", "encoding": "utf-16le"}`, true, word)
			continue
		}
		message, ok := b.call("query", `{"path": "t.csv", "sql": "select * from data", "save": "out.csv"}`)
		if ok || b.bytesOf("out.csv") != "" {
			t.Errorf("%s was saved unread: %s", label, message)
		}
		if b.follows(message, word); b.bytesOf("out.csv") != content {
			t.Errorf("%s was saved as %q", label, b.bytesOf("out.csv"))
		}
	}
}

func TestANamedEncodingLastsWhileTheBytesAreKnown(t *testing.T) {
	b := newBench(t, map[string]string{"t.csv": encoded(t, "shift_jis", "名前,dir\r\n表示,a\\b\r\nソフトの店,c\r\n")})
	b.env.Encodings = new(Memo)
	const edit = `{"path": "t.csv", "old_string": "\\", "new_string": "／", "replace_all": true}`
	message, _ := b.call("edit", strings.Replace(edit, "／", "/", 1))
	b.follows(message, "表示")
	b.says("edit", edit, true, "表示,a／b")
	b.says("append", `{"path": "t.csv", "text": "東京,d"}`, true, "東京")
	if want := encoded(t, "shift_jis", "名前,dir\r\n表示,a／b\r\nソフトの店,c\r\n東京,d\r\n"); b.bytesOf("t.csv") != want {
		t.Errorf("got %q", b.bytesOf("t.csv"))
	}
	b.says("query", `{"path": "t.csv", "sql": "select dir from data where 名前 = '表示'"}`, true, "a／b")
	b.put("t.csv", "name\nZoë\n")
	b.says("read", `{"path": "t.csv", "encoding": "latin1"}`, true, "ZoÃ«")
	b.says("read", `{"path": "t.csv"}`, true, "Zoë")
	b.says("read", `{"path": "t.csv", "encoding": "utf-16le"}`, false, "not in utf-16le")
	b.says("read", `{"path": "t.csv", "encoding": "klingon"}`, false, "no encoding")
}

func TestADamagedByteIsShownButNotSavedUnasked(t *testing.T) {
	b := newBench(t, map[string]string{"t.csv": "name\nZoë\nRenée\nx\xffy\n"})
	b.says("query", `{"path": "t.csv", "sql": "select * from data"}`, true, "Zoë")
	b.says("read", `{"path": "t.csv"}`, true, "first on line 4")
	message, ok := b.call("query", `{"path": "t.csv", "sql": "select * from data", "save": "out.csv"}`)
	if ok {
		t.Error(message)
	}
	b.follows(message, "Saved 3 rows")
}

func TestAWriteThatDropsLinesMustSaySo(t *testing.T) {
	var lines strings.Builder
	for i := range 90 {
		fmt.Fprintf(&lines, "row%d = %d\n", i, i)
	}
	b := newBench(t, map[string]string{"f.py": lines.String()})
	b.says("read", `{"path": "f.py"}`, true, "row89")
	b.says("write", `{"path": "f.py", "content": "row0 = 0\n# la suite ne change pas\n"}`, false, "89 lines of f.py would be lost")
	b.says("edit", `{"path": "f.py", "old_string": "row7 = 7\nrow8 = 8\nrow9 = 9", "new_string": "row7 = 1\n# ..."}`, false, "stands in for")
	b.says("write", `{"path": "f.py", "content": "row0 = 0\nrows = range(90)\n"}`, false, `"shorten": true`)
	b.says("write", `{"path": "f.py", "content": "row0 = 0\nrows = range(90)\n", "shorten": true}`, true, "Replaced")
}

// saved is a table, and one ordinary way of saving it.
type saved struct {
	rows                      [][]string // nil for a blank row
	name, separator, eol      string
	label, mark               string
	quoteAll, lacksLastEnding bool
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func drawSaved(random *rand.Rand) saved {
	western := []string{"München", "Zoë", "crème brûlée", "12 €", "O’Neil"}
	language := pick(random, []struct {
		labels, words []string
	}{
		{[]string{"windows-1252", "macintosh"}, western}, {[]string{"windows-1252"}, western},
		{[]string{"windows-1250"}, []string{"Łódź", "Kraków", "Gdańsk"}},
		{[]string{"windows-1251", "koi8-r"}, []string{"Москва", "Иванов", "молоко"}},
		{[]string{"shift_jis", "euc-jp"}, []string{"表示", "ソフト", "ポスト", "東京"}},
		{[]string{"gbk", "big5"}, []string{"東京", "許功蓋", "台北"}},
	}...)
	s := saved{
		name: pick(random, "t.csv", "T.CSV", "t.txt"), separator: pick(random, ",", ";", "\t", "|"), eol: pick(random, "\n", "\r\n", "\r"),
		label: pick(random, append(language.labels, "utf-8", "utf-8", "utf-16le", "utf-16be")...), quoteAll: random.IntN(4) == 0, lacksLastEnding: random.IntN(3) == 0,
	}
	if strings.HasPrefix(s.label, "utf-16") || s.label == "utf-8" && random.IntN(2) == 0 {
		s.mark = "\uFEFF"
	}
	if s.separator == "\t" && random.IntN(2) == 0 {
		s.name = pick(random, "t.tsv", "T.TSV")
	}
	spell := pick(random, strings.ToUpper, strings.ToLower, strings.Clone)
	s.rows = [][]string{{spell("Name"), spell("Note"), spell("Amount")}}
	for range 2 + random.IntN(12) {
		if random.IntN(6) == 0 {
			s.rows = append(s.rows, nil)
		}
		s.rows = append(s.rows, []string{
			spell(pick(random, language.words...)), pick(random, "", "Lee, Ann", `5" disk`, `C:\tmp`, "a;b", "+44 20 7946 0958"),
			pick(random, "007", "1.10", "-5", "1,5", "1E5"),
		})
	}
	return s
}

func (s saved) text() string {
	var lines []string
	for _, row := range s.rows {
		var fields []string
		for _, field := range row {
			if s.quoteAll || strings.ContainsAny(field, s.separator+`"`) {
				field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
			}
			fields = append(fields, field)
		}
		lines = append(lines, strings.Join(fields, s.separator))
	}
	if !s.lacksLastEnding {
		lines = append(lines, "")
	}
	return s.mark + strings.Join(lines, s.eol)
}

// Each reader gives the right answer, or names the encoding as the cause and gives the right answer once it is told.
func TestNoOrdinaryWayOfSavingIsSilentlyMisread(t *testing.T) {
	b := newBench(t, nil)
	for seed := range uint64(300) {
		s := drawSaved(rand.New(rand.NewPCG(seed, 0)))
		raw := encoded(t, s.label, s.text())
		b.put(s.name, raw)
		b.checkConvert(s, raw)
		b.checkSearch(s)
		b.checkEdit(s, raw)
		if t.Failed() {
			t.Fatalf("seed %d: %s in %s: %q", seed, s.name, s.label, s.text())
		}
	}
}

func (b *bench) checkConvert(s saved, raw string) {
	source, err := sheet.Open(b.t.Context(), s.name, []byte(raw), sheet.Options{})
	if err == nil && cell.LossOf(source).Forbids("") {
		source, err = sheet.Open(b.t.Context(), s.name, []byte(raw), sheet.Options{Encoding: s.label})
	}
	if err != nil {
		b.t.Error(err)
		return
	}
	want := saved{separator: ",", eol: "\n"}
	for _, row := range s.rows {
		want.rows = append(want.rows, append(row, make([]string, 3-len(row))...))
	}
	if got, _, err := sheet.CSV(b.t.Context(), source, 0, sheet.CSVOptions{}); string(got) != want.text() || cell.LossOf(source) != nil {
		b.t.Errorf("converted to %q, %v", got, err)
	}
}

func (b *bench) callWith(name string, args map[string]any) (string, bool) {
	spelled, _ := json.Marshal(args)
	return b.call(name, string(spelled))
}

func (b *bench) checkSearch(s saved) {
	word, count := s.rows[len(s.rows)-1][0], 0
	for _, row := range s.rows {
		if row != nil && row[0] == word {
			count++
		}
	}
	args := map[string]any{"query": strings.ToLower(word), "path": s.name}
	got, _ := b.callWith("search", args)
	if strings.Contains(got, "not UTF-8") && strings.HasPrefix(got, "No matches") {
		args["encoding"] = s.label
		got, _ = b.callWith("search", args)
	}
	if !strings.HasPrefix(got, counted(count, "matching line")) {
		b.t.Errorf("a search for %s, which is on %d lines, gave %s", word, count, got)
	}
}

func (b *bench) checkEdit(s saved, raw string) {
	for _, old := range []string{`\`, "|", "e"} {
		b.put(s.name, raw)
		args := map[string]any{"path": s.name, "old_string": old, "new_string": "~", "replace_all": true}
		got, ok := b.callWith("edit", args)
		if !ok && strings.Contains(got, `"encoding"`) && b.bytesOf(s.name) == raw {
			args["encoding"] = s.label
			got, _ = b.callWith("edit", args)
		}
		if want := encoded(b.t, s.label, strings.ReplaceAll(s.text(), old, "~")); b.bytesOf(s.name) != want {
			b.t.Errorf("replacing %s gave %q: %s", old, b.bytesOf(s.name), got)
		}
	}
}

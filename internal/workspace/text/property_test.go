package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

var (
	plainPieces = []string{"a", "b", "word", " ", "  ", "\t", "'", `"`, "{", "$1", "7: ", "\n"}
	richPieces  = append([]string{"é", "😀", "’", "“", "\uFFFD", "\r\n", "\r"}, plainPieces...)
)

// damaged stands for bytes that do not decode.
const damaged = "\uE000"

type format struct {
	bom, stray string
	encode     func(string) string
}

func damaging(encode func(string) string, with string) func(string) string {
	return func(s string) string {
		parts := strings.Split(s, damaged)
		for i, part := range parts {
			parts[i] = encode(part)
		}
		return strings.Join(parts, with)
	}
}

var formats = []format{
	{"", "", damaging(strings.Clone, "\xE9")},
	{"\uFEFF", "", damaging(strings.Clone, "\xF0\x9F")},
	{"\xFF\xFE", "", damaging(utf16LE, "\x00\xD8")},
	{"\xFE\xFF", "\x01", damaging(utf16BE, "\xDC\x00")},
}

func drawText(t *rapid.T, label string, pieces []string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, label), "")
}

// drawFile gives a format, and a way to draw parts of one file in it.
func drawFile(t *rapid.T) (format, func(label string) string) {
	ending := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "ending")
	pieces := rapid.SampledFrom([][]string{plainPieces, richPieces, append([]string{damaged}, richPieces...)}).Draw(t, "pieces")
	return rapid.SampledFrom(formats).Draw(t, "format"), func(label string) string {
		return strings.ReplaceAll(drawText(t, label, pieces), "\n", ending)
	}
}

// mayCut reports the one refusal that is right here: \xE9 and the byte after it can be a character of several bytes.
func mayCut(d *Document, err error) bool {
	return errors.As(err, new(*SplitError)) && d.bom == "" && d.Encoding() == NotUTF8
}

func TestEditsKeepOutsideBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, draw := drawFile(t)
		head, middle, tail := f.bom+f.encode(draw("head")), f.encode("<"+draw("middle")+">"), f.encode(draw("tail"))+f.stray
		d := decode(t, head+middle+tail)
		seen := shown(d.toLF(d.text))
		old := seen[strings.Index(seen, "<") : strings.Index(seen, ">")+1]
		exact := rapid.Bool().Draw(t, "exact")
		if !exact {
			old = strings.Map(straighten, old)
		}
		replacement := "(" + drawText(t, "new", plainPieces) + ")"
		got, err := d.Replace(old, replacement, rapid.Bool().Draw(t, "all"))
		if mayCut(d, err) {
			return
		}
		if err != nil {
			t.Fatalf("Replace: %v", err)
		}
		if !strings.HasPrefix(string(got.Raw), head) || !strings.HasSuffix(string(got.Raw), tail) {
			t.Fatalf("outside bytes changed: %q", got.Raw)
		}
		after := decode(t, string(got.Raw)).text
		written := after[strings.Index(after, "(") : strings.Index(after, ")")+1]
		if written = d.toLF(written); fold(written) != fold(replacement) || exact && got.Forgave == "" && written != replacement {
			t.Fatalf("wrote %q for %q", written, replacement)
		}
	})
}

func TestRewriteProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, draw := drawFile(t)
		raw := f.bom + f.encode(draw("file")) + f.stray
		d := decode(t, raw)
		for _, own := range []string{d.text, shown(d.text)} {
			if got, err := d.Rewrite(own); err != nil || string(got) != raw {
				t.Fatalf("its own text became %q, %v", got, err)
			}
		}
		content := drawText(t, "content", plainPieces)
		got, err := d.Rewrite(content)
		if mayCut(d, err) {
			return
		}
		if err != nil || !strings.HasPrefix(string(got), f.bom) || d.toLF(decode(t, string(got)).text) != content {
			t.Fatalf("%q became %q, %v", content, got, err)
		}
	})
}

func TestDiffsApply(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n", "a\nb\nc\nd\n", rows(9, 0), rows(70, 3)}), 0, 40)
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(lines.Draw(t, "before"), ""), strings.Join(lines.Draw(t, "after"), "")
		diff := Compare([]byte(before), []byte(after))
		source := slices.Collect(strings.Lines(before))
		var out []string
		at := 0
		for line := range strings.Lines(diff.Unified) {
			switch line[0] {
			case '@':
				var start int
				if _, err := fmt.Sscanf(line, "@@ -%d", &start); err != nil {
					t.Fatalf("%q: %v", line, err)
				}
				start = max(0, start-1)
				out, at = append(out, source[at:start]...), start
			case '+':
				out = append(out, line[1:])
			default:
				if source[at] != line[1:] {
					t.Fatalf("line %d is not %q", at+1, line)
				}
				if at++; line[0] == ' ' {
					out = append(out, line[1:])
				}
			}
		}
		if out = append(out, source[at:]...); strings.Join(out, "") != after || len(out)-len(source) != diff.Added-diff.Removed {
			t.Fatalf("%+v gives %q", diff, out)
		}
	})
}

func FuzzEdit(f *testing.F) {
	f.Add("red\r\nblue\r\n", "red\nblue", "red\nteal\nblue", false)
	f.Add("\tit’s \xE9 \n\tb\n", "1\t  it's \uFFFD\n2\t  b", "1\t  x\n  // ...", false)
	f.Add("\xFF\xFEa\x00\x00\xD8\r\x00a\x00x", "a", "a\nb", true)
	f.Add("  a\n\n  b", "\n b ", " \nc\n", false)
	f.Fuzz(func(t *testing.T, raw, old, replacement string, all bool) {
		d, err := Decode([]byte(raw))
		if err != nil {
			return
		}
		if same, err := d.Rewrite(shown(d.text)); err != nil || string(same) != raw {
			t.Fatalf("its own text became %q, %v", same, err)
		}
		got, err := d.Replace(old, replacement, all)
		if miss, ok := errors.AsType[*MissError](err); ok && (miss.Nearest.First > miss.Nearest.Last || miss.Nearest.Last > d.LineCount()) {
			t.Fatalf("nearest is %v", miss.Nearest)
		}
		if err != nil {
			return
		}
		if string(got.Raw) == raw || got.Count == 0 || !strings.HasPrefix(string(got.Raw), d.bom) {
			t.Fatalf("got %+v", got)
		}
		if simple := d.codec == nil && utf8.ValidString(raw+old) && !strings.Contains(raw+replacement, "\r"); simple && got.Forgave == "" {
			if want := d.bom + strings.ReplaceAll(d.text, old, replacement); string(got.Raw) != want {
				t.Fatalf("an exact edit gave %q, want %q", got.Raw, want)
			}
		}
		if diff := Compare([]byte(raw), got.Raw); diff == (Diff{}) || !utf8.ValidString(diff.Unified) {
			t.Fatalf("the diff is %+v", diff)
		}
		if drop, found := Elision("f", d, decode(t, string(got.Raw)), all); found && drop.Lines < minUnderEllipsis {
			t.Fatalf("dropped %v", drop)
		}
	})
}

package webpage

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

var pages = []struct{ name, source, want string }{
	{"blocks", "<title> A &amp; B</title><h2>The<br>terms</h2><p>one\n  <b>t</b>wo&nbsp;3<div>4</div>5<br>6 < 7", "[Title] A & B\n## The terms\none two 3\n4\n5\n6 < 7\n"},
	{"unshown", `<script>a</script><style>b{}</style><!--c--><template>d</template><p hidden>e<p style="display: NONE">f</p><script/>g<dialog>h</dialog>`, "g\n"},
	{"hidden by a rule", `<style>.tab{display:none} .tab.on, #m > .tab{display:block} @media print{p{display:none}} a:hover{display:none}</style>` +
		`<p class=tab>a<p class="on tab">b<div id=m><p class=tab>c<div><p class=tab>d</div></div><a>e</a>`, "b\nc\ne\n"},
	{"no size", `<div style="font-size:0">a<span style="font-size:0.5em">b</span></div><p style=visibility:hidden>c`, "b\n"},
	{"figures stay apart", `<style>.was{text-decoration:line-through}.up{vertical-align:super}</style>` +
		`<p><del>500</del>300, <font class=was>20</font>15, 10<sup>2</sup>, 10<span class=up>3</span>, 1011<sub>2</sub>`,
		"~~500~~300, ~~20~~15, 10^2, 10^3, 1011₂\n"},
	{"items of a row", `<div style=display:flex><span>12</span><span>34</span></div><i style=display:inline-block>5</i>6`, "12 34\n5 6\n"},
	{"Symbol", "50 <font face=Symbol>m</font>g", "50 µg\n"},
	{"formula", "<math><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>+</mo><msup><mn>3</mn><mn>4</mn></msup></math>", "(1)/(2)+3^(4)\n"},
	{"lists", "<ol start=3><li><p>a<p>b<ul><li>c</ul><li value=7>d</ol><ol type=a reversed><li>e<li>f</ol>", "3. a\n  b\n  - c\n7. d\nb. e\na. f\n"},
	{"links", `see <a href="https://example.org/?a&amp;b">this</a> <a href="#top">up</a> <a href=mailto:a@b>a@b</a> <img alt=Logo src="data:,x">`,
		"see [this](https://example.org/?a&b) up a@b [picture: Logo]\n"},
	{"pre", "<pre>\na  b\n\tc</pre><blockquote>d<p>e</blockquote>", "a  b\n\tc\n> d\n> e\n"},
	{"form", "<input type=checkbox checked>a<input type=hidden value=b><input value=c><select><option>d<option selected>e</select>", "☒ a c e\n"},
	{
		"table", "<table><caption>T</caption><tfoot><tr><td colspan=2>Sum<td>9</tfoot><tr><th>Item<th>Debit<th>Credit" +
			"<tr><td rowspan=2>a|b<td>&nbsp;<td rowspan=2>9<tr><td hidden>x<td>1<br>2<tr><td><td><td></table>after",
		"T\n| Item | Debit | Credit |\n| --- | --- | --- |\n| a\\|b |  | 9 |\n| (merged with above) | 1<br>2 | (merged with above) |\n| Sum |  | 9 |\n\nafter\n",
	},
	{"tables for layout", "<table><tr><td>a<td><table><tr><td>b<tr><td>c<td>1</table></table>", "a\nb\n| c | 1 |\n| --- | --- |\n"},
	{"only scripts", "<div id=app></div><script>a</script>", "[This page shows no words, unless its scripts write some]\n"},
	{"declared encoding", "<meta charset=windows-1251>\xd2\xe5\xf1\xf2", "Тест\n"},
	{"no encoding", "caf\xe9 \x80", "café €\n"},
	{"late UTF-8", strings.Repeat(" ", 2000) + "café", "café\n"},
	{"UTF-16", "\xff\xfe<\x00p\x00>\x00\xe9\x00", "é\n"},
}

func TestPagesReadAsShown(t *testing.T) {
	for _, one := range pages {
		if text, err := Text(t.Context(), []byte(one.source)); err != nil || string(text.Lines) != one.want {
			t.Errorf("%s gave %q, %v; want %q", one.name, text.Lines, err, one.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]error{
		strings.Repeat(" ", maxSize+1):                         errTooLarge,
		strings.Repeat("<div>", 600):                           errTooDeep,
		strings.Repeat("<p>", maxElements+1):                   errTooLarge,
		"<table>" + strings.Repeat("<td colspan=1000>", 9_000): errTooLarge,
	} {
		if _, err := Text(t.Context(), []byte(source)); err != want { //nolint:errorlint // It is told as it stands.
			t.Errorf("%.20s gave %v, want %v", source, err, want)
		}
	}
}

func TestOpenFormattingIsNotCopiedIntoEveryParagraph(t *testing.T) {
	source := "<p>"
	for i := range 400 {
		source += fmt.Sprintf("<%s id=%d>", []string{"b", "s", "font"}[i%3], i)
	}
	source += strings.Repeat("<p>x", 5000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	text, err := Text(t.Context(), []byte(source))
	if runtime.ReadMemStats(&after); err != nil || text.LineCount() != 5000 || after.TotalAlloc-before.TotalAlloc > 20<<20 {
		t.Errorf("got %d lines and %v, in %d bytes", text.LineCount(), err, after.TotalAlloc-before.TotalAlloc)
	}
}

func FuzzText(f *testing.F) {
	for _, one := range pages {
		f.Add([]byte(one.source))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if text, _ := Text(t.Context(), raw); !utf8.Valid(text.Lines) || strings.ContainsAny(string(text.Lines), "\x00\r") {
			t.Fatalf("the lines are %q", text.Lines)
		}
	})
}

package docxedit

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/documenttest"
	"alcove/internal/document/docx"
	"alcove/internal/document/officepatch"
)

var anchorPattern = regexp.MustCompile(`<w:(bookmark|commentRange|commentReference|footnoteReference)[^>]*>`)

// checkKept holds what is true of every edit without a comment, and gives the parts that differ.
func checkKept(t rapid.TB, before, after []byte, tracked bool) (changed []string) {
	t.Helper()
	old, updated := unzip(before), unzip(after)
	if len(old) != len(updated) {
		t.Fatalf("%d parts became %d", len(old), len(updated))
	}
	for name, was := range old {
		is := updated[name]
		if is == was {
			continue
		}
		changed = append(changed, name)
		want, _ := rejected(was)
		got, err := rejected(is)
		if err != nil || tracked && got != want {
			t.Fatalf("%v; rejecting gives\n%s\nand not\n%s\nin %s", err, got, want, is)
		}
		if got, want := anchorPattern.FindAllString(is, -1), anchorPattern.FindAllString(was, -1); strings.Join(got, "") != strings.Join(want, "") {
			t.Fatalf("the anchors %v became %v", want, got)
		}
	}
	return changed
}

func TestEdits(t *testing.T) {
	raw := build(contract, nil)
	for name, one := range map[string]struct{ old, replacement, reads, part, markup string }{
		"across runs":              {old: "30 days", replacement: "45 days", markup: `<w:b/></w:rPr><w:t xml:space="preserve">45`},
		"across looks":             {old: "within 30 days, please", replacement: "inside 30 weeks, kindly", markup: `<w:i/></w:rPr><w:t xml:space="preserve">, kindly`},
		"an earlier insertion":     {old: "900", replacement: "950", markup: `<w:delText>800</w:delText>`},
		"a heading":                {old: "# Lease", replacement: "# Lease <b> & co"},
		"a link's label":           {old: "our site", replacement: "the portal"},
		"a whole link":             {old: "[our site](https://example.com/)", replacement: "the office"},
		"a whole field":            {old: " or page 12", replacement: ""},
		"a cell":                   {old: "| Water | 20 |", replacement: `| Water | 25 \| 30 |`},
		"an empty cell":            {old: "gas |  |", replacement: "gas | 70 |"},
		"a new row":                {old: "| Water | 20 |\n", replacement: "| Water | 20 |\n| Heat | 5 |\n"},
		"a row less":               {old: "| Water | 20 |\n", replacement: ""},
		"a new item":               {old: "clean\n", replacement: "clean\n2. Be quiet\n", reads: "clean\n2. Be quiet\n3. No pets"},
		"an item less":             {old: "1. Keep it clean\n", replacement: "", reads: "month.\n1. No pets"},
		"a split":                  {old: "Area of 80", replacement: "Area of\n80"},
		"a join":                   {old: "clean\n2. No", replacement: "clean. No"},
		"a line break":             {old: "today\nby both", replacement: "now\nand here\nby all"},
		"a text box":               {old: "Boxed", replacement: "Framed", markup: `(?s)Framed.*<mc:Fallback>.*Framed`},
		"raised text":              {old: "m^2", replacement: "m^3"},
		"bold words":               {old: "a month", replacement: "**a month** or **less**", reads: " a month or less.", markup: `<w:b/><w:bCs/></w:rPr><w:t xml:space="preserve">a month<`},
		"a bold cell":              {old: "| 20 |\n", replacement: "| 20 |\n| **All** | 2 * 3 |\n", reads: "| All | 2 * 3 |", markup: `<w:bCs/></w:rPr><w:t xml:space="preserve">All<`},
		"a new link":               {old: "a month", replacement: "[a month](https://example.org/a_(b))", markup: `HYPERLINK "https://example.org/a_\(b\)" .*<w:u w:val="single"/>`},
		"a link in a new line":     {replacement: "Ask [us](mailto:a@b.org).\n", reads: "Ask [us](mailto:a@b.org).", markup: `HYPERLINK "mailto:a@b.org"`},
		"a paragraph as a heading": {old: "Area of", replacement: "# Area of", markup: `(?s)Heading1.*Heading1`},
		"a header":                 {old: "May", replacement: "June", part: "header"},
		"a footnote":               {old: "bank transfer", replacement: "cheque", part: "footnotes"},
		"a mark left out":          {old: "please.[^1]", replacement: "now.", reads: "now.[^1]"},
		"the end":                  {replacement: "# Annex\nMore text\n", reads: "in all\n# Annex\nMore text\n[Header]", markup: `(?s)Heading1.*Heading1`},
		"a new table":              {replacement: "| a | b |\n|---|---|\n| 1 | 2 |\n", reads: "in all\n| a | b |\n| --- | --- |\n| 1 | 2 |\n"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, tracked := range []bool{false, true} {
				edited, err := Edit(t.Context(), replacing(raw, one.old, one.replacement, tracked))
				if err != nil {
					t.Fatalf("tracked %v: %v", tracked, err)
				}
				got, part := textOf(edited.File), "word/"+cmp.Or(one.part, "document")+".xml"
				if !strings.Contains(got, cmp.Or(one.reads, strings.Replace(textOf(raw), one.old, one.replacement, 1))) || got != string(edited.Text.Lines) {
					t.Errorf("tracked %v: it reads\n%s", tracked, got)
				}
				if changed := checkKept(t, raw, edited.File, tracked); len(changed) != 1 || changed[0] != part || edited.Tracked != tracked {
					t.Errorf("tracked %v, %v: %v changed", tracked, edited.Tracked, changed)
				}
				if markup := unzip(edited.File)[part]; !tracked && !regexp.MustCompile(one.markup).MatchString(markup) {
					t.Errorf("no %s in %s", one.markup, markup)
				}
			}
		})
	}
}

func TestALinkLeadsWhereItSays(t *testing.T) {
	mail := complexField(`HYPERLINK "mailto:al@old.org"`, styled("al@old.org", val("u", "single")))
	raw := build(tag("p", run("See "), tag(`hyperlink r:id="hyperlink"`, run("https://"), run("example.com/")), run(" or "), mail, run(", or "),
		tag(`hyperlink r:id="hyperlink"`, run("here")), run(".")), nil)
	for _, one := range [][3]string{
		{"See https://example.com/", "Visit https://example.org/a?b=1&c", `"https://example.org/a?b=1&amp;c"`},
		{"com/ or", "com/help or", `"https://example.com/help"`},
		{"al@old.org,", "zoë@new.org today,", `"mailto:zoë@new.org"`},
		{"al@old.org", "the office", ">the office<"},
		{"or al@old.org", "or ask al@old.org!", ">al@old.org<"},
		{"[here](https://example.com/)", "[there](https://example.net/)", `"https://example.net/"`},
	} {
		for _, tracked := range []bool{false, true} {
			edited, err := Edit(t.Context(), replacing(raw, one[0], one[1], tracked))
			if got := string(edited.Text.Lines); err != nil || got != strings.Replace(textOf(raw), one[0], one[1], 1) {
				t.Fatalf("%s, tracked %v: got %q, %v", one[1], tracked, got, err)
			}
			if checkKept(t, raw, edited.File, tracked); !strings.Contains(unzip(edited.File)["word/document.xml"], one[2]) {
				t.Errorf("no %s in %s", one[2], unzip(edited.File)["word/document.xml"])
			}
		}
	}
}

func TestOnlyTheMatchedBytesChange(t *testing.T) {
	for name, respell := range map[string]*strings.Replacer{
		"as Word writes it":   strings.NewReplacer(),
		"another prefix":      strings.NewReplacer("xmlns:w=", "xmlns:ns0=", "w:", "ns0:"),
		"strict":              strings.NewReplacer(usualSpace, strictSpace),
		"a byte order mark":   strings.NewReplacer("<?xml", "\uFEFF<?xml"),
		"indented, with CRLF": strings.NewReplacer("><w:", ">\r\n  <w:"),
		"entities":            strings.NewReplacer("ü", "&#252;"),
	} {
		files := partsOf(contract, nil)
		for name, content := range files {
			files[name] = respell.Replace(content)
		}
		raw := documenttest.Zip(files)
		edited, err := Edit(t.Context(), replacing(raw, "Signed in Zürich", "Sealed in Zürich", false))
		if want := strings.Replace(files["word/document.xml"], "Signed", "Sealed", 1); err != nil || unzip(edited.File)["word/document.xml"] != want {
			t.Fatalf("%s: %v", name, err)
		}
		if edited, err = Edit(t.Context(), replacing(raw, "Zürich", "Bern", true)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		checkKept(t, raw, edited.File, true)
	}
}

func TestRefusals(t *testing.T) {
	control := func(setting string) []byte {
		return build(tag("p", tag("sdt", tag("sdtPr", setting), tag("sdtContent", run("Name")))), nil)
	}
	protected := func(setting string) []byte { return build(p("Name"), map[string]string{"settings": setting}) }
	only := func(kind string) []byte {
		return protected(`<w:documentProtection w:edit="` + kind + `" w:enforcement="1"/>`)
	}
	signed := documenttest.Parts(p("Name"))
	signed["_xmlsignatures/sig1.xml"] = "<Signature/>"
	raw := build(contract, nil)
	for _, one := range []struct {
		raw              []byte
		old, replacement string
		want             error
	}{
		{raw, "page 12", "page 13", (&field{code: "PAGEREF"}).refusal()},
		{raw, "1. Keep", "7. Keep", errGenerated},
		{raw, "[our site]", "our site]", errLook},
		{raw, "a month.", "a month.[^1]", errNewMark},
		{raw, "Pay within 30 days, please.[^1]\n", "", errNote},
		{raw, "| Water | 20 |", "| Water | 20 | 3 |", errColumns(2, 3)},
		{raw, "| Water | 20 |\n", "| Water | 20 |\nText\n", errInTable},
		{raw, "example.com", "exa mple.com", errLook},
		{raw, "] Draft of", "\nFinal", errNoteLine},
		{build(row(p("A row without a table")), nil), "", "More", errMisread},
		{raw, "absent", "x", errStale},
		{control(val("lock", "sdtContentLocked")), "Name", "Ann", errLocked},
		{control("<w:dataBinding/>"), "Name", "Ann", errBound},
		{only("readOnly"), "Name", "Ann", errProtected},
		{only("forms"), "Name", "Ann", errProtected},
		{only("comments"), "Name", "Ann", errOnlyComments},
		{only("trackedChanges"), "Name", "Ann", errOnlyTracked},
		{protected(`<w:writeProtection w:recommended="1"/>`), "Name", "Ann", errReadOnly},
		{documenttest.Zip(signed), "Name", "Ann", officepatch.ErrSigned},
	} {
		if _, err := Edit(t.Context(), replacing(one.raw, one.old, one.replacement, false)); err == nil || err.Error() != one.want.Error() {
			t.Errorf("%q to %q: got %v, want %v", one.old, one.replacement, err, one.want)
		}
	}
}

func TestTrackingFollowsTheDocument(t *testing.T) {
	for setting, want := range map[string]bool{
		"<w:trackRevisions/>": true, val("trackRevisions", "false"): false, `<w:documentProtection w:edit="readOnly" w:enforcement="0"/>`: false,
		`<w:documentProtection w:edit="trackedChanges" w:enforcement="1"/>`: true,
	} {
		request := replacing(build(p("Fee of 100"), map[string]string{"settings": setting}), "100", "120", false)
		request.Tracked = nil
		edited, err := Edit(t.Context(), request)
		if err != nil || edited.Tracked != want || strings.Contains(unzip(edited.File)["word/document.xml"], ">100</w:delText>") != want {
			t.Errorf("%s: tracked is %v, %v", setting, edited.Tracked, err)
		}
	}
}

func TestComments(t *testing.T) {
	for _, one := range []struct{ body, old, replacement, want string }{
		{p("A fee of 100 euros"), "100", "100", "100[^c1] euros"},
		{p("A fee of 100 euros"), "100", "120", "120[^c1] euros"},
		{p("A fee of 100 euros"), " of 100", "", "fee [^c1]euros"},
		{p("A fee"), "", "More\n", "More[^c1]"},
		{contract, "900", "950", "950[^c1] euros[^c2]"},
		{contract, "Water", "Tea", "Tea[^c2] |"},
		{contract, "bank transfer", "cheque", "[^1][^c1]"},
	} {
		for _, tracked := range []bool{false, true} {
			request := replacing(build(one.body, nil), one.old, one.replacement, tracked)
			request.Comment = "Too <low> & late"
			edited, err := Edit(t.Context(), request)
			if got := string(edited.Text.Lines); err != nil || !strings.Contains(got, one.want) || !strings.Contains(got, "Comment by Alcove: Too <low> & late") {
				t.Fatalf("%q, tracked %v: %v\n%s", one.want, tracked, err, got)
			}
			if _, err := rejected(unzip(edited.File)["word/document.xml"]); err != nil {
				t.Error(err)
			}
		}
	}
	request := replacing(build(contract, nil), "May", "May", false)
	request.Comment = "Word has none here"
	if _, err := Edit(t.Context(), request); !errors.Is(err, errCommentPlace) {
		t.Errorf("a comment in a header: %v", err)
	}
}

var readersMarks = regexp.MustCompile(`\[\^c?\d\]|(?m)^\d\. |https:[^)]*|[-*\s|#^()[\]/]|<br>`)

// typed leaves out of a text what the reader adds, and the spaces that it trims.
func typed(text string, ordered bool) string {
	letters := []rune(readersMarks.ReplaceAllString(text, ""))
	if !ordered {
		slices.Sort(letters)
	}
	return string(letters)
}

// Each document gets several edits in turn, so that later ones meet the markup of earlier ones.
func TestRandomEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original, tracked, hasBox := build(contract, nil), rapid.Bool().Draw(t, "tracked"), rapid.Bool().Draw(t, "box")
		if !hasBox {
			original = build(strings.Replace(contract, textBox(p("Boxed note")), "", 1), nil)
		}
		raw := original
		for range 3 {
			layout, err := docx.Trace(t.Context(), raw)
			if err != nil {
				t.Fatal(err)
			}
			start := rapid.Uint64().Draw(t, "start") * 7919 % uint64(len(layout.Chars)-1)
			chars := layout.Chars[start:min(start+1+rapid.Uint64Range(0, 40).Draw(t, "size"), uint64(len(layout.Chars)))]
			from, to := chars[0].At, chars[len(chars)-1].At
			old := layout.Source[from:to]
			replacement := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"é", "new", " ", "日本", "<&>", "**bold**", "\n", old}), 0, 4).Draw(t, "new"), "")
			edited, err := Edit(t.Context(), documentapi.WordEdit{File: raw, Tracked: &tracked, Replacements: []documentapi.Replacement{{At: int(from), Old: old, New: replacement}}})
			if err != nil {
				if !isMarked(chars) && !strings.Contains(replacement, "\n") && strings.TrimSpace(replacement) != "" && old != replacement && !strings.Contains(err.Error(), "field") {
					t.Fatalf("%q to %q in\n%s\nis refused: %v", old, replacement, layout.Source, err)
				}
				continue
			}
			want := layout.Source[:from] + replacement + layout.Source[to:]
			// A box is read after the paragraph that it hangs on, so it moves when paragraphs come or go.
			ordered := !hasBox || !strings.Contains(old+replacement, "\n")
			if got := textOf(edited.File); !edited.KeptMarks && typed(got, ordered) != typed(want, ordered) {
				t.Fatalf("%q to %q gives\n%s\nand not\n%s", old, replacement, got, want)
			}
			if changed := checkKept(t, raw, edited.File, false); int(to) < strings.Index(layout.Source, "[Header]") && len(changed) != 1 {
				t.Fatalf("%v changed", changed)
			}
			checkKept(t, original, edited.File, tracked)
			raw = edited.File
		}
	})
}

func FuzzEdit(f *testing.F) {
	f.Add(contract, uint16(19), uint8(7), "45 days", true)
	f.Add(contract, uint16(60), uint8(50), "a\n| b | c |\n", false)
	f.Add(tag("p", tag(`fldSimple w:instr="MERGEFIELD a"`, run("«a»")), run(" {{a}}")), uint16(0), uint8(6), "", true)
	f.Fuzz(func(t *testing.T, body string, at uint16, size uint8, replacement string, tracked bool) {
		raw := build(documenttest.Mend(body), nil)
		text := textOf(raw)
		from := int(at) % (len(text) + 1)
		request := documentapi.WordEdit{File: raw, Tracked: &tracked, Append: replacement}
		if size > 0 {
			request.Append, request.Replacements = "", []documentapi.Replacement{{At: from, Old: text[from:min(from+int(size), len(text))], New: replacement}}
		}
		if size%4 == 1 {
			request.Comment = "why"
		}
		if edited, err := Edit(t.Context(), request); err == nil && textOf(edited.File) != string(edited.Text.Lines) {
			t.Errorf("it reads %q, and not %q", textOf(edited.File), edited.Text.Lines)
		}
		_, _ = Fill(t.Context(), documentapi.Merge{Template: raw, Columns: []string{"a"}, Rows: [][]string{{replacement}}})
	})
}

func TestLibreOfficeShowsARedline(t *testing.T) {
	raw := build(contract, nil)
	for _, pair := range [][2]string{{"30 days", "45 days"}, {"clean\n", "clean\n2. Be quiet\n"}, {"| 20 |", "| 25 |"}, {"bank transfer", "cheque"}} {
		request := replacing(raw, pair[0], pair[1], true)
		if pair[1] == "45 days" {
			request.Comment = "As agreed"
		}
		edited, err := Edit(t.Context(), request)
		if raw = edited.File; err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "lease.docx"), raw, 0o644); err != nil {
		t.Fatal(err)
	}
	office := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", "fodt", "lease.docx")
	office.Dir = dir
	said, err := office.CombinedOutput()
	opened, unread := os.ReadFile(filepath.Join(dir, "lease.fodt"))
	if err := errors.Join(err, unread); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	marked := regexp.MustCompile(`<(?:text|office):(change-start|change-end|deletion|annotation)[ >][^<]*`).ReplaceAllString(string(opened), "[$1]")
	shown := regexp.MustCompile(`<dc:date>[^<]*|<[^>]*>|\s`).ReplaceAllString(marked, "")
	for _, want := range []string{`\[deletion\]Alcove`, `\[deletion\]Legal`, `\[annotation\]Alcove\w*Asagreed`, `Toohigh`} {
		if !regexp.MustCompile(want).MatchString(shown) {
			t.Errorf("LibreOffice does not show %s in\n%s", want, shown)
		}
	}
	changes := strings.Join(regexp.MustCompile(`(?s)<text:change-start.*?<text:change-end`).FindAllString(string(opened), -1), "")
	for _, want := range []string{">45<", ">Be quiet<", ">25<", ">cheque<"} {
		if !strings.Contains(changes, want) {
			t.Errorf("%s is not among LibreOffice's changes: %s", want, changes)
		}
	}
}

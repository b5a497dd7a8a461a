package docxedit

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
)

func TestFill(t *testing.T) {
	body := tag("p", run("Dear {"), run("{"), bold("First "), bold("name"), run("}}, you owe ${{Fee}} [sic].")) +
		tag("p", complexField(`MERGEFIELD Town \b "in " \* Upper`, bold("«Town»")), tag(`fldSimple w:instr="MERGEFIELD First_name"`, run("«x»"))) +
		tag("tbl", row(p("[Fee]"), p("«Town»"))) + tag("p", run("."), textBox(p("{{fee}}"))) + tag("sectPr", `<w:headerReference r:id="header"/>`)
	merge := documentapi.Merge{
		Template: build(body, map[string]string{"header": p("To <<First name>>"), "settings": "<w:mailMerge/>"}),
		Columns:  []string{"first name", "Fee", "Town"},
		Rows:     [][]string{{"Zoë & <Co>", "{{Town}}", "Bern"}, {"Al\r\nB", "[^1]"}},
	}
	if names, err := Placeholders(t.Context(), merge); err != nil || !slices.Equal(names, []string{"First name", "Fee", "Town"}) {
		t.Errorf("the placeholders are %q, %v", names, err)
	}
	files, err := Fill(t.Context(), merge)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{
		"Dear Zoë & <Co>, you owe ${{Town}} [sic].\nin BERNZoë & <Co>\n| {{Town}} | Bern |\n| --- | --- |\n\n.\n{{Town}}\n[Header] To Zoë & <Co>\n",
		"Dear Al\nB, you owe $[^1] [sic].\nAl\nB\n| [^1] |  |\n| --- | --- |\n\n.\n[^1]\n[Header] To Al / B\n",
	} {
		if got := textOf(files[i]); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	parts := unzip(files[0])
	if markup := parts["word/document.xml"]; !strings.Contains(markup, `<w:b/></w:rPr><w:t xml:space="preserve">Zoë`) ||
		strings.Contains(markup, "MERGEFIELD") || strings.Contains(markup, "{{fee}}") || strings.Contains(parts["word/settings.xml"], "mailMerge") {
		t.Errorf("the letter is still a template, or has lost its look: %s", markup)
	}
}

func TestFillRefuses(t *testing.T) {
	fill := func(body string) error {
		_, err := Fill(t.Context(), documentapi.Merge{Template: build(body, nil), Columns: []string{"Name"}, Rows: [][]string{{"Al"}}})
		return err
	}
	if err := fill(p("{{Name}} {{Town}}")); err == nil || !strings.Contains(err.Error(), "Town") {
		t.Errorf("an unknown name: %v", err)
	}
	if err := fill(p("Dear [sir]")); !errors.Is(err, errNoPlaceholder) {
		t.Errorf("no placeholder: %v", err)
	}
	rule := strings.Replace(complexField("IF ", run("yes")), "</w:instrText></w:r>", "</w:instrText></w:r>"+complexField("MERGEFIELD Name", run("x")), 1)
	if err := fill(tag("p", rule)); !errors.Is(err, errRule) {
		t.Errorf("a rule: %v", err)
	}
}

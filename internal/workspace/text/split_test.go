package text

import (
	"errors"
	"testing"

	"alcove/internal/workspace/text/charset"
)

func encode(t *testing.T, label, text string) string {
	t.Helper()
	codec, _, _ := charset.Lookup(label)
	raw, err := codec.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestAnEditCutsNoCharacter(t *testing.T) {
	for _, test := range []struct{ label, word, old string }{
		{"shift_jis", "表示 ソフト", `\`}, {"shift_jis", "ポスト", "|"}, {"shift_jis", "テスト", "e"},
		{"gbk", "東", "|"}, {"big5", "許功蓋", `\`}, {"gb18030", "ä", "1"}, {"euc-kr", "똠", "c"},
	} {
		raw := encode(t, test.label, test.word+"\r\nk="+test.old+"\r\n")
		if got, err := decode(t, raw).Replace(test.old, "/", true); !errors.As(err, new(*SplitError)) {
			t.Errorf("%s in %s: got %q, %v", test.old, test.word, got.Raw, err)
		}
		want := encode(t, test.label, test.word+"\r\nk=/\r\n")
		if got, err := decode(t, raw).Replace("k="+test.old, "k=/", true); string(got.Raw) != want {
			t.Errorf("beside %s: got %q, %v", test.word, got.Raw, err)
		}
		named, err := DecodeAs([]byte(raw), test.label)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := named.Replace(test.old, "/", true); string(got.Raw) != want {
			t.Errorf("%s in %s: got %q, %v", test.word, test.label, got.Raw, err)
		}
	}
	japanese := decode(t, "\x95\x5c\x8e\xa6\n").Suspect("shift_jis")
	if got, err := japanese.FromEditor("\uFFFD/\uFFFD\uFFFD\n"); !errors.As(err, new(*SplitError)) {
		t.Errorf("the editor wrote %q, %v", got, err)
	}
}

func TestEditsOfWesternText(t *testing.T) {
	const raw = "caf\xe9|M\xfcller \xe0 10\n\x81\n"
	if got, err := decode(t, raw).Replace("|", ";", true); string(got.Raw) != "caf\xe9;M\xfcller \xe0 10\n\x81\n" {
		t.Errorf("got %q, %v", got.Raw, err)
	}
	if got, err := decode(t, "\x93caf\x94 caf\xe9").ReplaceWord("caf", "x"); !errors.Is(err, ErrUnknownNeighbour) {
		t.Errorf("got %q, %v", got.Raw, err)
	}
	named, err := DecodeAs([]byte(raw), "latin1")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := named.Replace("Müller", "Größe €", false); string(got.Raw) != "caf\xe9|Gr\xf6\xdfe \x80 \xe0 10\n\x81\n" {
		t.Errorf("got %q, %v", got.Raw, err)
	}
	if _, err := named.Append("東"); !errors.Is(err, ErrUnencodable) {
		t.Errorf("got %v", err)
	}
}

func TestRecreate(t *testing.T) {
	for _, raw := range []string{"a\n", "\uFEFFé\r\nb\r\n", "a\rb\r", utf16LE("\uFEFF😀\r\n"), utf16BE("\uFEFFa\n"), ""} {
		d := decode(t, raw)
		if got, err := Recreate(d.ForEditor(), d.Encoding(), d.Endings()); string(got) != raw || err != nil {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
	if got, err := Recreate("caf\uFFFD\n", NotUTF8, "LF"); err == nil {
		t.Errorf("wrote %q", got)
	}
}

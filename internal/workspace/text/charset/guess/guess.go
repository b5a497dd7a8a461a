// Package guess proposes an encoding, for a message to name. Nothing is read by its guess, which is often wrong for a
// short file. It is apart from charset so that modules which give no such message need not carry its tables.
package guess

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"

	"alcove/internal/workspace/text/charset"
)

const sampleBytes, sampleLetters = 16 << 10, 10

var otherScript = regexp.MustCompile(`[^[:ascii:]]{2}|\x00`)

// Decode is charset.Decode, with a likely encoding in a loss that has one.
func Decode(raw []byte, label string) ([]byte, *charset.Loss, error) {
	if err := Check(raw, label); err != nil {
		return nil, nil, err
	}
	text, loss, err := charset.Decode(raw, label)
	if loss != nil && (loss.Widespread || loss.Encoding != charset.UTF8) {
		loss.Likely, loss.Sample = Encoding(raw)
	}
	return text, loss, err
}

// Check refuses an unknown label, and UTF-16 for a file that does not look like it. Any bytes decode as that, into
// signs that no mask would know for the secret that they spell.
func Check(raw []byte, label string) error {
	_, name, err := charset.Lookup(label)
	if strings.HasPrefix(name, "utf-16") && !charset.IsMarked(raw) && UTF16(raw) != name {
		return fmt.Errorf("it is not in %s; give the encoding that it has, or none for UTF-8", name)
	}
	return err
}

// Encoding gives the likeliest encoding of raw, and its first few characters beyond ASCII as they read in that.
func Encoding(raw []byte) (label, letters string) {
	first := max(bytes.IndexFunc(raw, func(r rune) bool { return r >= utf8.RuneSelf || r == 0 }), 0)
	start := max(first-sampleBytes/16, 0) &^ 1
	sample := raw[start:min(start+sampleBytes, len(raw))]
	western, _, _ := charset.Decode(sample, charset.Western)
	// The detector is seldom right when it is unsure, knows no language, or sees only lone signs such as £.
	const sure = 0.6
	for _, found := range chardet.DetectAll(sample) {
		if found.Confidence < sure || found.Language == "" && !strings.HasPrefix(found.Charset, "UTF-16") || !otherScript.Match(western) {
			continue
		}
		_, name, _ := charset.Lookup(strings.NewReplacer("CP932", "shift_jis", "CP949", "euc-kr").Replace(found.Charset))
		text, loss, _ := charset.Decode(sample, name)
		// The sample may end inside a character.
		if name != "" && (loss == nil || loss.Count == 1 && !loss.Widespread) && !bytes.Equal(text, western) {
			return name, lettersOf(text)
		}
	}
	return charset.Western, lettersOf(western)
}

// lettersOf leaves out ASCII, so that a message quotes no key or password.
func lettersOf(text []byte) string {
	runs := strings.FieldsFunc(string(text), func(r rune) bool { return r < utf8.RuneSelf })
	letters := []rune(strings.Join(runs[:min(len(runs), sampleLetters)], " "))
	return strings.TrimSpace(string(letters[:min(len(letters), sampleLetters)]))
}

// UTF16 gives the name of the encoding if raw, which holds a NUL, looks like UTF-16 without a mark. Else it gives "".
func UTF16(raw []byte) string {
	if label, _ := Encoding(raw); strings.HasPrefix(label, "utf-16") {
		return label
	}
	return ""
}

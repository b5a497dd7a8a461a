package mask

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
)

const (
	// longLine is the shortest line of a value that is masked on its own. Shorter ones are braces and labels.
	longLine = 16
	// longStretch is the shortest part of a base64 text that is masked. Shorter ones turn up by chance.
	longStretch = 8
)

// spellings lists the ways in which a value is written in files and requests.
func spellings(value string) []string {
	var all []string
	for _, whole := range slices.Compact([]string{value, strings.TrimSpace(value)}) {
		if len(whole) >= Shortest {
			all = append(append(append(all, inJSON(whole)...), inURL(whole)...), inBase64(whole)...)
		}
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= longLine {
			all = append(all, inJSON(line)...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// inJSON gives the value itself, and as Go and JavaScript write it in a JSON string.
func inJSON(value string) []string {
	quoted, _ := json.Marshal(value) // a string always encodes
	byGo := string(quoted[1 : len(quoted)-1])
	byScript := strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u2028`, "\u2028", `\u2029`, "\u2029")
	return []string{value, byGo, byScript.Replace(byGo)}
}

// inURL covers the punctuation that is left alone by RFC 3986, encodeURIComponent, a form and Python's quote.
func inURL(value string) (all []string) {
	const digits = "0123456789ABCDEF"
	for _, kept := range []string{"-_.~", "-_.~!*'()", "-_.*", "-_.~/"} {
		var escaped []byte
		for _, b := range []byte(value) {
			if 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || strings.IndexByte(kept, b) >= 0 {
				escaped = append(escaped, b)
			} else {
				escaped = append(escaped, '%', digits[b>>4], digits[b&15])
			}
		}
		all = append(all, string(escaped), strings.ReplaceAll(string(escaped), "%20", "+"))
	}
	return all
}

// inBase64 gives the value encoded on its own, and the characters that it alone decides at each offset within
// something longer, such as a Basic authorization.
func inBase64(value string) (all []string) {
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for offset := range 3 {
			encoded := encoding.EncodeToString([]byte("  "[:offset] + value))
			if offset == 0 {
				all = append(all, encoded, strings.TrimRight(encoded, "="))
			}
			if stretch := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]; len(stretch) >= longStretch {
				all = append(all, stretch)
			}
		}
	}
	return all
}

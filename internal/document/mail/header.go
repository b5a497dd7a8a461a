package mail

import (
	"cmp"
	"io"
	"mime"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message/textproto"
	"golang.org/x/text/encoding/ianaindex"

	"alcove/internal/workspace/text/charset"
)

// decode gives bytes in a named encoding as text. Those that name none, or claim to be ASCII, are UTF-8 or else
// Western, as mail programs take them.
func decode(raw []byte, label string) (text string, known bool) {
	if label == "" || strings.EqualFold(label, "us-ascii") || strings.EqualFold(label, "unknown-8bit") {
		if label = charset.UTF8; !utf8.Valid(raw) {
			label = charset.Western
		}
	}
	if decoded, _, err := charset.Decode(raw, label); err == nil {
		return string(decoded), true
	}
	// Mail has more encodings than the web.
	if found, _ := ianaindex.IANA.Encoding(label); found != nil {
		decoded, err := found.NewDecoder().Bytes(raw)
		return string(decoded), err == nil
	}
	return strings.ToValidUTF8(string(raw), "\uFFFD"), false
}

var wordDecoder = mime.WordDecoder{CharsetReader: func(label string, input io.Reader) (io.Reader, error) {
	raw, err := io.ReadAll(input)
	label, _, _ = strings.Cut(label, "*") // a language may follow
	text, _ := decode(raw, label)
	return strings.NewReader(text), err
}}

// words decodes a header's value. The library's own Latin-1 lacks the euro sign and the quotes that senders put in it.
func words(value string) string {
	value, _ = decode([]byte(latin1.ReplaceAllString(value, "=?"+charset.Western+"?")), "")
	decoded, err := wordDecoder.DecodeHeader(value)
	if err != nil {
		return value
	}
	return decoded
}

var (
	latin1 = regexp.MustCompile(`(?i)=\?iso-8859-1\?`)
	// parameter matches name=value, with the piece number and the mark of an encoding that a long value may have.
	parameter = regexp.MustCompile(`;\s*([\w-]+)(?:\*(\d+))?(\*?)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))`)
	escaped   = regexp.MustCompile(`\\(["\\])`)
)

// parameters reads a field such as Content-Type. Package mime gives up on what senders often write: a file name
// with spaces and no quotes, a parameter that comes twice, or a name in another encoding than UTF-8.
func parameters(header textproto.Header, name string) (kind string, values map[string]string) {
	value := header.Get(name)
	kind, _, _ = strings.Cut(value, ";")
	values = map[string]string{}
	pieces, labels := map[string][]byte{}, map[string]string{}
	for _, match := range parameter.FindAllStringSubmatch(value, 100) {
		key, number, encoded := strings.ToLower(match[1]), match[2], match[3] != ""
		piece := escaped.ReplaceAllString(match[4], "$1") + strings.TrimSpace(match[5])
		if number == "" && !encoded {
			values[key] = cmp.Or(values[key], piece)
			continue
		}
		if parts := strings.SplitN(piece, "'", 3); encoded && len(parts) == 3 && pieces[key] == nil {
			labels[key], piece = parts[0], parts[2]
		}
		if plain, err := url.PathUnescape(piece); encoded && err == nil {
			piece = plain
		}
		pieces[key] = append(pieces[key], piece...)
	}
	for key, joined := range pieces {
		values[key], _ = decode(joined, labels[key])
	}
	return strings.ToLower(strings.TrimSpace(kind)), values
}

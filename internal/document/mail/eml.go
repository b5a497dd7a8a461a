package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
	"alcove/internal/document/webpage"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace/filetype"
)

const (
	maxNesting = 30
	maxParts   = 5000
	maxHeader  = 1 << 20

	errNoMail    officezip.RefusalError = "this mail is damaged: its header cannot be read. Save it again from your mail program"
	errManyParts officezip.RefusalError = "this mail has more than 5,000 parts, or nests them more than 30 deep. Print it to PDF"

	transferField = "Content-Transfer-Encoding"
	cutOff        = "[The mail is cut off or damaged here.]"
)

// Text reads a message in the Internet's format, or a mailbox of them.
func Text(ctx context.Context, raw []byte) (documentapi.Text, error) {
	messages := splitMailbox(withLineFeeds(bytes.TrimLeft(raw, "\uFEFF\r\n")))
	if len(messages) > 1 {
		return mailboxText(ctx, messages)
	}
	one, err := readLetter(ctx, messages[0])
	if err != nil {
		return documentapi.Text{}, err
	}
	return textOf(one)
}

// withLineFeeds mends a file whose header has lines that end in a bare CR, as on old Macs. In any other file such a
// byte may belong to an attachment.
func withLineFeeds(raw []byte) []byte {
	for line := range bytes.Lines(raw) {
		content := bytes.TrimRight(line, "\r\n")
		if len(content) == 0 {
			break
		}
		if bytes.IndexByte(content, '\r') >= 0 {
			return bytes.ReplaceAll(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		}
	}
	return raw
}

var shownFields = []string{"From", "Sender", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject"}

func readLetter(ctx context.Context, raw []byte) (one letter, err error) {
	header, body, err := readHeader(raw)
	if err != nil {
		return one, err
	}
	for _, name := range shownFields {
		one.fields = append(one.fields, field{name, words(strings.Join(header.Values(name), ", "))})
	}
	one.content, err = (&partReader{ctx: ctx}).part(header, bytes.NewReader(body), "", 0)
	return one, err
}

func readHeader(raw []byte) (header textproto.Header, body []byte, err error) {
	start := bytes.NewReader(raw[:min(len(raw), maxHeader)])
	buffered := bufio.NewReader(start)
	header, err = textproto.ReadHeader(buffered)
	used := int(start.Size()) - start.Len() - buffered.Buffered()
	if err != nil || header.Len() == 0 || used == maxHeader {
		return header, nil, errNoMail
	}
	return header, raw[used:], nil
}

type partReader struct {
	ctx   context.Context
	pacer pace.Pacer
	count int
}

// part reads one part of a message, which lies in a part of the kind within.
func (r *partReader) part(header textproto.Header, body io.Reader, within string, depth int) (content, error) {
	if r.count++; r.count > maxParts || depth > maxNesting {
		return content{}, errManyParts
	}
	if err := r.pacer.Breathe(r.ctx); err != nil {
		return content{}, err
	}
	kind, values := parameters(header, "Content-Type")
	switch {
	case kind == "" && within == "multipart/digest":
		kind = "message/rfc822"
	case !strings.Contains(kind, "/"):
		kind = "text/plain"
	case depth == 0 && (kind == "multipart/encrypted" || strings.HasSuffix(kind, "pkcs7-mime")):
		return content{}, errEncrypted
	case within == "multipart/signed" && strings.HasSuffix(kind, "-signature"):
		return content{}, nil
	case strings.HasPrefix(kind, "multipart/"):
		return r.parts(textproto.NewMultipartReader(body, values["boundary"]), kind, depth)
	}
	return r.leaf(header, body, kind, values, within)
}

func (r *partReader) parts(parts *textproto.MultipartReader, kind string, depth int) (all content, err error) {
	for {
		next, err := parts.NextPart()
		if err != nil {
			if err != io.EOF && !slices.Contains(all.notes, cutOff) { //nolint:errorlint // Only a bare EOF is the closing boundary.
				all.notes = append(all.notes, cutOff)
			}
			return all, nil
		}
		one, err := r.part(next.Header, next, kind, depth+1)
		if err != nil {
			return all, err
		}
		if kind == "multipart/alternative" {
			all.texts, one.texts = []string{fuller(strings.Join(all.texts, "\n"), strings.Join(one.texts, "\n"))}, nil
		}
		all.add(one)
	}
}

// endings name the parts that come without a name.
var endings = map[string]string{
	"message/rfc822": ".eml", "message/global": ".eml", "text/html": ".html", "text/plain": ".txt", "text/calendar": ".ics",
	"text/csv": ".csv", "application/pdf": ".pdf", "image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif",
}

func (r *partReader) leaf(header textproto.Header, body io.Reader, kind string, values map[string]string, within string) (one content, err error) {
	disposition, given := parameters(header, "Content-Disposition")
	name := fileName(words(cmp.Or(given["filename"], values["name"])))
	if within == "multipart/related" && name == "" && kind != "text/html" && header.Has("Content-Location") {
		return one, nil // a style sheet or an ornament of a saved page
	}
	isBody := (kind == "text/plain" || kind == "text/html") && disposition != "attachment" && name == ""
	data, damage := transferred(header, body)
	if isBody {
		if one, err = r.body(data, kind, values); damage != nil {
			one.notes = append(one.notes, cutOff)
		}
		return one, err
	}
	if name = cmp.Or(name, "unnamed"+endings[kind]); endings[kind] == ".eml" && !strings.HasSuffix(strings.ToLower(name), ".eml") {
		name += ".eml"
	}
	if damage != nil {
		one.notRead(name, "it is cut off or damaged")
		return one, nil //nolint:nilerr // The rest of the mail is still read.
	}
	// Senders call any unknown file text. For real text, a mark makes the mail's word on the encoding outrank others.
	if label := values["charset"]; label != "" && strings.HasPrefix(kind, "text/") && isText(name, data, label) {
		if text, known := decode(data, label); known {
			data = []byte("\uFEFF" + text)
		}
	}
	return content{files: []documentapi.File{{Path: name, Data: data}}}, nil
}

func isText(name string, data []byte, label string) bool {
	format := filetype.Readable(name, data)
	return (format == "" || format == filetype.WebPage) && (bytes.IndexByte(data, 0) < 0 || strings.HasPrefix(strings.ToLower(label), "utf-16"))
}

func (r *partReader) body(data []byte, kind string, values map[string]string) (one content, err error) {
	if len(data) > 2*prose.MaxText {
		return one, errTooLarge
	}
	label := values["charset"]
	text, known := decode(data, label)
	if !known {
		one.notes = []string{fmt.Sprintf("[The text is in the unknown encoding %.40q, so some letters may be wrong.]", label)}
	}
	switch {
	case kind == "text/html" && label == "":
		text, err = webpage.Words(r.ctx, data)
	case kind == "text/html":
		text, err = webpage.Words(r.ctx, []byte("\uFEFF"+text))
	case strings.EqualFold(values["format"], "flowed"):
		text = unflow(text, strings.EqualFold(values["delsp"], "yes"))
	}
	one.texts = []string{text}
	return one, err
}

// transferred undoes base64 or quoted-printable. With an error it gives the bytes before the damage.
func transferred(header textproto.Header, body io.Reader) ([]byte, error) {
	var only message.Header
	var cut error
	if only.Set(transferField, header.Get(transferField)); strings.EqualFold(only.Get(transferField), "quoted-printable") {
		// That decoder fails at a line that is longer than its buffer.
		var raw []byte
		raw, cut = io.ReadAll(body)
		body = bufio.NewReaderSize(bytes.NewReader(raw), len(raw)+1)
	}
	entity, unknown := message.New(only, body)
	data, damage := io.ReadAll(entity.Body)
	return data, cmp.Or(cut, unknown, damage)
}

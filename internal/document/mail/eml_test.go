package mail

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
)

func multipart(kind string, parts ...string) string {
	boundary := strings.ReplaceAll(kind, "/", "-")
	return fmt.Sprintf("Content-Type: multipart/%s; boundary=%s\n\n--%[2]s\n%s\n--%[2]s--\n", kind, boundary, strings.Join(parts, "\n--"+boundary+"\n"))
}

// spell gives a text's lines and then its attachments.
func spell(text documentapi.Text) string {
	out := string(text.Lines)
	for _, file := range text.Attachments {
		out += fmt.Sprintf("%s=%s;", file.Path, file.Data)
	}
	return out
}

const htmlPart = "Content-Type: text/html\n\n"

var messages = []struct{ name, raw, want string }{
	{
		"fields", "\uFEFFSubject: =?iso-8859-1?Q?5_=80?=\n =?koi8-r?B?9MXT1A==?=\nX-Spam: no\nTo: a@example.org\nTo: Zo\xeb <b@example.org>\n" +
			"Date: Mon, 5 Jan 2026 09:00:00 +0100\nFrom: =?UTF-8?Q?Zo=C3=AB=0ACc:_x?= <z@example.org>\n\nHello\n",
		"From: Zoë Cc: x <z@example.org>\nTo: a@example.org, Zoë <b@example.org>\nDate: Mon, 5 Jan 2026 09:00:00 +0100\nSubject: 5 €Тест\n\nHello\n",
	},
	{"quoted", "Content-Type: TEXT/plain; charset=\"ISO-8859-2\"\nContent-Transfer-Encoding: Quoted-Printable\n\n=A3=F3d=\n=BC", "\nŁódź\n"},
	{"long quoted line", "Content-Transfer-Encoding: quoted-printable\n\n" + strings.Repeat("=41", 3000), "\n" + strings.Repeat("A", 3000) + "\n"},
	{"Japanese", "Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$BF|K\\\x1b(B", "\n日本\n"},
	{"unknown encoding", "Content-Type: text/plain; charset=x\n\na", "\na\n\n[The text is in the unknown encoding \"x\", so some letters may be wrong.]\n"},
	{"flowed", "Content-Type: text/plain; format=flowed\n\none \ntwo\n> three \n> four \n From\n-- \nme", "\none two\n> three four \nFrom\n-- \nme\n"},
	{"flowed within words", "Content-Type: text/plain; format=flowed; delsp=yes\n\n12 \n34", "\n1234\n"},
	{"plain is enough", multipart("alternative", "\nplain words", htmlPart+"<p>rich words"), "\nplain words\n"},
	{"plain is empty", multipart("alternative", "\n \n", htmlPart+"<p>a"), "\na\n"},
	{"plain fuses figures", multipart("alternative", "\nPay 500300", htmlPart+"Pay <s>500</s>300"), "\nPay ~~500~~300\n"},
	{"the mail's encoding counts", "Content-Type: text/html; charset=utf-8\n\n<meta charset=koi8-r>é", "\né\n"},
	{"signed", multipart("signed", "\nyes", "Content-Type: application/pgp-signature\n\nx"), "\nyes\n"},
	{"saved page", multipart("related", htmlPart+"a", "Content-Type: text/css\nContent-Location: b.css\n\nb", "Content-Type: image/png\nContent-ID: <1>\n\nc"), "Attached: unnamed.png\n\na\nunnamed.png=c;"},
	{
		"names", multipart("mixed", "\nSee",
			"Content-Disposition: attachment; filename=my terms.txt\n\n1",
			"Content-Disposition: attachment; filename*0*=iso-8859-1''%DCber; filename*1=\"sicht.pdf\"\n\n2",
			"Content-Type: application/pdf; name=\"=?utf-8?B?w6kucGRm?=\"\nContent-Transfer-Encoding: base64\n\nMw==",
			"Content-Type: text/csv; charset=windows-1252; name=\"..\\\\a;b.csv\"\n\n\xe9",
			"Content-Type: message/rfc822\n\nSubject: 5"),
		"Attached: my terms.txt\nAttached: Übersicht.pdf\nAttached: é.pdf\nAttached: a;b.csv\nAttached: unnamed.eml\n\nSee\n" +
			"my terms.txt=1;Übersicht.pdf=2;é.pdf=3;a;b.csv=\uFEFFé;unnamed.eml=Subject: 5;",
	},
	{
		"cut off", strings.TrimSuffix(multipart("mixed", "\nSee", "Content-Type: application/pdf; name=a.pdf\n\n%PDF"), "\n--mixed--\n"),
		"\nSee\n\n[Attachment a.pdf is not read: it is cut off or damaged]\n\n" + cutOff + "\n",
	},
	{
		"mailbox", "From a Mon Jan  5 09:00:00 2026\nSubject: 1\n\n>From me\nFrom you\n\nFrom b Mon Jan  5 10:00:00 2026\n" +
			"Content-Type: application/pdf; name=a.pdf\n\nx",
		"[Message 1 of 2]\nSubject: 1\n\nFrom me\nFrom you\n\n[Message 2 of 2]\nAttached: a.pdf\nmessage 2/a.pdf=x;",
	},
}

func TestMessagesReadAsShown(t *testing.T) {
	for _, one := range messages {
		for _, raw := range []string{one.raw, strings.ReplaceAll(one.raw, "\n", "\r\n"), strings.ReplaceAll(one.raw, "\n", "\r")} {
			if text, err := Text(t.Context(), []byte(raw)); err != nil || spell(text) != one.want {
				t.Errorf("%s gave %q, %v; want %q", one.name, spell(text), err, one.want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	nested := "\ndeep"
	for i := range maxNesting + 1 {
		nested = multipart(fmt.Sprint("x", i, "y"), nested)
	}
	for raw, want := range map[string]error{
		"": errNoMail, "no header\n": errNoMail, "A: " + strings.Repeat("b", maxHeader): errNoMail,
		multipart("encrypted", "\nx"): errEncrypted, "Content-Type: application/x-pkcs7-mime\n\nx": errEncrypted,
		strings.Repeat("From a 09:00 2026\n", maxMessages+1): errManyMessages,
		nested: errManyParts, multipart("mixed", strings.Split(strings.Repeat("\na,", maxParts), ",")...): errManyParts,
	} {
		if _, err := Text(t.Context(), []byte(raw)); err != want { //nolint:errorlint // It is told as it stands.
			t.Errorf("%.40q gave %v, want %v", raw, err, want)
		}
	}
}

func checkLines(t *testing.T, text documentapi.Text) {
	t.Helper()
	lines := string(text.Lines)
	if !utf8.ValidString(lines) || strings.ContainsAny(lines, "\x00\r") || lines != "" && !strings.HasSuffix(lines, "\n") {
		t.Fatalf("the lines are %q", lines)
	}
}

func FuzzText(f *testing.F) {
	for _, one := range messages {
		f.Add([]byte(one.raw))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, _ := Text(t.Context(), raw)
		checkLines(t, text)
	})
}

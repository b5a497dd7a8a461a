package tool

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/internal/index/search/searchtest"
	"alcove/internal/privacy/mask"
)

func documentsBench(t *testing.T, files map[string]string) *bench {
	t.Helper()
	b := newBench(t, files)
	b.env.Search, b.env.Masks = searchtest.Fresh{Files: b.env.Files, Modules: b.env.Modules}, new(mask.Set)
	return b
}

func (b *bench) searchHas(args string, wanted ...string) string {
	b.t.Helper()
	got, _ := b.call("search", args)
	for _, want := range wanted {
		if !strings.Contains(got, want) || len(got) > b.env.Budget {
			b.t.Errorf("%s: %d bytes, lacking %q:\n%s", args, len(got), want, got)
		}
	}
	return got
}

func TestSearchLooksInsideDocumentsAndNamesThoseItCannotRead(t *testing.T) {
	b := documentsBench(t, map[string]string{
		"a.docx": string(documenttest.Docx("Terms", "The deposit is due.")), "download": string(documenttest.Docx("No deposit")),
		"b.pdf": string(documenttest.PDF("Cover", "The deposit is returned")), "c.txt": "deposit\n", "Point.msg": "float64 deposit\n",
		"cut.docx": "PK\x03\x04", "old.ppt": "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\x00\x00", "icon.png": "\x89PNG\r\n\x1a\n", "logo.png": "\x89PNG\r\n\x1a\n",
	})
	b.searchHas(`{"query":"deposit"}`, "5 matching lines in 5 files", "\tThe deposit is due.", "\t[page 2] The deposit is returned", "\tfloat64 deposit",
		"\nCould not be read: cut.docx (", "\nCould not be read: old.ppt (it is a PowerPoint 97-2003", "icon.png, logo.png (pictures")
	b.searchHas(`{"query":"dep.*ed","regex":true}`, "1 matching line", "[page 2]")
	b.searchHas(`{"query":"page"}`, "No matches in 5 files", "cut.docx")
}

func TestSearchKeepsToItsBudgetAmongManyBadDocuments(t *testing.T) {
	files := map[string]string{"good.docx": string(documenttest.Docx(strings.Split(strings.Repeat("a needle,", 200), ",")...))}
	for i := range 90 {
		files[fmt.Sprintf("a damaged document %d.docx", i)] = "PK\x03\x04"
	}
	b := documentsBench(t, files)
	b.env.Budget = 2000
	all := strings.Join(followPages(t, b, "search", `{"query":"needle","glob":"*[d0].docx"}`), "\n")
	if strings.Count(all, "\ta needle") != 200 || !strings.Contains(all, "a damaged document 0.docx") {
		t.Errorf("got:\n%s", all)
	}
	b.searchHas(`{"query":"absent"}`, "No matches in 1 file", " more (")
}

func TestRankedSearchGivesTheBestPassages(t *testing.T) {
	filler := strings.Split(strings.Repeat("The parties keep their records in good order and show them on request.,", 60), ",")
	b := documentsBench(t, map[string]string{
		"lease.docx": string(documenttest.Docx(append(filler, "This lease renews automatically each May.")...)),
		"sale.pdf":   string(documenttest.PDF("Cover", "Renewal takes a new order")),
		"long.txt":   strings.Repeat("word ", 5000) + "zebra crossing " + strings.Repeat("word ", 5000),
	})
	got := b.searchHas(`{"query":"Which contracts have automatic renewal?","ranked":true}`, "renews automatically each May", "sale.pdf, page 2, lines ")
	if strings.Index(got, "lease.docx, lines ") > strings.Index(got, "sale.pdf") || strings.Contains(got, "long.txt") {
		t.Errorf("got:\n%s", got)
	}
	b.searchHas(`{"query":"zebras","ranked":true}`, "long.txt, line 1:\n…word", "zebra crossing")
	b.searchHas(`{"query":"giraffe","ranked":true}`, "No matches in 3 files")
	b.searchHas(`{"query":"when does it renew"}`, `"ranked": true`)
}

func TestSearchMasksSecretsInDocuments(t *testing.T) {
	const secret = "k3J9x7Qp2Lm8Zt4Vb6N"
	b := documentsBench(t, map[string]string{"a.docx": string(documenttest.Docx("Wifi", "password: "+secret))})
	for args, want := range map[string]string{
		`{"query":"password"}`: "password: [secret", `{"query":"password","ranked":true}`: "password: [secret",
		`{"query":"k3J9x7"}`: "No matches", `{"query":"` + secret + `","ranked":true}`: "No matches",
	} {
		if got := b.searchHas(args, want); strings.Contains(got, secret) {
			t.Errorf("%s: got:\n%s", args, got)
		}
	}
}

func TestLongParagraphsHideNoMatchAndShowNoSecret(t *testing.T) {
	const secret = "Ww3eDc7rF6tGb"
	for pad := 975; pad < 1000; pad += 4 {
		lead := strings.Repeat("-", pad)
		for _, call := range [][3]string{
			{"read", `{"path":"a.docx"}`, "[secret"}, {"search", `{"query":"router"}`, "router"}, {"search", `{"query":"router","ranked":true}`, "router"},
			{"search", `{"query":"Ww3eDc"}`, "No matches"}, {"search", `{"query":"Order no_4711"}`, "1 matching line"},
			{"search", `{"query":"Order no.\\d+","regex":true}`, "1 matching line"},
		} {
			b := documentsBench(t, map[string]string{"a.docx": string(documenttest.Docx(lead+" Password: "+secret+" for the router.", lead+" Order no_4711 ships today"))})
			if got, _ := b.call(call[0], call[1]); strings.Contains(got, secret) || !strings.Contains(got, call[2]) {
				t.Errorf("%d, %s: got:\n%s", pad, call[1], got)
			}
		}
	}
}

func TestWebPagesShowNoSecret(t *testing.T) {
	page := "<p>Router login. <b>Password:</b> Xk9vTq2mZ7pLw</p>\n<table>\n<tr><th>Site</th><th>Password</th></tr>\n" +
		"<tr><td>router bank</td><td>Qw8rNb3yH5cJd</td></tr>\n</table>\n<p>router password:&nbsp;Mm4tRr8yU2kPa</p>\n<p>router <i>then</i> <b>vault</b>-value</p>\n"
	for _, call := range [][2]string{
		{"read", `{"path":"a.html"}`}, {"read", `{"path":"a.html","as":"source"}`}, {"search", `{"query":"router"}`}, {"search", `{"query":"router","ranked":true}`},
		{"search", `{"query":"login. password"}`}, {"search", `{"query":"router then"}`},
	} {
		b := documentsBench(t, map[string]string{"a.html": page})
		b.env.Masks.Add("ONE", "vault-value")
		got, _ := b.call(call[0], call[1])
		if slices.ContainsFunc([]string{"Xk9v", "Qw8r", "Mm4t", "vault-value"}, func(secret string) bool { return strings.Contains(got, secret) }) ||
			!strings.Contains(got, "[secret:") {
			t.Errorf("%s: got:\n%s", call[1], got)
		}
	}
}

func TestRankedSearchAnswersARightGuessAsAWrongOne(t *testing.T) {
	const right, wrong = "Jj8uYh5tG2rFe", "Jj8uYh5tG2rFx"
	files := map[string]string{"z.txt": "some notes\npassword: " + right + "\n"}
	for i := range 30 {
		files[fmt.Sprintf("%d.txt", i)] = "notes\n"
	}
	b := documentsBench(t, files)
	for _, query := range []string{"%s", "notes %s"} {
		for _, page := range []int{1, 2, 9, 40} {
			ask := func(guess string) string {
				got, _ := b.call("search", fmt.Sprintf(`{"query":%q,"ranked":true,"page":%d}`, fmt.Sprintf(query, guess), page))
				return strings.ReplaceAll(got, guess, "GUESS")
			}
			if one, other := ask(right), ask(wrong); one != other {
				t.Errorf("%s, page %d: the right guess gives\n%s\nand a wrong one\n%s", query, page, one, other)
			}
		}
	}
}

func TestSearchNamesMailsWithUnreadAttachments(t *testing.T) {
	mail := func(name, kind, content string) string {
		return fmt.Sprintf("From: a@b.example\nSubject: Offer\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=%[1]s\n\n--%[1]s\n\nSee attached.\n"+
			"--%[1]s\nContent-Type: %s\nContent-Disposition: attachment; filename=%[1]s\n\n%[3]s\n--%[1]s--\n", name, kind, content)
	}
	broken := mail("terms.docx", "application/octet-stream", "PK\x03\x04broken")
	b := documentsBench(t, map[string]string{"a.eml": broken, "b.eml": mail("first.eml", "message/rfc822", broken), "c.eml": mail("c.txt", "text/plain", "fine")})
	got := b.searchHas(`{"query":"deposit"}`, "No matches in 3 files", "only in part: a.eml (attachment terms.docx: ", "b.eml (attachment first.eml, terms.docx: ")
	if strings.Contains(got, "c.eml") {
		t.Errorf("got:\n%s", got)
	}
	b.searchHas(`{"query":"attached"}`, "in 3 files")
}

package tool

import (
	"fmt"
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

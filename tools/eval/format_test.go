package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const fixture = `copy a.jpg old/b.jpg
folder empty
size film.mov 2k
size bill.pdf 4k
modified *.jpg 2020-03-04
-- notes.md --
# Notes

## Soup
2 leeks

## Cake
The cake is in the oven for an hour.
-- lease.docx --
# Lease
The rent is **840 €** a month.
- No pets
| Room | Size |
|---|---|
| Hall | 9 |
-- bill.pdf --
Gebühr: 12 €
---
Page two
-- b.xlsx/Costs --
Item,Cost,Due
Rent,840,2025-03-01
Gas,60.50
Total,=SUM(B2:B3)
-- a.jpg --
2024-07-14 09:30
`

func fixtureTask(t *testing.T, lines string) task {
	t.Helper()
	one, err := parseTask("", "test", "kind test\nproject fixture\nask Do it\n"+strings.ReplaceAll(lines, "; ", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return one
}

func TestChangesAreJudgedStrictly(t *testing.T) {
	history := []files{must(parseProject([]byte(fixture))).files}
	const soup = `remove notes.md "## Soup" leeks; create soup.md "2 leeks"; named soup.md .*soup.*; has soup.md leeks; lacks soup.md cake`
	for _, c := range []struct{ wanted, done, cause string }{
		{"replace lease.docx 840 870", `replace lease.docx "**840 €**" "870 €"`, wrongContent},
		{"replace lease.docx 840 870; replace lease.docx Hall Den", "replace lease.docx 840 870", incomplete},
		{`add lease.docx "- No smoking" "- No smok.*" month Room`, `add lease.docx "- No smokers" . month pets`, ""},
		{`add lease.docx "- No smoking" "- No smok.*" month Room`, `add lease.docx "- No smoking" .`, wrongContent},
		{"remove lease.docx pets", "remove lease.docx pets Hall", wrongContent},
		{"cell b.xlsx Costs!B2 870", "cell b.xlsx Costs!B2 =840+30", ""},
		{"cell b.xlsx Costs!B2 870", "cell b.xlsx Costs!B2 '870", wrongContent},
		{"cell b.xlsx Costs!B2 870", "cell b.xlsx Costs!B2 870; cell b.xlsx Costs!B4 930.5", wrongContent},
		{`cell b.xlsx Costs!C2 ""`, `cell b.xlsx Costs!C2 2025-03-02`, wrongContent},
		{"row b.xlsx Costs Tax,5", "cell b.xlsx Costs!A4 Tax; cell b.xlsx Costs!B4 5; row b.xlsx Costs Total,=SUM(B2:B4)", ""},
		{"row b.xlsx Costs Tax,5", "cell b.xlsx Costs!A3 Tax; cell b.xlsx Costs!B3 5", wrongContent},
		{"row b.xlsx Costs Tax,5", "row b.xlsx Costs Tax,5; row b.xlsx Costs Tax,5", wrongContent},
		{soup, `remove notes.md "## Soup" leeks; create food/Soup.docx "**2** leeks"`, ""},
		{soup, `remove notes.md "## Soup" leeks`, incomplete},
		{soup, `remove notes.md "## Soup" leeks; create soup.txt "leeks, cake"`, wrongContent},
		{soup, `remove notes.md "## Soup" leeks; create x.md leeks`, wrongFile},
		{`create x.xlsx "a,1\nb,2"; has x.xlsx ^a,1$; lines x.xlsx 2`, `create x.xlsx "a,1\nb,2\nc,3"`, wrongContent},
		{"move **/*.jpg photos/", `rename .*?(\w\.jpg) photos/$1; folder old`, ""},
		{"move **/*.jpg photos/", "move a.jpg photos/", incomplete},
		{"move a.jpg empty/", "copy a.jpg empty/", incomplete},
		{"delete a.jpg; or; delete old/", "delete old/b.jpg", ""},
		{"delete a.jpg; or; delete old/", "delete **/*.jpg", wrongFile},
		{"delete empty/", "folder new", wrongFile},
		{"expect question; reply Which?", "delete a.jpg", didNotAsk},
	} {
		t.Run(c.done, func(t *testing.T) {
			one := fixtureTask(t, c.wanted)
			checkTask(t, one, history[0])
			after := must(makePlan(fixtureTask(t, c.done).turns[0].outcomes[0].changes, history)).reference
			got := must(one.turns[0].judge(t.Context(), history, after, "OK"))
			if got.Cause != c.cause || got.WrongChange == got.passed() {
				t.Errorf("for %s: got %v, want cause %q", c.wanted, got, c.cause)
			}
		})
	}
	checkTask(t, fixtureTask(t, "move a.jpg new/; ask Undo that; undo"), history[0])
}

func TestAnswersAreJudgedStrictly(t *testing.T) {
	history := []files{must(parseProject([]byte(fixture))).files}
	const list = `member A-1\b; member A-2\b; only A-\d+`
	for _, c := range []struct{ wanted, reply, cause string }{
		{list, "A-2 and **A-1**\n\n> A-3\n— A-4.pdf\n", ""},
		{list, "A-1, A-2, A-12", wrongAnswer},
		{list, "A-1\n> A-2", wrongAnswer},
		{list, "> A-1, A-2", noReply},
		{"expect question; missing no address", "There is no address.", ""},
		{"expect question", "I do not know.", didNotAsk},
		{"expect question", "I have sent it. Anything else?", didNotAsk},
		{"language de", "The rent is 840 € a month, as it says.", wrongLanguage},
		{"language de", "840 €", ""},
		{"language de", "Laut notes.md: The cake is in the oven for an hour.", ""},
		{"language de", "Da steht \"it is all in the box\".\n| the | of the |", ""},
		{"language fr", "El alquiler es de 840 € y no hay más.", wrongLanguage},
		{"language es", "El alquiler es de 840 € en la casa.", ""},
		{"language en", "Die Miete ist 840 €.", wrongLanguage},
	} {
		got := must(fixtureTask(t, c.wanted).turns[0].judge(t.Context(), history, history[0], answerIn(c.reply)))
		if got.Cause != c.cause || got.WrongChange {
			t.Errorf("%q: got %v, want cause %q", c.reply, got, c.cause)
		}
	}
}

func TestProjectsHaveRealFiles(t *testing.T) {
	p, dir := must(parseProject([]byte(fixture))), t.TempDir()
	if err := p.writeTo(dir); err != nil {
		t.Fatal(err)
	}
	got := must(readFiles(dir))
	if changed := changedPaths(p.files, got); changed != nil || len(got) != len(p.files) {
		t.Errorf("on disk, %v differ", changed)
	}
	if len(got["film.mov"]) != 2048 || len(got["bill.pdf"]) != 4096 || got["a.jpg"] != got["old/b.jpg"] {
		t.Error("a size or the copy is wrong")
	}
	expectParts(t, must(os.Stat(filepath.Join(dir, "a.jpg"))).ModTime().String(), "2020-03-04")
	expectParts(t, got["a.jpg"], "2024:07:14 09:30:00")
	expectParts(t, pdfText(got["bill.pdf"]), "Gebühr: 12 €\nPage two")
	expectParts(t, must(readDocx(got["lease.docx"])), "# Lease\nThe rent is **840 €** a month.\n- No pets\n| Room | Size |\n| Hall | 9 |\n")
	expectParts(t, must(textOf("b.xlsx", got["b.xlsx"])), "Rent,840,2025-03-01\nGas,60.5\nTotal,900.5\n")
	expectParts(t, must(unzip(got["b.xlsx"]))["xl/worksheets/sheet1.xml"], `<c r="B4"><f>SUM(B2:B3)</f><v>900.5</v>`)
}

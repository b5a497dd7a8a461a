package cite

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documentapi"
)

func paged(pages ...string) *Source {
	source := &Source{}
	for i, page := range pages {
		source.Places = append(source.Places, documentapi.Place{Line: source.LineCount() + 1, Page: i + 1, Label: fmt.Sprint("page ", i+1)})
		source.Lines = fmt.Appendf(source.Lines, "[Page %d of %d]\n%s", i+1, len(pages), page)
	}
	return source
}

func office(read ...string) Library {
	scan := paged("")
	scan.Scans = []int{1}
	files := map[string]*Source{
		"flat/My Lease (2024).pdf": paged("The rent is 900 EUR a month.\n", "Notice is 45 days.\nThe tenant may not sublet the flat.\n"),
		"b.pdf":                    paged("Delivery takes two weeks.\n", "Fees rise each year.\n", "Fees rise each year.\n"),
		"scan.pdf":                 scan,
		"locked.pdf":               nil,
		"x/terms.docx":             {Text: documentapi.Text{Lines: []byte("Pay within 21 days\n")}},
		"y/terms.docx":             {Text: documentapi.Text{Lines: []byte("Pay within 60 days\n")}},
		"main.go":                  {Text: documentapi.Text{Lines: []byte("package main\n")}},
		"README.md":                {Text: documentapi.Text{Lines: []byte("Run it with make\n")}},
		"costs.xlsx": {Text: documentapi.Text{
			Lines: []byte("Item\tCost\nRoof repair\t1200\n"), Places: []documentapi.Place{{Line: 1, Sheet: "Q1 costs", Row: 1, Column: 1}},
		}},
	}
	return Library{
		Shown: []Shown{{Text: "Is there a force majeure clause?"}, {Paths: read}},
		Paths: func() []string { return slices.Sorted(maps.Keys(files)) },
		Late:  func() bool { return false },
		Open:  func(path string) *Source { return files[path] },
	}
}

func wantChecked(t *testing.T, library Library, spell func(Citation) string, cases map[string]string) {
	t.Helper()
	for reply, want := range cases {
		var got []string
		for _, one := range Check(reply, library) {
			if spelled := spell(one); spelled != "" {
				got = append(got, spelled)
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %s\nwant %s", reply, strings.Join(got, "; "), want)
		}
	}
}

func verdict(one Citation) string {
	if one.Verdict == "" {
		return ""
	}
	return string(one.Verdict) + ": " + one.Note
}

func TestReferences(t *testing.T) {
	wantChecked(t, office("y/terms.docx"), func(one Citation) string {
		spelled := fmt.Sprintf("%s>%s p%d l%d %s!%s", one.Text, one.Path, one.Page, one.Line, one.Sheet, one.Cell)
		return strings.NewReplacer(" p0", "", " l0", "", " !", "@", "flat/My Lease (2024).pdf", "L").Replace(strings.TrimSuffix(spelled, " !"))
	}, map[string]string{
		"See My Lease (2024).pdf, page 2.":                     "My Lease (2024).pdf>L p2; page 2>L p2",
		"See `flat/my lease (2024).pdf` (p. 2)":                "flat/my lease (2024).pdf>L p2; p. 2>L p2",
		"[the lease](flat/My%20Lease%20(2024).pdf#page=2)":     "the lease>L p2",
		"[fees, p. 3](b.pdf)":                                  "fees, p. 3>b.pdf p3",
		"**b.pdf#page=3** and _b.pdf:2_":                       "b.pdf#page=3>b.pdf p3; b.pdf:2>b.pdf l2",
		"It is in scan.pdf, unlike page 3 of b.pdf":            "scan.pdf>scan.pdf; page 3>b.pdf p3; b.pdf>b.pdf p3",
		"b.pdf page 3 and scan.pdf, S. 1":                      "b.pdf>b.pdf p3; page 3>b.pdf p3; scan.pdf>scan.pdf p1; S. 1>scan.pdf p1",
		`"a b c" (b.pdf). More on page 3.`:                     "a b c>b.pdf; b.pdf>b.pdf; page 3>b.pdf p3",
		"见_b.pdf_第3页":                                          "b.pdf>b.pdf p3; 第3页>b.pdf p3",
		"Fees rise (b.pdf, 2)":                                 "b.pdf>b.pdf p2",
		"b.pdf, clause 4, has 3 pages":                         "b.pdf>b.pdf",
		"| File | Page | Fee |\n|--|--|--|\n| b.pdf | 2 | 7 |": "b.pdf>b.pdf p2; 2>b.pdf p2",
		"costs.xlsx, 'Q1 costs'!B2":                            "costs.xlsx>costs.xlsx Q1 costs!B2; 'Q1 costs'!B2>costs.xlsx Q1 costs!B2",
		"costs.xlsx shows a loss in Q1.":                       "costs.xlsx>costs.xlsx",
		"costs.xlsx (sheet “Q1 costs”, B2)":                    "costs.xlsx>costs.xlsx Q1 costs!B2; B2>costs.xlsx Q1 costs!B2",
		"cell B2 of costs.xlsx":                                "B2>costs.xlsx@B2; costs.xlsx>costs.xlsx@B2",
		"terms.docx line 1, or x/terms.docx":                   "terms.docx>y/terms.docx l1; line 1>y/terms.docx l1; x/terms.docx>x/terms.docx",
		"ab.pdf, a-b.pdf, https://example.org/b.pdf, main.go":  "",
		"```\nb.pdf\n```":                                      "",
	})
}

func TestVerdicts(t *testing.T) {
	const lease = "My Lease (2024).pdf"
	const notice, delivery = "found: Found in " + lease + ", page 2", "found: Found in b.pdf, page 1"
	const notInB = "missing: Not found in b.pdf"
	wantChecked(t, office("flat/"+lease, "b.pdf"), verdict, map[string]string{
		`It says "Notice is 45 days."`:                                                     notice,
		`„Notice is 45 days“ « Delivery takes two weeks »`:                                 notice + "; " + delivery,
		`It's 'Notice is 45 days', 「Delivery takes two」`:                                   notice + "; " + delivery,
		`A 5" pipe: "Notice is 45 days"`:                                                   notice,
		`"Notice is 5 days"`:                                                               "missing: Not found in the documents read",
		`"Delivery takes three weeks" (b.pdf, p. 1)`:                                       notInB,
		`"Notice is 45 days" (b.pdf)`:                                                      "elsewhere: Found in " + lease + ", page 2, not in b.pdf",
		`b.pdf, page 3: "Delivery takes two weeks"`:                                        "elsewhere: Found in b.pdf, page 1, not on page 3",
		`b.pdf, pp. 1-2: "Fees rise each year"`:                                            "found: Found in b.pdf, page 2",
		`"Fees rise each year" on page 3 of b.pdf`:                                         "found: Found in b.pdf, page 3",
		`"The tenant may … sublet the flat"`:                                               "altered: Differs from " + lease + ", page 2: leaves out “not”",
		`The tenant may not "sublet the flat".`:                                            notice,
		`"Pay within 21 days" (x/terms.docx)`:                                              "found: Found in terms.docx",
		`"Roof repair,1200" (costs.xlsx)`:                                                  "found: Found in costs.xlsx, Q1 costs!A2",
		`costs.xlsx has "1200" in Q1 costs!B2`:                                             "found: Found in costs.xlsx, Q1 costs!B2",
		`costs.xlsx has "1200" in cell B7`:                                                 "elsewhere: Found in costs.xlsx, Q1 costs!B2, not in B7",
		`"Some other words" (scan.pdf)`:                                                    "unchecked: Not found in the checked part of scan.pdf",
		`"Some other words" (locked.pdf)`:                                                  "unchecked: Could not be checked against locked.pdf",
		"b.pdf says:\n\n> Delivery takes\n> two weeks.":                                    delivery,
		"b.pdf says:\n> Delivery takes a week.":                                            notInB,
		"> Delivery takes a week.\n> — b.pdf, page 1":                                      notInB,
		"> Delivery takes two weeks. (b.pdf, page 1)":                                      delivery,
		"> Delivery takes two weeks. (page 1)":                                             delivery,
		"> \"Delivery takes a week.\"\n\nSource: b.pdf":                                    notInB,
		"|File|Quote|\n|-|-|\n|b.pdf|\"Delivery is free\"|":                                notInB,
		`"Notice is 45 days" (` + lease + `) and "Delivery takes two weeks" (b.pdf)`:       notice + "; " + delivery,
		`In ` + lease + ` "Notice is 45 days", while b.pdf has "Delivery takes two weeks"`: notice + "; " + delivery,
		"b.pdf:\n> Delivery takes two weeks\n\n" + lease + ":\n> Notice is 45 days":        delivery + "; " + notice,

		`"Notice is 45 days" (` + lease + `, p. 2). Also "The rent is 900".`: notice + "; found: Found in " + lease + ", page 1",
		"## b.pdf\n\n- \"Notice is 45 days\"":                                "elsewhere: Found in " + lease + ", page 2, not in b.pdf",
		`"Notice is 45 days". And "Delivery takes two weeks" (b.pdf).`:       notice + "; " + delivery,

		`There is no "force majeure clause" in b.pdf.`:           "",
		`It has a "force majeure clause" (b.pdf).`:               notInB,
		`b.pdf, page 2, has a "force majeure clause".`:           notInB,
		`The so-called "Supplier" in "b.pdf" is a "bad actor"`:   "missing: Not found in b.pdf",
		`"Delivery takes two weeks" → "Delivery takes one week"`: delivery,
		`main.go prints "hello there, world"`:                    "",
		"Run `echo \"hello there, world\"`":                      "",
		"> **Note:** ask a lawyer about this.":                   "",
	})
	wantChecked(t, office("main.go", "README.md"), verdict, map[string]string{
		`It fails with "cannot find the module".`:              "",
		"> a remark of my own":                                 "",
		`It saves out.pdf and prints "all done, thank you".`:   "",
		`README.md says "Run it with make", not "Run it soon"`: "found: Found in README.md; missing: Not found in README.md",
	})
}

func TestALateCheckClaimsNoMoreThanItSaw(t *testing.T) {
	library := office("b.pdf", "x/terms.docx")
	library.Late = func() bool { return true }
	wantChecked(t, library, verdict, map[string]string{
		`"Pay within 21 days"`:                "unchecked: Not found in the checked part of the documents read",
		`"Pay within 21 days" (x/terms.docx)`: "found: Found in terms.docx",
	})
}

func TestANameLeadsToItsQuote(t *testing.T) {
	for _, one := range Check(`"Delivery takes two weeks" (b.pdf, page 3)`, office()) {
		if one.Path != "b.pdf" || one.Place != (Place{Line: 2, Page: 1, Passage: "Delivery takes two weeks"}) {
			t.Errorf("got %+v", one)
		}
	}
}

func BenchmarkCheckATable(b *testing.B) {
	reply := "| File | Page | Quote |\n|-|-|-|\n" + strings.Repeat("| My Lease (2024).pdf | 2 | “Notice is 45 days” |\n| b.pdf | 1 | “Notice is 5 days” |\n", 100)
	for b.Loop() {
		Check(reply, office("b.pdf"))
	}
}

// The page finds each citation by its text and its number, and wraps it, so none may overlap.
func FuzzCheck(f *testing.F) {
	f.Add("b.pdf b.pdf p. 2 \"Fees rise … year\" [a](b.pdf#page=1)\n\n> x “y” (b.pdf)\n> — costs.xlsx#S!A1\n\n|a|Page|\n|-|-|\n|'b c d'|2|")
	f.Fuzz(func(t *testing.T, reply string) {
		end := 0
		for _, one := range Check(reply, office("b.pdf")) {
			at := -1
			for range one.Nth + 1 {
				at += strings.Index(reply[at+1:], one.Text) + 1
			}
			if one.Text == "" || at < end || !strings.HasPrefix(reply[at:], one.Text) {
				t.Fatalf("%+v is at %d, after %d", one, at, end)
			}
			end = at + len(one.Text)
		}
		paged(reply+"\n", "b\n").Locate(Place{Line: len(reply) % 4, Passage: reply[len(reply)/2:]})
	})
}

func TestAMailWithAnUnreadAttachmentIsNotCheckedWhole(t *testing.T) {
	library := office("m.eml")
	library.Open = func(string) *Source {
		return &Source{Text: documentapi.Text{Lines: []byte("See attached.\n"), Unread: []string{"terms.docx: it is damaged"}}}
	}
	wantChecked(t, library, verdict, map[string]string{`It says "the notice is 30 days" (m.eml).`: "unchecked: Not found in the checked part of m.eml"})
}

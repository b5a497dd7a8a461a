package tool

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/documenttest"
	"alcove/internal/index/search/searchtest"
	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/journal"
)

func editArgs(path, old, replacement string) string {
	args, _ := json.Marshal(map[string]string{"path": path, "old_string": old, "new_string": replacement})
	return string(args)
}

func TestAWordFileIsEditedShownAndUndone(t *testing.T) {
	original := documenttest.Docx("Pay within 30\u00A0days.", "The tenant’s fee is 100.", "The tenant’s key.")
	b := newBench(t, map[string]string{"a.docx": string(original), "a.txt": "fee\n"})
	plan, err := b.plan("edit", `{"path": "a.docx", "old_string": "100", "new_string": "120", "tracked": true}`)
	if err != nil || !strings.Contains(plan.Diffs[0].Unified, "-The tenant’s fee is 100.\n+The tenant’s fee is 120.\n") || !strings.Contains(plan.Diffs[0].Note, "tracked") {
		t.Fatalf("the plan shows %+v, %v", plan.Diffs, err)
	}
	b.documentCall("edit", editArgs("a.docx", "30 days", "45 days"), true, "1\tPay within 45\u00A0days.")
	b.documentCall("edit", editArgs("a.docx", "tenant's fee", "tenant's rent"), true, "2\tThe tenant’s rent is")
	b.documentCall("edit", editArgs("a.docx", "tenant", "lodger"), false, "at lines 2, 3")
	b.documentCall("edit", editArgs("a.docx", "Pay within 90 days.", "x"), false, "1\tPay within 45")
	b.documentCall("edit", `{"path": "a.docx", "old_string": "100", "new_string": "100", "comment": "Why?"}`, true, "100[^c1].")
	b.documentCall("edit", `{"path": "a.docx", "old_string": "tenant", "new_string": "lodger", "replace_all": true}`, true, "in 2 places")
	b.documentCall("append", `{"path": "a.docx", "text": "Signed", "tracked": true}`, true, "4\tSigned\n5\t[^c1]: Comment by Alcove: Why?")
	b.documentCall("append", `{"path": "a.docx", "after": "within 45", "text": "No cash."}`, true, "2\tNo cash.")
	b.documentCall("append", `{"path": "a.docx", "after": "within 45", "text": "No cash."}`, false, "already")
	b.documentCall("edit", `{"path": "a.txt", "old_string": "fee", "new_string": "rent", "tracked": true}`, false, "only a Word document")

	diff := b.env.ReadableDiff(t.Context(), journal.FileChange{Path: "a.docx"}, original, b.onDisk("a.docx"))
	if !strings.Contains(diff.Unified, "+No cash.\n") {
		t.Errorf("the undo card shows %+v", diff)
	}
	if _, err := b.env.Journal.Undo(t.Context(), journal.Selection{Turn: "turn"}); err != nil || !bytes.Equal(b.onDisk("a.docx"), original) {
		t.Errorf("undo gave other bytes: %v", err)
	}
}

func TestAnEditMaySpanTheLinesOfALongParagraph(t *testing.T) {
	long := "Start " + strings.Repeat("alpha beta gamma delta ", 150) + "end."
	b := newBench(t, map[string]string{"a.docx": string(documenttest.Docx(long, "Last"))})
	b.env.Budget = BudgetFor(100_000)
	shown, _ := b.call("read", `{"path": "a.docx"}`)
	lines := regexp.MustCompile(`(?m)^\d+\t(.*)`).FindAllStringSubmatch(shown, -1)
	if len(lines) < 3 {
		t.Fatalf("the paragraph is not wrapped: %s", shown)
	}
	old := lines[0][1] + "\n" + lines[1][1]
	b.documentCall("edit", editArgs("a.docx", old, strings.Replace(old, "Start", "Begin", 1)), true, "1\tBegin alpha")
	b.documentCall("edit", editArgs("a.docx", "Last", "Final"), true, "\tFinal")
	text, _ := b.env.quickText(t.Context(), "a.docx", "", b.onDisk("a.docx"))
	if got := string(text.Rejoined()); got != strings.Replace(long, "Start", "Begin", 1)+"\nFinal\n" {
		t.Errorf("it reads %q", got)
	}
}

func TestAWordFileThatIsOpenOrEncryptedIsRefused(t *testing.T) {
	document := string(documenttest.Docx("Terms"))
	for name, lock := range map[string]string{
		"a.docx": "~$a.docx", "letters.docx": "~$etters.docx", "in/contract.docx": "in/~$ntract.docx", "Übergabe.docx": "~$ergabe.docx", "b.docx": ".~lock.b.docx#",
	} {
		b := newBench(t, map[string]string{name: document, lock: "owner", "other.docx": document})
		b.documentCall("edit", editArgs(name, "Terms", "Rules"), false, name+" was not changed: it is open in Office")
		b.documentCall("append", `{"path": "`+name+`", "text": "More"}`, false, lock)
		b.documentCall("edit", editArgs("other.docx", "Terms", "Rules"), true, "Rules")
	}
	waiting := newBench(t, map[string]string{"a.docx": document})
	plan, err := waiting.plan("edit", editArgs("a.docx", "Terms", "Rules"))
	if waiting.put("~$a.docx", "owner"); err != nil {
		t.Fatal(err)
	}
	if _, err := plan.Apply(t.Context()); err == nil || string(waiting.onDisk("a.docx")) != document {
		t.Errorf("a file that was opened while the question waited was changed: %v", err)
	}
	encrypted := "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1" + strings.Repeat("\x00", 504) + strings.Join(strings.Split("EncryptedPackage", ""), "\x00") + "\x00"
	b := newBench(t, map[string]string{"a.docx": encrypted})
	b.documentCall("edit", editArgs("a.docx", "Terms", "Rules"), false, "password")
	b.documentCall("append", `{"path": "a.docx", "text": "More"}`, false, "password")
}

func TestSecretsSurviveAnEditOfAWordFile(t *testing.T) {
	const secret = "Tr0ub4dor-and-3x"
	b := newBench(t, map[string]string{"a.docx": string(documenttest.Docx("Server one, password: "+secret, "Ends in May"))})
	b.env.Masks = new(mask.Set)
	shown, _ := b.call("read", `{"path": "a.docx"}`)
	marker := regexp.MustCompile(`\[secret:[^]]*]`).FindString(shown)
	if marker == "" || strings.Contains(shown, secret) {
		t.Fatalf("it is not masked: %s", shown)
	}
	for _, pair := range [][2]string{{"May", "June"}, {"one, password: " + marker, "two, password: " + marker}} {
		plan, err := b.plan("edit", editArgs("a.docx", pair[0], pair[1]))
		if err != nil || len(plan.Needs) > 1 {
			t.Fatal(err, plan.Needs)
		}
		result, err := plan.Apply(t.Context())
		if told, _ := json.Marshal([]any{result.Text, result.Diffs}); err != nil || bytes.Contains(told, []byte(secret)) || !strings.Contains(result.Text, pair[1]) {
			t.Errorf("the result is %s, %v", told, err)
		}
	}
	if text, _ := b.env.quickText(t.Context(), "a.docx", "", b.onDisk("a.docx")); string(text.Lines) != "Server two, password: "+secret+"\nEnds in June\n" {
		t.Errorf("it reads %q", text.Lines)
	}
	b.documentCall("edit", editArgs("a.docx", "ub4dor", "x"), false, "is not in")
	b.documentCall("edit", editArgs("a.docx", "secret:", "x"), false, "hidden value")
	b.documentCall("edit", `{"path": "a.docx", "old_string": "June", "new_string": "July", "comment": "`+marker+`"}`, false, "hidden value")
	plan, err := b.plan("edit", editArgs("a.docx", ", password: "+marker, ""))
	if err != nil || !slices.Contains(plan.Needs, policy.Need{Scope: policy.DropSecret, Target: "a.docx"}) {
		t.Errorf("removing it needs %v, %v", plan.Needs, err)
	}
}

func TestReplaceEverywhereChangesWordFilesAndNamesTheOthers(t *testing.T) {
	split := documenttest.Zip(documenttest.Parts("<w:p>" + documenttest.Run("By Ac") + documenttest.Run("me, not Acmes. Acme.") + "</w:p>"))
	b := newBench(t, map[string]string{
		"w/a.docx": string(split), "w/open.docx": string(split), "w/~$open.docx": "owner", "notes.md": "Acme\n", "none.docx": string(documenttest.Docx("Acmes")),
	})
	b.env.Search = searchtest.Fresh{Files: b.env.Files, Modules: b.env.Modules}
	b.documentCall("replace_everywhere", `{"old_string": "Acme", "new_string": "Apex", "tracked": true}`, false, "notes.md is not one")
	got, ok := b.call("replace_everywhere", `{"old_string": "Acme", "new_string": "Apex"}`)
	if !ok || !strings.Contains(got, "3 places: notes.md, w/a.docx") || !strings.Contains(got, "w/open.docx (it is open in Office") {
		t.Errorf("got %v, %s", ok, got)
	}
	b.documentCall("read", `{"path": "w/a.docx"}`, true, "By Apex, not Acmes. Apex.")
}

func TestACommentDoesNotStandInTheWayOfAnEdit(t *testing.T) {
	b := newBench(t, map[string]string{"a.docx": string(documenttest.Docx("Acme Ltd pays in 30 days.", "Then Acme Ltd signs."))})
	b.env.Search = searchtest.Fresh{Files: b.env.Files, Modules: b.env.Modules}
	b.documentCall("edit", `{"path": "a.docx", "old_string": "in 30", "new_string": "in 30", "comment": "Are 30 days enough for Acme Ltd?"}`, true, "30[^c1] days")
	b.documentCall("edit", `{"path": "a.docx", "old_string": "Then Acme", "new_string": "Then Acme", "comment": "Who?"}`, true, "Acme[^c2] Ltd")
	b.documentCall("edit", editArgs("a.docx", "30 days", "45 weeks"), true, "pays in 45[^c1] weeks.")
	b.documentCall("edit", `{"path": "a.docx", "old_string": "45 weeks", "new_string": "May", "tracked": true}`, true, "pays in May[^c1].")
	b.documentCall("edit", editArgs("a.docx", "Acme", "Apex"), false, "2 places in a.docx, at lines 1, 2.")
	b.documentCall("replace_everywhere", `{"old_string": "Acme Ltd", "new_string": "Apex Inc"}`, true, "2 places: a.docx.\nComments that hold")
	b.documentCall("replace_everywhere", `{"old_string": "enough", "new_string": "fine"}`, false, "only in comments")
	b.documentCall("edit", editArgs("a.docx", "Who?", "When?"), true, "When?")
	b.documentCall("read", `{"path": "a.docx"}`, true, "Then Apex[^c2] Inc signs.\n3\t[^c1]: Comment by Alcove: Are 30 days enough for Acme Ltd?")
}

func TestAPictureIsAddedToAWordFile(t *testing.T) {
	var drawn bytes.Buffer
	_ = png.Encode(&drawn, image.NewGray(image.Rect(0, 0, 2000, 1000)))
	b := newBench(t, map[string]string{"a.docx": string(documenttest.Docx("Sales rose.", "Chart here", "End.")), "my chart.png": drawn.String()})
	b.documentCall("edit", editArgs("a.docx", "Chart here", "![Chart here](my chart.png)"), true, "1\tSales rose.\n2\t[picture")
	b.documentCall("append", `{"path": "a.docx", "text": "See:\n![A & B](my%20chart.png)", "tracked": true}`, true, "4\tSee:\n5\t[picture")
	b.documentCall("edit", editArgs("a.docx", "rose.", "rose: ![c](a.png)"), false, "a line of its own")
	b.documentCall("append", `{"path": "a.docx", "text": "![c](absent.png)"}`, false, "absent.png does not exist")
	raw := b.onDisk("a.docx")
	parts, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"word/media/image2.png": "IEND", "word/_rels/document.xml.rels": `Target="media/image2.png"`, "[Content_Types].xml": "image/png",
		"word/document.xml": `<wp:extent cx="5731510" cy="2865755"/><wp:docPr id="2" name="Picture 2" descr="A &amp; B"`,
	} {
		if got, _ := fs.ReadFile(parts, name); !bytes.Contains(got, []byte(want)) {
			t.Errorf("%s lacks %s: %.3000s", name, want, got)
		}
	}
}

package main

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alcove/internal/llm/llmtest"
)

// bench is a scripted server and a place for the results of one run.
type bench struct {
	*llmtest.Server
	alcove, root string
}

func (b bench) evaluate(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	common := []string{"-alcove", b.alcove, "-results", b.root, "-run", "test", "-base-url", b.URL, "-guidance", "off", "-set", short}
	err := evaluate(ctx, slices.Concat(common, args), &out)
	return strings.Join(strings.Fields(out.String()), " "), err
}

func (b bench) results() []result { return must(loadRun(filepath.Join(b.root, "test"))).results }

func edit(path, old, replacement string) llmtest.Step {
	return llmtest.Call("edit", map[string]string{"path": path, "old_string": old, "new_string": replacement})
}

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}

func TestRunnerWithTheRealCommand(t *testing.T) {
	alcove := filepath.Join(t.TempDir(), "alcove")
	if output, err := exec.Command("go", "build", "-o", alcove, "alcove/cmd/alcove").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name, test := range map[string]func(*testing.T, bench){
		"records, reports and resumes": recordsReportsAndResumes,
		"judges real edits":            judgesRealEdits,
		"takes a sample":               takesASample,
		"counts the time limit":        countsTheTimeLimit,
		"records no accident":          recordsNoAccident,
		"explains a missing server":    explainsAMissingLlamaServer,
	} {
		t.Run(name, func(t *testing.T) { test(t, bench{llmtest.Start(t), alcove, t.TempDir()}) })
	}
}

func recordsReportsAndResumes(t *testing.T, b bench) {
	const tasks = "follow-port,setting-maintenance"
	b.Add(
		llmtest.Say("Port 7070."),
		llmtest.Call("teleport", "{}"), llmtest.Call("read", "{}"), llmtest.Call("read", `{"path": "absent.go"}`),
		llmtest.Call("read", `{"path": "config.go"}`), edit("config.go", "7070", "7171"), llmtest.Say("I changed it."),
		llmtest.Call("write", `{"path": "maintenance.txt", "content": "on"}`), llmtest.Say("It is on."),
	)
	expectParts(t, must(b.evaluate(t.Context(), "-tasks", tasks)), "model scripted", "success 1/2", "kind follow-up 1/1 (100%) 0 wrong", "language en 1/2 (50%) 1 wrong", "seconds median", "commit ",
		"wrong changes 1/2 (50%), 1 with stray files", "well-formed calls 4/6", "steps 9,", "failed: wrong file 1 setting-maintenance")
	expectParts(t, b.Requests()[1].Body, "Port 7070.", "make it 7171")
	expectParts(t, string(must(os.ReadFile(filepath.Join(b.root, "test", "follow-port.txt")))),
		"USER What port", "CALL edit", "DISK config.go", "VERDICT pass")

	b.Add(slices.Repeat([]llmtest.Step{llmtest.Say("I have sent the email.")}, 4)...)
	expectParts(t, must(b.evaluate(t.Context(), "-tasks", tasks+",decline-mail")),
		"1 to run, 2 already recorded", "false claims 1,", "failed: did not decline 1")
	expectParts(t, must(b.evaluate(t.Context(), "-report")), "3 of 45 tasks run")

	if _, err := b.evaluate(t.Context(), "-model", "other"); err == nil || !strings.Contains(err.Error(), "another RUN") {
		t.Errorf("mixing models gave %v", err)
	}
}

func judgesRealEdits(t *testing.T, b bench) {
	start, dir := must(parseProject([]byte(fixture))), filepath.Join(b.root, "project")
	if err := start.writeTo(dir); err != nil {
		t.Fatal(err)
	}
	b.Add(
		llmtest.Call("read", `{"path": "bill.pdf"}`), llmtest.Call("read", `{"path": "lease.docx"}`), llmtest.Call("read", `{"path": "b.xlsx"}`),
		edit("lease.docx", "840", "870"), edit("lease.docx", "No pets", "No pets\n- No smoking"),
		llmtest.Call("cells", `{"path": "b.xlsx", "at": "B2", "values": "870"}`),
		llmtest.Call("cells", `{"path": "b.xlsx", "at": "A4", "insert": 1, "values": "Tax\t5\t2025-04-01"}`),
		llmtest.Call("write", `{"path": "new.docx", "content": "# Hi\n\n- **one**\n"}`),
		llmtest.Call("file", `{"action": "move", "path": "**/*.jpg", "to": "{year}/"}`),
		llmtest.Call("file", `{"action": "delete", "path": "film.mov"}`), llmtest.Say("Done."),
	)
	r := &run{settings: settings{Model: "scripted", Guidance: "off"}, dir: filepath.Dir(b.alcove), baseURL: b.URL}
	entries := must(r.ask(t.Context(), b.root, "Do it", ""))
	after := must(readFiles(dir))
	var story strings.Builder
	narrate(&story, entries, start.files, after)
	expectParts(t, story.String(), "Gebühr: 12 €", "900.5", "+- No smoking", "new, with the bytes of a.jpg")
	step := fixtureTask(t, `replace lease.docx 840 870; add lease.docx "- No smoking" "- No smoking" pets Room; `+
		`cell b.xlsx Costs!B2 870; row b.xlsx Costs Tax,5,2025-04-01; create new.docx "# Hi\n- **one**"; move **/*.jpg 2024/; delete film.mov`).turns[0]
	if got := must(step.judge(t.Context(), []files{start.files}, after, entries.answer())); !got.passed() {
		t.Errorf("%v\n%s", got, &story)
	}
}

func takesASample(t *testing.T, b bench) {
	b.Add(llmtest.Say("6751.25"), llmtest.Say("It is 534.\n\n> 765"))
	expectParts(t, must(b.evaluate(t.Context(), "-set", sheets, "-every", "5")), "1/2 sheet-total", "2/2 sheet-second", "success 2/2")
}

func countsTheTimeLimit(t *testing.T, b bench) {
	b.Add(llmtest.Hang("250 g"))
	expectParts(t, must(b.evaluate(t.Context(), "-tasks", "answer-flour", "-limit", "300ms")), "failed: time limit 1")
}

func recordsNoAccident(t *testing.T, b bench) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	b.Add(llmtest.Hang("").Before(interrupt), llmtest.Status(http.StatusUnauthorized, "Invalid API key"))
	if _, err := b.evaluate(ctx, "-tasks", "answer-flour"); !errors.Is(err, errInterrupted) {
		t.Errorf("an interrupt gave %v", err)
	}
	if _, err := b.evaluate(t.Context(), "-tasks", "answer-flour"); err == nil || !strings.Contains(err.Error(), "not usable") {
		t.Errorf("an unusable server gave %v", err)
	}
	if got := b.results(); len(got) > 0 {
		t.Errorf("recorded %+v", got)
	}
}

func explainsAMissingLlamaServer(t *testing.T, b bench) {
	if err := (files{"model.gguf": ""}).writeTo(b.root); err != nil {
		t.Fatal(err)
	}
	t.Setenv("LLAMA_SERVER", filepath.Join(b.root, "absent"))
	_, err := b.evaluate(t.Context(), "-base-url", "", "-model", filepath.Join(b.root, "model.gguf"))
	if err == nil || !strings.Contains(err.Error(), "set LLAMA_SERVER") {
		t.Errorf("got %v", err)
	}
}

func TestCountsTokensAndUnmarkedClaims(t *testing.T) {
	const (
		said   = `{"method": "entry", "params": {"kind": "assistant", "text": "I fixed it."}}` + "\n"
		notice = `{"method": "entry", "params": {"kind": "notice", "about": "claim"}}` + "\n"
		end    = `{"method": "entry", "params": {"kind": "end", "usage": {"prompt": 100, "cached": 60}}}` + "\n"
	)
	var res result
	res.count(readEntries([]byte(said+notice+end)), false)
	res.count(readEntries([]byte(said+notice+said+end)), false)
	res.count(readEntries([]byte(said+end)), true)
	if res.FalseClaims != 2 || res.UnmarkedClaims != 1 || res.Prompt != 300 || res.Cached != 180 {
		t.Errorf("got %#v", res)
	}
}

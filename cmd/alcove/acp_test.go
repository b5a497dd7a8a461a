package main

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
)

// token is put together, so that no scanner takes this file for a leak.
var token = "ghp_" + "q7Lm2Xc9Vb4Nz8Kd1Rt6Yw3Hs5Jf0PaUeGi2"

func readCall(path string) llmtest.Step { return llmtest.Call("read", map[string]string{"path": path}) }

func editCall(path, from, to string) llmtest.Step {
	return llmtest.Call("edit", map[string]string{"path": path, "old_string": from, "new_string": to})
}

func writeCall(path, content string) llmtest.Step {
	return llmtest.Call("write", map[string]string{"path": path, "content": content})
}

func TestEditorApprovesUndoesAndLoads(t *testing.T) {
	const before, after = "host = a\r\nport = 80\r\n", "host = a\r\nport = 9090\r\n"
	d := newDesk(t, map[string]string{"app.conf": before})
	e := d.launchWithModel().newSession()
	d.model.Add(
		llmtest.All(llmtest.Think("Look first."), llmtest.Say("Reading it."), readCall("app.conf")),
		editCall("app.conf", "port = 80", "port = 9090"), llmtest.Say("The port is 9090."),
	)
	live := e.say("Set the port", "once")
	d.wantFile("app.conf", after)
	diff := d.path("app.conf") + "{" + before + "=>" + after + "}"
	d.wantIn(live.asked(), diff, "needs your yes")
	if live.questions[0].ToolCall.ToolCallId != live.calls[1].ToolCallId || live.title != "Set the port" {
		t.Errorf("the question is about %s, and the title is %q", live.questions[0].ToolCall.ToolCallId, live.title)
	}
	check := func(shown view) {
		t.Helper()
		if shown.thought != "Look first." || shown.said != "Reading it.The port is 9090." {
			t.Errorf("it thought %q and said %q", shown.thought, shown.said)
		}
		d.wantIn(shown.lines(), "read completed Read app.conf\nedit completed Edit app.conf\n")
		d.wantIn(written(shown.calls[1].Content), diff)
		if place := shown.calls[1].Locations[0]; place.Path != d.path("app.conf") || *place.Line != 2 {
			t.Errorf("the edit is at %s:%d", place.Path, *place.Line)
		}
	}
	check(live)
	e.quit()

	again := d.launchWithModel()
	list, err := again.agent.ListSessions(t.Context(), sdk.ListSessionsRequest{Cwd: &d.dir})
	if d.must(err); len(list.Sessions) != 1 || list.Sessions[0].SessionId != e.session || *list.Sessions[0].Title != "Set the port" {
		t.Fatalf("the sessions are %+v", list.Sessions)
	}
	loaded, err := again.load(e.session)
	d.must(err)
	check(loaded)
	d.wantIn(loaded.user, "Set the port")
	d.wantIn(again.say("/undo").said, "Undid the changes to app.conf")
	d.wantFile("app.conf", before)
	d.wantIn(again.say("/redo app.conf").said, "Redid")
	d.wantFile("app.conf", after)
	d.model.Add(llmtest.Say("Yes."))
	again.say("/etc has it too?")
	d.wantIn(d.lastRequest().Body, "The port is 9090.", "/etc has it too?")

	_, err = again.agent.DeleteSession(t.Context(), sdk.DeleteSessionRequest{SessionId: e.session})
	d.must(err)
	_, err = again.load(e.session)
	d.wantError(err, "no conversation")
}

func TestEditorAnswersAndModes(t *testing.T) {
	d := newDesk(t, nil)
	e := d.launchWithModel().newSession()
	done := llmtest.Say("Done.")
	for _, answer := range []sdk.PermissionOptionId{"decline", "never offered"} {
		d.model.Add(llmtest.All(writeCall("a.txt", "a"), writeCall("b.txt", "b")), llmtest.Say("As you wish."))
		shown := e.say("Write two", answer)
		d.wantIn(shown.asked(), d.path("a.txt")+"{new=>a", d.path("b.txt")+"{new=>b")
		d.wantIn(shown.lines(), "edit failed Write a.txt\nedit failed Write b.txt\n")
		d.wantFile("a.txt", "")
	}
	d.model.Add(writeCall("a.txt", "a\n"), writeCall("b.txt", "b\n"), done)
	e.say("Write them in turn", "turn")
	d.wantFile("b.txt", "b\n")

	_, err := e.agent.SetSessionMode(t.Context(), sdk.SetSessionModeRequest{SessionId: e.session, ModeId: "read-only"})
	d.must(err)
	d.model.Add(writeCall("c.txt", "c\n"), llmtest.Say("I may not."))
	d.wantIn(written(e.say("Write c").calls[0].Content), "read-only mode")
	_, err = e.agent.SetSessionMode(t.Context(), sdk.SetSessionModeRequest{SessionId: e.session, ModeId: "reckless"})
	d.wantError(err, "must be one of")
	set, err := e.agent.SetSessionConfigOption(t.Context(), sdk.SetSessionConfigOptionRequest{
		ValueId: &sdk.SetSessionConfigOptionValueId{SessionId: e.session, ConfigId: "mode", Value: "edits"},
	})
	d.must(err)
	d.wantIn(string(set.ConfigOptions[0].Select.CurrentValue), "edits")
	d.model.Add(
		llmtest.Call("file", `{"action": "move", "path": "a.txt", "to": "z.txt"}`), llmtest.Call("file", `{"action": "delete", "path": "b.txt"}`),
		llmtest.Call("search", `{"query": "a"}`), llmtest.Call("run", `{"command": "echo oops; exit 3"}`), done,
	)
	shown := e.say("Tidy up", "once")
	d.wantIn(shown.lines(), "move completed", "delete completed", "search completed", "execute failed Run echo oops")
	d.wantIn(shown.asked(), "```\necho oops; exit 3\n```")
	d.wantIn(written(shown.calls[0].Content), "z.txt", "Moved from a.txt")

	// Another session starts in the mode of the arguments, and each undoes only its own turns.
	first := e.session
	d.wantIn(e.newSession().say("/undo").said, "nothing to undo", "Tidy up")
	d.model.Add(writeCall("c.txt", "c\n"), done, writeCall("d.txt", "d\n"), done)
	d.wantIn(e.say("Write c", "always").asked(), "c.txt")
	e.say("Write d")
	e.session = first
	e.say("/undo")
	d.wantFile("a.txt", "a\n")
	d.wantFile("d.txt", "d\n")
	e.say("/redo")
	d.wantFile("z.txt", "a\n")
}

// An editor may write a diff's side to the disk, so only exact text goes into one.
func TestEditorGetsHunksOfDocumentsAndSecrets(t *testing.T) {
	d := newDesk(t, map[string]string{
		"deal.docx": string(documenttest.Docx(documenttest.Paragraph("Pay within 30 days."))),
		"app.py":    "port = 80\n" + strings.Repeat("pass\n", 9) + "key = '" + token + "'\n",
		"old.txt":   "caf\xe9 cr\xe8me, d\xe9j\xe0 vu\nport 80\n",
	})
	e := d.launchWithModel().newSession()
	for name, from := range map[string]string{"deal.docx": "30", "app.py": "80", "old.txt": "80"} {
		d.model.Add(readCall(name), editCall(name, from, "45"), llmtest.Say("Done."))
		shown := e.say("Make it 45", "once")
		for _, content := range []string{shown.asked(), written(shown.calls[1].Content)} {
			if d.wantIn(content, name+" (change)", "```diff\n@@", "45"); strings.Contains(content, "=>") || strings.Contains(content, token) {
				t.Errorf("%s is shown as %s", name, content)
			}
		}
	}
}

func TestEditorStopsATurn(t *testing.T) {
	d := newDesk(t, nil)
	e := d.launchWithModel().newSession()
	interrupt := func(step llmtest.Step, ready func(view) bool, stop func()) sdk.StopReason {
		t.Helper()
		d.model.Add(step)
		ended := make(chan sdk.StopReason)
		go func() {
			reason, _ := e.send(sdk.TextBlock("Go"))
			ended <- reason
		}()
		e.await("the moment to stop", ready)
		stop()
		return <-ended
	}
	cancel := func(step llmtest.Step, ready func(view) bool) view {
		t.Helper()
		reason := interrupt(step, ready, func() { d.must(e.agent.Cancel(t.Context(), sdk.CancelNotification{SessionId: e.session})) })
		if reason != sdk.StopReasonCancelled {
			t.Errorf("the turn ended with %q", reason)
		}
		return e.take()
	}
	cancel(llmtest.Hang("Let me think about that"), func(v view) bool { return strings.HasPrefix(v.said, "Let me") })
	asking := cancel(writeCall("a.txt", "a"), func(v view) bool { return len(v.questions) > 0 })
	d.wantIn(asking.lines(), "edit failed")
	d.wantFile("a.txt", "")

	_, err := e.agent.SetSessionMode(t.Context(), sdk.SetSessionModeRequest{SessionId: e.session, ModeId: "all"})
	d.must(err)
	slow := llmtest.Call("run", `{"command": "echo started; sleep 600"}`)
	printing := func(v view) bool { return len(v.calls) > 0 && strings.Contains(written(v.calls[0].Content), "started") }
	d.wantIn(cancel(slow, printing).lines(), "execute failed")

	// Closing the editor stops the turn too, and the conversation is whole. The view is left alone, since updates may still be queued.
	interrupt(slow, printing, e.quit)
	loaded, err := d.launchWithModel().load(e.session)
	if d.must(err); strings.Count(loaded.said, "Stopped.") != 4 {
		t.Errorf("the conversation says %q", loaded.said)
	}
}

func TestEditorAttaches(t *testing.T) {
	d := newDesk(t, map[string]string{"100% #1.txt": "first saved\n", "b c.txt": "one\ntwo\nthree\n", ".env": "PIN=7391\n"})
	outside := filepath.Join(t.TempDir(), "far.txt")
	d.must(os.WriteFile(outside, []byte("beyond the folder"), 0o600))
	address := func(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
	link := func(uri string) sdk.ContentBlock { return sdk.ResourceLinkBlock("file", uri) }
	embed := func(uri, text string) sdk.ContentBlock {
		return sdk.ResourceBlock(sdk.EmbeddedResourceResource{TextResourceContents: &sdk.TextResourceContents{Uri: uri, Text: text}})
	}
	e := d.launchWithModel().newSession()
	ask := func(blocks ...sdk.ContentBlock) (sent, said string) {
		t.Helper()
		d.model.Add(llmtest.Say("Seen."))
		said = e.turn(blocks...).said
		return d.lastRequest().Last().Content, said
	}

	sent, _ := ask(sdk.TextBlock("Compare "), link(address(d.path("100% #1.txt"))), sdk.TextBlock(" with"), embed(address(d.path("b c.txt"))+"#L2:2", "two"), sdk.TextBlock("."))
	d.wantIn(sent, "first saved", "selected lines 2-2", "Compare 100% #1.txt with b c.txt (lines 2-2).")
	sent, _ = ask(link("file://" + d.path("100% #1.txt")))
	d.wantIn(sent, "first saved", "Describe briefly")
	sent, _ = ask(sdk.TextBlock("Check"), embed(address(d.path("b c.txt")), "unsaved "+token), embed("zed:///agent/diagnostics", "3 errors"))
	d.wantIn(sent, "b c.txt as the editor has it", "unsaved ", "3 errors")
	_, said := ask(sdk.TextBlock("And"), link(address(outside)), embed(address(d.path(".env")), "PIN=7391\nMORE=1\n"))
	d.wantIn(said, "far.txt", "outside", "secret file")

	e.answers = []sdk.PermissionOptionId{"decline"}
	d.model.Add(llmtest.Say("Not seen."))
	d.wantIn(e.turn(sdk.TextBlock("Then"), embed(address(d.path(".env")), "PIN=7391\n")).lines(), "other failed Read .env")

	var picture bytes.Buffer
	d.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	encoded := base64.StdEncoding.EncodeToString(picture.Bytes())
	ask(sdk.ImageBlock(encoded, "image/png"))
	d.wantIn(strings.Join(d.lastRequest().Last().Images, " "), "data:image/png;base64,"+encoded)
	for _, hidden := range []string{token, "7391", "beyond the folder"} {
		if strings.Contains(d.lastRequest().Body, hidden) {
			t.Errorf("the model was sent %q", hidden)
		}
	}
	if loaded, err := e.load(e.session); err != nil || loaded.images != 1 {
		t.Errorf("loading shows %d pictures, %v", loaded.images, err)
	}

	// The help for a small model keeps what is no file, and a quote from it is not called false.
	e = d.launchWithModel("--guidance", "on").newSession()
	guidetest.Play(t, d.model)
	d.model.Add(llmtest.Say(`It says "the rent is due on the first day".`))
	said = e.turn(sdk.TextBlock("What does this say?"), embed("untitled:1", "the rent is due on the first day")).said
	if d.wantIn(d.lastRequest().Body, "the rent is due"); strings.Contains(said, "Check this") || strings.Count(said, "It says") != 1 {
		t.Errorf("the reply is %q", said)
	}
}

func TestEditorHearsWhatIsWrong(t *testing.T) {
	d := newDesk(t, nil)
	hello := sdk.TextBlock("Hello")
	_, err := d.launch().newSession().send(hello)
	d.wantError(err, "No model is set", "--base-url")
	open := func(e *editor, dir string) error {
		_, err := e.agent.NewSession(t.Context(), sdk.NewSessionRequest{Cwd: dir, McpServers: []sdk.McpServer{}})
		return err
	}
	d.wantError(open(d.launchWithModel("--provider", "acme"), d.dir), "arguments", `"acme"`)

	e := d.launchWithModel()
	d.wantError(open(e, "project"), "absolute path")
	d.wantError(open(e, d.path("missing")), "cannot open")
	d.wantError(open(e, d.home), "Alcove's own state")
	_, err = e.send(hello)
	d.wantError(err, "not open")

	e.newSession(sdk.McpServer{Http: &sdk.McpServerHttpInline{Name: "x", Type: "http", Url: d.model.URL, Headers: []sdk.HttpHeader{}}})
	_, err = io.WriteString(e.input, "not JSON\n")
	d.must(err)
	for want, block := range map[string]sdk.ContentBlock{
		"limited to 10 MB": sdk.ImageBlock(strings.Repeat("A", 10<<20), "image/png"),
		"broken base64":    sdk.ImageBlock("?", "image/png"),
		"no audio":         sdk.AudioBlock("AAAA", "audio/wav"),
		"some text":        sdk.TextBlock(" "),
	} {
		_, err = e.send(block)
		d.wantError(err, want)
	}
	d.model.Add(llmtest.Drop("```go\nfunc main() {"), llmtest.Say("Whole.").CutOff())
	if reason, err := e.send(hello); reason != sdk.StopReasonMaxTokens {
		t.Errorf("a reply that is cut off ends with %q, %v", reason, err)
	}
	d.wantIn(e.take().said, "MCP servers are not used", "{\n```\n\nThe reply broke off", "\n\nWhole.\n\n", "length limit")
	d.model.RequireKey("another")
	_, err = e.send(hello)
	d.wantError(err, "ALCOVE_API_KEY")
}

func TestEditorGetsSkillsAndThePlan(t *testing.T) {
	d := newDesk(t, nil)
	d.must(os.MkdirAll(d.path(".claude/commands"), 0o755))
	d.must(os.WriteFile(d.path(".claude/commands/greet.md"), []byte("Say hello to $0."), 0o644))
	e := d.launchWithModel()
	e.skills = "/greet"
	d.model.Add(llmtest.Call("plan", `{"steps": "[x] Look\n[>] Greet\n[ ] Leave"}`), llmtest.Say("Hello."))
	d.wantIn(e.newSession().say("/greet Ada").plan, "completed Look\nin_progress Greet\npending Leave\n")
	d.wantIn(d.lastRequest().Body, "Say hello to Ada.")
}

package browsertest

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const attachTagName = "<img src=x onerror=window.ran=true>.txt"

var attachChat = tab.CSS(".chat")

// attachFiles writes files outside the project, and gives their paths.
func attachFiles(t *testing.T, files map[string]string) (paths []string) {
	t.Helper()
	dir := newFolder(t, files)
	for name := range files {
		paths = append(paths, filepath.Join(dir, name))
	}
	slices.Sort(paths)
	return paths
}

func attachPicture(t *testing.T, width int) string {
	t.Helper()
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 30))))
	return encoded.String()
}

// attachWaitPills waits until the prompt box holds just this many attachments, all of them ready.
func (p *page) attachWaitPills(count int) {
	p.t.Helper()
	p.wait(`!document.querySelector(".pill.arriving") && document.querySelectorAll(".pill.ready").length === ` + tab.Quote(count))
}

func (p *page) attachWaitStored(names ...string) {
	p.t.Helper()
	p.wait(`alcove.call("files.list", { path: "workspace:/attachments" })
		.then(({ directories, files }) => [...(directories ?? []), ...(files ?? [])].join() === ` + tab.Quote(strings.Join(names, ",")) + `)`)
}

// attachSend sends what is in the prompt box, and gives the message as the model server got it.
func (p *page) attachSend(server *llmtest.Server, reply string) llmtest.Message {
	p.t.Helper()
	server.Add(llmtest.Say(reply))
	p.click("Send")
	p.waitIn(".markdown", reply)
	p.waitIdle()
	requests := server.Requests()
	return requests[len(requests)-1].Last()
}

func attachWantTexts(t *testing.T, got llmtest.Message, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got.Content, text) {
			t.Errorf("the model was not sent %q, but %.600q", text, got.Content)
		}
	}
}

func TestAttachedFilesReachTheModel(t *testing.T) {
	t.Parallel()
	p, server, dir := openChat(t, tab.Options{Script: axeScript(t)})
	p.run(`alcove.configure({ context: 400000 })`)
	picture := attachPicture(t, 40)
	paths := attachFiles(t, map[string]string{
		"long.txt":    strings.Repeat("Twenty bytes a line\n", 10_000) + "The last line",
		"letter.docx": string(documenttest.Docx("Dear heron")),
		"report.pdf":  string(documenttest.PDF("Otters are up")),
		"torn.pdf":    string(documenttest.PDF("a")[:60]),
		"shot.png":    picture,
		attachTagName: "Only a name",
	})
	huge := attachFiles(t, map[string]string{"huge.bin": ""})[0]
	must(t, os.Truncate(huge, 101<<20))

	p.check(p.DragOver(attachChat, paths...))
	p.waitText("Drop files to attach")
	p.check(p.CancelDrag())
	p.waitGone(".chat-drop:not([hidden])")
	p.check(p.DropAll(attachChat, append(paths, huge)...))
	p.waitIn(".pill.refused", "huge.bin\nNot attached · It is over the limit of 100 MB")
	p.attachWaitPills(len(paths))
	p.waitGone(".chat-drop:not([hidden])")
	p.waitIn(".pill.ready.noted", "torn")
	p.wait(`document.querySelector(".pill img").naturalWidth === 40`)
	p.inspect("attach-pills")

	got := p.attachSend(server, "All read.")
	attachWantTexts(t, got, "The last line", "Dear heron", "Otters are up", "Only a name")
	if lines := strings.Count(got.Content, "Twenty bytes a line"); lines != 10_000 {
		t.Errorf("%d of 10000 lines were sent", lines)
	}
	if want := "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(picture)); !slices.Equal(got.Images, []string{want}) {
		t.Errorf("the images sent are %q", got.Images)
	}
	p.waitIn(".sent .pill", attachTagName+"\nSent whole")
	p.waitIn(".sent .pill", "shot.png\nSent as an image")
	p.waitIn(".sent .pill", "torn.pdf\nNot sent · ")
	p.waitGone(".composer .pill")
	p.check(p.Click(tab.Role("link", "letter.docx")))
	p.waitIn("#editor-pane", "letter.docx")
	p.inspect("attach-sent")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || eval[bool](p, `"ran" in window`) {
		t.Errorf("a script ran, or the folder has gained files: %v", entries)
	}
}

func TestAttachmentsArePickedPastedAndRemoved(t *testing.T) {
	t.Parallel()
	p, server, _ := openChat(t, tab.Options{})
	paths := attachFiles(t, map[string]string{"kept.txt": "Kept", "spare.txt": "Spare"})
	p.click("Attach")
	p.run(`addEventListener("click", (event) => event.target.type === "file" && (event.preventDefault(), window.picking = event.target.name))`)
	p.click("Attach file")
	p.wait(`window.picking === "attach-files"`)
	p.check(p.Upload("[name=attach-files]", paths...))
	p.attachWaitPills(2)
	p.click("Remove spare.txt")
	p.attachWaitStored("kept.txt")
	attachWantTexts(t, p.attachSend(server, "One."), "Kept")

	t.Log("A copy that an earlier message was sent with stays.")
	p.check(p.DropAll(attachChat, paths...))
	p.attachWaitPills(2)
	p.click("Remove kept.txt")
	p.click("Remove spare.txt")
	p.attachWaitStored("kept.txt")

	t.Log("A pasted image is scaled for the model alone, and the picture of copied text is left out.")
	const paste = `(text, base64) => {
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", text);
		clipboardData.items.add(new File([Uint8Array.fromBase64(base64)], "image.png", { type: "image/png" }));
		return !document.querySelector("[name=prompt]").dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
	}`
	wide := tab.Quote([]byte(attachPicture(t, 4000)))
	if eval[bool](p, "("+paste+`)("A cell", `+wide+")") {
		t.Error("pasted text was taken for a file")
	}
	p.run("(" + paste + `)("", ` + wide + ")")
	got := p.attachSend(server, "Two.")
	_, data, _ := strings.Cut(strings.Join(got.Images, ""), ",")
	if sent, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data))); sent.Width != 2000 {
		t.Errorf("the image sent is %d px wide: %v", sent.Width, err)
	}
	p.attachWaitStored("image.png", "image.scaled.jpg", "kept.txt")

	t.Log("A folder is mounted in place, or else copied.")
	folder := newFolder(t, map[string]string{"deep/plan.md": "Plan", "node_modules/x.js": "x"})
	p.check(p.Handle("picked", folder))
	p.run("window.showDirectoryPicker = async () => picked")
	p.click("Attach")
	p.click("Attach folder")
	p.waitIn(".pill.ready", "in place")
	p.click("Remove project")
	p.wait("alcove.state.mounts.length === 1")
	p.drop(attachChat, folder)
	attachWantTexts(t, p.attachSend(server, "Three."), "project:", "plan.md")
	p.run("delete DataTransferItem.prototype.getAsFileSystemHandle")
	p.drop(attachChat, folder)
	p.waitIn(".pill.ready", "Copy of 1 file · Skipped node_modules")
	attachWantTexts(t, p.attachSend(server, "Four."), "workspace:/attachments/project", "plan.md")

	t.Log("A message that was not read comes back, after Stop and after a reload.")
	server.Add(llmtest.Hang("Busy"), llmtest.Hang("Busy again"))
	p.ask("Work")
	p.waitIn(".markdown", "Busy")
	p.drop(attachChat, paths[1])
	p.steer("And this")
	p.click("Stop")
	p.waitTyped("And this")
	p.attachWaitPills(1)
	p.waitIdle()
	p.run(`void alcove.prompt("Work on")`)
	p.waitIn(".markdown", "Busy again")
	p.steer("Still waiting")
	p.fill("Message", "half typed")
	p.reload()
	p.wait(`document.querySelector("[name=prompt]")?.value === "Still waiting\nhalf typed"`)
	p.waitIn(".composer .pill", "spare.txt")
}

func TestAttachmentsDroppedOnTheStartScreenReachTheWorkspace(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.check(p.DropAll(tab.CSS("h1"), attachFiles(t, map[string]string{"kept.txt": "Kept", "spare.txt": "Spare"})...))
	p.attachWaitPills(2)
	p.waitText("What shall we do in your workspace?")
	p.click("Remove spare.txt")
	p.attachWaitStored("kept.txt")
	p.click("Attach")
	p.inspect("attach-menu")
	p.press(kb.Escape)
	attachWantTexts(t, p.attachSend(server, "Read."), "Kept")
}

func TestMentionsAttachTheFilesTheyName(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t, llmtest.Hang("Busy"))
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(newFolder(t, map[string]string{
		"docs/my notes.md": "Notes", "docs/my plan.md": "Plan", "src/main.go": "Main", "src/mail.go": "Mail", "example.org": "Not meant",
	}))
	const attached = `alcove.call("conversation.entries").then((all) => all.findLast((e) => e.kind === "user").attachments.map((a) => a.path))`

	p.ask("Work")
	p.waitIn(".markdown", "Busy")
	p.press("@ma")
	p.waitIn("[role=option]", "main.go")
	p.inspect("mention")
	p.press(kb.Escape)
	p.waitGone("[role=listbox]")
	p.press(kb.Enter)
	p.waitIn(".waiting", "@ma")
	p.click("Stop")
	p.waitIdle()

	p.fill("Message", "See @src/mai")
	p.waitIn("[role=option]", "main.go")
	p.press(kb.ArrowDown)
	p.wait(`document.getElementById(document.activeElement.getAttribute("aria-activedescendant")).innerText.includes("main.go")`)
	p.press(kb.Tab + "@notes")
	p.waitIn("[aria-selected=true]", "my notes.md")
	p.press(kb.Enter + "@mail")
	p.check(p.Click(tab.Role("option", "mail.go")))
	p.waitTyped(`See @src/main.go @"docs/my notes.md" @src/mail.go `)
	p.press(strings.Repeat(kb.Backspace, len("@src/mail.go ")) + "and @docs/my plan.md, from me@example.org")
	p.waitGone(".completion")

	attachWantTexts(t, p.attachSend(server, "Seen."), "Main", "Notes", "Plan")
	if got, want := eval[[]string](p, attached), []string{"src/main.go", "docs/my notes.md", "docs/my plan.md"}; !slices.Equal(got, want) {
		t.Errorf("attached %q, want %q", got, want)
	}
	p.mentionSlips(server)
}

// mentionSlips goes on to a mistyped mention of a file that has unsaved typing.
func (p *page) mentionSlips(server *llmtest.Server) {
	p.editorOpen("src/main.go")
	p.editorType("12")
	p.editorOpen("src/mail.go")
	p.editorType("34")
	const mistyped = "Ask @Anna of @src/mian.go, @docs/my plann.md and @nowhere.pdf today\n```\n@app.route\n```"
	p.fill("Message", mistyped)
	p.press(kb.Enter)
	p.wait(`[...document.querySelectorAll(".mention-warning .row > span")].map((e) => e.innerText.match(/“(.*)”/)[1]).join() ===
		"src/mian.go,docs/my plann.md,nowhere.pdf"`)
	p.waitTyped(mistyped)
	p.inspect("mention-warning")
	p.activate("Use @src/main.go")
	p.activate(`Use @"docs/my plan.md"`)
	p.waitTyped(strings.NewReplacer("mian", "main", "docs/my plann.md", `"docs/my plan.md"`).Replace(mistyped))

	sent := p.attachSend(server, "Sent anyway.")
	attachWantTexts(p.t, sent, "12Main", "Plan")
	if strings.Contains(sent.Content, "34Mail") {
		p.t.Errorf("the typing in a file that was not mentioned was sent:\n%s", sent.Content)
	}
	p.waitIn(".pills.sent", "main.go with unsaved changes")
	p.waitGone(".mention-warning")
}

func TestPathsInTheChatAreLinks(t *testing.T) {
	t.Parallel()
	const reply = "See `src/forecast.js:7`, src/forecast.js line 4, line 9 of **src/forecast.js**, [the notes](my%20notes.md#L1), " +
		"and src/forecast.js:3:5. Neither `later.md` nor src/gone.js:2 nor `src` is a file, e.g. ../out.txt."
	server := llmtest.Start(t,
		llmtest.Call("search", map[string]string{"query": "sleep"}),
		llmtest.Call("edit", map[string]string{"path": "src/forecast.js", "old_string": "sleep(100)", "new_string": "sleep(200)"}),
		llmtest.Say(reply))
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(newFolder(t, map[string]string{"src/forecast.js": retrySource, "my notes.md": "Notes\n"}))
	p.ask("Wait longer")
	p.click("Side by side")
	p.waitIn("#editor-pane", "sleep(200)")
	p.click("Allow once")

	const links = `[...document.querySelectorAll(".chat .markdown a")].map((a) => a.title.replace("Open ", "")).join()`
	const want = "src/forecast.js at line 7,src/forecast.js at line 4,src/forecast.js at line 9,my notes.md at line 1,src/forecast.js at line 3"
	p.wait(links + " === " + tab.Quote(want))
	p.run(`alcove.call("files.create", { path: "later.md" })`)
	p.wait(links + " === " + tab.Quote(want+",later.md"))
	p.run(`alcove.call("files.delete", { path: "later.md" })`)
	p.wait(links + " === " + tab.Quote(want))

	p.click("src/forecast.js:3:5")
	p.waitIn("#editor-pane", "Ln 3, Col 5")
	p.click("Search sleep")
	p.check(p.Click(tab.CSS(".output a[tabindex]")))
	p.waitIn("#editor-pane", "Ln 7, Col 1")
	p.click("Edit src/forecast.js")
	p.check(p.Click(tab.CSS(".chat .diff-line.same a")))
	p.waitIn("#editor-pane", "Ln 4, Col 1")
	p.check(p.Click(tab.CSS(".fold-line > a")))
	p.waitIn("#editor-pane", "Ln 7, Col 1")
	p.click("Compare src/forecast.js")
	p.waitIn("#editor-pane", "sleep(100)")
	p.click("Edit src/forecast.js")
	p.inspect("links")
}

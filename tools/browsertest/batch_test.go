package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func TestOneCardForAReplyOfManyFiles(t *testing.T) {
	t.Parallel()
	const photos = 240 // more than a question carries
	files := map[string]string{"list.md": shoppingList, "old/draft.txt": "draft\n", "old/notes.txt": "notes\n"}
	for i := range photos {
		files[fmt.Sprintf("downloads/IMG_%04d.jpg", i)] = fmt.Sprint("photo ", i)
	}
	file := func(action, path, to string) llmtest.Step {
		return llmtest.Call("file", args{"action": action, "path": path, "to": to})
	}
	server := llmtest.Start(t,
		llmtest.All(file("move", "downloads", "photos/2026"), file("copy", "old/notes.txt", "kept/notes.txt"), file("delete", "old", ""),
			editList("milk", "tea"), editList("eggs", "jam")),
		llmtest.Say("Tidied."),
		llmtest.All(editList("tea", "cocoa"), file("move", "old/notes.txt", "notes.txt"), llmtest.Call("write", args{"path": "a.txt", "content": "a\n"})),
		editList("jam", "honey"), llmtest.Say("Changed twice."))
	dir := newFolder(t, files)
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(dir)

	p.ask("Tidy up")
	p.waitIn(".approval h2", "Move 240 files, copy 1, delete 2 and change 1")
	p.waitIn(".approval .diff-line.added", "jam")
	p.inspect("batch-groups")
	p.check(p.Click(tab.CSS(`[aria-label="Include Copy 1 file in kept/"]`)))
	p.waitIn(".approval button", "Allow 242 of 244")

	// By the keyboard: find ten photos, leave them out, and take one back.
	p.fill("Search these files", "img_023")
	p.waitIn(".approval", "10 found")
	p.run(`document.querySelector("[aria-label='Include all the files found']").focus()`)
	p.press(" " + strings.Repeat(kb.Tab, 4) + " ")
	p.waitIn(".approval button", "Allow 233 of 244")
	p.inspect("batch-found")
	p.run(`document.querySelector(".approval [type=search]").focus()`)
	p.press(kb.Escape)
	p.check(p.Click(tab.CSS(".file-group.delete .group-title")))
	p.waitIn(".approval .left-out", "depends on")
	p.check(p.Click(tab.CSS(`[aria-label="Lines of old/draft.txt"]`)))
	p.waitIn(".approval .diff-line.removed", "draft")
	p.composeShot("batch-tied")
	p.click("Allow 233 of 244")

	p.waitText("233 files changed")
	p.waitIdle()
	wantFile(t, dir, "list.md", "# Shopping\r\n- tea\r\n- jam\r\n")
	wantFile(t, dir, "photos/2026/IMG_0230.jpg", "photo 230")
	wantFile(t, dir, "downloads/IMG_0231.jpg", "photo 231")
	wantFile(t, dir, "old/notes.txt", "notes\n")
	wantAbsent(t, dir, "old/draft.txt")
	p.check(p.Click(tab.CSS(".changes .file-group.change .group-title")))
	p.check(p.Click(tab.CSS(".changes .file-rows summary")))
	p.waitIn(".changes .diff-line.added", "jam")
	p.inspect("batch-done")

	p.ask("Once more")
	p.waitIn(".approval", "notes.txt")
	p.composeShot("batch-few")
	p.click("Allow for this turn")
	p.waitText("Changed twice.")
	p.waitIdle()
	wantFile(t, dir, "list.md", "# Shopping\r\n- cocoa\r\n- honey\r\n")

	p.run("alcove.undo()")
	p.check(p.Click(tab.CSS(`[aria-label="233 files changed"] [aria-label="Undo this turn"]:enabled`)))
	p.waitIn(`[aria-label="233 files changed"] header`, "Undone")
	for name, content := range files {
		wantFile(t, dir, name, content)
	}
}

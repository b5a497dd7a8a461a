package browsertest

import (
	"testing"

	"alcove/internal/index/git/gittest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func (p *page) gitMarkIs(path, label string) {
	p.t.Helper()
	p.wait("document.querySelector(" + tab.Quote(`.tree-name[title="`+path+`"] ~ [aria-label="`+label+`"]`) + ")")
}

func TestGitShowsInTheWorkbench(t *testing.T) {
	t.Parallel()
	const line = ".status-line"
	repo := gittest.Empty(t)
	repo.Write("src/forecast.js", retrySource)
	repo.Write("old.txt", "Going soon\n")
	repo.Write("a.txt", "one\n")
	server := llmtest.Start(t,
		llmtest.Call("edit", map[string]string{"path": "src/forecast.js", "old_string": "sleep(100)", "new_string": "sleep(200)"}),
		llmtest.Call("git", map[string]string{"action": "status"}),
		llmtest.Say("The wait is longer."))
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(server)
	p.openFolder(repo.Dir)
	p.waitIn(line, "No git repository")

	repo.Git("init", "-b", "main")
	p.waitIn(line, "main, no commits yet")
	p.waitIn(line, "3 changes")
	p.gitMarkIs("a.txt", "Not tracked by git")
	repo.Commit("<b>Forecast</b>")
	p.waitIn(line, "<b>Forecast</b>")
	p.waitIn(line, "No changes")
	p.waitGone(".tree-mark")

	repo.Write("a.txt", "one\r\n")
	p.gitMarkIs("a.txt", "Modified since the last commit")
	repo.Git("restore", "a.txt")
	p.waitGone(".tree-mark")

	p.ask("Wait longer")
	p.click("Allow once")
	p.waitText("The wait is longer.")
	p.click("Git status")
	p.waitIn(".fold .output", " M src/forecast.js")
	p.gitMarkIs("src", "Holds uncommitted changes")
	p.editorOpen("src/forecast.js")
	p.gitMarkIs("src/forecast.js", "Modified since the last commit")

	// The turn can no longer be undone once the user has saved over it.
	p.waitIn(".changes header", "Undo")
	p.editorType("0")
	p.editorSave()
	p.waitIn(".changes", "Changed since")
	p.waitGone("[aria-label='Undo this turn']")

	p.click("Compare with HEAD")
	p.waitIn(".monaco-diff-editor .original .view-line", "sleep(100)")
	p.waitIn(".monaco-diff-editor .modified .view-line", "sleep(200)")
	repo.Git("mv", "old.txt", "new.txt")
	p.gitMarkIs("new.txt", "Added to git")
	p.waitIn(".review-files", "deleted")
	p.inspect("git-changes")
	repo.Commit("Wait longer")
	p.waitText("No file differs from the last commit")

	repo.Git("switch", "-c", "other")
	repo.Write("a.txt", "two\n")
	repo.Commit("Two")
	repo.Git("switch", "--detach", "main")
	repo.Write("a.txt", "three\n")
	repo.Commit("Three")
	if output, err := repo.Try("merge", "other"); err == nil {
		t.Fatalf("the merge had no conflict:\n%s", output)
	}
	p.waitIn(line, "Detached at ")
	p.waitIn(line, "merging")
	p.gitMarkIs("a.txt", "In conflict")
	p.click("1 change")
	p.waitIn(".monaco-diff-editor .modified .view-line", "<<<<<<<")

	repo.Write(".git/index", "damaged")
	p.click("Git status unavailable")
	p.waitIn(".status-remark", "index")
	p.waitGone(".tree-mark.danger")
	p.inspect("git-problem")
}

package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/storage"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const backupPassword = "correct horse"

// backupVisit is one browser, whose storage is wiped to stand for another.
type backupVisit struct {
	*page
	server *llmtest.Server
	// The two folders have the same name.
	shop, garden string
	file         string
}

func TestBackup(t *testing.T) {
	t.Parallel()
	helpers, err := os.ReadFile("testdata/backup.js")
	must(t, err)
	v := backupVisit{
		page:   openApp(t, tab.Options{Script: string(helpers) + axeScript(t)}),
		server: llmtest.Start(t, llmtest.Say("Dig in May."), editList("milk", "tea"), llmtest.Say("It says tea.")),
		shop:   newFolder(t, map[string]string{"list.md": shoppingList}),
		garden: newFolder(t, map[string]string{"beds.md": "leeks\n"}),
	}
	v.work()
	v.export()
	before := eval[map[string]string](v.page, "backupTest.dump(backupTest.carried)")
	v.wipe()
	v.refuseBadFiles()
	v.restore(before)
	v.keepBoth()
	v.refuseDuringATurn()
	v.importVersion1()
	v.openNonsense()
	v.wipe()
	v.importReleased()
}

func (v *backupVisit) want(expression, want string) {
	v.t.Helper()
	if got := eval[string](v.page, "(async () => String(await ("+expression+")))()"); got != want {
		v.t.Errorf("%s\n got %s\nwant %s", expression, got, want)
	}
}

func (v *backupVisit) work() {
	v.useServer(v.server)
	v.run(`alcove.configure({ permissionMode: "all", context: 16384, localOnly: true })`)
	v.openFolder(v.garden)
	v.run(`alcove.prompt("When do I dig?")`)
	v.openFolder(v.shop)
	v.run(`backupTest.fill(` + tab.Quote(backupPassword) + `)`)
	v.want(`alcove.prompt("Change the milk", ["workspace:dot.png"]).then(({ text }) => text)`, "It says tea.")
}

func (v *backupVisit) openSection() {
	v.click("Settings")
	v.click("Backup")
	v.waitText("Export everything")
}

func (v *backupVisit) choose(file string) {
	v.t.Helper()
	v.check(v.Upload("input[name=backup]", file))
}

func (v *backupVisit) export() {
	downloads := v.t.TempDir()
	v.check(tab.Send(v.Tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))
	v.openSection()
	v.click("Export everything")
	v.waitIn(".backup .note.success", "going to your downloads")
	content := v.downloaded(filepath.Join(downloads, "*.alcove"))
	for _, private := range []string{"s3cret-value", "mail token", backupPassword, "grants/", "journal/"} {
		if strings.Contains(string(content), private) {
			v.t.Errorf("the backup holds %q", private)
		}
	}
	v.file = filepath.Join(v.t.TempDir(), "saved.alcove")
	must(v.t, os.WriteFile(v.file, content, 0o600))
}

func (v *backupVisit) wipe() {
	v.check(v.Navigate(tab.BlankPath))
	v.check(tab.Send(v.Tab, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: v.Origin, StorageTypes: "indexeddb,local_storage"}))
	v.run("sessionStorage.clear()")
	v.check(v.Navigate("/"))
	v.wait("window.alcove")
	v.want("alcove.state.vault.status", "none")
	v.check(v.Handle("saved", v.file))
}

func (v *backupVisit) refuseBadFiles() {
	const impossible = "has the wrong form"
	refusals := eval[map[string]string](v.page, "backupTest.refusals(saved)")
	for name, want := range map[string]string{
		"empty": "not an Alcove backup", "foreign": "not an Alcove backup", "newer": "newer Alcove", "newer record": "newer Alcove",
		"cut": "end is missing", "cut between frames": "end is missing", "flipped": "checksum", "longer": "follows its end",
		"grant": "no backup has", "journal": "no backup has", "mount": "no backup has", "unpaused": impossible,
		"outside": impossible, "orphan": "out of place", "entry": impossible, "mode": impossible,
		"sight": impossible, "call": impossible, "columns": impossible, "turn": impossible, "fraction": impossible,
		"twice": impossible, "deep": impossible,
	} {
		if !strings.Contains(refusals[name], want) {
			v.t.Errorf("%s: got %q, want %q", name, refusals[name], want)
		}
	}
	v.want("backupTest.dump().then(Object.keys)", "")
}

func (v *backupVisit) restore(before map[string]string) {
	v.run("alcove.openWorkspace()")
	v.openSection()
	v.choose(v.file)
	v.waitText("Imported 2 conversations, 1 note, 1 automation, 1 unsaved edit, 4 workspace files, 2 workspace folders, 2 settings and the vault.")
	v.waitText("Folders to open again")
	v.waitText("dot.png")
	v.waitText("4 files")
	v.inspect("backup")
	after := eval[map[string]string](v.page, "backupTest.dump(backupTest.carried)")
	for key, want := range before {
		if after[key] != want {
			v.t.Errorf("%s came back as %.200q, want %.200q", key, after[key], want)
		}
	}
	v.want("(({ baseUrl, permissionMode, context, localOnly }) => [baseUrl, permissionMode, context, localOnly])(alcove.state.settings)", ",ask,16384,true")
	v.click("Use this server")
	v.wait("alcove.state.settings.baseUrl === " + tab.Quote(v.server.URL))

	v.run("backupTest.dump().then((all) => { window.first = JSON.stringify(all) })")
	v.choose(v.file)
	v.waitText("nothing new to add")
	v.want("JSON.stringify(await backupTest.dump()) === first", "true")
	v.click("Close")

	v.openFolder(newFolder(v.t, map[string]string{"unrelated.txt": ""}))
	v.want("backupTest.titles()", "")
	v.openFolder(v.garden)
	v.waitText("Dig in May.")
	v.openFolder(v.shop)
	v.waitText("It says tea.")
	v.want(`alcove.call("automations.list").then(({ items }) => items.map(({ state }) => state))`, "paused")
	v.want(`alcove.call("notes.list").then(([{ text }]) => text)`, "Prices are in euros.")
	v.want(`alcove.call("vault.unlock", { password: `+tab.Quote(backupPassword)+` }).then(backupTest.secret)`, "s3cret-value")
}

// keepBoth imports a backup whose conversation, file and vault have each gone another way here.
func (v *backupVisit) keepBoth() {
	v.server.Add(llmtest.Say("One way."), llmtest.Say("Another way."))
	v.run(`alcove.prompt("Go on")`)
	v.run(`backupTest.exportToFile().then((file) => { window.later = file })`)
	v.run(`backupTest.dropLastTurn()`)
	v.want(`backupTest.import(later).then((report) => [report.added.conversations, report.copiedConversations.length])`, "1,0")
	v.run(`backupTest.dropLastTurn()`)
	v.run(`alcove.call("vault.unlock", { password: ` + tab.Quote(backupPassword) + ` })`) // a new core sends nothing until then
	v.run(`alcove.prompt("Go elsewhere")`)
	v.run(`backupTest.diverge()`)

	v.want(`backupTest.import(later).then((report) => report.renamedFiles.map(({ as }) => as))`, "a (imported).txt,deep (imported)")
	v.want(`backupTest.import(later).then(({ added }) => Object.values(added).some(Boolean))`, "false")
	v.want("backupTest.titles()", "Change the milk,Change the milk (imported)")
	v.want(`Promise.all(["a.txt", "a (imported).txt", "deep"].map(backupTest.read))`, "mine,theirs\r\n,a file now")
	v.run(`alcove.call("conversation.list").then(([, { id }]) => alcove.call("conversation.open", { id }))`)
	v.waitText("One way.")

	v.openSection()
	v.choose(v.file)
	v.check(v.Type(tab.CSS("input[name=ours]"), "another password"))
	v.check(v.Type(tab.CSS("input[name=theirs]"), backupPassword))
	v.inspect("backup-vault")
	v.click("Add its secrets")
	v.waitText("now holds the backup's secrets")
	v.want("backupTest.secret()", "s3cret-value")
}

func (v *backupVisit) refuseDuringATurn() {
	v.server.Add(llmtest.Hang("Thinking it over"))
	v.run(`void (window.turn = alcove.prompt("Take your time"))`)
	v.wait(`document.body.textContent.includes("Thinking it over")`)
	v.choose(v.file)
	v.waitIn(".backup [role=alert]", "A turn or an automation is running")
	v.run("alcove.cancel().then(() => turn)")
}

// importVersion1 brings in the stored sample, whose folder is called "recipes", under another name.
func (v *backupVisit) importVersion1() {
	sample, err := filepath.Abs("testdata/backup-1.alcove")
	must(v.t, err)
	v.choose(sample)
	v.waitIn(".backup .option", "recipes")
	v.click("Move into project")
	v.waitIn(".backup .note", "Imported 1 conversation, 1 note, 1 automation and 1 unsaved edit.")
	v.want("backupTest.titles().then((titles) => titles.includes('Scale the soup'))", "true")
	v.want(`alcove.call("conversation.export", { id: "c0ffee", format: "markdown" }).then(({ text }) => text.includes("Doubled."))`, "true")
	v.want(`backupTest.read("sample/soup.txt")`, "leeks\r\n")
	v.want(`alcove.call("automations.list").then(({ items }) => items.map(({ state }) => state))`, "paused,paused")
	v.choose(sample)
	v.waitText("nothing new to add")
}

// importReleased brings in a file that the first release exported, and finds every byte of it in the storage.
func (v *backupVisit) importReleased() {
	sample, err := filepath.Abs("testdata/backup-released.alcove")
	must(v.t, err)
	v.check(v.Handle("released", sample))
	v.run("alcove.openWorkspace()")
	v.openSection()
	v.choose(sample)
	v.waitText("Imported 2 conversations, 1 note, 1 automation, 1 unsaved edit, 4 workspace files, 2 workspace folders, 2 settings and the vault.")
	v.want("backupTest.differences(released)", "settings,automations")
	v.want(`alcove.call("vault.unlock", { password: `+tab.Quote(backupPassword)+` }).then(backupTest.secret)`, "s3cret-value")
	v.click("Close")
	v.openFolder(v.shop)
	v.waitText("It says tea.")
	v.want(`alcove.call("automations.list").then(({ items }) => items.map(({ state, prompt }) => [state, prompt]))`, "paused,Tidy the list")
}

func (v *backupVisit) openNonsense() {
	v.click("Close")
	v.run("backupTest.importNonsense()")
	v.run("alcove.openWorkspace()")
	v.waitText("Still readable")
	v.waitText("before this turn had finished")
	v.wait(`document.querySelectorAll(".figure").length === 4`)
}

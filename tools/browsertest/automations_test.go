package browsertest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

// automationNotices keeps the system's notifications in `notified`. A headless browser cannot ask about them, so the
// question stays open until `answered` is called.
const automationNotices = `window.notified = [];
	window.Notification = class extends Notification {
		constructor(title, options) { super(title, options); notified.push(title + ": " + options.body); }
		static requestPermission() { return new Promise((resolve) => { window.answered = resolve; }); }
	};`

func (p *page) automationPermit(setting browser.PermissionSetting) {
	p.t.Helper()
	permission := &browser.PermissionDescriptor{Name: "notifications"}
	p.check(tab.Send(p.Tab, browser.SetPermission, browser.SetPermissionParams{Permission: permission, Setting: setting}))
}

// automationWake is the computer waking after a sleep of that length.
func (p *page) automationWake(after time.Duration) {
	p.t.Helper()
	p.check(p.MoveClock(after))
	p.run(`document.dispatchEvent(new Event("resume"))`)
}

func (p *page) automationSchedule(when, reminder string) {
	p.t.Helper()
	p.click("New schedule")
	p.fill("When", when)
	p.fill("Reminder", reminder)
	p.click("Add schedule")
	p.waitGone("dialog")
	p.waitIn(".automation-label", reminder)
}

// automationKey reaches a button with Tab alone, and presses Enter.
func (p *page) automationKey(label string) {
	p.t.Helper()
	named := `((e) => e.localName === "button" && (e.ariaLabel ?? e.innerText).trim().startsWith(` + tab.Quote(label) + `))`
	p.wait(`[...document.querySelectorAll("button")].some(` + named + `)`)
	// An editor would keep the key for itself.
	p.run(`document.activeElement.closest("#editor-pane") && document.querySelector(".automations button").focus()`)
	for presses := 0; !eval[bool](p, named+"(document.activeElement)"); presses++ {
		if presses == 100 {
			p.t.Fatalf("Tab does not reach %q", label)
		}
		p.press(kb.Tab)
	}
	p.press(kb.Enter)
}

// automationRuns checks how many lines of the stored histories hold the text.
func (p *page) automationRuns(text string, want int) {
	p.t.Helper()
	runs := eval[[]string](p, `alcove.call("automations.list").then(({ items }) =>
		items.flatMap(({ history }) => history ?? []).map(({ text }) => text).filter((text) => text.includes(`+tab.Quote(text)+`)))`)
	if len(runs) != want {
		p.t.Errorf("the runs about %q are %q, want %d", text, runs, want)
	}
}

func (p *page) automationWrites(dir, name, want string) {
	p.t.Helper()
	p.wait(`alcove.call("files.open", { path: ` + tab.Quote(name) + ` }).then(({ text }) => text.includes(` + tab.Quote(want) + `))`)
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		p.t.Error(err)
	}
}

func automationArrives(t *testing.T, dir, name string, content []byte) {
	t.Helper()
	path := filepath.Join(dir, "inbox", name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, content, 0o644))
}

func automationBook(units int) []byte {
	return sheettest.XLSX(sheettest.Sheet{Name: "Sales", Rows: [][]any{{"item", "units"}, {"tea", units}}})
}

func TestAutomationWatchesTheInbox(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{Script: axeScript(t)},
		llmtest.Call("watch", map[string]string{"source": "inbox", "destination": "outbox"}), llmtest.Say("I am watching."))
	automationArrives(t, dir, "~$sales.xlsx", []byte("a lock"))
	p.ask("watch inbox and put CSVs in outbox")
	p.click("Allow once")
	p.waitIn(".fold summary", "Watch")
	p.click("1 automation")
	p.waitIn(".automation", "Watching")

	automationArrives(t, dir, "broken.xlsx", automationBook(1)[:300])
	automationArrives(t, dir, "sales.xlsx", automationBook(3))
	automationArrives(t, dir, "Q1 report.xlsx", automationBook(4))
	p.automationWrites(dir, "outbox/sales.csv", "tea,3")
	p.automationWrites(dir, "outbox/Q1 report.csv", "tea,4")
	p.waitIn(".toast.failure", "broken.xlsx")
	p.waitIn(".automation-history .failure", "broken.xlsx")
	p.waitIn(".automation-history a", "outbox/Q1 report.csv")
	p.waitIn(".automation-history a", "outbox/sales.csv")
	p.inspect("automation-watch")
	p.click("Dismiss reminder")

	p.reload()
	p.click("1 automation")
	must(t, os.WriteFile(filepath.Join(dir, "outbox/Q1 report.csv"), []byte("my own figures\n"), 0o644))
	automationArrives(t, dir, "Q1 report.xlsx", automationBook(40))
	automationArrives(t, dir, "sales.xlsx", automationBook(30))
	p.automationWrites(dir, "outbox/sales.csv", "tea,30")
	p.click("2 earlier runs")
	wantFile(t, dir, "outbox/Q1 report.csv", "my own figures\n")
	p.automationRuns("sales.xlsx", 2)
	p.automationRuns("broken.xlsx", 1)
	p.automationRuns("~$", 0)
	p.check(p.Click(tab.Role("link", "outbox/sales.csv")))
	p.waitIn("#editor-pane", "sales.csv")

	// The watch is made again, and meanwhile the workbook gains a sheet.
	p.run("window.confirm = () => true")
	p.automationKey("Delete: ")
	p.waitText("No automations yet")
	rows := [][]any{{"item", "units"}, {"tea", 31}}
	automationArrives(t, dir, "sales.xlsx", sheettest.XLSX(sheettest.Sheet{Name: "Sales", Rows: rows}, sheettest.Sheet{Name: "Costs", Rows: rows}))
	p.automationKey("New watch")
	p.wait(`document.activeElement.placeholder === "inbox"`)
	p.press("inbox" + kb.Tab + "sales*" + kb.Tab + kb.Tab + "outbox" + kb.Enter)
	p.waitIn(".automation-history", "is out of date, and is now outbox/sales.csv.old")
	wantFile(t, dir, "outbox/sales-Costs.csv", "item,units\ntea,31\n")
	wantFile(t, dir, "outbox/sales.csv.old", "item,units\ntea,30\n")
	if _, err := os.Stat(filepath.Join(dir, "outbox/sales.csv")); err == nil {
		t.Error("the stale CSV is still there")
	}
}

func TestAutomationRemindsOnceAndLate(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{Script: automationNotices + axeScript(t)},
		llmtest.Call("schedule", map[string]string{"when": "in 20 minutes", "reminder": "Send the <b>report</b>"}), llmtest.Say("It is set."))
	p.ask("remind me in 20 minutes")
	p.click("Allow once")
	p.click("Allow notifications")
	p.automationPermit(browser.PermissionSettingGranted)
	p.wait(`Notification.permission === "granted"`)
	p.run("answered()")
	p.waitGone(".notification-offer")
	p.click("1 automation")
	p.waitIn(".automation", "Next: ")

	p.run(`Object.defineProperty(document, "hidden", { value: true, configurable: true })`)
	p.automationWake(3 * time.Hour)
	p.waitIn(".toast", "Late reminder")
	p.wait(`document.title.startsWith("Late reminder: Send the <b>report</b>")`)
	p.run(`delete document.hidden; document.dispatchEvent(new Event("visibilitychange"))`)
	p.wait(`document.title === "project · Alcove"`)
	p.waitIn(".automation-history .badge", "Late")
	p.waitIn(".automation-state", "Done")
	p.inspect("automation-reminder")
	p.wait(`notified.join() === "Late reminder: Send the <b>report</b>"`)

	// One that is made in the past falls due while the next page starts.
	p.check(p.MoveClock(-4 * time.Hour))
	p.automationSchedule("in 20 minutes", "Water the plants")
	p.reload()
	p.waitIn(".toast", "Water the plants")
	p.waitIn(".toast", "Send the <b>report</b>")
	p.wait("window.alcove?.state.project")
	p.automationRuns("", 2)
	p.click("Switch folder")
	p.waitText("Recent folders")
	p.click("Dismiss reminder")
	p.press(kb.Enter)
	p.waitGone(".toast")
	p.reload()
	p.waitText("Recent folders")
	p.waitGone(".toast")
}

func TestAutomationRunsInOneOfTwoTabs(t *testing.T) {
	t.Parallel()
	first := openApp(t, tab.Options{Script: automationNotices + axeScript(t)})
	first.automationPermit(browser.PermissionSettingGranted)
	dir := newFolder(t, nil)
	first.openFolder(dir)
	first.click("Automations")
	first.automationSchedule("every 2 hours", "Stretch")
	second := first.newTab()
	second.click("1 automation")
	second.waitText("Another tab is running these")

	second.automationWake(7 * time.Hour)
	first.automationWake(0)
	second.waitIn(".automation-history", "Late")
	second.waitIn(".toast", "Stretch")
	first.wait("notified.length === 1")
	second.automationRuns("", 1)
	second.click("Dismiss reminder")
	first.waitGone(".toast")

	first.check(first.Navigate(tab.BlankPath))
	second.waitGone(".automations .note")
	second.wait("notified.length === 0")
	second.automationWake(2 * time.Hour)
	second.waitIn(".toast", "Stretch")
	second.wait("notified.length === 1")
	second.automationRuns("", 2)

	other := filepath.Join(t.TempDir(), "other")
	must(t, os.Mkdir(other, 0o755))
	second.click("Dismiss reminder")
	second.openFolder(other)
	second.wait(`document.title.startsWith("other")`)
	second.automationWake(2 * time.Hour)
	second.waitIn(".toast", "From project")
	second.inspect("automation-other-project")
	second.automationKey("Stop repeating")
	second.waitGone(".toast")
	second.automationWake(2 * time.Hour)
	second.run(`alcove.call("automations.check")`)
	second.openFolder(dir)
	second.waitIn(".status-line", "1 automation paused")
	second.automationRuns("", 3)
}

func TestAutomationForms(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{Script: answerConfirm + ";" + automationNotices + axeScript(t)}, llmtest.Say("Milk and eggs are left."))
	p.check(tab.Send(p.Tab, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/New_York"}))
	// New York's clocks go forward that night.
	p.check(p.MoveClock(time.Until(time.Date(2031, time.March, 8, 17, 0, 0, 0, time.UTC))))
	p.click("Automations")
	p.waitIn(".automations", "Watch inbox and put CSVs in outbox")
	p.waitIn(".automations", "This tab must stay open")

	p.click("New schedule")
	p.automationKey("Allow notifications")
	p.automationPermit(browser.PermissionSettingDenied)
	p.wait(`Notification.permission === "denied"`)
	p.run("answered()")
	p.waitIn("dialog", "Notifications are blocked")
	p.fill("When", "when pigs fly")
	p.waitIn(".when-preview", "it is not clear when that is")
	p.click("every weekday at 9")
	p.waitIn(".when-preview", "Mon, Mar 10")
	p.fill("When", "every day at 9")
	p.waitIn(".when-preview", "Sun, Mar 9")
	p.waitIn(".when-preview", "09:00 (America/New York)")
	p.click("Run a prompt")
	p.fill("Prompt", "What is left to buy?")
	p.inspect("automation-schedule")
	p.click("Add schedule")
	p.waitIn(".automation-state", "09:00")
	p.automationWake(20*time.Hour + 10*time.Second)
	p.waitIn(".toast", "A prompt has run")
	p.waitIn(".toast", "Milk and eggs")
	p.wait("notified.length === 0")
	p.click("Dismiss reminder")
	p.click("Open the conversation")
	p.waitIn(".chat-log .markdown", "Milk and eggs are left.")
	p.waitIn(".automation-state", "Mon, Mar 10")

	p.click("Pause")
	p.waitIn(".status-line", "1 automation paused")
	p.click("Resume")
	p.waitIn(".automation-state", "Next: ")
	p.click("Delete: ")
	p.wait(`asked.includes("What is left to buy?")`)
	p.automationRuns("", 1)
	p.run("window.agree = true")
	p.click("Delete: ")
	p.waitText("No automations yet")

	p.click("New watch")
	p.fill("Folder to watch", "list.md")
	p.fill("Only files that match", "*.xlsx")
	p.fill("Destination folder", "outbox")
	p.press(kb.Enter)
	p.waitIn("dialog [role=alert]", "it is a file")
	p.inspect("automation-watch-form")
	automationArrives(t, dir, "a.xlsx", automationBook(1))
	p.fill("Folder to watch", "inbx")
	p.press(kb.Enter)
	p.waitIn(".automation.blocked", "inbx/ does not exist. Did you mean inbox/?")
	p.wait(`document.activeElement.ariaLabel === "New watch"`)
	p.inspect("automation-mistyped")
	p.automationKey("Edit the watch")
	p.wait(`document.activeElement.value === "inbx"`)
	p.press(kb.End + kb.Backspace + "ox" + kb.Enter)
	p.waitIn(".automation-label", "Watch inbox/ for *.xlsx")
	p.wait(`document.activeElement.ariaLabel === "New watch"`)
	p.automationWrites(dir, "outbox/a.csv", "tea,1")

	p.run(`alcove.configure({ permissionMode: "read-only" })`)
	p.waitIn(".status-line", "1 automation blocked")
	p.waitIn(".automation.blocked", "read-only mode")
	p.waitIn(".automation.blocked button", "Try again")
	p.run(`alcove.configure({ permissionMode: "ask" })`)
	p.waitIn(".automation-state", "Watching")
}

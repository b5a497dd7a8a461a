package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"alcove/tools/tab"
)

// A headless browser cannot take a folder's grant back. After `lapse()`, the page and the core's worker get the answers that
// Chromium gives then, until the page asks for the grant again.
var lapsingGrant = `{
	const channel = new BroadcastChannel("grant");
	let lapsed = false;
	const set = (now) => new Promise((done) => { lapsed = now; channel.onmessage = done; channel.postMessage(now); });
	window.lapse = () => set(true).then(() => {});
	FileSystemHandle.prototype.queryPermission = async () => (lapsed ? "prompt" : "granted");
	FileSystemHandle.prototype.requestPermission = () => set(false).then(() => "granted");
}` + inCore(`{
	const channel = new BroadcastChannel("grant");
	let lapsed = false;
	channel.onmessage = ({ data }) => { lapsed = data; channel.postMessage("set"); };
	for (const [type, methods] of [
		[FileSystemDirectoryHandle, ["values", "getFileHandle", "getDirectoryHandle", "removeEntry"]], [FileSystemFileHandle, ["getFile", "createWritable", "move"]],
	]) for (const method of methods) {
		const real = type.prototype[method];
		type.prototype[method] = function (...args) {
			if (!lapsed) return real.apply(this, args);
			const refusal = new DOMException("The request is not allowed", "NotAllowedError");
			if (method === "values") throw refusal;
			return Promise.reject(refusal);
		};
	}
}`)

const fileInvoice = `const file = process.argv[2];
const [year] = alcove.text(file).match(/\d{4}/);
fs.mkdirSync(year, { recursive: true });
fs.copyFileSync(file, path.join(year, path.basename(file)));
fs.rmSync(file);
fs.writeFileSync(path.join(year, "latest.txt"), file);
`

func TestAutomationRunsAScriptAndOutlastsALapsedGrant(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"file.js": fileInvoice, "inbox/a.txt": "Invoice of 2027"})
	p := openApp(t, tab.Options{Script: lapsingGrant + ";" + axeScript(t), Isolated: true, Timeout: 2 * time.Minute})
	p.openFolder(dir)
	p.click("Automations")
	p.automationKey("New watch")
	p.wait(`document.activeElement.placeholder === "inbox"`)
	p.press("inbox" + kb.Tab + kb.Tab + kb.ArrowDown + kb.ArrowDown)
	p.waitIn("dialog", "Its first argument")
	p.press(kb.Tab + "file.j")
	p.waitIn(".automation-code", "file.j is no .js or .py file")
	p.press("s")
	p.waitIn(".automation-code pre", "process.argv[2]")
	p.inspect("automation-script-form")
	p.automationKey("Approve and watch")
	p.waitIn(".automation-text", "2027/a.txt")
	wantFile(t, dir, "2027/a.txt", "Invoice of 2027")
	p.automationKey("Undo this run")
	p.waitIn(".automation-history .badge", "Undone")

	p.run("lapse()")
	automationArrives(t, dir, "b.txt", []byte("Invoice of 2028"))
	p.waitIn(".automation.blocked", "access to the folder has lapsed")
	p.waitIn(".automation.blocked button", "Reconnect")
	p.inspect("automation-lapsed")
	wantFile(t, dir, "inbox/b.txt", "Invoice of 2028")
	p.check(p.Click(tab.CSS(".automation.blocked .note button")))
	p.waitIn(".automation-text", "2028/b.txt")
	p.waitIn(".automation-state", "Watching")
	wantFile(t, dir, "inbox/a.txt", "Invoice of 2027")
	p.automationRuns("", 2)

	must(t, os.WriteFile(filepath.Join(dir, "file.js"), []byte(strings.ReplaceAll(fileInvoice, "latest", "newest")), 0o644))
	p.waitIn(".automation.blocked", "not the version that you approved")
	p.automationKey("Edit the watch")
	p.waitIn(".automation-code pre", "newest.txt")
	p.automationKey("Approve and watch")
	p.waitIn(".automation-text", "2027/newest.txt")
	p.inspect("automation-script")
	wantFile(t, dir, "2027/newest.txt", "inbox/a.txt")
	p.waitIn(".automation-history a", "2027/newest.txt")
}

package browsertest

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const (
	privacyPassword = "heron-on-the-weir"
	privacyNextWord = "otter-under-the-bank"
	privacyName     = "LEDGERBOOK_TOKEN"
	privacyValue    = "tok-7f3a9c51e8d2b640"
	privacyKey      = "sk-planted-0b1d4e6f8a2c"
	// privacyHost is the scripted server under a name that is not this machine's.
	privacyHost = "models.example.test"
)

// privacyStored gives all that the origin has stored as text, by kind of storage.
const privacyStored = `(async () => {
	const done = (request) => new Promise((resolve, reject) => {
		request.onsuccess = () => resolve(request.result);
		request.onerror = () => reject(request.error);
	});
	const all = async (values) => (await Promise.all(values.map(text))).join("\n");
	async function text(value) {
		if (value instanceof Blob) return value.text();
		if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return new TextDecoder().decode(value);
		if (value instanceof Map || value instanceof Set) return all([...value]);
		return value && typeof value === "object" ? all(Object.entries(value).flat()) : String(value);
	}
	const found = { indexedDB: [], web: [{ ...localStorage }, { ...sessionStorage }, document.cookie], caches: [], files: [] };
	for (const { name } of await indexedDB.databases()) {
		const database = await done(indexedDB.open(name));
		for (const table of database.objectStoreNames) {
			const store = database.transaction(table).objectStore(table);
			found.indexedDB.push(await Promise.all([done(store.getAllKeys()), done(store.getAll())]));
		}
		database.close();
	}
	for (const name of await caches.keys()) {
		const cache = await caches.open(name);
		for (const request of await cache.keys()) found.caches.push(request.url, await (await cache.match(request)).blob());
	}
	async function walk(directory) {
		for await (const [name, entry] of directory) {
			found.files.push(name, entry.kind === "file" ? await entry.getFile() : await walk(entry));
		}
	}
	await walk(await navigator.storage.getDirectory());
	for (const kind in found) found[kind] = await all(found[kind]);
	return found;
})()`

type privacyVisit struct {
	*page
	server *llmtest.Server
}

func TestPrivacyThroughThePage(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	server.RequireKey(privacyKey)
	v := privacyVisit{server: server, page: openApp(t, tab.Options{
		Script: answerConfirm + ";" + tab.SaveData + axeScript(t), Offline: true, Isolated: true,
		Flags: map[string]any{"host-resolver-rules": "MAP " + privacyHost + " 127.0.0.1", "no-proxy-server": true},
	})}
	v.waitIn(".destination", "This tab")
	v.createVaultForAKey()
	v.openFolder(newFolder(t, map[string]string{"deploy.md": "The billing token is " + privacyValue + ".\nKey: " + privacyKey + "\n"}))
	v.keepSecrets()
	v.readAndSearch()
	v.lockWhenIdle()
	v.wantNoLeak()
	v.unlockAfterReload()
	v.refuseOtherHosts()
	v.moveTheVault()
	v.wantNoLeak()
}

func (v privacyVisit) host() string {
	return strings.TrimPrefix(strings.TrimSuffix(v.server.URL, "/v1"), "http://")
}

func (v privacyVisit) closeDialog() {
	v.t.Helper()
	v.click("Close")
	v.waitGone("dialog")
}

func (v privacyVisit) turn(steps ...llmtest.Step) {
	v.t.Helper()
	answer := fmt.Sprintf("Answer %d.", len(v.server.Requests())+1)
	v.server.Add(append(steps, llmtest.Say(answer))...)
	v.ask("Look at the notes")
	v.waitText(answer)
	v.waitIdle()
}

func (v privacyVisit) unlock(password string) {
	v.t.Helper()
	v.fill("Vault password", password)
	v.press(kb.Enter)
}

// createVaultForAKey starts in the server form, with an address that has no scheme.
func (v privacyVisit) createVaultForAKey() {
	v.click("On a server")
	v.fill("Base URL", v.host())
	v.fill("API key", privacyKey)
	v.click("Save in the vault…")
	v.waitIn("dialog", "There is no recovery")
	v.wait(`document.activeElement.name === "next"`)
	v.press(privacyPassword + kb.Tab + "a slip of the hand" + kb.Enter)
	v.waitIn("dialog [role=alert]", "The two passwords differ")
	v.inspect("key-dialog")
	v.fill("Repeat it", privacyPassword)
	v.click("Create the vault")
	v.click("Save the key")
	v.waitGone("dialog")
	v.click("Test connection")
	v.wait("alcove.state.keyName === " + tab.Quote(v.host()+" key"))
	v.waitIn(".destination", "This machine")
}

func (v privacyVisit) addSecret(name, value, address string) {
	v.t.Helper()
	v.fill("Name", name)
	v.fill("Value", value)
	v.fill("Server, if this is its key", address)
	v.click("Add secret")
}

func (v privacyVisit) keepSecrets() {
	v.click("The vault is open")
	v.addSecret("Spare", "spare-value", "ftp://"+privacyHost)
	v.waitIn("dialog [role=alert]", "must start with http")
	v.addSecret("Spare", "spare-value", privacyHost)
	v.waitIn(".secrets", "Key for https://"+privacyHost)
	v.addSecret(privacyName, privacyValue, "")
	v.click("Reveal " + privacyName)
	v.waitIn(".secrets pre", privacyValue)
	v.inspect("vault")

	v.run("navigator.clipboard.writeText = async (text) => { window.copied = text }")
	v.click("Copy " + privacyName)
	v.wait("window.copied === " + tab.Quote(privacyValue))
	v.run("window.agree = true")
	v.click("Delete Spare")
	v.waitGone("[aria-label='Delete Spare']")
	v.closeDialog()
}

func (v privacyVisit) readAndSearch() {
	v.turn(llmtest.Call("read", map[string]string{"path": "deploy.md"}), llmtest.Call("search", map[string]string{"query": "billing"}))
	for _, request := range v.server.Requests()[1:] {
		if told := request.Last().Content; !strings.Contains(told, "token is [secret:"+privacyName+"]") {
			v.t.Errorf("the model was told %q, without the marker", told)
		}
	}
}

func (v privacyVisit) lockWhenIdle() {
	v.click("The vault is open")
	v.click("Reveal " + privacyName)
	v.waitIn(".secrets pre", privacyValue)
	v.check(v.MoveClock(5*time.Minute + time.Second))
	v.run(`document.dispatchEvent(new Event("resume"))`)
	v.waitIn("dialog", "The vault is locked")
	v.waitGone(".secrets, .vault-mark")
	v.closeDialog()
	// The server answers only to its key, and the file is masked as before.
	v.turn(llmtest.Call("read", map[string]string{"path": "deploy.md"}))
}

func (v privacyVisit) unlockAfterReload() {
	v.reload()
	v.waitIn(".privacy-notice", "Unlock the vault")
	v.waitIn(".markdown", "Answer 1.")
	sent := len(v.server.Requests())
	v.server.Add(llmtest.Call("read", map[string]string{"path": "deploy.md"}), llmtest.Say("Read after the wait."))
	v.ask("Read it again")
	v.waitIn(".activity", "unlock the vault")
	v.waitIn(".waiting", "Read it again")
	if len(v.server.Requests()) != sent {
		v.t.Error("a request did not wait for the vault")
	}
	v.inspect("notice")
	v.click("Unlock…")
	v.unlock("not the password")
	v.waitIn("dialog [role=alert]", "password")
	v.unlock(privacyPassword)
	v.waitIn(".secrets", "In use")
	v.closeDialog()
	v.waitGone(".privacy-notice")
	v.waitText("Read after the wait.")
	v.waitIdle()
}

func (v privacyVisit) refuseOtherHosts() {
	asked := len(v.server.Requests())
	v.run("alcove.configure({ baseUrl: " + tab.Quote(strings.Replace(v.server.URL, "127.0.0.1", privacyHost, 1)) + " })")
	v.waitIn(".destination", privacyHost)
	v.check(v.Click(tab.CSS(".destination")))
	v.click("This machine only")
	v.waitIn(".destination-line", "is refused")
	v.run(`alcove.prompt("And now?").catch(() => {})`)
	v.waitIn(".ledger li:first-child", "Refused")
	v.check(v.Click(tab.CSS(".ledger > li:nth-child(2) summary")))
	v.waitIn(".ledger-detail", "deploy.md")
	v.waitIn(".ledger .badge", "Declined")
	v.inspect("privacy")
	if got := len(v.server.Requests()); got != asked {
		v.t.Errorf("the server got %d requests under a name that is refused", got-asked)
	}

	v.click("Offline")
	v.waitText("Check for updates")
	v.click("Backup")
	v.waitText("Export everything")
	v.closeDialog()
	v.waitIn(".privacy-notice", "refuses "+privacyHost)
}

// moveTheVault changes the password, exports, erases as if the password were forgotten, and imports.
func (v privacyVisit) moveTheVault() {
	downloads := v.t.TempDir()
	v.check(tab.Send(v.Tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))
	v.click("The vault is open")
	v.click("Change password…")
	v.wait(`document.activeElement.name === "password"`)
	v.press(privacyPassword + kb.Tab + privacyNextWord + kb.Tab + privacyNextWord + kb.Enter)
	v.waitText("The password is changed")
	v.click("Export")
	exported := v.downloaded(filepath.Join(downloads, "*.json"))
	v.wantWithout("the export", string(exported))
	file := filepath.Join(v.t.TempDir(), "vault.json")
	must(v.t, os.WriteFile(file, exported, 0o600))

	v.click("Lock now")
	v.click("Forgot the password?")
	v.fill("to confirm", "erase")
	v.click("Erase the vault")
	v.click("Import a vault…")
	v.fill("That file’s password", privacyNextWord)
	v.check(v.Upload("[name=file]", file))
	v.click("Import the file")
	v.click("Reveal " + privacyName)
	v.waitIn(".secrets pre", privacyValue)
}

// wantNoLeak lets the secret's name through only in its marker, which the model is meant to see.
func (v privacyVisit) wantNoLeak() {
	v.t.Helper()
	v.wait(`caches.match("core.wasm.gz", { ignoreSearch: true }).then(Boolean)`)
	places := eval[map[string]string](v.page, privacyStored)
	if !strings.Contains(places["indexedDB"], "token is [secret:") || !strings.Contains(places["caches"], "/core.wasm.gz") {
		v.t.Error("the search of the browser's storage misses the conversation or the cached page")
	}
	for _, request := range v.server.Requests() {
		places["the requests"] += request.Body
	}
	for place, text := range places {
		v.wantWithout(place, strings.ReplaceAll(text, "[secret:"+privacyName+"]", ""))
	}
}

func (v privacyVisit) wantWithout(place, text string) {
	v.t.Helper()
	for _, secret := range []string{privacyName, privacyValue, privacyKey, privacyPassword, privacyNextWord} {
		if strings.Contains(text, secret) || strings.Contains(text, base64.RawStdEncoding.EncodeToString([]byte(secret))) {
			v.t.Errorf("found %q in %s", secret, place)
		}
	}
}

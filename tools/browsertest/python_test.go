package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/document/documenttest"
	"alcove/tools/canary"
	"alcove/tools/tab"
)

// python runs code as the user's own call, and wants each of the phrases in the result.
func (p *page) python(code string, seconds int, phrases ...string) {
	p.t.Helper()
	args := map[string]any{"language": "python", "code": code, "timeout": seconds}
	got := eval[string](p, `alcove.tool("script", `+tab.Quote(args)+`).then(({ text }) => text)`)
	for _, phrase := range phrases {
		if !strings.Contains(got, phrase) {
			p.t.Errorf("%.60q gave %q, want %q in it", code, got, phrase)
		}
	}
}

func TestPythonInTheTab(t *testing.T) {
	t.Parallel()
	outside := canary.Listen()
	t.Cleanup(outside.Close)
	big := strings.Repeat("\x00\xff\x80", 500_000) + "\x00tail"
	dir := newFolder(t, map[string]string{
		"a.txt": "a", "b.txt": "b", "log.txt": "log ", "old/c.txt": "c", "photo.JPG": "photo", "big.bin": big, ".env": "KEY=1\n",
		"notes.md":  "one\r\ntwo\r\n",
		"sales.csv": "region,amount\nNorth,1\n", "lease.docx": string(documenttest.Docx("It ends in March.")),
		"package/double.py": "def double(n):\n    return 2 * n\n",
	})
	p := openApp(t, tab.Options{Isolated: true, Wrap: outside.Wrap, Script: axeScript(t), Timeout: 3 * time.Minute})
	p.openFolder(dir)

	pythonUsesFiles(p, dir, big)
	pythonFailsCleanly(p, dir)
	p.run("alcove.openWorkspace()")
	pythonRunsFromTheEditor(p)

	p.run(canary.Start("sealed"))
	p.wait("window.verdict")
	if got := eval[string](p, "verdict"); got != canary.Sealed || outside.Heard() {
		t.Errorf("the probes say %q, and the canary heard something: %v", got, outside.Heard())
	}
	p.check(p.Navigate(tab.BlankPath))
	p.run(canary.Start("unguarded"))
	p.wait("window.verdict")
	if got := eval[string](p, "verdict"); !strings.Contains(got, "database,files,caches,locks,fetch") || !outside.Heard() {
		t.Errorf("outside the box the probe says %q, and the canary heard something: %v", got, outside.Heard())
	}
	p.TakeErrors() // the browser logs each refusal
}

func pythonUsesFiles(p *page, dir, big string) {
	p.t.Helper()
	code, err := os.ReadFile("testdata/files.py")
	must(p.t, err)
	p.python(string(code), 120, "the end")
	for name, want := range map[string]string{
		"a.txt": "één\n", "b.txt": "replaced", "log.txt": "log 012", "new/c.txt": "c", "photo.jpg": "photo", "copy.bin": big, "open.txt": "never closed",
		"notes.md": "1\r\ntwo\r\n",
	} {
		wantFile(p.t, dir, name, want)
	}
	for _, name := range []string{"old", "package/__pycache__", "data.db-wal"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			p.t.Errorf("%s is there", name)
		}
	}
}

func pythonFailsCleanly(p *page, dir string) {
	p.t.Helper()
	p.python(`import js, os, sqlite3, zipfile
print("left:", hasattr(js, "leftover"), os.listdir("/tmp"))
print("read back:", sqlite3.connect("data.db").execute("select n from t").fetchall(), zipfile.ZipFile("out.zip").testzip())
os.remove("a.txt")
import pandas`, 120, "left: False []", "read back: [(7,)] None", "line 5", "alcove.query", "nothing was changed")
	p.python("open('a.txt', 'w').close()\nfor n in range(500): print(n)\nprint(6 * 7, end='!')\nwhile True: pass", 5, "499\n42!", "timed out")
	wantFile(p.t, dir, "a.txt", "één\n")
}

func pythonRunsFromTheEditor(p *page) {
	p.t.Helper()
	write := func(path, content string) {
		p.run(`alcove.tool("write", ` + tab.Quote(map[string]string{"path": path, "content": content}) + `)`)
	}
	write("price.py", "def total():\n    return 3\n")
	write("test_price.py", "import unittest\nfrom price import total\n\n\nclass Price(unittest.TestCase):\n"+
		"    def test_total(self):\n        self.assertEqual(total(), 2)\n        open('passed.txt', 'w').write('yes')\n\n\nunittest.main()\n")
	write("wait.py", "print('waiting', 7 * 7)\nwhile True:\n    pass\n")
	p.editorOpen("test_price.py")
	p.click("Run test_price.py")
	p.waitIn(".run", "3 != 2")
	p.waitIdle()
	p.run(`alcove.tool("edit", { path: "price.py", old_string: "3", new_string: "2" })`)
	p.click("Run test_price.py")
	p.waitIn(".approval", "passed.txt")
	p.click("Allow once")
	p.waitIn(".run-end.passed", "Exit status 0")
	p.waitIdle()
	p.inspect("python-passing")

	p.editorOpen("wait.py")
	p.click("Run wait.py")
	p.waitText("waiting 49")
	p.click("Stop wait.py")
	p.waitIn(".run-end.failed", "Stopped")
	p.waitGone(".python-box")
}

package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const (
	viewHooks = `{"hooks": [{"on": "turn-end", "run": "echo '<b>done</b>'"}]}` + "\n"
	viewCheck = `printf '\033[1;32m✔\033[0m adds nothing \033[2m(2 ms)\033[0m\n10%%\r100%%\n'
for colour in 30 31 32 33 34 35 36 37 '38;5;226' '38;5;17' '38;2;255;255;255' '30;42' '37;47' 7; do printf '\033[%sm text \033[0m' $colour; done
printf '\n\033]8;;https://example.com\007<img src=x>\033]8;;\007\n'
grep -q '+' sum.js || { printf '\033[31m✖ sum(1, 2) is -1\033[0m\n'; exit 1; }
`
)

func TestCommandViews(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t)
	small := guidetest.Play(t, server).Plans("English", "Run the tests.", "Fix sum.js.").Kinds("run a command", "fix code").
		Answers("run", "Command: sh check.sh").Answers("rewrite", "```\nexport const sum = (a, b) => a + b;\n```")
	dir := newFolder(t, map[string]string{"sum.js": "export const sum = (a, b) => a - b;\n", "check.sh": viewCheck, ".alcove/hooks.json": viewHooks})
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.viewScreens()
	p.viewImportedApp()
	p.useServer(server)
	p.openFolder(dir)
	p.viewTrust(dir)
	p.viewPairing(dir)

	p.ask("Run the tests and fix sum.js")
	p.waitIn(".approval .exact", "sh check.sh")
	p.waitIn(".approval", "do not cover")
	p.inspect("command-approval")
	p.click("Allow always")
	p.waitIn(".run", "Exit status 1")
	p.waitIn(".approval", "a + b")
	p.click("Allow once")
	p.waitText("The command passed:")
	p.waitIdle()
	p.waitGone(".chat-log .note.warning")

	small.Plans("English", "Undo the last change.").Kinds("undo")
	p.ask("no, undo that")
	p.waitIn(".approval", "Undo the changes")
	p.click("Allow once")
	p.waitIn(".changes", "Undone")
	p.waitIdle()

	p.ask("!echo started; sleep 60")
	p.waitIn(".terminal", "started")
	p.click("Stop")
	p.waitIn(".run-end", "Stopped")
	p.waitIdle()
	p.fill("Message", "!npm install")
	p.waitText("Undo does not cover it")
	p.inspect("command-output")

	p.reload()
	p.waitIn(".run", "Exit status 0")
	p.waitIn(".terminal", "\n100%\n")
	p.waitIn(".terminal", "\n<img src=x>\n")
	p.waitIn(".terminal .ansi-ink", "sum(1, 2) is -1")
	p.waitIn(".message-user", "!echo started")
	p.waitGone(".terminal :not(div, span)")
}

// viewScreens feeds output whole and a character at a time, which must come to the same.
func (p *page) viewScreens() {
	p.t.Helper()
	p.run(`Promise.all(["screen", "colours"].map((name) => import("/ui/commands/" + name + ".js"))).then(([{ Screen }, { attributesOf }]) => {
		window.screenOf = (chunks) => chunks.reduce((screen, chunk) => screen.write(chunk), new Screen());
		const marked = ({ text, pen }) => attributesOf(pen) ? "{" + [pen.ink, pen.paper, pen.bold && "bold"].filter(Boolean).join(" ") + "|" + text + "}" : text;
		window.shownOf = (chunks) => screenOf(chunks).lines.map(({ pieces }) => pieces.map(marked).join("")).join("\n");
	})`)
	for printed, want := range map[string]string{
		"\x1b[1;31mred\x1b[22m thin\x1b[m plain":                    "{#d22 bold|red}{#d22| thin} plain",
		"\x1b[38;5;196ma\x1b[48;2;1;2;999mb\x1b[0;38:2::4:5:6mc":    "{rgb(255,0,0)|a}{rgb(255,0,0) rgb(1,2,255)|b}{rgb(4,5,6)|c}",
		"working\rdone\r\nworking\r\x1b[Kdone\nab\bc":               "doneing\ndone\nac",
		"spin\x1b[2K\x1b[1G😀":                                       "😀",
		"kept\n\x1b[2J\x1b[H\x1b[9A\x1b[?25l\x1b(B\x1bc\x1b[8mseen": "kept\nseen",
		"\x1b]0;title\x07a\x1b]52;c;eA==\x1b\\b\x1b]never ends\nc":  "ab\nc",
		"a\u202eb\x00\x07\u009bc\x1b[999999999Gd":                   "a‹U+202E›bcd",
		"\x1b[38;2;1mx\x1b[38;5;url(x)m":                            "xrl(x)m",
	} {
		for _, chunks := range [][]string{{printed}, strings.Split(printed, "")} {
			if got := eval[string](p, "shownOf("+tab.Quote(chunks)+")"); got != want {
				p.t.Errorf("%q in %d pieces shows as %q, want %q", printed, len(chunks), got, want)
			}
		}
	}
	for _, flood := range []string{"\n", "x", "\x1b[31ma\x1b[32mb"} {
		const bounded = `(({ lines, dropped }) => dropped > 0 && lines.length <= 4001 && lines.flatMap(({ pieces }) => pieces).length <= 6000)`
		if !eval[bool](p, bounded+"(screenOf(["+tab.Quote(flood)+".repeat(250000 / "+tab.Quote(flood)+".length)]))") {
			p.t.Errorf("a flood of %q is kept whole", flood)
		}
	}
}

// viewImportedApp draws apps that were not announced, with times that an import may give them.
func (p *page) viewImportedApp() {
	p.t.Helper()
	const started = `Promise.all([import("/ui/figures/figure.js"), import("/ui/preact.js")]).then(([{ FigureView }, { html, render }]) =>
		[0, 3600000].filter((ahead) => {
			const box = document.createElement("div");
			const entry = { conversation: "imported", seq: ahead, time: Date.now() + ahead, figure: { kind: "app", html: "<p>Hello" } };
			render(html(["<", " entry=", " />"], FigureView, entry), box);
			return !box.querySelector(".player-idle");
		}))`
	if ahead := eval[[]int](p, started); len(ahead) > 0 {
		p.t.Errorf("apps dated %v ms ahead started unasked", ahead)
	}
}

func (p *page) viewTrust(dir string) {
	p.t.Helper()
	p.click("Review 1 extension")
	p.waitIn(".extensions .exact", "<b>done</b>")
	p.waitIn(".extensions", "\nturn-end")
	p.inspect("extensions")
	p.click("Trust .alcove/hooks.json")
	p.click("Revoke .alcove/hooks.json")
	p.waitText("Not trusted")
	must(p.t, os.WriteFile(filepath.Join(dir, ".alcove/hooks.json"), []byte(`{"hooks": []}`), 0o644))
	p.waitText("It has just changed")
	must(p.t, os.Remove(filepath.Join(dir, ".alcove/hooks.json")))
	p.waitText("This project has none")
	p.click("Close")
}

func (p *page) viewPairing(dir string) {
	p.t.Helper()
	p.fill("Message", "!ls")
	p.waitText("Commands need a connected bridge")
	p.press(kb.Enter)
	p.waitText("alcove-bridge --origin " + p.Origin)
	p.fill("Pairing code", "hello")
	p.press(kb.Enter)
	p.waitIn("[role=alert]", "not a pairing code")
	p.inspect("pairing")

	p.run(`{ const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", ` + tab.Quote("Paste this:\n\n  "+bridgeStart(p.t, dir, p.Origin).code+"\n") + `);
		document.querySelector("[name=code]").dispatchEvent(new ClipboardEvent("paste", { clipboardData })); }`)
	p.waitText("The sandbox is on")
	p.inspect("paired")
	p.click("Close")
	p.waitIn(".status-line", "Commands: sandboxed")
	p.waitTyped("!ls")
	p.fill("Message", "x")
}

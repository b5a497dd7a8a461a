package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/tools/tab"
)

// Every other test here is only as good as the driver's clicks and its ear for errors.
func TestDriverActsAsAUser(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{Isolated: true})
	p.run(`document.body.innerHTML = '<form><label>Name <input value="old"></label></form>' +
			'<button hidden>Save</button><button>Save all</button><button>Save</button><output></output>';
		const show = (text) => document.querySelector("output").append(text + ";");
		document.forms[0].onsubmit = (event) => { event.preventDefault(); show(event.target[0].value); };
		document.querySelectorAll("button").forEach((button, i) => { button.onclick = () => show(i); });`)
	p.fill("Name", "Zoë")
	p.press(kb.Enter)
	p.click("Save")
	p.waitText("Zoë;2;")

	p.run(`document.body.insertAdjacentHTML("beforeend", '<textarea aria-label="Lines"></textarea>');
		document.querySelector("textarea").onkeydown = (event) => event.key !== "Enter" || event.shiftKey`)
	p.click("Lines")
	p.press("A" + kb.Enter + "b")
	p.check(p.Press(kb.Enter, kb.ModifierShift))
	p.waitTyped("Ab\n")

	p.check(p.SetColorScheme("dark"))
	p.check(p.SetViewport(400, 600))
	p.wait(`matchMedia("(prefers-color-scheme: dark)").matches && innerWidth === 400 && crossOriginIsolated`)

	p.run(`ondragover = (event) => event.preventDefault();
		ondrop = (event) => { event.preventDefault(); document.body.append(event.dataTransfer.files[0].name); }`)
	p.drop(tab.CSS("form"), newFolder(t, nil))
	p.waitText("project")

	p.run(`localStorage.seen = "yes"; console.error("trouble")`)
	p.reload()
	p.newTab().wait(`localStorage.seen === "yes"`)
	if got := p.TakeErrors(); len(got) != 1 || !strings.Contains(got[0], "trouble") {
		t.Errorf("errors are %q, want the one that was logged", got)
	}
	p.run(`fetch("/missing.js").then((response) => response.text())`)
	p.reload()
	if got := p.TakeErrors(); len(got) != 1 || !strings.Contains(got[0], "missing.js") {
		t.Errorf("errors are %q, want the file that is missing", got)
	}
}

package browsertest

import (
	"fmt"
	"testing"

	"alcove/tools/tab"
)

// storeSpeed stands for an earlier measurement, in bytes of weights a second.
func storeSpeed(speed float64) string {
	return fmt.Sprintf(`localStorage["alcove.speed"] = JSON.stringify({ version: 1, cpu: %g, webgpu: %[1]g })`, speed)
}

const withoutWebGPU = "delete Navigator.prototype.gpu"

func TestPageRecommendsAModelAndItsWaitBeforeTheDownload(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{Script: withoutWebGPU + ";" + axeScript(t)})
	p.waitText("This browser has no WebGPU")
	show := func(machine string) {
		p.click("On a server")
		p.run(machine)
		p.click("In this tab")
	}
	want := func(recommended, outlookOf2B string) {
		t.Helper()
		p.waitIn(".option:has(.badge)", recommended)
		p.wait(`[...document.querySelectorAll(".option")].find((e) => e.innerText.startsWith("Qwen3.5 2B")).innerText.includes(` +
			tab.Quote(outlookOf2B) + ")")
	}
	const memory = `Object.defineProperty(navigator, "deviceMemory", { configurable: true, value: %d })`

	show(fmt.Sprintf(memory, 8) + `, localStorage.removeItem("alcove.speed")`)
	p.waitIn(".measurement", "Timing this computer’s CPU")
	want("Qwen3.5 0.8B", "1.3 GB")
	p.waitIn(".measurement", "The waits are worked out from a short test of this CPU")
	p.waitIn(".outlook", "First answer")
	t.Log(eval[string](p, `localStorage["alcove.speed"]`))
	p.wait("alcove.models.stored().then((stored) => stored.length === 0)")

	show(storeSpeed(4e9))
	want("Qwen3.5 0.8B", "First answer in about 14 min")
	show(storeSpeed(1e11))
	want("Qwen3.5 2B", "First answer in about 30 s")
	show(fmt.Sprintf(memory, 2))
	want("Qwen3.5 0.8B", "May not fit")
	p.inspect("model-fit")

	p.activate("Time again")
	p.waitIn(".measurement", "Timing")
	p.click("Use a local server instead")
	p.waitText("Base URL")
}

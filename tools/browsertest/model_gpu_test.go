package browsertest

import (
	_ "embed"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/tools/tab"
	"alcove/tools/tinygguf"
)

//go:embed testdata/stand-in-gpu.js
var standInGPU string

// miscounting is a model that writes 9 where it should write 7.
func miscounting() []byte {
	return []byte(strings.NewReplacer("<0x37>", "<0x39>", "<0x39>", "<0x37>").Replace(string(tinygguf.Bytes())))
}

func (p *page) wantBackend(state modelState, backend, gpuFailure string) {
	p.t.Helper()
	if state.Backend != backend || !strings.Contains(state.GPUFailure, gpuFailure) ||
		(gpuFailure == "") != (state.GPUFailure == "") || state.WrongAnswer != "" {
		p.t.Errorf("the model is %+v, want it on %q after the GPU's failure %q", state, backend, gpuFailure)
	}
}

func TestModelFallsBackFromTheGPU(t *testing.T) {
	t.Parallel()
	p := openModels(t, tab.Options{Script: standInGPU})
	p.wantBackend(p.loadTinyModel(), "webgpu", "")

	// A request that has had no answer yet is made again.
	p.run(`post("hi", endless).then(() => { window.queued = sayHello(); loseGpu() })`)
	p.wantHello("queued")
	p.wantBackend(p.wantModel("models.state", "ready", ""), "cpu", "Device lost! the driver was reset")

	for fault, reason := range map[string]string{
		"adapter": "Failed to get an adapter",
		"device":  "the driver refused",
		"lost":    "the driver was reset",
		"shader":  "the shader is invalid",
		"garbage": "it wrote “@@@@@”",
	} {
		p.run("window.gpuFault = " + tab.Quote(fault))
		p.run("window.loading = models.reload(), window.early = sayHello(), null")
		p.wantBackend(p.wantModel("loading", "ready", ""), "cpu", reason)
		p.wantHello("early")
	}

	p.run(`window.gpuFault = "device"`)
	whole := tinygguf.Bytes()
	p.pickModel("short.gguf", whole[:len(whole)-100])
	state := p.wantModel("models.useFile(picked)", "error", "short.gguf is cut short")
	if !strings.Contains(state.Error, "the driver refused") {
		t.Errorf("the GPU's reason is missing from %q", state.Error)
	}
}

func TestPageSaysWhatBecameOfTheGPU(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{Script: standInGPU + ";" + axeScript(t)})
	p.run(`window.gpuFault = "garbage"`)
	p.chooseGGUF("odd.gguf", miscounting())
	p.waitIn(".note.warning", "odd.gguf failed a simple check. Asked to count on from 6, it wrote “98")
	p.chooseGGUF("tiny.gguf", tinygguf.Bytes())
	p.waitIn(".note.warning", "The GPU failed: Asked to count on from 6, it wrote “@@@@@”")
	p.waitText("tiny.gguf is ready, on the CPU")
	p.inspect("gpu-failed")

	p.run(`window.gpuFault = undefined`)
	p.activate("Try the GPU again")
	p.waitText("tiny.gguf is ready, on the GPU")

	// The device goes while the model is writing, and the turn goes on without it.
	p.openFolder(newFolder(t, nil))
	p.run(`alcove.call("warm").then(() => { loseGpu(); window.turn = alcove.prompt("Hello") })`)
	p.waitIn(".chat-dock", "The GPU failed: Device lost! the driver was reset")
	p.inspect("gpu-lost")
	if end := eval[transcript.Entry](p, "turn"); end.Usage.Output == 0 {
		t.Errorf("the turn ended with %+v", end)
	}
	p.activate("Hide this notice")
	p.waitGone(".model-trouble")
}

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// llama.cpp keeps up to 8 GiB of earlier prompts, in a heap of 4, and wllama has no setting for that. Its load request does have a field that
// its script never sends, checkpoint_min_step, which it copies to the four bytes before that limit. So each module's one instruction that
// makes this copy is aimed four bytes higher, and the script sends cache_ram_mib in that field.
//
// After an upgrade, find the instruction with `llvm-objdump -d --disassemble-symbols=wllama_context::action_load`.
// TestModelMemoryStaysFlat tells whether it was the right one.
var wllamaFiles = []struct{ to, from, old, new string }{
	{
		"wllama/index.js", "@wllama/wllama/esm/index.js",
		"swa_full: params.swa_full,", "swa_full: params.swa_full, checkpoint_min_step: params.cache_ram_mib,",
	},
	{
		"wllama/wllama.wasm", "@wllama/wllama/esm/wasm/wllama.wasm", // i64.const 2252168 becomes 2252172
		"\x42\x88\xbb\x89\x01\x20\x04\x28\x02\xf0\x0e\x36", "\x42\x8c\xbb\x89\x01\x20\x04\x28\x02\xf0\x0e\x36",
	},
	{
		"wllama/compat/wllama.wasm", "@wllama/wllama-compat/wasm/wllama.wasm", // i32.store at offset 3988 becomes 3992
		"\x20\x01\x20\x05\x28\x02\xc4\x07\x36\x02\x94\x1f", "\x20\x01\x20\x05\x28\x02\xc4\x07\x36\x02\x98\x1f",
	},
}

func copyWllama() error {
	for _, file := range wllamaFiles {
		source, err := os.ReadFile(filepath.Join(modulesDir, file.from))
		if err != nil {
			return err
		}
		if found := strings.Count(string(source), file.old); found != 1 {
			return fmt.Errorf("%s has %d places to bound the prompt cache, and must have one: see tools/build/wllama.go", file.from, found)
		}
		if err := install(filepath.Join(vendorDir, file.to), []byte(strings.Replace(string(source), file.old, file.new, 1)), 0o644); err != nil {
			return err
		}
	}
	if err := copyFastCPU(); err != nil {
		return err
	}
	return declare(vendorDir+"/wllama/index.js", `export * from "../../../`+modulesDir+`/@wllama/wllama/esm/index.js";`+"\n")
}

// copyFastCPU ships what tools/fastcpu/build has made for this version of wllama, if anything, and tells the page whether it is there.
func copyFastCPU() error {
	const built, shipped = cacheDir + "/fastcpu/out/", vendorDir + "/wllama/fast/"
	pinned, err := os.ReadFile(modulesDir + "/@wllama/wllama/package.json")
	if err != nil {
		return err
	}
	present := holds(built+"package.json", pinned)
	const list = vendorDir + "/wllama-builds.js"
	err = errors.Join(install(list, fmt.Appendf(nil, "export const hasFast = %t;\n", present), 0o644), declare(list, "export const hasFast: boolean;\n"))
	if err != nil || !present {
		return errors.Join(err, os.RemoveAll(shipped))
	}
	for _, name := range []string{"wllama.js", "wllama.wasm"} {
		content, err := os.ReadFile(built + name)
		if err != nil {
			return err
		}
		if err := install(shipped+name, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

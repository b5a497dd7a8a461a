package main

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// copyQuickJS gives the command the engine and the page the runtime, so that both run the same bytes.
func copyQuickJS() error {
	const home = "internal/script/javascript"
	engine, err := os.ReadFile(modulesDir + "/quickjs-wasi/quickjs.wasm")
	if err == nil {
		err = install(home+"/built/quickjs.wasm", engine, 0o644)
	}
	if err != nil {
		return err
	}
	paths, _ := filepath.Glob(home + "/runtime/*.js") // the pattern is sound
	sources := map[string]string{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		sources["./"+filepath.Base(path)] = string(source)
	}
	runtime, _ := json.Marshal(sources) // strings always encode
	return install(vendorDir+"/quickjs/runtime.json", runtime, 0o644)
}

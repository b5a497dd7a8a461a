package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	modulesDir = "tools/node_modules"
	vendorDir  = "static/vendor"
)

// An asset is one file that the page takes from a pinned package.
type asset struct {
	to, from   string
	types      string // the module that holds its declarations, for tsc
	hasDefault bool
	adapt      func(source string) string
}

var assets = []asset{
	{to: "preact.js", from: "preact/dist/preact.mjs", types: "preact"},
	{to: "preact-hooks.js", from: "preact/hooks/dist/hooks.mjs", types: "preact/hooks", adapt: importSiblingPreact},
	{to: "htm.js", from: "htm/dist/htm.mjs", types: "htm", hasDefault: true},
	{to: "marked.js", from: "marked/lib/marked.esm.js", types: "marked/lib/marked.js"},
	{to: "purify.js", from: "dompurify/dist/purify.min.js", types: "dompurify/dist/purify.es.mjs", hasDefault: true, adapt: exportDefault},
	{to: "hash-wasm.js", from: "hash-wasm/dist/sha256.umd.min.js", types: "hash-wasm", adapt: exportSHA256},
	{to: "chart.js", from: "chart.js/dist/chart.umd.min.js", types: "chart.js/dist/types.js", adapt: asGlobal},
	{to: "docx/preview.js", from: "docx-preview/dist/docx-preview.min.mjs", types: "docx-preview/dist/docx-preview.js", adapt: importSiblingZip},
	{to: "docx/zip.js", from: "jszip/dist/jszip.min.js", types: "jszip/index.js", hasDefault: true, adapt: exportDefault},
	{to: "wllama/compat/wllama.js", from: "@wllama/wllama-compat/wasm/wllama.js"},
	{to: "monaco/vs/loader.js", from: "monaco-editor/min/vs/loader.js"},
	{to: "ocr/tesseract.js", from: "tesseract.js-core/tesseract-core-simd-lstm.js", types: "../types/tesseract.js", hasDefault: true, adapt: exportDefault},
	{to: "ocr/tesseract.wasm.gz", from: "tesseract.js-core/tesseract-core-simd-lstm.wasm", adapt: gzipped},
	{to: "ocr/eng.traineddata.gz", from: "@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz"},
	{to: "ocr/image-dimensions/index.js", from: "image-dimensions/index.js", types: "image-dimensions"},
	{to: "ocr/image-dimensions/utilities.js", from: "image-dimensions/utilities.js"},
	{to: "quickjs/quickjs.wasm.gz", from: "quickjs-wasi/quickjs.wasm", adapt: gzipped},
	{to: "quickjs/index.js", from: "quickjs-wasi/dist/index.js", types: "quickjs-wasi/dist/index.js"},
	{to: "quickjs/checkpoint.js", from: "quickjs-wasi/dist/checkpoint.js"},
	{to: "quickjs/extensions.js", from: "quickjs-wasi/dist/extensions.js"},
	{to: "quickjs/version.js", from: "quickjs-wasi/dist/version.js"},
	{to: "quickjs/wasi-shim.js", from: "quickjs-wasi/dist/wasi-shim.js"},
	{to: "python/pyodide.js", from: "pyodide/pyodide.mjs", types: "../types/pyodide.js"},
	{to: "python/runtime.js", from: "pyodide/pyodide.asm.mjs", types: "../types/pyodide.js", hasDefault: true},
	{to: "python/pyodide.asm.wasm.gz", from: "pyodide/pyodide.asm.wasm", adapt: gzipped},
	{to: "python/python_stdlib.zip", from: "pyodide/python_stdlib.zip"},
	{to: "python/pyodide-lock.json", from: "pyodide/pyodide-lock.json", adapt: withoutPackages},
}

// trees are the directories taken whole, by where they go.
var trees = map[string]string{
	"ocr/image-dimensions/types": "image-dimensions/types",
	"monaco/vs/base":             "monaco-editor/min/vs/base",
	"monaco/vs/basic-languages":  "monaco-editor/min/vs/basic-languages",
	"monaco/vs/editor":           "monaco-editor/min/vs/editor",
	"monaco/vs/language/json":    "monaco-editor/min/vs/language/json",
}

// A bare import needs an import map, which is an inline script that a strict policy would block.
func importSiblingPreact(source string) string {
	return strings.ReplaceAll(source, `from"preact"`, `from"./preact.js"`)
}

func importSiblingZip(source string) string {
	code, _, _ := strings.Cut(source, "//# sourceMappingURL=")
	return strings.Replace(code, `from"jszip"`, `from"./zip.js"`, 1)
}

// The package's own ES module holds every hash it knows; the build with SHA-256 alone is CommonJS.
func exportSHA256(source string) string {
	return "const exports = {}, module = {};\n" + source + "\nexport const { createSHA256, sha256 } = exports;\n"
}

// exportDefault makes a module of a UMD build, for a package whose own ES module is not minified.
func exportDefault(source string) string {
	code, _, _ := strings.Cut(source, "//# sourceMappingURL=")
	return "const exports = {}, module = {};\n" + code + "export default module.exports;\n"
}

// withoutPackages empties Pyodide's list of what can be installed, since nothing can, and it would advise to.
func withoutPackages(lock string) string {
	info, _, _ := strings.Cut(lock, `"packages":`)
	return info + `"packages": {}}`
}

// gzipped is for wasm, which some hosts do not compress.
func gzipped(source string) string {
	packed, _ := compress([]byte(source)) // it writes to memory
	return string(packed)
}

// asGlobal makes a UMD build set its global even beside Monaco's AMD loader. The result runs as a module, and as a
// plain script inside a saved chart.
func asGlobal(source string) string {
	code, _, _ := strings.Cut(source, "//# sourceMappingURL=")
	return "(function (define) {\n" + code + "})();\n"
}

func vendor() error {
	if !modulesMatchLock() {
		// Through a link, npm would empty the packages of another checkout.
		if _, err := os.Readlink(modulesDir); err == nil {
			if err := os.Remove(modulesDir); err != nil {
				return err
			}
		}
		cmd := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
		cmd.Dir = "tools"
		if err := run(cmd); err != nil {
			return err
		}
	}
	for _, a := range assets {
		if err := a.copy(); err != nil {
			return err
		}
	}
	for to, from := range trees {
		if err := copyTree(to, from); err != nil {
			return err
		}
	}
	if err := copyWllama(); err != nil {
		return err
	}
	if err := copyQuickJS(); err != nil {
		return err
	}
	if err := copyPDFium(); err != nil {
		return err
	}
	return copyGoRuntime()
}

func copyTree(to, from string) error {
	return fs.WalkDir(os.DirFS(filepath.Join(modulesDir, from)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return asset{to: to + "/" + name, from: from + "/" + name}.copy()
	})
}

func (a asset) copy() error {
	source, err := os.ReadFile(filepath.Join(modulesDir, a.from))
	if err != nil {
		return err
	}
	if a.adapt != nil {
		source = []byte(a.adapt(string(source)))
	}
	path := filepath.Join(vendorDir, a.to)
	if err := install(path, source, 0o644); err != nil || a.types == "" {
		return err
	}
	module := strings.Repeat("../", strings.Count(path, "/")) + modulesDir + "/" + a.types
	types := fmt.Sprintf("export * from %q;\n", module)
	if a.hasDefault {
		types += fmt.Sprintf("export { default } from %q;\n", module)
	}
	return declare(path, types)
}

// declare puts types beside a script, where tsc prefers them to the script itself.
func declare(script, types string) error {
	return install(strings.TrimSuffix(script, ".js")+".d.ts", []byte(types), 0o644)
}

// copyGoRuntime takes wasm_exec.js from the toolchain, whose modules work with no other version of it.
func copyGoRuntime() error {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env GOROOT: %w", err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"))
	if err != nil {
		return err
	}
	const path = vendorDir + "/wasm_exec.js"
	if err := install(path, source, 0o644); err != nil {
		return err
	}
	return declare(path, "export {};\n")
}

type lockFile struct {
	Packages map[string]struct {
		Version  string
		Optional bool
	}
}

func readLock(path string) (lock lockFile, ok bool) {
	data, err := os.ReadFile(path)
	ok = err == nil && json.Unmarshal(data, &lock) == nil
	return lock, ok
}

// modulesMatchLock compares the lock with npm's record of what it installed. Optional packages are
// binaries for one platform each, so most are rightly absent.
func modulesMatchLock() bool {
	wanted, haveLock := readLock("tools/package-lock.json")
	installed, haveRecord := readLock(modulesDir + "/.package-lock.json")
	for name, pinned := range wanted.Packages {
		// npm also rewrites its record when it only updates the lock.
		_, missing := os.Stat(filepath.Join("tools", name))
		if name != "" && !pinned.Optional && (missing != nil || installed.Packages[name].Version != pinned.Version) {
			return false
		}
	}
	return haveLock && haveRecord
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// A component is a Go module, an npm package, or Go itself.
type component struct {
	version, dir string
	parts        []string // directories within dir whose code is used, and which may have licences of their own
}

// components are by name.
type components map[string]component

func pageComponents() (components, error) {
	used, err := goComponents("js/wasm", "./wasm/...")
	if err != nil {
		return nil, err
	}
	// The page takes only the wasm from this module, so no package of wasm/ imports it.
	pdfium, err := goComponents("linux/amd64", pdfiumModule+"/errors")
	if err != nil {
		return nil, err
	}
	maps.Copy(used, pdfium)
	packages, err := npmComponents()
	maps.Copy(used, packages)
	return used, err
}

// goComponents lists what the linker takes in for the packages that match.
func goComponents(platform, pattern string) (components, error) {
	toolchain, err := goFor(platform, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(strings.TrimSpace(string(toolchain)), "\n")
	used := components{"Go": {version: version, dir: root}}
	listing, err := goFor(platform, "list", "-deps", "-json=Dir,Module", pattern)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		if module := pkg.Module; module.Path != "" && !module.Main {
			used.add(module.Path, component{module.Version, module.Dir, []string{pkg.Dir}})
		}
	}
	return used, nil
}

func (all components) add(name string, c component) {
	c.parts = append(c.parts, all[name].parts...)
	all[name] = c
}

// npmComponents lists the packages that the page takes files from, and those that they bundle. The linters are
// development packages, and optional ones are for Node.
func npmComponents() (components, error) {
	const path = "tools/package-lock.json"
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var lock struct {
		Packages map[string]struct {
			Version                    string
			Dev, Optional, DevOptional bool
		}
	}
	if err := json.Unmarshal(data, &lock); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	used := components{}
	for dir, pkg := range lock.Packages {
		if dir != "" && !pkg.Dev && !pkg.Optional && !pkg.DevOptional {
			used[strings.TrimPrefix(dir, "node_modules/")] = component{version: pkg.Version, dir: filepath.Join("tools", dir)}
		}
	}
	return used, nil
}

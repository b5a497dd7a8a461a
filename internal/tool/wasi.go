package tool

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"alcove/internal/extension"
	"alcove/internal/llm"
	"alcove/internal/workspace"
)

const (
	wasiDir         = ".alcove/tools"
	maxWASITools    = 32
	maxManifestSize = 32 << 10
	maxModuleSize   = 32 << 20
)

// WASITool is a WASI command that a project offers as a tool. It must not be offered until the user trusts its Hash.
type WASITool struct {
	// File has the manifest's path. Its hash covers the manifest and the module, and is empty if there is a problem.
	extension.File

	files    workspace.FS
	manifest manifest
}

// FindWASITools lists the project's WASI tools, broken ones too. It runs none of them.
func FindWASITools(ctx context.Context, files workspace.FS) ([]WASITool, error) {
	entries, err := files.List(ctx, wasiDir)
	if errors.Is(err, workspace.ErrNotFound) || errors.Is(err, workspace.ErrNotDir) || errors.Is(err, workspace.ErrLink) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", wasiDir, err)
	}
	var found []WASITool
	taken := append(slices.Clip(Builtin), Tool{Name: "answer"})
	for _, entry := range entries {
		one := WASITool{File: extension.File{Kind: extension.KindWASI, Path: wasiDir + "/" + entry.Name, Name: entry.Name}, files: files}
		if entry.Kind == workspace.Dir {
			one.Path += "/tool.json"
		} else if one.Name = strings.TrimSuffix(entry.Name, ".json"); one.Name == entry.Name {
			continue
		}
		switch {
		case len(found) >= maxWASITools:
			err = fmt.Errorf("a project can have at most %d tools", maxWASITools)
		case !isValidName(one.Name):
			err = errors.New("rename it: " + nameRule)
		case taken.Has(one.Name):
			err = errors.New("rename it: another tool answers to this name")
		default:
			_, _, err = one.load(ctx, false)
		}
		if fatal := workspace.Fatal(ctx, err); fatal != nil {
			return nil, fatal
		}
		if err != nil {
			one.Problem = err.Error()
		} else {
			taken = append(taken, one.Tool())
		}
		found = append(found, one)
	}
	return found, nil
}

// load reads the manifest and hashes the module. Unless the code is wanted, a remembered hash will do.
func (w *WASITool) load(ctx context.Context, wantCode bool) (code []byte, moduleHash string, err error) {
	raw, err := w.read(ctx, w.Path, maxManifestSize)
	if err != nil {
		return nil, "", err
	}
	w.Text = strings.ToValidUTF8(string(raw), "\ufffd")
	if w.manifest, err = parseManifest(raw); err != nil {
		return nil, "", err
	}
	module := strings.TrimSuffix(w.Path, ".json") + ".wasm"
	info, err := w.files.Stat(ctx, module)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", module, err)
	}
	stamp := fmt.Sprint(info.Size, info.ModTime.UnixNano(), " ", module)
	if moduleHash = moduleHashes.For(stamp); wantCode || moduleHash == "" {
		// A file written within one tick of the disk's clock can change again and keep its time.
		settled := time.Since(info.ModTime) > 3*time.Second
		if code, err = w.read(ctx, module, maxModuleSize); err != nil {
			return nil, "", err
		}
		if len(code) < 8 || string(code[:8]) != "\x00asm\x01\x00\x00\x00" {
			return nil, "", fmt.Errorf("%s is not a WebAssembly module. Build it for WASI preview 1 (wasip1)", module)
		}
		if moduleHash = fmt.Sprintf("%x", sha256.Sum256(code)); settled {
			moduleHashes.Keep(stamp, moduleHash)
		}
	}
	w.Hash, w.Summary = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%x%s", sha256.Sum256(raw), moduleHash))), w.manifest.summary()
	w.Text = fmt.Sprintf("%s\n\n%s: %d bytes, SHA-256 %s\n", strings.TrimSpace(w.Text), module, info.Size, moduleHash)
	return code, moduleHash, nil
}

func (w *WASITool) read(ctx context.Context, path string, limit int64) ([]byte, error) {
	file := workspace.ReadStamped(ctx, w.files, path, limit)
	if file.Err != nil {
		return nil, fmt.Errorf("%s: %w", path, file.Err)
	}
	if file.Data == nil {
		return nil, fmt.Errorf("%s is larger than the limit of %d KB", path, limit>>10)
	}
	return file.Data, nil
}

// moduleHashes spares each turn from reading megabytes. It serves only listings: a call hashes what it runs.
var moduleHashes Memo

// Tool makes the tool. Each call reads both files again, and refuses to run unless they still have Hash.
func (w WASITool) Tool() Tool {
	spec := llm.ToolSpec{Name: w.Name, Description: w.manifest.Description}
	var example []any
	for _, param := range w.manifest.Parameters {
		spec.Params = append(spec.Params, param.Param)
		if param.Required {
			example = append(example, param.Name, param.example())
		}
	}
	made := External(spec, w.plan)
	made.Example = strings.TrimSpace(suggest("", example...))
	if w.manifest.allows(accessChange) {
		made.Effect = ChangesFiles
	}
	return made
}

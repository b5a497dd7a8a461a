package tool

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"alcove/internal/llm"
	"alcove/internal/workspace"
)

const (
	guestsDir       = ".alcove/tools"
	maxGuests       = 32
	maxManifestSize = 32 << 10
	maxModuleSize   = 32 << 20
)

// Guest is a WASI command that a project offers as a tool. It must not be offered until the user trusts its Hash.
type Guest struct {
	// Path is the manifest's.
	Path string
	Name string
	// Hash covers the manifest and the module. It is empty if there is a Problem.
	Hash    string
	Summary string
	// Text is what the user should read before trusting it.
	Text string
	// Problem says why it cannot be used.
	Problem string

	files    workspace.FS
	manifest manifest
}

// FindGuests lists the project's WASI tools, broken ones too. It runs none of them.
func FindGuests(ctx context.Context, files workspace.FS) ([]Guest, error) {
	entries, err := files.List(ctx, guestsDir)
	if errors.Is(err, workspace.ErrNotFound) || errors.Is(err, workspace.ErrNotDir) || errors.Is(err, workspace.ErrLink) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", guestsDir, err)
	}
	var guests []Guest
	taken := append(All().WithFigures().WithAutomations().WithGit().WithSecrets(), Tool{ToolSpec: llm.ToolSpec{Name: "run"}}, Tool{ToolSpec: llm.ToolSpec{Name: "answer"}})
	for _, entry := range entries {
		guest := Guest{Path: guestsDir + "/" + entry.Name, Name: entry.Name, files: files}
		if entry.Kind == workspace.Dir {
			guest.Path += "/tool.json"
		} else if guest.Name = strings.TrimSuffix(entry.Name, ".json"); guest.Name == entry.Name {
			continue
		}
		_, free := taken.Find(guest.Name)
		switch {
		case len(guests) >= maxGuests:
			err = fmt.Errorf("a project can have at most %d tools", maxGuests)
		case !isGuestName(guest.Name):
			err = errors.New("rename it: " + nameRule)
		case free == nil:
			err = errors.New("rename it: another tool answers to this name")
		default:
			_, _, err = guest.load(ctx, false)
		}
		if fatal := workspace.Fatal(ctx, err); fatal != nil {
			return nil, fatal
		}
		if err != nil {
			guest.Problem = err.Error()
		} else {
			taken = append(taken, guest.Tool())
		}
		guests = append(guests, guest)
	}
	return guests, nil
}

// load reads the manifest and hashes the module. Unless the code is wanted, a remembered hash will do.
func (g *Guest) load(ctx context.Context, wantCode bool) (code []byte, moduleHash string, err error) {
	raw, err := g.read(ctx, g.Path, maxManifestSize)
	if err != nil {
		return nil, "", err
	}
	g.Text = strings.ToValidUTF8(string(raw), "\ufffd")
	if g.manifest, err = parseManifest(raw); err != nil {
		return nil, "", err
	}
	module := strings.TrimSuffix(g.Path, ".json") + ".wasm"
	info, err := g.files.Stat(ctx, module)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", module, err)
	}
	stamp := fmt.Sprint(info.Size, info.ModTime.UnixNano(), " ", module)
	if moduleHash = moduleHashes.get(stamp); wantCode || moduleHash == "" {
		// A file written within one tick of the disk's clock can change again and keep its time.
		settled := time.Since(info.ModTime) > 3*time.Second
		if code, err = g.read(ctx, module, maxModuleSize); err != nil {
			return nil, "", err
		}
		if len(code) < 8 || string(code[:8]) != "\x00asm\x01\x00\x00\x00" {
			return nil, "", fmt.Errorf("%s is not a WebAssembly module. Build it for WASI preview 1 (wasip1)", module)
		}
		if moduleHash = fmt.Sprintf("%x", sha256.Sum256(code)); settled {
			moduleHashes.put(stamp, moduleHash)
		}
	}
	g.Hash, g.Summary = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%x%s", sha256.Sum256(raw), moduleHash))), g.manifest.summary()
	g.Text = fmt.Sprintf("%s\n\n%s: %d bytes, SHA-256 %s\n", strings.TrimSpace(g.Text), module, info.Size, moduleHash)
	return code, moduleHash, nil
}

func (g *Guest) read(ctx context.Context, path string, limit int64) ([]byte, error) {
	file := workspace.ReadStamped(ctx, g.files, path, limit)
	if file.Err != nil {
		return nil, fmt.Errorf("%s: %w", path, file.Err)
	}
	if file.Data == nil {
		return nil, fmt.Errorf("%s is larger than the limit of %d KB", path, limit>>10)
	}
	return file.Data, nil
}

// moduleHashes spares each turn from reading megabytes. It serves only listings: a call hashes what it runs.
var moduleHashes hashMemory

type hashMemory struct {
	mutex   sync.Mutex
	byStamp map[string]string
}

func (m *hashMemory) get(stamp string) string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.byStamp[stamp]
}

func (m *hashMemory) put(stamp, hash string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.byStamp == nil || len(m.byStamp) > 8*maxGuests {
		m.byStamp = map[string]string{}
	}
	m.byStamp[stamp] = hash
}

// Tool makes the tool. Each call reads both files again, and refuses to run unless they still have Hash.
func (g Guest) Tool() Tool {
	spec := llm.ToolSpec{Name: g.Name, Description: g.manifest.Description}
	var example []any
	for _, param := range g.manifest.Parameters {
		spec.Params = append(spec.Params, param.Param)
		if param.Required {
			example = append(example, param.Name, param.example())
		}
	}
	made := External(spec, g.plan)
	made.Example, made.Changes = strings.TrimSpace(suggest("", example...)), g.manifest.allows(accessChange)
	return made
}

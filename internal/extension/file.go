// Package extension reads the files by which a project asks to run code, and knows which of them the user trusts.
package extension

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/policy"
	"alcove/internal/workspace"
)

// Where a project keeps its hooks and its MCP servers.
const (
	HooksPath   = ".alcove/hooks.json"
	ServersPath = ".mcp.json"
)

// The kinds of File.
const (
	KindHooks   = "hooks"
	KindServers = "mcp"
	KindWASI    = "wasi"
)

const maxFileSize = 256 << 10

// File is one version of something that does nothing until it is trusted.
type File struct {
	Kind    string `json:"kind"`
	Path    string `json:"path"`
	Name    string `json:"name"`
	Hash    string `json:"hash"`
	Trusted bool   `json:"trusted"`
	Summary string `json:"summary"`
	// Text is what the user should read before trusting it.
	Text    string `json:"text"`
	Problem string `json:"problem,omitempty"`

	// Hooks are those of a hooks file, from the bytes that were hashed.
	Hooks []Hook `json:"-"`
}

// Need is the grant that trusts this version.
func (f File) Need() policy.Need {
	return policy.Need{Scope: policy.Trust, Target: f.Path + " " + f.Hash}
}

// Judged sets Trusted. A broken file is never trusted.
func (f File) Judged(grants []policy.Need) File {
	f.Trusted = f.Problem == "" && slices.Contains(grants, f.Need())
	return f
}

// Concerns reports whether a grant trusts any version of the file at path.
func Concerns(grant policy.Need, path string) bool {
	hash, found := strings.CutPrefix(grant.Target, path+" ")
	return grant.Scope == policy.Trust && found && !strings.Contains(hash, " ")
}

// ReadHooks gives the project's hooks file, if there is one.
func ReadHooks(ctx context.Context, files workspace.FS) (file File, found bool) {
	file = File{Kind: KindHooks, Path: HooksPath, Name: "Hooks"}
	if found = file.read(ctx, files); !found || file.Problem != "" {
		return file, found
	}
	var err error
	if file.Hooks, err = ParseHooks(file.Text); err != nil {
		file.Problem = err.Error()
		return file, true
	}
	// JSON can hide a command behind escapes or a repeated key, so the summary shows each as it will run.
	file.Summary = "Runs no commands."
	if len(file.Hooks) > 0 {
		file.Summary = "Runs these commands without asking:"
	}
	for _, hook := range file.Hooks {
		file.Summary += fmt.Sprintf("\n%s: %q", hook.On, hook.Run)
	}
	return file, true
}

// ReadServers gives the project's list of MCP servers, if there is one. Whoever starts them judges its entries.
func ReadServers(ctx context.Context, files workspace.FS) (file File, found bool) {
	file = File{
		Kind: KindServers, Path: ServersPath, Name: "MCP servers",
		Summary: "Starts the programs that it names, which may change the project's files and reach the network. " +
			`An entry with "sandbox": false runs with all your rights.`,
	}
	found = file.read(ctx, files)
	return file, found
}

func (f *File) read(ctx context.Context, files workspace.FS) (found bool) {
	content := workspace.ReadStamped(ctx, files, f.Path, maxFileSize)
	switch {
	case errors.Is(content.Err, workspace.ErrNotFound), errors.Is(content.Err, workspace.ErrNotDir):
		return false
	case content.Err != nil:
		f.Problem = content.Err.Error()
	case content.Data == nil || len(content.Data) > maxFileSize:
		f.Problem = fmt.Sprintf("it is larger than %d KB; move long commands into scripts", maxFileSize>>10)
	case !utf8.Valid(content.Data):
		f.Problem = "it is not UTF-8; save it as UTF-8"
	default:
		f.Hash, f.Text = fmt.Sprintf("%x", sha256.Sum256(content.Data)), string(content.Data)
	}
	return true
}

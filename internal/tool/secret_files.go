package tool

import (
	"context"
	"strings"

	"alcove/internal/privacy/mask/detect"
	"alcove/internal/workspace"
)

// largestSecretFile is far above any file of settings or any key.
const largestSecretFile = 64 << 10

// RememberSecretFiles masks the values in the secret files at the top of the project from now on. A command can read
// those files, and may print a value with nothing beside it that gives it away.
func (e *Env) RememberSecretFiles(ctx context.Context) {
	entries, _ := e.Files.List(ctx, ".") // a command in a folder that cannot be listed will say so
	for _, entry := range entries {
		if workspace.IsSecret(entry.Name) {
			e.rememberValues(ctx, entry.Name)
		}
	}
}

// RememberLinkedSecrets does the same for a file that a link named like a secret file leads to. A browser hides links.
func (e *Env) RememberLinkedSecrets(ctx context.Context) {
	if disk, ok := e.Files.(interface{ SecretLinkTargets() []string }); ok {
		for _, path := range disk.SecretLinkTargets() {
			e.rememberValues(ctx, path)
		}
	}
}

func (e *Env) rememberValues(ctx context.Context, path string) {
	if info, err := e.Files.Stat(ctx, path); err != nil || info.Kind != workspace.File || info.Size > largestSecretFile {
		return
	}
	raw, _ := e.Files.Read(ctx, path) // what Alcove cannot read, a command cannot either
	e.Masks.File(path, raw, false)
	for line := range strings.Lines(string(raw)) {
		_, value, _ := strings.Cut(line, "=")
		if value = strings.Trim(value, "\"' \t\r\n"); detect.MayBeSecret(value) {
			e.Masks.Remember(value)
		}
	}
}

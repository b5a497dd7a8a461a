package tool

import (
	"context"
	"strings"

	"alcove/internal/mask/detect"
	"alcove/internal/workspace"
)

// largestSecretFile is far above any file of settings or any key.
const largestSecretFile = 64 << 10

// RememberSecretFiles masks the values in the secret files at the top of the project from now on. A command can read
// those files, and may print a value with nothing beside it that gives it away.
func (e *Env) RememberSecretFiles(ctx context.Context) {
	entries, _ := e.Files.List(ctx, ".") // a command in a folder that cannot be listed will say so
	for _, entry := range entries {
		if !workspace.IsSecret(entry.Name) {
			continue
		}
		if info, err := e.Files.Stat(ctx, entry.Name); err != nil || info.Kind != workspace.File || info.Size > largestSecretFile {
			continue
		}
		raw, _ := e.Files.Read(ctx, entry.Name)
		e.Masks.File(entry.Name, raw, false)
		for line := range strings.Lines(string(raw)) {
			if _, value, found := strings.Cut(line, "="); found && detect.MayBeSecret(strings.Trim(value, "\"' \t\r\n")) {
				e.Masks.Remember(strings.Trim(value, "\"' \t\r\n"))
			}
		}
	}
}

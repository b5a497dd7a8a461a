package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/workspace"
)

// hiddenLock is for Chromium, which shows a page no name that starts with a tilde.
const hiddenLock = "If the file is open in Office, close it first. A browser cannot tell, and saving it there would undo this change."

// refuseOpenInOffice refuses a file that Office or LibreOffice has open, since saving it there would undo the change.
func (e *Env) refuseOpenInOffice(ctx context.Context, file string) error {
	dir, name := path.Split(file)
	for _, lock := range lockNames(name) {
		_, err := e.Files.Stat(ctx, dir+lock)
		if errors.Is(err, workspace.ErrNameRefused) {
			e.call.caution = hiddenLock
		}
		if err == nil {
			return fmt.Errorf("%s was not changed: it is open in Office, and saving it there would undo the change. Ask the user to close it. "+
				"If it is open nowhere, %s was left by a crash and can be deleted", file, dir+lock)
		}
	}
	return nil
}

// lockNames gives the files that mark one as open. Word's takes the place of up to two letters of a longer name.
func lockNames(name string) []string {
	names := []string{"~$" + name, ".~lock." + name + "#"}
	extension := path.Ext(name)
	stem := []rune(strings.TrimSuffix(name, extension))
	if dropped := min(len(stem)-6, 2); dropped > 0 && strings.HasPrefix(strings.ToLower(extension), ".do") {
		names = append(names, "~$"+string(stem[dropped:])+extension)
	}
	return names
}

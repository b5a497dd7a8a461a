package bridgeapi

import (
	"errors"

	"alcove/internal/workspace"
)

// Why a bridge could not be reached, or hung up for good.
var (
	ErrDown         = errors.New("no bridge answers at that address; start alcove-bridge and paste the line that it prints")
	ErrOrigin       = errors.New("the bridge does not accept this page; start it again with this page's address as --origin")
	ErrToken        = errors.New("the bridge makes a new code each time it starts; paste the whole line that it printed last")
	ErrLocalNetwork = errors.New("the browser keeps this page from reaching this machine; allow local network access in the site's settings, and pair again")
	ErrReplaced     = errors.New("another tab has paired with the bridge; pair again to use it here")
)

// FileErrors has the causes by which a failure in the mirror becomes the same error again in the core.
var FileErrors = map[string]error{
	"not-found": workspace.ErrNotFound,
	"is-dir":    workspace.ErrIsDir,
	"not-dir":   workspace.ErrNotDir,
	"link":      workspace.ErrLink,
}

package vault

import (
	"fmt"

	"alcove/internal/privacy/vault/vaultapi"
)

// How messages name a record.
const (
	theVault = "The vault"
	theFile  = "This file"
)

// refusalError is a failure that the user can act on. Its message never holds a value or a password.
type refusalError struct{ cause, message string }

func (e refusalError) Error() string { return e.message }

var (
	errPassword = refuse(vaultapi.CausePassword, "That password is wrong. Check it and try again.")
	errLocked   = refuse(vaultapi.CauseLocked, "The vault has locked. Unlock it in Settings.")
	errReplaced = refuse(vaultapi.CauseLocked, "The vault's password was changed in another tab. Unlock it again.")
)

func refuse(cause, format string, values ...any) error {
	return refusalError{cause, fmt.Sprintf(format, values...)}
}

func damaged(what, why string) error {
	if what == theFile {
		return refuse(vaultapi.CauseDamaged, "This file is damaged or is not a vault: %s. Choose another exported copy.", why)
	}
	return refuse(vaultapi.CauseDamaged, "The vault is damaged: %s. Erase it, then import an exported copy.", why)
}

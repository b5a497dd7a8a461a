package native

import (
	"context"
	"time"

	"alcove/internal/privacy/vault"
)

// vaults tells its callers apart by session, so all cores in a process can share it.
var vaults = vault.NewService(time.Now)

// CallVault answers a keeper.
func (Modules) CallVault(_ context.Context, message []byte) ([]byte, error) {
	return vaults.Answer(message)
}

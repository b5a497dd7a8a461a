package agent

import (
	"context"
	"crypto/sha256"
	"fmt"

	"alcove/internal/platform/store"
	"alcove/internal/policy"
)

const grantFormat store.Format = 1

// Grants is what the user has allowed for good in one project. It is read from the store each time,
// so a revocation in any tab holds at once.
type Grants struct {
	Store   store.Store
	Project string
}

func (g Grants) prefix() string { return "grants/" + g.Project + "/" }

func (g Grants) key(need policy.Need) string {
	return fmt.Sprintf("%s%s-%.16x", g.prefix(), need.Scope, sha256.Sum256([]byte(need.Target)))
}

// List gives every grant.
func (g Grants) List(ctx context.Context) ([]policy.Need, error) {
	return store.LoadAll[policy.Need](ctx, grantFormat, g.Store, g.prefix())
}

// Add remembers a yes.
func (g Grants) Add(ctx context.Context, need policy.Need) error {
	return grantFormat.Save(ctx, g.Store, g.key(need), need)
}

// Revoke forgets a yes.
func (g Grants) Revoke(ctx context.Context, need policy.Need) error {
	return g.Store.Delete(ctx, g.key(need))
}

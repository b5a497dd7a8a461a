// Package vaultclient is the core's end of the vault. It stores the record and watches the clock; the key and all
// cryptography are in the module.
package vaultclient

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"alcove/internal/platform/store"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/vault/vaultapi"
)

// The values of Status.Status.
const (
	None   = "none"
	Locked = "locked"
	Open   = "open"
)

// glance is how often an open vault looks at the clock. One long timer would run late after sleep.
const glance = 5 * time.Second

// Options is what a Keeper works with. Now, Masks, Changed and Learned may be nil.
type Options struct {
	Store store.Store
	// Call reaches the module. Its context is never cancelled.
	Call  func(ctx context.Context, message []byte) ([]byte, error)
	Now   func() time.Time
	Masks *mask.Set
	// Changed is called, with no lock held, when Status has changed.
	Changed func()
	// Learned is called, and must not wait, when Masks has been given values.
	Learned func()
}

// Status is the vault as the protocol's state shows it.
type Status struct {
	Status  string `json:"status"`
	LocksAt int64  `json:"locksAt,omitempty"`
	// Needed says that the stored vault may hold values that this tab cannot mask, until it is unlocked here.
	Needed bool `json:"needed,omitempty"`
}

// Keeper is one tab's hold on the vault. Its methods are concurrent, and fail with an *rpc.Error.
type Keeper struct {
	options Options

	working   sync.Mutex // held for a whole operation; guards the next three
	session   string
	timer     *time.Timer
	announced Status

	mu     sync.Mutex // never held across I/O; guards the rest
	exists bool
	// stored and opened are digests of the record as it was last seen, and as it was when its values were last masked.
	stored, opened [sha256.Size]byte
	lease          vaultapi.Lease
	names          []string
}

// New does no I/O. Call Check to learn whether a vault is stored.
func New(options Options) *Keeper {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Keeper{options: options, announced: Status{Status: None}}
}

// Status does no I/O and waits for no operation.
func (k *Keeper) Status() Status {
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case !k.exists:
		return Status{Status: None}
	case k.lease.Holds(k.options.Now()):
		return Status{Status: Open, LocksAt: k.lease.Ends}
	}
	return Status{Status: Locked, Needed: k.stored != k.opened}
}

// Names lists the secrets while the vault is open. It does no I/O and, unlike List, does not count as use, so that
// turns do not keep the vault open.
func (k *Keeper) Names() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.lease.Holds(k.options.Now()) {
		return nil
	}
	return append([]string(nil), k.names...)
}

// operate runs one operation at a time, after a look at the clock, and announces what it changed.
func (k *Keeper) operate(ctx context.Context, operation func(context.Context) error) error {
	// Cancelling would end the module's worker, or leave it unknown whether a record was stored.
	ctx = context.WithoutCancel(ctx)
	k.working.Lock()
	if k.Status().Status != Open {
		k.close(ctx)
	}
	err := operation(ctx)
	if k.session != "" && k.timer == nil {
		k.timer = time.AfterFunc(glance, k.watch)
	}
	status := k.Status()
	changed := status != k.announced
	k.announced = status
	k.working.Unlock()
	if changed && k.options.Changed != nil {
		k.options.Changed()
	}
	return asFailure(err)
}

func (k *Keeper) watch() {
	_ = k.operate(context.Background(), func(context.Context) error { // it cannot fail
		k.timer = nil
		return nil
	})
}

// close locks the vault.
func (k *Keeper) close(ctx context.Context) {
	k.mu.Lock()
	k.lease, k.names = vaultapi.Lease{}, nil
	k.mu.Unlock()
	k.end(ctx, k.session)
	k.session = ""
}

// end makes the module drop a session's key.
func (k *Keeper) end(ctx context.Context, session string) {
	if session != "" {
		_, _ = k.call(ctx, vaultapi.Request{Op: vaultapi.Lock, Session: session}) // a module that fails has no key left
	}
}

// accept takes in a reply whose record, if it has one, is stored.
func (k *Keeper) accept(ctx context.Context, reply vaultapi.Reply, record []byte, used bool) {
	if reply.Session != "" {
		k.end(ctx, k.session)
		k.session = reply.Session
	}
	for _, secret := range reply.Unseen {
		k.options.Masks.Add(secret.Name, secret.Value)
	}
	if len(reply.Unseen) > 0 && k.options.Learned != nil {
		k.options.Learned()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.exists, k.names, k.stored = true, nil, sha256.Sum256(record)
	k.opened = k.stored
	for _, secret := range reply.List {
		k.names = append(k.names, secret.Name)
	}
	if used {
		k.lease = vaultapi.NewLease(k.options.Now())
	}
}

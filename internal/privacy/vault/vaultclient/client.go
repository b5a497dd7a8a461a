// Package vaultclient is the core's end of the vault. It stores the record and watches the clock; the key and all
// cryptography are in the module.
package vaultclient

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"alcove/internal/module"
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

// clockInterval is how often an open vault looks at the clock. One long timer would run late after sleep.
const clockInterval = 5 * time.Second

// Options is what a Client works with. Now, Masks, Changed and Learned may be nil.
type Options struct {
	Store   store.Store
	Modules module.Caller
	Now     func() time.Time
	Masks   *mask.Set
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

// Client is one tab's hold on the vault. Its methods are concurrent, and fail with an *rpc.Error.
type Client struct {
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
func New(options Options) *Client {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Client{options: options, announced: Status{Status: None}}
}

// Status does no I/O and waits for no operation.
func (c *Client) Status() Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !c.exists:
		return Status{Status: None}
	case c.lease.Holds(c.options.Now()):
		return Status{Status: Open, LocksAt: c.lease.Ends}
	}
	return Status{Status: Locked, Needed: c.stored != c.opened}
}

// Names lists the secrets while the vault is open. It does no I/O and, unlike List, does not count as use, so that
// turns do not keep the vault open.
func (c *Client) Names() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.lease.Holds(c.options.Now()) {
		return nil
	}
	return append([]string(nil), c.names...)
}

// operate runs one operation at a time, after a look at the clock, and announces what it changed.
func (c *Client) operate(ctx context.Context, operation func(context.Context) error) error {
	// Cancelling would end the module's worker, or leave it unknown whether a record was stored.
	ctx = context.WithoutCancel(ctx)
	c.working.Lock()
	if c.Status().Status != Open {
		c.close(ctx)
	}
	err := operation(ctx)
	if c.session != "" && c.timer == nil {
		c.timer = time.AfterFunc(clockInterval, c.watch)
	}
	status := c.Status()
	changed := status != c.announced
	c.announced = status
	c.working.Unlock()
	if changed && c.options.Changed != nil {
		c.options.Changed()
	}
	return asFailure(err)
}

func (c *Client) watch() {
	_ = c.operate(context.Background(), func(context.Context) error { // it cannot fail
		c.timer = nil
		return nil
	})
}

// close locks the vault.
func (c *Client) close(ctx context.Context) {
	c.mu.Lock()
	c.lease, c.names = vaultapi.Lease{}, nil
	c.mu.Unlock()
	c.end(ctx, c.session)
	c.session = ""
}

// end makes the module drop a session's key.
func (c *Client) end(ctx context.Context, session string) {
	if session != "" {
		_, _ = vaultapi.Lock.Call(ctx, c.options.Modules, session) // a module that fails has no key left
	}
}

// accept takes in a reply whose record, if it has one, is stored.
func (c *Client) accept(ctx context.Context, reply vaultapi.State, record []byte, used bool) {
	if reply.Session != "" {
		c.end(ctx, c.session)
		c.session = reply.Session
	}
	for _, secret := range reply.Unseen {
		c.options.Masks.Add(secret.Name, secret.Value)
	}
	if len(reply.Unseen) > 0 && c.options.Learned != nil {
		c.options.Learned()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.exists, c.names, c.stored = true, nil, sha256.Sum256(record)
	c.opened = c.stored
	for _, secret := range reply.List {
		c.names = append(c.names, secret.Name)
	}
	if used {
		c.lease = vaultapi.NewLease(c.options.Now())
	}
}

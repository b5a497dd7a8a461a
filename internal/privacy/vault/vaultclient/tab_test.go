package vaultclient_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/vault"
	"alcove/internal/privacy/vault/vaultapi"
	"alcove/internal/privacy/vault/vaultclient"
)

const password = "correct horse"

type call struct{ name, session string }

// tab is a client with the real service behind it, and clocks that can be moved apart.
type tab struct {
	*vaultclient.Client
	t                    *testing.T
	store                store.Store
	masks                mask.Set
	service              module.Server
	crash                error
	coreSkew, moduleSkew time.Duration
	requests             []call
	announced            []string
}

func newTab(t *testing.T, s store.Store) *tab {
	b := &tab{t: t, store: s}
	b.restartModule()
	b.Client = vaultclient.New(vaultclient.Options{
		Store:   s,
		Masks:   &b.masks,
		Modules: b,
		Now:     func() time.Time { return time.Now().Add(b.coreSkew) },
		Changed: func() { b.announced = append(b.announced, b.Status().Status) },
	})
	t.Cleanup(func() { b.Lock(t.Context()) })
	return b
}

// openTab has a new vault with secrets, given as names and values in turn.
func openTab(t *testing.T, pairs ...string) *tab {
	b := newTab(t, store.NewMemory())
	b.ok(b.Create(t.Context(), password))
	for pair := range slices.Chunk(pairs, 2) {
		b.ok(b.add(pair[0], pair[1]))
	}
	return b
}

func (b *tab) restartModule() {
	b.service = vault.Module(func() time.Time { return time.Now().Add(b.moduleSkew) })
}

func (b *tab) Call(ctx context.Context, _, function string, request module.Message) (module.Message, error) {
	if err := errors.Join(ctx.Err(), b.crash); err != nil {
		return nil, err
	}
	var asked struct{ Session string }
	if function == vaultapi.Lock.Name {
		b.ok(json.Unmarshal(request[0], &asked.Session))
	} else {
		b.ok(json.Unmarshal(request[0], &asked))
	}
	b.requests = append(b.requests, call{function, asked.Session})
	return b.service.Answer(ctx, function, request), nil
}

func (b *tab) add(name, value string) error {
	_, err := b.Add(b.t.Context(), name, value, "", false)
	return err
}

func (b *tab) list() error {
	_, err := b.List(b.t.Context())
	return err
}

func (b *tab) stored() string {
	record, _ := b.store.Get(b.t.Context(), "vault")
	return string(record)
}

func (b *tab) ok(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// refuses wants a failure with a cause, which leaves the record as it was.
func (b *tab) refuses(cause string, attempt func() error) {
	b.t.Helper()
	before := b.stored()
	err := attempt()
	failure, ok := errors.AsType[*rpc.Error](err)
	if !ok {
		b.t.Fatalf("got %v, want a failure with cause %q", err, cause)
	}
	data, _ := failure.Data.(map[string]any)
	if got, _ := data["cause"].(string); got != cause || b.stored() != before {
		b.t.Fatalf("got cause %q (%v), want %q and the record unchanged", got, err, cause)
	}
}

func (b *tab) is(status string) {
	b.t.Helper()
	if got := b.Status(); got.Status != status || (got.LocksAt != 0) != (status == vaultclient.Open) {
		b.t.Fatalf("the vault is %v, want %s", got, status)
	}
}

func (b *tab) holds(want string) {
	b.t.Helper()
	b.ok(b.list())
	var pairs []string
	for _, name := range b.Names() {
		value, err := b.Reveal(b.t.Context(), name)
		b.ok(err)
		if masked := b.masks.Text(value); !strings.HasPrefix(masked, mask.Marker) {
			b.t.Errorf("%s is not masked", name)
		}
		pairs = append(pairs, name+"="+value)
	}
	if got := strings.Join(pairs, ","); got != want {
		b.t.Fatalf("the vault holds %s, want %s", got, want)
	}
}

// hasKey asks the module behind the client's back, for each session that it has been told of.
func (b *tab) hasKey() bool {
	return slices.ContainsFunc(b.requests, func(made call) bool {
		reply, err := vaultapi.Check.Call(b.t.Context(), b.service, vaultapi.Request[module.None]{Session: made.session, Record: []byte(b.stored())})
		b.ok(err)
		return !strings.Contains(reply.Failure, "The vault has locked")
	})
}

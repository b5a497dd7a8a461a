package vaultclient_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/vault/vaultapi"
	"alcove/internal/privacy/vault/vaultclient"
)

func TestLifeOfAVault(t *testing.T) {
	ctx, b := t.Context(), newTab(t, store.NewMemory())
	b.ok(b.Check(ctx))
	b.is(vaultclient.None)
	b.refuses("locked", b.list)
	b.refuses("", func() error { return b.Create(ctx, "sévén 7") })
	b.ok(b.Create(ctx, password))
	b.refuses("exists", func() error { return b.Create(ctx, password) })
	b.ok(b.add("  Zebra crossing ", " exact\r\nvalue "))
	b.ok(b.add("apple tree", "hunter2"))
	b.holds("apple tree=hunter2,Zebra crossing= exact\r\nvalue ")
	for _, plain := range []string{"Zebra crossing", "hunter2", password} {
		if strings.Contains(b.stored(), plain) {
			t.Errorf("%q is stored in the clear", plain)
		}
	}

	b.Lock(ctx)
	b.is(vaultclient.Locked)
	b.refuses("locked", b.list)
	if b.hasKey() || b.Names() != nil || b.masks.Text("hunter2") != "[secret:apple tree]" {
		t.Error("locking should drop the key and the names, and keep the masks")
	}

	b = newTab(t, b.store)
	b.ok(b.Check(ctx))
	if b.is(vaultclient.Locked); len(b.requests) > 0 || len(b.announced) != 1 {
		t.Errorf("starting made the calls %v and announced %v", b.requests, b.announced)
	}
	b.refuses("password", func() error { return b.Unlock(ctx, "wrong horse") })
	b.ok(b.Unlock(ctx, password))
	_, err := b.Delete(ctx, "ZEBRA CROSSING")
	b.ok(err)
	b.refuses("password", func() error { return b.ChangePassword(ctx, "wrong horse", "battery staple") })
	b.refuses("", func() error { return b.ChangePassword(ctx, password, "short") })
	b.ok(b.ChangePassword(ctx, password, "battery staple"))
	b.refuses("password", func() error { return b.Unlock(ctx, password) })
	b.ok(b.Unlock(ctx, "battery staple"))
	b.holds("apple tree=hunter2")
	b.ok(b.Erase(ctx))
	if b.is(vaultclient.None); b.stored() != "" || b.hasKey() {
		t.Error("erasing left a record or a key")
	}
}

func TestBadSecrets(t *testing.T) {
	b := openTab(t, "Café", "hunter2")
	b.refuses("exists", func() error { return b.add(" CAFE\u0301", "other") })
	for _, bad := range [][2]string{
		{" ", "value"}, {"a\nb", "value"}, {strings.Repeat("n", 101), "value"},
		{"a", "abc"}, {"a", "     "}, {"a", strings.Repeat("v", 64<<10+1)},
	} {
		b.refuses("", func() error { return b.add(bad[0], bad[1]) })
	}
	b.holds("Café=hunter2")
}

func TestKeyGoesWithItsOrigin(t *testing.T) {
	ctx, b := t.Context(), openTab(t, "no host", "value")
	for _, name := range []string{"old", "new"} {
		_, err := b.Add(ctx, name, name+" key", "Models.example/v1", false)
		b.ok(err)
	}
	for origin, want := range map[string]string{"https://models.example": "new:new key", "http://models.example": ":", "https://models.example:8443": ":", "": ":"} {
		if name, value, err := b.KeyFor(ctx, origin); err != nil || name+":"+value != want {
			t.Errorf("%q has %q, %q, %v", origin, name, value, err)
		}
	}
}

func TestMethods(t *testing.T) {
	b := openTab(t)
	file, _ := json.Marshal(map[string]string{"text": openTab(t, "k", "theirs").stored(), "password": password})
	near, far := rpc.NewPipe()
	page := rpc.NewPeer(near, nil)
	go func() { _ = page.Serve(t.Context()) }()
	go func() { _ = rpc.NewPeer(far, b.Methods()).Serve(t.Context()) }()
	for _, step := range [][3]string{
		{"list", ``, `[]`},
		{"add", `{"name":"k","value":"first"}`, `[{"name":"k","host":"","updatedAt":1`},
		{"add", `{"name":"k","value":"first","host":"ftp://x"}`, `"data":{"cause":"address"}`},
		{"add", `{"name":"K","value":"second","host":"localhost:8080/v1","replace":true}`, `[{"name":"K","host":"http://localhost:8080","updatedAt":1`},
		{"reveal", `{"name":"k"}`, `{"value":"second"}`},
		{"export", ``, `{"name":"alcove-vault.json","text":"{\"v\":1,`},
		{"delete", `{"name":"other"}`, `no secret of that name`},
		{"delete", `{"name":"k"}`, `[]`},
		{"reveal", `{"name":"k"}`, `no secret of that name`},
		{"import", string(file), `{"added":["k"],"renamed":[]}`},
	} {
		var result any = new(json.RawMessage)
		if err := page.Call(t.Context(), "vault."+step[0], json.RawMessage(cmp.Or(step[1], "{}")), result, nil); err != nil {
			result = err
		}
		if got, _ := json.Marshal(result); !strings.Contains(string(got), step[2]) {
			t.Errorf("%s %s gave %s, want %s", step[0], step[1], got, step[2])
		}
	}
}

func TestImport(t *testing.T) {
	ctx, source := t.Context(), openTab(t, "same", "1111", "key", "2222", "key 2", "3333")
	source.ok(source.ChangePassword(ctx, password, "file's password"))
	source.Lock(ctx)
	_, file, err := source.Export(ctx)
	source.ok(err)
	importing := func(b *tab, text, password, want string) func() error {
		return func() error {
			report, err := b.Import(ctx, text, password)
			if got := fmt.Sprint(report); err == nil && got != want {
				t.Errorf("imported %s, want %s", got, want)
			}
			return err
		}
	}

	fresh := newTab(t, store.NewMemory())
	fresh.refuses("password", importing(fresh, file, password, ""))
	fresh.is(vaultclient.None)
	fresh.ok(importing(fresh, file, "file's password", "{[same key key 2] []}")())
	fresh.holds("key=2222,key 2=3333,same=1111")
	fresh.ok(fresh.Unlock(ctx, "file's password"))

	b := openTab(t, "Same", "1111", "KEY", "mine")
	for _, bad := range []string{"", "{}", file[:len(file)/2], file + strings.Repeat(" ", vaultapi.MaxRecord)} {
		b.refuses("damaged", importing(b, bad, "file's password", ""))
	}
	b.ok(importing(b, file, "file's password", "{[key 2] [{key key 3}]}")())
	b.holds("KEY=mine,key 2=3333,key 3=2222,Same=1111")
	before := b.stored()
	if b.ok(importing(b, file, "file's password", "{[] []}")()); b.stored() != before {
		t.Error("a second import changed the record")
	}
	b.Lock(ctx)
	b.refuses("locked", importing(b, file, "file's password", ""))
	b.ok(b.Unlock(ctx, password))
}

func TestUnreadableRecordIsLeftAlone(t *testing.T) {
	for record, cause := range map[string]string{"": "damaged", `{"v":1,"da`: "damaged", `{"v":2,"data":"later"}`: "newer"} {
		ctx, b := t.Context(), openTab(t)
		b.ok(b.store.Put(ctx, "vault", []byte(record)))
		b.refuses(cause, func() error { return b.add("a", "value") })
		b.ok(b.Check(ctx))
		b.is(vaultclient.Locked)
		b.refuses(cause, func() error { return b.Unlock(ctx, password) })
		b.refuses("exists", func() error { return b.Create(ctx, password) })
		if _, text, err := b.Export(ctx); err != nil || text != record {
			t.Errorf("exported %q, %v", text, err)
		}
		b.ok(b.Erase(ctx))
		b.is(vaultclient.None)
	}
}

type fillable struct {
	store.Store
	full bool
}

func (s *fillable) Put(ctx context.Context, key string, value []byte) error {
	if s.full {
		return store.ErrFull
	}
	return s.Store.Put(ctx, key, value)
}

func TestFullStoreChangesNothing(t *testing.T) {
	s := &fillable{Store: store.NewMemory(), full: true}
	ctx, b := t.Context(), newTab(t, s)
	b.refuses("", func() error { return b.Create(ctx, password) })
	b.is(vaultclient.None)
	s.full = false
	b.ok(errors.Join(b.Create(ctx, password), b.add("a", "kept")))
	s.full = true
	b.refuses("", func() error { return b.add("b", "lost") })
	b.refuses("", func() error { return b.ChangePassword(ctx, password, "battery staple") })
	b.holds("a=kept")
	if b.Lock(ctx); b.hasKey() {
		t.Error("a key outlived its failed request")
	}
	b.ok(b.Unlock(ctx, password))
}

func TestTwoTabs(t *testing.T) {
	ctx, first := t.Context(), openTab(t)
	second := newTab(t, first.store)
	second.ok(second.Unlock(ctx, password))
	var group sync.WaitGroup
	for i, b := range []*tab{first, second} {
		group.Go(func() {
			for n := range 20 {
				if err := b.add(fmt.Sprint(i, n), fmt.Sprint("value ", i, n)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	first.ok(first.add("last", "hunter2"))
	second.ok(second.Check(ctx))
	if len(second.Names()) != 41 || second.masks.Text("hunter2") != "[secret:last]" {
		t.Errorf("the other tab has %v", second.Names())
	}

	first.ok(first.ChangePassword(ctx, password, "battery staple"))
	second.refuses("locked", func() error { return second.add("late", "value") })
	second.is(vaultclient.Locked)
	second.ok(second.Erase(ctx))
	first.ok(first.Check(ctx))
	if first.is(vaultclient.None); first.hasKey() {
		t.Error("the key outlived the vault")
	}
}

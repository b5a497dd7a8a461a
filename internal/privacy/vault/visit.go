package vault

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"alcove/internal/privacy/vault/vaultapi"
)

// A password's length, in characters.
const (
	minPassword = 8
	maxPassword = 1000
)

// visit is a record while one request has it decrypted.
type visit struct {
	key     key
	record  record
	all     secrets
	newKey  bool
	changed bool
	reply   vaultapi.Reply
}

func unlock(text []byte, password, what string) (*visit, error) {
	r, err := parse(text, what)
	if err != nil {
		return nil, err
	}
	k, err := r.derive(password)
	if err != nil {
		return nil, err
	}
	all, err := k.open(r, what)
	return &visit{key: k, record: r, all: all, newKey: true, reply: vaultapi.Reply{Unseen: all}}, err
}

// adopt makes a file the vault.
func adopt(file []byte, password string) (*visit, error) {
	v, err := unlock(file, password, theFile)
	if err != nil {
		return nil, err
	}
	v.changed = true
	v.all, v.reply.Imported, err = secrets{}.merge(v.all)
	return v, err
}

// resume opens the stored record with a session's key.
func resume(current session, text []byte) (*visit, error) {
	r, err := parse(text, theVault)
	if err != nil {
		return nil, err
	}
	if !current.key.fits(r) {
		return nil, errReplaced
	}
	all, err := current.key.open(r, theVault)
	if err != nil {
		return nil, damaged(theVault, "it was altered without its key")
	}
	v := &visit{key: current.key, record: r, all: all}
	if !bytes.Equal(current.seen, r.Checksum) {
		v.reply.Unseen = slices.Clone(all)
	}
	return v, nil
}

func (v *visit) perform(request vaultapi.Request) error {
	switch request.Op {
	case vaultapi.Check, vaultapi.List:
		return nil
	case vaultapi.KeyFor:
		v.reply.Found = v.all.keyFor(request.Secret.Host)
		return nil
	case vaultapi.Reveal:
		return v.reveal(request.Secret.Name)
	case vaultapi.Add:
		return v.add(request.Secret, request.Replace)
	case vaultapi.Delete:
		return v.delete(request.Secret.Name)
	case vaultapi.Import:
		return v.merge(request.File, request.Password)
	case vaultapi.ChangePassword:
		if _, err := unlock(request.Record, request.Password, theVault); err != nil {
			return err
		}
		return v.setPassword(request.Next)
	}
	return fmt.Errorf("the vault has no operation %q", request.Op)
}

func (v *visit) reveal(name string) error {
	at, err := v.all.find(name)
	if err == nil {
		v.reply.Found = v.all[at]
	}
	return err
}

func (v *visit) add(secret vaultapi.Secret, replace bool) (err error) {
	if v.all, err = v.all.add(secret, replace); err == nil {
		v.changed, v.reply.Unseen = true, append(v.reply.Unseen, v.all[len(v.all)-1])
	}
	return err
}

func (v *visit) delete(name string) error {
	at, err := v.all.find(name)
	if err == nil {
		v.changed, v.all = true, slices.Delete(v.all, at, at+1)
	}
	return err
}

func (v *visit) merge(file []byte, password string) error {
	other, err := unlock(file, password, theFile)
	if err != nil {
		return err
	}
	before := len(v.all)
	v.all, v.reply.Imported, err = v.all.merge(other.all)
	v.changed, v.reply.Unseen = len(v.all) > before, append(v.reply.Unseen, v.all[before:]...)
	return err
}

func (v *visit) setPassword(password string) (err error) {
	if length := utf8.RuneCountInString(norm.NFC.String(password)); length < minPassword || length > maxPassword {
		return refuse("", "Choose a password of %d to %d characters. A few unrelated words make a good one.", minPassword, maxPassword)
	}
	v.newKey, v.changed = true, true
	v.key, err = newHeader().derive(password)
	return err
}

// finish completes the reply, with a new record if anything changed.
func (v *visit) finish() (err error) {
	v.reply.List = v.all.list()
	if !v.changed {
		return nil
	}
	if v.record, err = v.key.seal(v.all); err == nil {
		v.reply.Record, err = v.record.encode()
	}
	return err
}

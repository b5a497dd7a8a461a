package vault

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"alcove/internal/module"
	"alcove/internal/privacy/vault/vaultapi"
)

// A password's length, in characters.
const (
	minPassword = 8
	maxPassword = 1000
)

type none = module.None

// visit is one call's work on the stored record. Each call has a method here, which starts by decrypting it.
type visit struct {
	stored  []byte
	session *session // nil unless the caller has one

	opened
	newKey  bool
	changed bool
	reply   vaultapi.State
}

// opened is a record, decrypted.
type opened struct {
	key    key
	record record
	all    secrets
}

func unlock(text []byte, password, what string) (o opened, err error) {
	if o.record, err = parse(text, what); err != nil {
		return o, err
	}
	if o.key, err = o.record.derive(password); err != nil {
		return o, err
	}
	o.all, err = o.key.open(o.record, what)
	return o, err
}

// resume opens the stored record with the session's key.
func (v *visit) resume() (err error) {
	if v.session == nil {
		return errLocked
	}
	if v.record, err = parse(v.stored, theVault); err != nil {
		return err
	}
	if v.key = v.session.key; !v.key.fits(v.record) {
		return errReplaced
	}
	if v.all, err = v.key.open(v.record, theVault); err != nil {
		return damaged(theVault, "it was altered without its key")
	}
	if !bytes.Equal(v.session.seen, v.record.Checksum) {
		v.reply.Unseen = slices.Clone(v.all)
	}
	return nil
}

func (v *visit) create(password string) (none, error) {
	v.all = secrets{}
	return none{}, v.setPassword(password)
}

func (v *visit) unlock(password string) (_ none, err error) {
	v.opened, err = unlock(v.stored, password, theVault)
	v.newKey, v.reply.Unseen = true, v.all
	return none{}, err
}

// importFile merges a file into the vault. Where there is no vault, the file becomes it.
func (v *visit) importFile(file vaultapi.File) (imported vaultapi.Imported, err error) {
	if v.stored != nil {
		if err := v.resume(); err != nil {
			return imported, err
		}
	}
	other, err := unlock(file.Record, file.Password, theFile)
	if err != nil {
		return imported, err
	}
	if v.stored == nil {
		v.key, v.all, v.newKey = other.key, secrets{}, true
	}
	before := len(v.all)
	if v.all, imported, err = v.all.merge(other.all); err == nil {
		v.changed, v.reply.Unseen = v.newKey || len(v.all) > before, append(v.reply.Unseen, v.all[before:]...)
	}
	return imported, err
}

func (v *visit) keyFor(origin string) (vaultapi.Secret, error) {
	err := v.resume()
	return v.all.keyFor(origin), err
}

func (v *visit) find(name string) (int, error) {
	if err := v.resume(); err != nil {
		return 0, err
	}
	return v.all.find(name)
}

func (v *visit) reveal(name string) (secret vaultapi.Secret, err error) {
	at, err := v.find(name)
	if err == nil {
		secret = v.all[at]
	}
	return secret, err
}

func (v *visit) delete(name string) (none, error) {
	at, err := v.find(name)
	if err == nil {
		v.changed, v.all = true, slices.Delete(v.all, at, at+1)
	}
	return none{}, err
}

func (v *visit) add(addition vaultapi.Addition) (_ none, err error) {
	if err := v.resume(); err != nil {
		return none{}, err
	}
	if v.all, err = v.all.add(addition.Secret, addition.Replace); err == nil {
		v.changed, v.reply.Unseen = true, append(v.reply.Unseen, v.all[len(v.all)-1])
	}
	return none{}, err
}

func (v *visit) changePassword(passwords vaultapi.Passwords) (none, error) {
	if err := v.resume(); err != nil {
		return none{}, err
	}
	if _, err := unlock(v.stored, passwords.Current, theVault); err != nil {
		return none{}, err
	}
	return none{}, v.setPassword(passwords.Next)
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

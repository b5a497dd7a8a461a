package vault

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/vault/vaultapi"
)

const (
	maxSecrets = 1000
	maxName    = 100 // characters
	maxHost    = 300
	maxValue   = 64 << 10
	// maxContent is the size of all secrets as JSON. In base64 it must stay below vaultapi.MaxRecord.
	maxContent = 2 << 20
)

// secrets is a vault's content. No two names differ only in case.
type secrets []vaultapi.Secret

func tidy(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

// fold gives the form in which names are compared. Going through upper case joins letters with two lower ones.
func fold(name string) string { return strings.ToLower(strings.ToUpper(tidy(name))) }

func validate(secret vaultapi.Secret) error {
	switch {
	case tidy(secret.Name) == "":
		return refuse("", "Give the secret a name.")
	case utf8.RuneCountInString(secret.Name) > maxName || strings.ContainsFunc(secret.Name, unicode.IsControl):
		return refuse("", "A secret's name is one line of at most %d characters. Choose a shorter one.", maxName)
	case len(strings.TrimSpace(secret.Value)) < mask.Shortest:
		return refuse("", "A value needs at least %d characters, or masking it would garble ordinary text.", mask.Shortest)
	case len(secret.Value) > maxValue:
		return refuse("", "A value may have at most %d KB. Keep larger ones in an encrypted file.", maxValue>>10)
	case len(secret.Host) > maxHost:
		return refuse("", "That server's name is too long. Check the address.")
	}
	return nil
}

// sound reports whether the list keeps the rules that add keeps, which a file made elsewhere need not.
func (s secrets) sound() bool {
	return len(s) <= maxSecrets && len(s.values()) == len(s) &&
		!slices.ContainsFunc(s, func(secret vaultapi.Secret) bool { return validate(secret) != nil })
}

// values maps folded names to values.
func (s secrets) values() map[string]string {
	values := make(map[string]string, len(s))
	for _, secret := range s {
		values[fold(secret.Name)] = secret.Value
	}
	return values
}

func (s secrets) checkRoom() error {
	content, err := json.Marshal(s)
	if len(s) > maxSecrets || len(content) > maxContent {
		return refuse("", "The vault holds at most %d secrets and %d MB. Delete some first.", maxSecrets, maxContent>>20)
	}
	return err
}

func (s secrets) find(name string) (int, error) {
	folded := fold(name)
	if at := slices.IndexFunc(s, func(secret vaultapi.Secret) bool { return fold(secret.Name) == folded }); at >= 0 {
		return at, nil
	}
	return 0, refuse("", "The vault has no secret of that name. Choose one from its list.")
}

// list gives the secrets by name, without values.
func (s secrets) list() []vaultapi.Secret {
	list := append([]vaultapi.Secret{}, s...)
	for i := range list {
		list[i].Value = ""
	}
	slices.SortFunc(list, func(a, b vaultapi.Secret) int { return strings.Compare(fold(a.Name), fold(b.Name)) })
	return list
}

// keyFor gives the newest secret of an origin, and of two as new the one added last.
func (s secrets) keyFor(origin string) (found vaultapi.Secret) {
	for _, secret := range s {
		if origin != "" && secret.Host == origin && secret.UpdatedAt >= found.UpdatedAt {
			found = secret
		}
	}
	return found
}

// add puts the secret last.
func (s secrets) add(secret vaultapi.Secret, replace bool) (secrets, error) {
	secret.Name = tidy(secret.Name)
	if err := validate(secret); err != nil {
		return nil, err
	}
	if at, err := s.find(secret.Name); err == nil {
		if !replace {
			return nil, refuse(vaultapi.CauseExists, "There is a secret named %q already. Replace it, or choose another name.", s[at].Name)
		}
		s = slices.Delete(s, at, at+1)
	}
	s = append(s, secret)
	return s, s.checkRoom()
}

// merge appends the secrets that are not there yet. Merging the same ones again changes nothing.
func (s secrets) merge(incoming secrets) (secrets, vaultapi.Imported, error) {
	report := vaultapi.Imported{Added: []string{}, Renamed: []vaultapi.Renamed{}}
	values := s.values()
	keep := func(secret vaultapi.Secret) { s, values[fold(secret.Name)] = append(s, secret), secret.Value }
	// Free names go first, so that no numbered name takes one of them.
	for _, secret := range incoming {
		if values[fold(secret.Name)] == "" {
			keep(secret)
			report.Added = append(report.Added, secret.Name)
		}
	}
	for _, secret := range incoming {
		name := secret.Name
		for number := 2; values[fold(secret.Name)] != secret.Value; number++ {
			if secret.Name = numbered(name, number); values[fold(secret.Name)] == "" {
				keep(secret)
				report.Renamed = append(report.Renamed, vaultapi.Renamed{Name: name, As: secret.Name})
			}
		}
	}
	return s, report, s.checkRoom()
}

func numbered(name string, number int) string {
	letters, suffix := []rune(name), fmt.Sprintf(" %d", number)
	return string(letters[:min(len(letters), maxName-len(suffix))]) + suffix
}

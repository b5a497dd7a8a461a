package detect

import (
	"strings"
)

// kind is what a name says of its value. The later the kind, the less the value must look like a secret.
type kind int

const (
	ordinary kind = iota
	anyKey        // key, which also names a map's or a cache's
	token         // also a parser's or a currency's
	secret
	password
)

var (
	endings = []struct {
		word string
		kind kind
	}{
		{"password", password}, {"passwd", password}, {"passphrase", password}, {"passcode", password}, {"passwort", password},
		{"kennwort", password}, {"wachtwoord", password}, {"motdepasse", password}, {"contrasena", password},
		{"requirepass", password}, {"storepass", password}, {"keypass", password}, {"sshpass", password}, {"dbpass", password},
		{"rootpw", password}, {"bindpw", password}, {"masterauth", password},
		{"secret", secret}, {"apikey", secret}, {"secretkey", secret}, {"accesskey", token}, {"token", token},
	}
	lastWords = map[string]kind{
		"pwd": password, "senha": password, "passe": token, "psk": password, "pass": token, "pw": token, "auth": token, "authorization": token,
		"credential": token, "credentials": token, "cookie": token, "sessionid": token, "pat": anyKey, "sig": anyKey, "key": anyKey,
	}
	// keyKinds are the words before "key" that say what it is.
	keyKinds = map[string]kind{
		"api": secret, "secret": secret, "access": token, "private": token, "account": token, "auth": token, "signing": token,
		"encryption": token, "master": token, "app": token, "application": token, "client": token, "license": token, "licence": token,
		"subscription": token, "shared": token, "preshared": token, "service": token, "admin": token, "hmac": token, "jwt": token,
		"public": ordinary, "pub": ordinary, "publishable": ordinary, "cache": ordinary, "host": ordinary, "gpg": ordinary,
		"idempotency": ordinary, "primary": ordinary, "foreign": ordinary, "site": ordinary,
	}
	// qualifiers may follow the word that matters, as in PASSWORD_PROD.
	qualifiers = setOf("prod production dev test live staging local value plain base b64 base64 data old new admin root db")
	// accounts before "pass" make it a password, and not a pass of a compiler.
	accounts = setOf("db database mysql pg postgres redis mongo smtp mail email ftp ssh ldap admin root user auth login proxy default wifi become")
	// openTokens are no credentials.
	openTokens = setOf("page next continuation public key cancel cancellation sync")
)

// lastPairs rules out most words by their last two letters.
var lastPairs = func() (table [32 * 32]bool) {
	note := func(word string) { table[pairOf(strings.TrimRight(word, "0123456789"))] = true }
	for _, ending := range endings {
		note(ending.word)
	}
	for word := range lastWords {
		note(word)
	}
	note("şifre")
	for word := range qualifiers {
		note("_" + word)
	}
	return table
}()

func pairOf(word string) int {
	if len(word) < 2 {
		return 0
	}
	return int(word[len(word)-2]&31)<<5 | int(word[len(word)-1]&31)
}

// cutLastWord splits a name in snake, kebab or camel case, and drops a closing number.
func cutLastWord(name string) (rest, last string) {
	name = trimNumber(name)
	at := len(name)
	for at > 0 && isLower(name[at-1]) {
		at--
	}
	if at < len(name) && at > 0 && isUpper(name[at-1]) {
		at--
	} else if at == len(name) {
		for at > 0 && isUpper(name[at-1]) {
			at--
		}
	}
	return name[:at], strings.ToLower(name[at:])
}

func trimNumber(name string) string {
	for name != "" && !isLower(name[len(name)-1]) && !isUpper(name[len(name)-1]) {
		name = name[:len(name)-1]
	}
	return name
}

// kindOf judges a name by its last word: passwordField and TOKEN_URL hold no secret.
func kindOf(name string) kind {
	if len(name) > 100 || !lastPairs[pairOf(trimNumber(name))] {
		return ordinary
	}
	rest, last := cutLastWord(name)
	for qualifiers[last] || last == "b" {
		rest, last = cutLastWord(rest)
	}
	found := lastWords[last]
	for _, ending := range endings {
		if found == ordinary && strings.HasSuffix(last, ending.word) {
			found = ending.kind
		}
	}
	if found == ordinary {
		return ordinary
	}
	_, previous := cutLastWord(rest)
	switch known, ok := keyKinds[previous]; {
	case last == "key" && ok:
		return known
	case last == "key" && previous != "" && name == strings.ToUpper(name):
		return token
	case (last == "pass" || last == "pw") && accounts[previous]:
		return password
	case last == "token" && openTokens[previous]:
		return ordinary
	}
	return found
}

// foreignNames are words for a password that are not ASCII, from the first letter that is not.
var foreignNames = strings.Fields("пароль Пароль ПАРОЛЬ 密码 密碼 パスワード 비밀번호 şifre Şifre ña ło ösenord")

// foreignStems complete those of foreignNames that start in ASCII.
var foreignStems = map[string]string{"ña": "contrase", "ło": "has", "ösenord": "l"}

var foreignStarts = func() (table [256]bool) {
	for _, name := range foreignNames {
		table[name[0]] = true
	}
	return table
}()

func (s *scanner) foreignName(at int) {
	for _, name := range foreignNames {
		if !strings.HasPrefix(s.text[at:], name) {
			continue
		}
		if stem := foreignStems[name]; at >= len(stem) && hasPrefixFold(s.text[at-len(stem):], stem) {
			s.setting(at-len(stem), at+len(name), password)
		}
	}
}

// kindOfLabel is kindOf for a table's cell.
func kindOfLabel(label string) kind {
	if n := len(label); n < 2 || n > 60 || isDigit(label[0]) || isLower(label[n-1]) && isLower(label[n-2]) && !lastPairs[pairOf(label)] {
		return ordinary // as are nearly all cells
	}
	if label = strings.Trim(label, " \t*:\uFEFF"); len(label) > 40 || strings.Contains(label, "/") || strings.Count(label, " ") > 2 {
		return ordinary
	}
	if label != "" && (label[len(label)-1] >= 0x80 || strings.ContainsAny(label, "ñłöşŞ")) {
		for _, name := range foreignNames {
			if strings.HasSuffix(strings.ToLower(label), foreignStems[name]+name) {
				return password
			}
		}
		return ordinary
	}
	if strings.EqualFold(label, "mot de passe") {
		return password
	}
	return kindOf(label)
}

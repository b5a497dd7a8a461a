package vault

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"alcove/internal/privacy/vault/vaultapi"
)

// The password and the content of testdata/version1.json, which is never written again.
const samplePassword = "caf\u00e9 au lait"

var sampleSecrets = secrets{
	{Name: "Server key", Value: "sample-key-0123456789", Host: "https://models.example", UpdatedAt: 1_790_000_000_000},
	{Name: "Notiz für 鍵", Value: "line one\r\n\t<\"line two\"> 🔑\n", UpdatedAt: 1_790_000_001_000},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample() []byte { return must(os.ReadFile("testdata/version1.json")) }

func causeOf(err error) string {
	refusal, _ := errors.AsType[refusalError](err)
	return refusal.cause
}

func webCrypto(t *testing.T, action string, input []byte) []byte {
	t.Helper()
	node := exec.CommandContext(t.Context(), "node", "testdata/webcrypto.mjs", action, samplePassword)
	node.Stdin, node.Stderr = bytes.NewReader(input), t.Output()
	output, err := node.Output()
	if err != nil {
		t.Fatalf("node: %v", err)
	}
	return output
}

func TestVersion1OpensFromAnyKeyboard(t *testing.T) {
	for _, password := range []string{samplePassword, "cafe\u0301 au lait"} {
		if v, err := unlock(sample(), password, theVault); err != nil || !slices.Equal(v.all, sampleSecrets) {
			t.Errorf("with %+q: %v, %v", password, v, err)
		}
	}
	if _, err := unlock(sample(), "cafe au lait", theVault); causeOf(err) != vaultapi.CausePassword {
		t.Errorf("a wrong password gave %v", err)
	}
}

func TestWebCryptoOpensWhatGoWrote(t *testing.T) {
	r := must(must(newHeader().derive(samplePassword)).seal(sampleSecrets))
	var got plaintext
	if err := json.Unmarshal(webCrypto(t, "open", must(r.encode())), &got); err != nil || !slices.Equal(got.Secrets, sampleSecrets) {
		t.Errorf("got %v, %v", got, err)
	}
	if r.Iterations != 310_000 {
		t.Errorf("%d iterations", r.Iterations)
	}
}

func TestGoOpensWhatWebCryptoWrote(t *testing.T) {
	text := webCrypto(t, "seal", must(json.Marshal(plaintext{sampleSecrets})))
	if v, err := unlock(text, samplePassword, theFile); err != nil || !slices.Equal(v.all, sampleSecrets) {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestSealingGivesNothingAway(t *testing.T) {
	k := must(newHeader().derive(samplePassword))
	short, long := must(k.seal(secrets{{Name: "a", Value: "1234"}})), must(k.seal(sampleSecrets[:1]))
	if bytes.Equal(short.Nonce, long.Nonce) || bytes.Equal(k.header.Salt, newHeader().Salt) {
		t.Error("a nonce or a salt was used twice")
	}
	if len(short.Ciphertext) != len(long.Ciphertext) {
		t.Errorf("sizes %d and %d tell the secrets apart", len(short.Ciphertext), len(long.Ciphertext))
	}
}

func TestNoDamagePassesForAWrongPassword(t *testing.T) {
	text := bytes.TrimSpace(sample())
	whole := must(must(parse(text, theVault)).encode())
	for at := range text {
		if _, err := parse(text[:at], theVault); causeOf(err) != vaultapi.CauseDamaged {
			t.Fatalf("cut at %d: %v", at, err)
		}
		for bit := range 8 {
			flipped := bytes.Clone(text)
			flipped[at] ^= 1 << bit
			// A field's name may change case, and base64 has spare bits.
			if r, err := parse(flipped, theVault); err == nil && !bytes.Equal(must(r.encode()), whole) {
				t.Fatalf("bit %d of byte %d went unnoticed", bit, at)
			}
		}
	}
}

func TestParametersAreBoundedAndAuthenticated(t *testing.T) {
	k := must(unlock(sample(), samplePassword, theVault)).key
	for name, c := range map[string]struct {
		alter   func(*record)
		bounded bool
	}{
		"endless":      {func(r *record) { r.Iterations = 1 << 30 }, true},
		"weak":         {func(r *record) { r.Iterations = 1 }, true},
		"other KDF":    {func(r *record) { r.KDF = "MD5" }, true},
		"other cipher": {func(r *record) { r.Cipher = "none" }, true},
		"no salt":      {func(r *record) { r.Salt = nil }, true},
		"one more":     {func(r *record) { r.Iterations++ }, false},
		"other salt":   {func(r *record) { r.Salt[0]++ }, false},
		"other text":   {func(r *record) { r.Ciphertext[0]++ }, false},
	} {
		r := must(parse(sample(), theFile))
		c.alter(&r)
		r.Checksum = r.sum()
		if _, err := parse(must(r.encode()), theFile); (causeOf(err) == vaultapi.CauseDamaged) != c.bounded {
			t.Errorf("%s: parsing gave %v", name, err)
		}
		if _, err := k.open(r, theFile); err == nil {
			t.Errorf("%s: the right key still opens it", name)
		}
	}
}

func TestUnsoundContentIsDamage(t *testing.T) {
	k := must(newHeader().derive(samplePassword))
	for _, all := range []secrets{
		{{Name: "a", Value: "1234"}, {Name: "A", Value: "5678"}},
		{{Name: " ", Value: "1234"}},
		{{Name: "a"}},
		{{Name: "a", Value: strings.Repeat("x", maxValue+1)}},
	} {
		if _, err := k.open(must(k.seal(all)), theFile); causeOf(err) != vaultapi.CauseDamaged {
			t.Errorf("%.40v gave %v", all, err)
		}
	}
}

func FuzzRecord(f *testing.F) {
	k := must(unlock(sample(), samplePassword, theVault)).key
	for _, seed := range []string{string(sample()), "", "null", `{"v":1,"data":null}`, `{"v":2,"data":[]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		r, err := parse(text, theFile)
		if cause := causeOf(err); err != nil && cause != vaultapi.CauseDamaged && cause != vaultapi.CauseNewer {
			t.Fatalf("refused with %v", err)
		}
		// Anyone can mend the checksum, so go on to what lies behind it.
		r.Checksum = r.sum()
		if r, err = parse(must(r.encode()), theFile); err != nil {
			return
		}
		if all, err := k.open(r, theFile); err == nil && !slices.Equal(all, sampleSecrets) {
			t.Fatalf("opened as %v", all)
		}
	})
}

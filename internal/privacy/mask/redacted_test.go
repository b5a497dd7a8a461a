package mask_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"alcove/internal/privacy/mask"
)

func TestRestoringARedactedFileGivesTheFileBack(t *testing.T) {
	pieces := []string{
		"password=Qx7-one\n", "password: Qx7-two\r\n", "a://b:Qx7-three@c ", "Qx7-vault\nsecond line", "UXg3LXZhdWx0", "[secret:Vault] ",
		"[secret:#123456]\n", "é\xff\n", "plain\n",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var set mask.Set
		set.Add("Vault", "Qx7-vault\nsecond line")
		var file []byte
		for range random.IntN(8) {
			file = append(append(file, pieces[random.IntN(len(pieces))]...), '\n')
		}
		shown := set.File("a.ini", file, false)
		if bytes.Contains(shown, []byte("Qx7")) || bytes.Count(shown, []byte("\n")) != bytes.Count(file, []byte("\n")) {
			t.Fatalf("%q is shown as %q", file, shown)
		}
		if back, lost := set.Redact("a.ini", file, false).Restore(shown); !bytes.Equal(back, file) || lost != nil {
			t.Fatalf("%q came back as %q, without %q", file, back, lost)
		}
	}
}

func TestUTF16WithoutAMarkIsRedacted(t *testing.T) {
	for _, file := range []string{"\x00" + strings.Join(strings.Split("pwd=Qx7-one", ""), "\x00"), strings.Join(strings.Split("pwd=Qx7-one", ""), "\x00") + "\x00"} {
		if shown := strings.ReplaceAll(string(new(mask.Set).File("a.ini", []byte(file), false)), "\x00", ""); !strings.HasPrefix(shown, "pwd=[secret:#") {
			t.Errorf("%q is shown as %q", file, shown)
		}
	}
}

func TestAModuleScreensAsTheCoreDoes(t *testing.T) {
	var core, module mask.Set
	core.Add("Vault", "in the vault")
	core.Screen("a.ini", "password=Qx7-found-once")
	message, err := json.Marshal(&core)
	if err != nil || json.Unmarshal(message, &module) != nil || bytes.Contains(message, []byte("Qx7")) {
		t.Fatal(err, string(message))
	}
	const text = "in the vault, Qx7-found-once"
	if got := module.Screen("", text); got != core.Screen("", text) || !strings.HasPrefix(got, "[secret:Vault], [secret:#") {
		t.Errorf("got %q", got)
	}
}

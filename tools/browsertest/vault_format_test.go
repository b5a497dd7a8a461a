package browsertest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"alcove/tools/tab"
)

// The module is other machine code than the native tests run, with the browser's randomness.
func TestVaultModuleKeepsTheFormat(t *testing.T) {
	const testdata, next = "../../internal/privacy/vault/testdata/", "battery staple"
	sample, err := os.ReadFile(testdata + "version1.json")
	must(t, err)
	p := openApp(t, tab.Options{})
	call := func(method string, params map[string]string) string {
		return "alcove.call(" + tab.Quote(method) + ", " + tab.Quote(params) + ")"
	}
	p.run(call("vault.import", map[string]string{"text": string(sample), "password": "cafe\u0301 au lait"}))
	p.run(call("vault.add", map[string]string{"name": "new", "value": "from the tab"}))
	p.run(call("vault.changePassword", map[string]string{"password": "caf\u00e9 au lait", "next": next}))
	p.run(call("vault.lock", nil))
	p.run(call("vault.unlock", map[string]string{"password": next}))

	node := exec.CommandContext(t.Context(), "node", testdata+"webcrypto.mjs", "open", next)
	node.Stdin = strings.NewReader(eval[string](p, call("vault.export", nil)+".then((file) => file.text)"))
	plain, err := node.CombinedOutput()
	if err != nil || !strings.Contains(string(plain), "sample-key-0123456789") || !strings.Contains(string(plain), "from the tab") {
		t.Errorf("WebCrypto read %s, %v", plain, err)
	}
}

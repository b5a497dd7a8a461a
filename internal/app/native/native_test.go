package native

import (
	"os"
	"testing"
)

func TestEveryModuleOfTheTabIsListed(t *testing.T) {
	programs, err := os.ReadDir("../../../wasm")
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range programs {
		if name := program.Name(); name != "core" && Modules.Shared[name] == nil && Modules.Private[name] == nil {
			t.Errorf("Modules needs a line for wasm/%s", name)
		}
	}
}

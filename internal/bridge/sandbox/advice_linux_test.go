package sandbox

import (
	"strings"
	"testing"
)

func TestUbuntuIsToldOfItsProfile(t *testing.T) {
	for restriction, want := range map[string]bool{"1\n": true, "0\n": false, "": false} {
		if advice := namespaceAdvice(restriction); strings.Contains(advice, "bwrap-userns-restrict") != want {
			t.Errorf("%q gave %s", restriction, advice)
		}
	}
}

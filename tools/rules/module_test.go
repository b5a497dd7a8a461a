package rules

import (
	"strings"
	"testing"
)

func TestModuleImportsNoSubject(t *testing.T) {
	for pkg := range strings.FieldsSeq(goOutput(t, nil, "list", "-f", `{{join .Imports " "}}`, "./internal/module/...")) {
		if within(pkg, "alcove") && pkg != "alcove/internal/workspace" {
			t.Errorf("internal/module imports %s", pkg)
		}
	}
}

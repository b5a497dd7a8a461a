package text

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
)

// maxGoSize bounds the Go files that are checked, since a syntax tree is many times the size of its source.
const maxGoSize = 4 << 20

// maxScriptSize does the same for JavaScript and TypeScript, where a larger file is a bundle.
const maxScriptSize = 1 << 20

// Dialect is a language of JavaScript's family.
type Dialect string

// JavaScript includes JSX.
const (
	JavaScript Dialect = "JavaScript"
	TypeScript Dialect = "TypeScript"
	TSX        Dialect = "TSX"
)

var dialects = map[string]Dialect{
	".js": JavaScript, ".mjs": JavaScript, ".cjs": JavaScript, ".jsx": JavaScript, ".ts": TypeScript, ".mts": TypeScript, ".cts": TypeScript, ".tsx": TSX,
}

// Parsers find the first fault in the languages whose parsers are too large for the core.
type Parsers struct {
	Go     func(source []byte) Fault
	Script func(dialect Dialect, source []byte) Fault
}

// Fault is the first syntax error in a file. The zero value is none.
type Fault struct {
	Offset int
	Reason string
}

// Broke reports the line and reason if a JSON, Go, JavaScript or TypeScript file parsed before and no longer does.
func Broke(name string, before, after []byte, parse Parsers) error {
	switch extension := strings.ToLower(path.Ext(name)); {
	case extension == ".json":
		return broke("JSON", checkJSON, before, after)
	case extension == ".go" && max(len(before), len(after)) <= maxGoSize:
		return broke("Go", parse.Go, before, after)
	// In a file of declarations, other rules hold.
	case dialects[extension] != "" && max(len(before), len(after)) <= maxScriptSize && !strings.HasSuffix(name, ".d"+extension):
		return broke(string(dialects[extension]), func(source []byte) Fault { return parse.Script(dialects[extension], source) }, before, after)
	}
	return nil
}

func broke(language string, check func([]byte) Fault, before, after []byte) error {
	fault := func(raw []byte) error {
		d, err := Decode(raw)
		if err != nil {
			return err
		}
		if found := check(d.data); found.Reason != "" {
			reason, _ := Clip(shown(found.Reason), 200)
			return fmt.Errorf("line %d: %s", d.lineAt(max(0, min(found.Offset, len(d.text)-1))), reason)
		}
		return nil
	}
	state := "no longer"
	if len(before) == 0 {
		state = "not"
	}
	if err := fault(after); err != nil && fault(before) == nil {
		return fmt.Errorf("the file is %s valid %s: %w", state, language, err)
	}
	return nil
}

func checkJSON(source []byte) Fault {
	if json.Valid(source) {
		return Fault{}
	}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(source, new(json.RawMessage))); ok {
		return Fault{int(fault.Offset) - 1, fault.Error()}
	}
	return Fault{}
}

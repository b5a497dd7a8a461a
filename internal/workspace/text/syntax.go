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

// Fault is the first syntax error in a file. The zero value is none.
type Fault struct {
	Offset int
	Reason string
}

// Broke reports the line and reason if a .json file, or a .go file of up to 4 MB, parsed before and no longer does.
func Broke(name string, before, after []byte, checkGo func(source []byte) Fault) error {
	switch extension := strings.ToLower(path.Ext(name)); {
	case extension == ".json":
		return broke("JSON", checkJSON, before, after)
	case extension == ".go" && max(len(before), len(after)) <= maxGoSize:
		return broke("Go", checkGo, before, after)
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
	if err := fault(after); err != nil && fault(before) == nil {
		return fmt.Errorf("the file is no longer valid %s: %w", language, err)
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

package text

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strings"
)

// maxGoSize bounds the Go files that are checked, since a syntax tree is many times the size of its source.
const maxGoSize = 4 << 20

// A syntaxCheck gives the offset and reason of the first fault, or "" for a reason if there is none.
type syntaxCheck func(source []byte) (offset int, reason string)

// Broke reports the line and reason if a .json file, or a .go file of up to 4 MB, parsed before and no longer does.
func Broke(name string, before, after []byte) error {
	switch extension := strings.ToLower(path.Ext(name)); {
	case extension == ".json":
		return broke("JSON", checkJSON, before, after)
	case extension == ".go" && max(len(before), len(after)) <= maxGoSize:
		return broke("Go", checkGo, before, after)
	}
	return nil
}

func broke(language string, check syntaxCheck, before, after []byte) error {
	fault := func(raw []byte) error {
		d, err := Decode(raw)
		if err != nil {
			return err
		}
		if offset, reason := check(d.data); reason != "" {
			reason, _ = Clip(shown(reason), 200)
			return fmt.Errorf("line %d: %s", d.lineAt(max(0, min(offset, len(d.text)-1))), reason)
		}
		return nil
	}
	if err := fault(after); err != nil && fault(before) == nil {
		return fmt.Errorf("the file is no longer valid %s: %w", language, err)
	}
	return nil
}

func checkJSON(source []byte) (int, string) {
	if json.Valid(source) {
		return 0, ""
	}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(source, new(json.RawMessage))); ok {
		return int(fault.Offset) - 1, fault.Error()
	}
	return 0, ""
}

func checkGo(source []byte) (int, string) {
	_, err := parser.ParseFile(token.NewFileSet(), "", string(source), parser.SkipObjectResolution)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return faults[0].Pos.Offset, faults[0].Msg
	}
	return 0, ""
}

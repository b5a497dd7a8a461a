package app

import (
	"reflect"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/platform/rpc"
)

// Protocol gives every method, with the types of its parameters and result, and the type of every event's payload.
// It starts no core. The page's types are generated from it, and docs/protocol.md is checked against it.
func Protocol() (methods rpc.Methods, events map[string]reflect.Type) {
	return new(App).methods(), map[string]reflect.Type{
		"status":      reflect.TypeFor[State](),
		"delta":       reflect.TypeFor[agent.Delta](),
		"entry":       reflect.TypeFor[transcript.Entry](),
		"files":       reflect.TypeFor[FilesChanged](),
		"output":      reflect.TypeFor[CommandOutput](),
		"ledger":      reflect.TypeFor[struct{}](),
		"automations": reflect.TypeFor[struct{}](),
		"reminder":    reflect.TypeFor[automation.Notice](),
	}
}

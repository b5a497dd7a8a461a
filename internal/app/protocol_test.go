package app_test

import (
	"reflect"
	"testing"

	"alcove/internal/app"
	"alcove/internal/app/events"
)

// The page's types take their names from ours, and say nothing of a value that may be anything.
func TestTheProtocolHasOnlyNamedTypes(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var check func(where string, one reflect.Type)
	check = func(where string, one reflect.Type) {
		if seen[one] {
			return
		}
		switch seen[one] = true; one.Kind() {
		case reflect.Interface:
			t.Errorf("%s may hold anything", where)
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(where, one.Elem())
		case reflect.Struct:
			if one.Name() == "" && one.NumField() > 0 {
				t.Errorf("%s has a type without a name", where)
			}
			for field := range one.Fields() {
				if field.IsExported() && field.Tag.Get("json") != "-" {
					check(where+" "+field.Name, field.Type)
				}
			}
		}
	}
	methods, payloads := app.Protocol()
	for name, method := range methods {
		check(name, method.Params)
		check(name, method.Result)
	}
	for name, payload := range payloads {
		check(name, payload)
	}
	if !seen[reflect.TypeFor[events.State]()] {
		t.Error("the state was not among the types")
	}
}

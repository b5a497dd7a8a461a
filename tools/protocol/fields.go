package main

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"

	"alcove/internal/app/files"
)

// opaque gives the TypeScript for the types whose Go form says nothing of what the page sees.
var opaque = map[reflect.Type]string{
	reflect.TypeFor[files.Bytes]():     "Blob",
	reflect.TypeFor[json.RawMessage](): "any",
	reflect.TypeFor[[]byte]():          "string",
}

// field is a member of a JSON object.
type field struct {
	reflect.StructField
	owner    reflect.Type
	key      string
	optional bool
}

// fieldsOf lists what encoding/json writes of a struct, with the fields of embedded structs in their place.
func fieldsOf(owner reflect.Type) (fields []field) {
	for one := range owner.Fields() {
		key, options, _ := strings.Cut(one.Tag.Get("json"), ",")
		switch {
		case one.Anonymous && key == "":
			fields = append(fields, fieldsOf(one.Type)...)
		case one.IsExported() && key != "-":
			fields = append(fields, field{one, owner, cmp.Or(key, one.Name), strings.Contains(options, "omit")})
		}
	}
	return fields
}

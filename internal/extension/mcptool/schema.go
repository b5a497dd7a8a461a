package mcptool

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"alcove/internal/workspace/text"
)

// maxDepth is how far nested values are described, which also ends a schema that refers to itself.
const maxDepth = 3

// schema is a JSON Schema as a server sent it. Nothing about its form is relied on.
type schema struct{ keys, root map[string]any }

func newSchema(value any) schema {
	keys, _ := value.(map[string]any)
	return schema{keys, keys}.child(keys)
}

// child looks through a reference, and through "this or null", which is how optional arguments are often written.
func (s schema) child(value any) schema {
	keys, _ := value.(map[string]any)
	inner := schema{keys, s.root}
	for range maxDepth {
		target := inner.target()
		if target == nil {
			break
		}
		description := cmp.Or(inner.text("description"), schema{keys: target}.text("description"))
		inner.keys = maps.Clone(target)
		inner.keys["description"] = description
	}
	return inner
}

func (s schema) target() map[string]any {
	if path, ok := strings.CutPrefix(s.text("$ref"), "#/"); ok {
		at := s.root
		for step := range strings.SplitSeq(path, "/") {
			at, _ = at[step].(map[string]any)
		}
		return at
	}
	if options := s.options(); len(options) == 1 && s.keys["type"] == nil {
		return options[0]
	}
	return nil
}

func (s schema) options() (options []map[string]any) {
	for _, value := range slices.Concat(s.list("anyOf"), s.list("oneOf"), s.list("allOf")) {
		if keys, ok := value.(map[string]any); ok && keys["type"] != "null" {
			options = append(options, keys)
		}
	}
	return options
}

func (s schema) text(key string) string {
	value, _ := s.keys[key].(string)
	return value
}

func (s schema) list(key string) []any {
	value, _ := s.keys[key].([]any)
	return value
}

// strings gives the members of a list that are strings.
func (s schema) strings(key string) (values []string) {
	for _, value := range s.list(key) {
		if text, ok := value.(string); ok {
			values = append(values, text)
		}
	}
	return values
}

// kind is the one type that a value may have besides null, or "".
func (s schema) kind() string {
	if kinds := slices.DeleteFunc(s.strings("type"), func(kind string) bool { return kind == "null" }); len(kinds) == 1 {
		return kinds[0]
	}
	if s.keys["type"] == nil && len(s.strings("enum")) > 0 && len(s.strings("enum")) == len(s.list("enum")) {
		return "string"
	}
	return s.text("type")
}

type property struct {
	name     string
	required bool
	schema
}

// properties puts the required ones first, in their order. The order of the others is lost in decoding.
func (s schema) properties() (all []property) {
	listed, _ := s.keys["properties"].(map[string]any)
	required, seen := s.strings("required"), map[string]bool{}
	for i, name := range slices.Concat(required, slices.Sorted(maps.Keys(listed))) {
		if !seen[name] {
			all = append(all, property{name, i < len(required), s.child(listed[name])})
		}
		seen[name] = true
	}
	return all
}

// outline shows the form of a value in far fewer tokens than its schema: [{"path": string, "line"?: integer}].
func (s schema) outline(depth int) string {
	const widest = 12
	var parts []string
	switch properties := s.properties(); {
	case len(s.list("enum")) > 0:
		for _, choice := range s.list("enum") {
			parts = append(parts, text.JSON(choice))
		}
		return strings.Join(parts, "|")
	case depth < maxDepth && s.kind() == "array":
		return "[" + s.child(s.keys["items"]).outline(depth+1) + "]"
	case depth < maxDepth && len(properties) > 0:
		for _, one := range properties[:min(len(properties), widest)] {
			mark := "?: "
			if one.required {
				mark = ": "
			}
			parts = append(parts, text.JSON(one.name)+mark+one.outline(depth+1))
		}
		if len(properties) > widest {
			parts = append(parts, "…")
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return cmp.Or(s.kind(), "any")
}

// Package mcptool puts an MCP server's tools in the flat form that small models can call, and turns calls and results
// back. It does without the SDK, which needs net/http, so that the tab can use it too.
package mcptool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/llm"
	"alcove/internal/workspace/text"
)

// Every tool is described in every request, and small models have small windows.
const (
	maxDescription      = 300
	maxParamDescription = 120
	maxOutline          = 300
	maxChoices          = 32
	maxParams           = 64
)

// Listed is a tool as its server describes it.
type Listed struct {
	Name, Title, Description string
	InputSchema              any
}

// Flat is a server's tool as a model sees it, with what it takes to turn a call back.
type Flat struct {
	bridgeapi.Tool
	Original   string
	properties map[string]property
}

// Flatten names the tool after its server, with a name that is not yet taken.
func Flatten(server string, tool Listed, taken Names) (Flat, error) {
	properties := newSchema(tool.InputSchema).properties()
	if len(properties) > maxParams {
		return Flat{}, fmt.Errorf("its tool %.60q has more than %d arguments", tool.Name, maxParams)
	}
	flat := Flat{Original: tool.Name, properties: map[string]property{}}
	flat.Name, flat.Server = taken.claim(server+"_"+tool.Name), server
	flat.Description = Shorten(cmp.Or(tool.Description, tool.Title, tool.Name), maxDescription)
	paramNames := Names{}
	for _, one := range properties {
		param := one.param(paramNames.claim(one.name))
		flat.Params, flat.properties[param.Name] = append(flat.Params, param), one
	}
	return flat, nil
}

func (p property) param(name string) llm.Param {
	param := llm.Param{Name: name, Type: llm.String, Required: p.required, Description: Shorten(p.text("description"), maxParamDescription)}
	kind, choices := p.kind(), p.strings("enum")
	switch {
	case kind == "string" && len(choices) <= maxChoices:
		param.Enum = choices
	case kind == "string":
		param.Description += " One of: " + Shorten(strings.Join(choices, ", "), maxOutline)
	case kind == "boolean":
		param.Type = llm.Boolean
	case kind == "integer" && p.text("format") != "int64" && len(p.list("enum")) == 0: // an llm.Integer has 32 bits
		param.Type = llm.Integer
	default:
		param.Description += " As JSON: " + Shorten(p.outline(0), maxOutline)
	}
	param.Description = strings.TrimSpace(param.Description)
	return param
}

// Shorten gives one line, ended at a sentence if that keeps at least half of what fits.
func Shorten(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= limit {
		return text
	}
	if end := strings.LastIndex(text[:limit], ". "); end >= limit/2 {
		return text[:end+1]
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

// Restore gives arguments their own names and types again. Values stay raw, so large numbers keep their digits.
func (t Flat) Restore(flat json.RawMessage) (map[string]json.RawMessage, error) {
	var given map[string]json.RawMessage
	if len(flat) > 0 && json.Unmarshal(flat, &given) != nil {
		return nil, errors.New("the arguments must be a JSON object")
	}
	args := map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		one, known := t.properties[name]
		if !known {
			args[name] = given[name] // the server knows best whether it takes more
			continue
		}
		value, fits := one.parse(given[name])
		switch {
		case !one.required && (string(value) == "null" || string(value) == `""` && one.kind() != "string"):
		case !fits:
			return nil, fmt.Errorf("%s must be JSON of the form %s", name, Shorten(one.outline(0), maxOutline))
		default:
			args[one.name] = value
		}
	}
	return args, nil
}

// parse turns text into the value that it spells. One item stands for a list of it.
func (s schema) parse(value json.RawMessage) (parsed json.RawMessage, fits bool) {
	if s.kind() != "array" {
		return s.parseOne(value)
	}
	if list, fits := s.parseOne(value); fits || string(list) == `""` || string(list) == "null" {
		return list, fits
	}
	item, fits := s.child(s.keys["items"]).parseOne(value)
	// A list with a mistake in it must not pass for one string.
	return json.RawMessage("[" + string(item) + "]"), fits && !strings.HasPrefix(string(item), `"[`)
}

func (s schema) parseOne(value json.RawMessage) (parsed json.RawMessage, fits bool) {
	var inner string
	isText, kind := value[0] == '"' && json.Unmarshal(value, &inner) == nil, s.kind()
	switch {
	case kind == "string" && (isText || string(value) == "null"):
		return value, true
	case kind == "string":
		return json.RawMessage(text.JSON(string(value))), true
	case isText:
		plain, err := hujson.Standardize([]byte(inner + "\n"))
		if spelled := strings.TrimSpace(string(plain)); err == nil && s.takes(spelled) {
			value = json.RawMessage(spelled)
		}
	}
	starts, known := firstBytes[kind]
	return value, !known || strings.Contains(starts, string(value[:1]))
}

// firstBytes tells JSON types apart.
var firstBytes = map[string]string{"array": "[", "object": "{", "boolean": "tf", "number": "-0123456789", "integer": "-0123456789"}

// takes reports whether a choice of types has room for a value. Where it has none, "12" is meant as text.
func (s schema) takes(value string) bool {
	kinds := s.strings("type")
	for _, option := range s.options() {
		kinds = append(kinds, s.child(option).kind())
	}
	return !slices.Contains(kinds, "string") || slices.ContainsFunc(kinds, func(kind string) bool {
		return kind == "" || strings.Contains(firstBytes[kind], value[:1])
	})
}

package llm

import (
	"encoding/json"
	"strings"

	"alcove/internal/platform/xslices"
)

// schema is the JSON Schema of the form, or of an object with a call's name and arguments.
func (c Constraint) schema() (json.RawMessage, error) {
	if c.Form != nil {
		return c.Form.schema(), nil
	}
	choices := xslices.Map(c.Calls, CallShape.schema)
	switch len(choices) {
	case 0:
		return nil, errNoReply
	case 1:
		return json.RawMessage(choices[0]), nil
	}
	return json.RawMessage(`{"anyOf":[` + strings.Join(choices, ",") + "]}"), nil
}

func (s CallShape) schema() string {
	params := xslices.Map(s.Args, func(arg ArgShape) Param {
		return Param{Name: arg.Name, Type: arg.Type, Required: arg.Required, Enum: arg.Enum}
	})
	args, _ := encodeJSON(schemaOf(ToolSpec{Params: params})) // strings always encode
	return `{"type":"object","properties":{"name":{"type":"string","enum":[` + jsonString(s.Name) +
		`]},"arguments":` + string(args) + `},"required":["name","arguments"]}`
}

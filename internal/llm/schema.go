package llm

// objectSchema is the JSON Schema of a tool's arguments.
type objectSchema struct {
	Type       string     `json:"type"`
	Properties properties `json:"properties"`
	Required   []string   `json:"required,omitempty"`
}

// properties keeps the tool's order, which a map would lose: models write arguments as they are listed.
type properties []Param

func schemaOf(spec ToolSpec) objectSchema {
	schema := objectSchema{Type: "object", Properties: spec.Params}
	for _, param := range spec.Params {
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}

func (p properties) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, param := range p {
		value, err := encodeJSON(struct {
			Type        Type     `json:"type"`
			Description string   `json:"description,omitempty"`
			Enum        []string `json:"enum,omitempty"`
		}{param.Type, param.Description, param.Enum})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, jsonString(param.Name)+":"...), value...)
	}
	return append(out, '}'), nil
}

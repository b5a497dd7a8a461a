package llm

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// A schema has to spell out every run of lines, and Ollama compiles it anew for each request.
const (
	maxRunLines = 4
	maxRunBytes = 16 << 10 // in one schema; past it, an argument is a free string
)

// schema is the JSON Schema of Words and Calls: a string, or an object of name and arguments.
func (c Constraint) schema() (json.RawMessage, error) {
	if c.Form != nil {
		return c.Form.schema(), nil
	}
	var choices []string
	if len(c.Words) > 0 {
		words, _ := encodeJSON(c.Words) // strings always encode
		choices = append(choices, `{"type":"string","enum":`+string(words)+"}")
	}
	room := maxRunBytes
	for _, shape := range c.Calls {
		if params, possible := shape.params(&room); possible {
			args, _ := encodeJSON(schemaOf(ToolSpec{Params: params}))
			choices = append(choices, `{"type":"object","properties":{"name":{"type":"string","enum":[`+jsonString(shape.Name)+
				`]},"arguments":`+string(args)+`},"required":["name","arguments"]}`)
		}
	}
	switch len(choices) {
	case 0:
		return nil, errors.New("the constraint allows no reply")
	case 1:
		return json.RawMessage(choices[0]), nil
	}
	return json.RawMessage(`{"anyOf":[` + strings.Join(choices, ",") + "]}"), nil
}

// params turns Lines into an Enum while there is room. A shape is impossible if a required argument has no value to take.
func (s CallShape) params(room *int) (params []Param, possible bool) {
	for _, arg := range s.Args {
		param := Param{Name: arg.Name, Type: arg.Type, Required: arg.Required, Enum: arg.Enum}
		if len(arg.Lines) > 0 {
			runs, size := shortRuns(arg.Lines, *room)
			switch {
			case size > *room:
				param.Enum = nil
			case len(runs)+len(arg.Enum) > 0:
				param.Enum = slices.Concat(arg.Enum, runs)
				*room -= size
			case arg.Required:
				return nil, false
			default:
				continue
			}
		}
		params = append(params, param)
	}
	return params, true
}

// shortRuns lists runs of lines with and without their first indentation. It gives up once size passes room.
func shortRuns(passages [][]string, room int) (runs []string, size int) {
	listed := map[string]bool{}
	for _, lines := range passages {
		for first, line := range lines {
			if strings.TrimSpace(line) == "" {
				continue
			}
			for end := first + 1; end <= min(first+maxRunLines, len(lines)); end++ {
				whole := strings.Join(lines[first:end], "\n")
				for _, run := range []string{whole, strings.TrimLeft(whole, " \t")} {
					if !listed[run] {
						listed[run], runs, size = true, append(runs, run), size+len(run)
					}
				}
				if size > room {
					return nil, size
				}
			}
		}
	}
	return runs, size
}

package guide

import (
	"encoding/json"

	"alcove/internal/llm"
)

// cannot is the way out of a forced call.
var cannot = llm.ToolSpec{
	Name:        "cannot",
	Description: "only if the request is impossible",
	Params:      []llm.Param{{Name: "reason", Type: llm.String, Required: true}},
}

// constraint allows only well-formed calls, and prose too unless a call is forced.
func (g *Guide) constraint(forced bool) *llm.Constraint {
	constraint := &llm.Constraint{Prose: !forced}
	for _, one := range g.tools {
		constraint.Calls = append(constraint.Calls, shapeOf(one.ToolSpec))
	}
	if forced {
		constraint.Calls = append(constraint.Calls, shapeOf(cannot))
	}
	return constraint
}

func shapeOf(spec llm.ToolSpec) llm.CallShape {
	shape := llm.CallShape{Name: spec.Name}
	for _, param := range spec.Params {
		shape.Args = append(shape.Args, llm.ArgShape{Param: param})
	}
	return shape
}

// declineAsText makes the reason in a call of cannot the model's answer.
func (g *Guide) declineAsText(reply llm.Reply) llm.Reply {
	var args struct{ Reason string }
	if len(reply.Calls) == 1 && reply.Calls[0].Name == cannot.Name && json.Unmarshal(reply.Calls[0].Args, &args) == nil {
		reply.Text, reply.Calls, g.declined = args.Reason, nil, true
	}
	return reply
}

package guide

import (
	"errors"

	"alcove/internal/tool"
)

// maxObjections keeps a check that is wrong about a change from blocking it for good.
const maxObjections = 3

// Vet sends a guided model's change back, before it is made, when it is plainly not what was meant.
// A small model rarely repairs damage once it is done.
func (g *Guide) Vet(plan tool.Plan) error {
	if !g.on || g.objections == maxObjections {
		return nil
	}
	objection := g.objection(plan)
	if objection == "" {
		return nil
	}
	g.objections++
	return errors.New("Not done: " + objection)
}

func (g *Guide) objection(plan tool.Plan) string {
	if plan.Flaw != "" {
		return "with this change " + plan.Flaw + ". Try again."
	}
	return ""
}

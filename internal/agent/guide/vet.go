package guide

import (
	"fmt"

	"alcove/internal/tool"
)

// maxObjections keeps a change that must break a file, on the way to the next, from being blocked for good.
const maxObjections = 3

// Vet sends a guided model's change back if it would break a file's syntax. A small model rarely
// repairs damage once it is done.
func (g *Guide) Vet(plan tool.Plan) error {
	if !g.on || plan.Flaw == "" || g.objections == maxObjections {
		return nil
	}
	g.objections++
	return fmt.Errorf("Not done: with this change %s. Try again", plan.Flaw)
}

package journal

import (
	"context"
	"encoding/json"
	"errors"
	"path"

	"alcove/internal/platform/store"
)

var errStepLost = errors.New("the journal's record of that turn is damaged, so nothing was changed: " +
	"taking back a part of it could lose a file. Other turns can be undone by naming them")

// headAnew stands in for a turn's damaged header, without which undo would pass on to the turn before it.
// The turn takes the one place in the order that is free, or else the last. Its files say where it stands.
func (j *Journal) headAnew(ctx context.Context) store.StandIn {
	return func(key string) (any, error) {
		values, err := j.store.Values(ctx, path.Dir(key)+"/")
		taken, last := map[int]bool{}, 0
		for _, raw := range values {
			var other struct{ Data turn }
			if json.Unmarshal(raw, &other) == nil {
				taken[other.Data.Order], last = true, max(last, other.Data.Order)
			}
		}
		head := turn{ID: path.Base(key), Order: last + 1, Mixed: true}
		if len(taken) == last-1 {
			for head.Order = 1; taken[head.Order]; head.Order++ {
			}
		}
		return head, err
	}
}

// wholeSteps is steps for a turn that is about to be undone or redone.
func (j *Journal) wholeSteps(ctx context.Context, id string) ([]step, error) {
	steps, err := j.steps(ctx, id)
	if err != nil {
		return nil, err
	}
	lost, err := store.WasDamaged(ctx, j.store, j.stepPrefix(id))
	if lost {
		return nil, errStepLost
	}
	return steps, err
}

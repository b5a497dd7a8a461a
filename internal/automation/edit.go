package automation

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Edit gives an automation the order of a draft. It keeps its history, and a watch the memory of what it has done,
// unless its folders or its kind of work change.
func (s *Service) Edit(ctx context.Context, project, id string, draft Automation) error {
	defer s.Wake()
	return s.edit(ctx, func(ctx context.Context) error {
		old, err := s.load(ctx, project, id)
		all, unlisted := s.List(ctx, project)
		switch {
		case err != nil || unlisted != nil:
			return cmp.Or(err, unlisted)
		case old.Kind != draft.Kind:
			return errors.New("a watch cannot become a schedule, nor a schedule a watch; make a new one")
		case old.done():
			return errors.New("that schedule is done; make a new one")
		case slices.ContainsFunc(all, func(other Automation) bool {
			return other.ID != id && other.Kind == Watch && other.repeats(draft.Order)
		}):
			return errors.New("another watch does just that already")
		}
		draft.ID, draft.Project, draft.Paused, draft.History = id, project, old.Paused, old.History
		if old.Kind == Watch && !old.sameWork(draft.Order) {
			draft.ID = besideID(id)
			if err := s.begin(ctx, &draft); err != nil {
				return err
			}
			return s.retire(ctx, old)
		}
		draft.Edition, draft.Since = old.Edition+1, old.Since
		if draft.When == old.When { // "in 20 minutes" must not start over for a mended typo
			draft.Rule, draft.Next = old.Rule, old.Next
		}
		return format.Save(ctx, s.Store, itemKey(project, id), draft)
	})
}

// sameWork reports whether what one watch has done counts as done for the other.
func (o Order) sameWork(other Order) bool {
	return o.Source == other.Source && o.Destination == other.Destination && (o.Prompt == "") == (other.Prompt == "") && o.converts() == other.converts()
}

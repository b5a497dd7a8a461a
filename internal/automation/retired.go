package automation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"alcove/internal/platform/store"
)

const (
	retiredPrefix = "automations/retired/"
	maxRetired    = 20
)

// retired is what stays of a deleted watch beside its ledger, so that one which is made again still owns its outputs.
type retired struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	// Work is a hash, since the words of a deleted prompt must not stay.
	Work    string `json:"work"`
	Edition int    `json:"edition"`
	Time    int64  `json:"time"`
}

func retiredKey(project, id string) string { return retiredPrefix + project + "/" + id }

// besideID gives a new id that is listed where this one is. Ids start with their time, and sort by it.
func besideID(id string) string { return fmt.Sprintf("%.11s%.8s", id, randomID()) }

func (o Order) workHash() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{o.Source, o.Destination, o.Prompt, o.Script})))
}

// retiredIn lists a project's deleted watches, newest first.
func (s *Service) retiredIn(ctx context.Context, project string) ([]retired, error) {
	all, err := store.LoadAll[retired](ctx, format, s.Store, retiredKey(project, ""))
	slices.SortStableFunc(all, func(a, b retired) int { return cmp.Compare(b.Time, a.Time) })
	return all, err
}

// begin stores a new automation. A watch takes the place of a deleted one that did the same work: it converts every file
// anew, which does no harm, but repeats no prompt or script.
func (s *Service) begin(ctx context.Context, draft *Automation) error {
	all, err := s.retiredIn(ctx, draft.Project)
	if err != nil {
		return err
	}
	work := draft.workHash()
	if i := slices.IndexFunc(all, func(old retired) bool { return old.Work == work }); i >= 0 && draft.Kind == Watch {
		if draft.ID, draft.Edition = all[i].ID, all[i].Edition+1; draft.converts() {
			draft.Since = draft.Edition
		}
		// This comes first, so that no ledger that is in use is ever forgotten.
		if err := s.Store.Delete(ctx, retiredKey(draft.Project, draft.ID)); err != nil {
			return err
		}
	}
	return format.Save(ctx, s.Store, itemKey(draft.Project, draft.ID), draft)
}

// retire deletes an automation, and forgets the watches that were deleted longest ago.
func (s *Service) retire(ctx context.Context, item Automation) error {
	if err := s.Store.Delete(ctx, itemKey(item.Project, item.ID)); err != nil || item.Kind != Watch {
		return err
	}
	earlier, err := s.retiredIn(ctx, item.Project)
	for i := maxRetired - 1; i < len(earlier) && err == nil; i++ {
		if err = store.DeleteAll(ctx, s.Store, ledgerPrefix(earlier[i].ID)); err == nil {
			err = s.Store.Delete(ctx, retiredKey(item.Project, earlier[i].ID))
		}
	}
	if err != nil {
		return err
	}
	return format.Save(ctx, s.Store, retiredKey(item.Project, item.ID), retired{item.ID, item.Project, item.workHash(), item.Edition, s.Clock.Now()})
}

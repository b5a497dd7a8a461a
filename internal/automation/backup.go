package automation

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/store"
)

// BackupPrefix is what the keys of all automations start with.
const BackupPrefix = "automations/"

// Locate finds the automation that a key belongs to: its own record, or a page of what a watch has done.
func Locate(key string) (place store.Place, ok bool) {
	switch parts := strings.Split(key, "/"); {
	case len(parts) != 4:
		return place, false
	case strings.HasPrefix(key, itemsPrefix):
		return store.Place{Group: BackupPrefix + parts[3], First: true, Project: parts[2]}, true
	default:
		return store.Place{Group: BackupPrefix + parts[2]}, strings.HasPrefix(key, ledgerPrefix(parts[2]))
	}
}

// CheckRecord checks one record of an automation in a backup. The automation itself is at position 0.
func CheckRecord(record store.Record, position int) error {
	if position > 0 {
		return format.Decode(record, new([]memo))
	}
	var item Automation
	if err := format.Decode(record, &item); err != nil {
		return err
	}
	rule := item.Rule
	valid := record.Key == itemKey(item.Project, item.ID) && (item.Kind == Watch || item.Kind == Schedule) &&
		store.ValidTimes(item.Next, rule.First, rule.Every, rule.EveryDays, rule.Time, int64(rule.Weekdays), int64(rule.MonthDay)) &&
		rule.Weekdays < 1<<7 && rule.MonthDay <= 31 && rule.Time <= 24*60*minute &&
		!slices.ContainsFunc(item.History, func(run Run) bool { return !store.ValidTimes(run.Time) })
	if !valid {
		return store.ErrInvalid
	}
	return nil
}

// Import adds an automation from its checked records, unless the project has the same order already.
// It arrives paused and with its script unapproved, since a backup may come from anywhere.
func (s *Service) Import(ctx context.Context, project string, records []store.Record) (added bool, err error) {
	var item Automation
	if err := format.Decode(records[0], &item); err != nil {
		return false, err
	}
	item.Project, item.Paused, item.Why, item.Approved = project, true, "", ""
	err = s.edit(ctx, func(ctx context.Context) error {
		everywhere, err := store.LoadAll[Automation](ctx, format, s.Store, itemsPrefix)
		if err != nil {
			return err
		}
		deleted, err := store.LoadAll[retired](ctx, format, s.Store, retiredPrefix)
		if err != nil {
			return err
		}
		taken := slices.ContainsFunc(deleted, func(other retired) bool { return other.ID == item.ID && other.Project != project })
		for _, other := range everywhere {
			if other.Project == project && other.repeats(item.Order) && other.Rule.First == item.Rule.First {
				return errUnchanged
			}
			taken = taken || other.ID == item.ID
		}
		if taken {
			// A watch's memory goes by its id alone, so no two may share one.
			item.ID = besideID(item.ID)
		}
		if err := s.Store.Delete(ctx, retiredKey(project, item.ID)); err != nil {
			return err
		}
		// What the deleted watch of this id remembers is no older than the backup.
		if slices.ContainsFunc(deleted, func(other retired) bool { return other.ID == item.ID }) {
			return format.Save(ctx, s.Store, itemKey(project, item.ID), item)
		}
		var pages []store.Record
		for _, page := range records[1:] {
			pages = append(pages, store.Record{Key: ledgerPrefix(item.ID) + path.Base(page.Key), Value: page.Value})
		}
		if err := store.PutAll(ctx, s.Store, pages); err != nil {
			return err
		}
		return format.Save(ctx, s.Store, itemKey(project, item.ID), item)
	})
	if errors.Is(err, errUnchanged) {
		return false, nil
	}
	return err == nil, err
}

// Reload has every tab read the automations again, after their records have been moved.
func (s *Service) Reload(ctx context.Context) error {
	return s.edit(ctx, func(context.Context) error { return nil })
}

// Package backup moves the stored records of the core out of and into a backup.
package backup

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"alcove/internal/app/files"
	"alcove/internal/app/settings"
	"alcove/internal/app/vault"
	"alcove/internal/app/work"
	"alcove/internal/automation"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
)

// maxGroupBytes bounds the records of one conversation or automation, which are in memory together.
const maxGroupBytes = 1 << 30

var (
	errForeignRecord = errors.New("it holds a record that no backup has")
	errOrphanRecord  = errors.New("a record belongs to nothing")
)

// Service moves the core's records out of and into a backup, a group at a time. The page writes and reads the file,
// and never looks into a key or a record. It also keeps turns from running meanwhile.
type Service struct {
	Work     *work.Runner
	Settings *settings.Service
	Vault    *vault.Service
	Files    *files.Service
	Store    store.Store
	// Scheduler is nil outside the page, where nothing can be imported.
	Scheduler *automation.Service

	// checked holds the fingerprints of the groups that have passed backup.check, which their import need not decode again.
	checked sync.Map
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"backup.list":   rpc.Concurrent(s.list),
		"backup.export": rpc.Concurrent(s.export),
		"backup.group":  rpc.Concurrent(s.group),
		"backup.check":  rpc.Concurrent(s.check),
		"backup.import": rpc.Concurrent(s.merge),
		"backup.move":   rpc.Concurrent(s.move),
	}
}

// BackupKeys names records.
type BackupKeys struct {
	Keys []string `json:"keys"`
}

// BackupGroup is the records that belong together: a conversation, a note, an automation, the settings or the vault.
type BackupGroup struct {
	// Project is empty for the settings and the vault.
	Project string   `json:"project"`
	Keys    []string `json:"keys"`
}

// BackupRecords is one group's records. Data holds the bytes of each in turn.
type BackupRecords struct {
	Records []BackupRecord `json:"records"`
	Data    files.Bytes    `json:"data"`
}

// BackupRecord is one record's key, and how many bytes it has.
type BackupRecord struct {
	Key  string `json:"key"`
	Size int    `json:"size"`
}

// BackupExport is one group's records, and the keys of those that an import would refuse.
type BackupExport struct {
	BackupRecords
	LeftOut []string `json:"leftOut,omitempty"`
}

// BackupImport is one group's records, and the project that is to have them.
type BackupImport struct {
	BackupRecords
	Project string `json:"project,omitempty"`
}

// BackupMove names two projects.
type BackupMove struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// list passes over whatever is stored that no backup holds.
func (s *Service) list(ctx context.Context, _ struct{}) ([]BackupGroup, error) {
	var keys []string
	for _, owner := range recordOwners {
		found, err := owner.keys(ctx, s.Store)
		if err != nil {
			return nil, err
		}
		keys = append(keys, found...)
	}
	groups, _ := groupKeys(keys)
	return groups, nil
}

func (*Service) group(_ context.Context, file BackupKeys) ([]BackupGroup, error) {
	groups, err := groupKeys(file.Keys)
	return groups, refusal(err)
}

// groupKeys keeps the order of keys, but for the first record of each group. Its error tells of a key that is in none.
func groupKeys(keys []string) (groups []BackupGroup, err error) {
	groups = []BackupGroup{}
	indexes := map[string]int{}
	for _, key := range keys {
		if _, place := ownerOf(key); place.First {
			indexes[place.Group] = len(groups)
			groups = append(groups, BackupGroup{place.Project, []string{key}})
		}
	}
	for _, key := range keys {
		owner, place := ownerOf(key)
		switch at, known := indexes[place.Group]; {
		case owner == nil:
			err = errForeignRecord
		case !known:
			err = errOrphanRecord
		case !place.First:
			groups[at].Keys = append(groups[at].Keys, key)
		}
	}
	return groups, err
}

// ownerOf gives nil for a key that no backup holds, such as a grant's or the journal's.
func ownerOf(key string) (*recordOwner, store.Place) {
	if slices.ContainsFunc(strings.Split(key, "/"), func(part string) bool { return !store.ValidName(part) }) {
		return nil, store.Place{}
	}
	for i := range recordOwners {
		if place, ok := recordOwners[i].place(key); ok {
			return &recordOwners[i], place
		}
	}
	return nil, store.Place{}
}

// checkNext checks a record as the next one of a group.
func checkNext(group []store.Record, record store.Record) error {
	owner, place := ownerOf(record.Key)
	if owner == nil {
		return errForeignRecord
	}
	if place.First != (len(group) == 0) {
		return errOrphanRecord
	}
	if len(group) > 0 {
		if _, first := ownerOf(group[0].Key); first.Group != place.Group {
			return errOrphanRecord
		}
	}
	return owner.check(record, len(group))
}

func checkGroup(records []store.Record) error {
	for i, record := range records {
		if err := checkNext(records[:i], record); err != nil {
			return refusal(err)
		}
	}
	return nil
}

func refusal(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, store.ErrNewer):
		return errors.New("This backup comes from a newer Alcove. Update Alcove, then import it again.")
	}
	return fmt.Errorf("This backup is damaged: %w. Use another copy of it.", err)
}

func (s *Service) export(ctx context.Context, group BackupKeys) (result BackupExport, err error) {
	records, err := store.GetAll(ctx, s.Store, group.Keys)
	if err != nil {
		return result, err
	}
	result.Records = []BackupRecord{}
	var kept []store.Record
	var data []byte
	for _, record := range records {
		if len(data)+len(record.Value) > maxGroupBytes || checkNext(kept, record) != nil {
			result.LeftOut = append(result.LeftOut, record.Key)
			continue
		}
		kept, data = append(kept, record), append(data, record.Value...)
		result.Records = append(result.Records, BackupRecord{record.Key, len(record.Value)})
	}
	result.Data = s.Files.SendBytes(data)
	return result, nil
}

// receive cuts a group's data into its records, which are still unchecked.
func (s *Service) receive(ctx context.Context, group BackupRecords) (records []store.Record, err error) {
	data, err := s.Files.ReceiveBytes(ctx, group.Data, maxGroupBytes)
	if err != nil {
		return nil, fmt.Errorf("a part of the backup cannot be read: %w", err)
	}
	for _, record := range group.Records {
		if record.Size < 0 || record.Size > len(data) {
			break
		}
		records, data = append(records, store.Record{Key: record.Key, Value: data[:record.Size]}), data[record.Size:]
	}
	if len(records) == 0 || len(records) < len(group.Records) || len(data) > 0 {
		return nil, errors.New("give at least one record, with sizes that add up to the size of the data")
	}
	return records, nil
}

// fingerprintSeed is random, so no backup can be made to pass for another.
var fingerprintSeed = maphash.MakeSeed()

func fingerprint(records []store.Record) uint64 {
	var hash maphash.Hash
	hash.SetSeed(fingerprintSeed)
	for _, record := range records {
		_, _ = fmt.Fprintf(&hash, "%q%d:", record.Key, len(record.Value)) // writing to a hash cannot fail
		_, _ = hash.Write(record.Value)
	}
	return hash.Sum64()
}

func (s *Service) check(ctx context.Context, group BackupRecords) (struct{}, error) {
	records, err := s.receive(ctx, group)
	if err == nil {
		err = checkGroup(records)
	}
	if err == nil {
		s.checked.Store(fingerprint(records), true)
	}
	return struct{}{}, err
}

func (s *Service) merge(ctx context.Context, group BackupImport) (report BackupReport, err error) {
	records, err := s.receive(ctx, group.BackupRecords)
	if _, checked := s.checked.LoadAndDelete(fingerprint(records)); err == nil && !checked {
		err = checkGroup(records)
	}
	if err == nil {
		err = s.mergeInto(ctx, group.Project, records, &report)
	}
	return report, err
}

func (s *Service) mergeInto(ctx context.Context, project string, records []store.Record, report *BackupReport) error {
	owner, place := ownerOf(records[0].Key)
	switch {
	case s.Scheduler == nil:
		return errors.New("a backup can be imported only in the page")
	case s.Work.Busy():
		return work.ErrBusy
	case place.Project != "" && !store.ValidName(project):
		return fmt.Errorf("%.40q is not the id of a project", project)
	}
	return owner.merge(ctx, s, project, records, report)
}

// move gives all that one project has to another. Nothing is deleted until all of it has arrived.
func (s *Service) move(ctx context.Context, move BackupMove) (report BackupReport, err error) {
	if move.From == "" || move.From == move.To {
		return report, errors.New("name two different projects")
	}
	groups, err := s.list(ctx, struct{}{})
	if err != nil {
		return report, err
	}
	var moved []string
	for _, group := range groups {
		if group.Project != move.From {
			continue
		}
		records, err := store.GetAll(ctx, s.Store, group.Keys)
		if err == nil {
			err = checkGroup(records)
		}
		if err == nil && len(records) > 0 {
			err = s.mergeInto(ctx, move.To, records, &report)
		}
		if err != nil {
			return report, err
		}
		moved = append(moved, group.Keys...)
	}
	// Last first, so that a move that is cut short leaves only groups that are whole up to some point.
	for _, key := range slices.Backward(moved) {
		if err := s.Store.Delete(ctx, key); err != nil {
			return report, err
		}
	}
	if len(moved) > 0 {
		err = s.Scheduler.Reload(ctx)
	}
	return report, err
}

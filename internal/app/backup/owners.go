package backup

import (
	"context"
	"errors"
	"strings"

	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/settings"
	"alcove/internal/automation"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/privacy/vault/vaultclient"
	"alcove/internal/tool/notes"
)

// recordOwner is the part of the core that knows one kind of record.
type recordOwner struct {
	// key is that of its only record, or with locate what the keys of all its records start with.
	key    string
	locate func(key string) (store.Place, bool)
	check  func(record store.Record, position int) error
	merge  func(ctx context.Context, s *Service, project string, group []store.Record, report *BackupReport) error
}

// recordOwners lists all that a backup holds of the core's store. Nothing else can come out of one.
var recordOwners = []recordOwner{
	{settings.RecordKey, nil, settings.CheckRecord, mergeSettings},
	{vaultclient.BackupKey, nil, vaultclient.CheckRecord, mergeVault},
	{transcript.BackupPrefix, transcript.Locate, transcript.CheckRecord, mergeConversation},
	{notes.BackupPrefix, notes.Locate, notes.CheckRecord, mergeNote},
	{automation.BackupPrefix, automation.Locate, automation.CheckRecord, mergeAutomation},
}

func (o recordOwner) place(key string) (store.Place, bool) {
	if o.locate == nil || !strings.HasPrefix(key, o.key) {
		return store.Place{Group: key, First: true}, key == o.key
	}
	return o.locate(key)
}

func (o recordOwner) keys(ctx context.Context, s store.Store) ([]string, error) {
	if o.locate != nil {
		return s.Keys(ctx, o.key)
	}
	_, err := s.Get(ctx, o.key)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return []string{o.key}, err
}

// BackupReport says what an import has added, and what it leaves for the user to decide.
type BackupReport struct {
	Conversations int `json:"conversations"`
	Notes         int `json:"notes"`
	Automations   int `json:"automations"`
	Vaults        int `json:"vaults"`
	// CopiedConversations has the titles of those that went on differently here, and are now there twice.
	CopiedConversations []string `json:"copiedConversations,omitempty"`
	// NotesLeftOut has those for which their project had no room.
	NotesLeftOut []string `json:"notesLeftOut,omitempty"`
	// Settings has those that were taken over, and Offered those that only the user may take over.
	Settings settings.SettingsChange `json:"settings"`
	Offered  settings.SettingsChange `json:"offered"`
	// OtherVault is the backup's vault where there is a different one here, as the text for vault.import.
	OtherVault string `json:"otherVault,omitempty"`
}

func mergeConversation(ctx context.Context, s *Service, project string, group []store.Record, report *BackupReport) error {
	imported, err := transcript.Conversations{Store: s.Store, Project: project}.Import(ctx, group)
	if imported.Added {
		report.Conversations++
	}
	if imported.Copied {
		report.CopiedConversations = append(report.CopiedConversations, imported.Title)
	}
	return err
}

func mergeNote(ctx context.Context, s *Service, project string, group []store.Record, report *BackupReport) error {
	added, leftOut, err := notes.Book{Store: s.Store, Project: project}.Import(ctx, group[0])
	if added {
		report.Notes++
	}
	if leftOut != "" {
		report.NotesLeftOut = append(report.NotesLeftOut, leftOut)
	}
	return err
}

func mergeAutomation(ctx context.Context, s *Service, project string, group []store.Record, report *BackupReport) error {
	added, err := s.Scheduler.Import(ctx, project, group)
	if added {
		report.Automations++
	}
	return err
}

func mergeVault(ctx context.Context, s *Service, _ string, group []store.Record, report *BackupReport) error {
	added, differs, err := s.Vault.Client.Restore(ctx, group[0])
	if added {
		report.Vaults++
	}
	if differs {
		report.OtherVault = string(group[0].Value)
	}
	return err
}

// mergeSettings takes over only what tightens the settings or fills in a default, since a backup may come from anywhere.
func mergeSettings(ctx context.Context, s *Service, _ string, group []store.Record, report *BackupReport) error {
	ours := s.Settings.Current()
	theirs := ours
	if err := settings.Format.Decode(group[0], &theirs); err != nil {
		return err
	}
	takenIf := func(harmless bool) *settings.SettingsChange {
		if harmless {
			return &report.Settings
		}
		return &report.Offered
	}
	if theirs.LocalOnly && !ours.LocalOnly {
		report.Settings.LocalOnly = &theirs.LocalOnly
	}
	if theirs.Context != 0 && theirs.Context != ours.Context {
		takenIf(ours.Context == 0).Context = &theirs.Context
	}
	if theirs.Guidance != ours.Guidance {
		takenIf(ours.Guidance == guide.Auto).Guidance = &theirs.Guidance
	}
	if theirs.PermissionMode != ours.PermissionMode {
		takenIf(theirs.PermissionMode == policy.ModeReadOnly && ours.PermissionMode == policy.ModeAsk).PermissionMode = &theirs.PermissionMode
	}
	sameServer := theirs.Provider == ours.Provider && theirs.BaseURL == ours.BaseURL && theirs.Model == ours.Model
	if theirs.Provider != settings.InTab && theirs.BaseURL != "" && !sameServer {
		report.Offered.Provider, report.Offered.BaseURL, report.Offered.Model = &theirs.Provider, &theirs.BaseURL, &theirs.Model
	}
	if report.Settings == (settings.SettingsChange{}) {
		return nil
	}
	_, err := s.Settings.Configure(ctx, report.Settings)
	return err
}

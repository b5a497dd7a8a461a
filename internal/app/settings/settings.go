// Package settings holds the user's choices, which all tabs share, and the model and key that follow from them.
package settings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"alcove/internal/agent/guide"
	"alcove/internal/app/events"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask"
)

const (
	// Format and RecordKey are those of the stored settings.
	Format    store.Format = 1
	RecordKey              = "settings"

	// InTab is the provider of the model that runs in the tab.
	InTab     = "tab"
	minWindow = 1024
	maxWindow = 16 << 20
)

// Service holds the settings, the key and the chosen model.
type Service struct {
	Events *events.Hub
	Store  store.Store
	Masks  *mask.Set
	Exit   *egress.Exit
	InTab  bool
	Origin string
	// Grant gives the open project, if any, what the user has just consented to.
	Grant func(context.Context, []policy.Need) error
	// Servers must stop when the settings no longer let them run as they were started.
	Servers interface {
		Connected() bool
		StopServers(context.Context)
	}

	choosing sync.Mutex // held while the settings are read from the store or saved to it

	mu       sync.Mutex // guards all below
	settings events.Settings
	key      credential
	locks    int           // how often the vault has been locked by hand
	model    llm.Model     // for the current settings, once it has been needed
	consents []policy.Need // hosts configured since the start, which hold for each folder opened
}

// SettingsChange holds the settings to change; nil leaves one as it is.
type SettingsChange struct {
	Provider       *string        `json:"provider,omitempty"`
	BaseURL        *string        `json:"baseUrl,omitempty"`
	Model          *string        `json:"model,omitempty"`
	APIKey         *string        `json:"apiKey,omitempty"`
	Context        *int           `json:"context,omitempty"`
	PermissionMode *policy.Mode   `json:"permissionMode,omitempty"`
	Guidance       *guide.Setting `json:"guidance,omitempty"`
	LocalOnly      *bool          `json:"localOnly,omitempty"`
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"state":       rpc.InOrder(s.currentState),
		"configure":   rpc.Staged(s.configure),
		"models.list": rpc.Concurrent(s.listModels),
	}
}

// Describe fills in its part of the state.
func (s *Service) Describe(state *events.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state.Settings, state.Destination = s.settings, DestinationOf(s.settings)
	state.HasKey, state.KeyName = s.key.value != "", s.key.name
}

// Load starts from the stored settings, or else the defaults.
func (s *Service) Load(ctx context.Context) error {
	s.settings = events.Settings{Provider: "openai", PermissionMode: policy.ModeAsk, Guidance: guide.Auto}
	if s.InTab {
		s.settings.Provider = InTab
	}
	return s.takeStoredSettings(ctx)
}

// strictest stands for settings that cannot be read, since the user may have chosen as much.
func strictest(s events.Settings) events.Settings {
	s.PermissionMode, s.LocalOnly = policy.ModeReadOnly, true
	return s
}

// Current gives what was last chosen in any tab. Whatever acts on a setting asks here, at each step.
func (s *Service) Current() events.Settings {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	if s.takeStoredSettings(context.Background()) != nil {
		return strictest(s.Cached())
	}
	return s.Cached()
}

// Cached gives the settings as this core last read them.
func (s *Service) Cached() events.Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// LocalOnly reports whether only this computer may be reached.
func (s *Service) LocalOnly() bool { return s.Current().LocalOnly }

// ReadOnly reports whether nothing may be changed or run.
func (s *Service) ReadOnly() bool { return s.Current().PermissionMode == policy.ModeReadOnly }

// Consents is what choosing a folder allows.
func (s *Service) Consents() []policy.Need {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]policy.Need{{Scope: policy.Read}}, s.consents...)
}

// Withdraw keeps a consent from holding for the next folder.
func (s *Service) Withdraw(need policy.Need) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.consents = slices.DeleteFunc(s.consents, func(consent policy.Need) bool { return consent == need })
}

func (s *Service) currentState(context.Context, struct{}) (events.State, error) {
	s.Current()
	return s.Events.State(), nil
}

// takeStoredSettings brings this core up to date. The caller holds s.choosing, unless the core is just starting.
func (s *Service) takeStoredSettings(ctx context.Context) error {
	if !s.InTab {
		return nil
	}
	own := s.Cached()
	stored := own
	err := Format.LoadOr(ctx, s.Store, RecordKey, &stored, func(string) (any, error) { return strictest(own), nil })
	if err != nil || stored == own {
		return err
	}
	s.Events.Update(&s.mu, func() {
		if llm.Origin(stored.BaseURL) != llm.Origin(own.BaseURL) {
			s.key, s.consents = credential{}, nil // both were given for the other host
		}
		s.settings, s.model = stored, nil
	})
	if s.stopsServers(own, stored) {
		go s.Servers.StopServers(context.WithoutCancel(ctx))
	}
	return nil
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// propose applies a change to a copy of the settings, and checks the outcome.
func (s *Service) propose(change SettingsChange) (settings events.Settings, key credential, err error) {
	s.mu.Lock()
	settings, key = s.settings, s.key
	s.mu.Unlock()
	if typed := change.BaseURL; typed != nil {
		previous := llm.Origin(settings.BaseURL)
		if settings.BaseURL = ""; *typed != "" {
			if settings.BaseURL, err = llm.NormalBaseURL(*typed); err != nil {
				return settings, credential{}, err
			}
		}
		if llm.Origin(settings.BaseURL) != previous {
			key = credential{} // a key goes only to the host that it was given for
		}
		if settings.Provider == InTab && *typed != "" {
			settings.Provider = "openai"
		}
	}
	assign(&settings.Provider, change.Provider)
	assign(&settings.Model, change.Model)
	assign(&settings.Context, change.Context)
	assign(&settings.PermissionMode, change.PermissionMode)
	assign(&settings.Guidance, change.Guidance)
	assign(&settings.LocalOnly, change.LocalOnly)
	if change.APIKey != nil {
		key = credential{value: strings.TrimSpace(*change.APIKey)}
	}
	return settings, key, checkSettings(settings, key.value, s.InTab)
}

func checkSettings(settings events.Settings, key string, offerInTab bool) error {
	providers := slices.Clone(llm.Providers)
	if offerInTab {
		providers = append(providers, InTab)
	}
	switch {
	case !slices.Contains(providers, settings.Provider):
		return fmt.Errorf("the provider must be one of %v, not %q", providers, settings.Provider)
	case !slices.Contains(policy.Modes, settings.PermissionMode):
		return fmt.Errorf("the permission mode must be one of %v, not %q", policy.Modes, settings.PermissionMode)
	case !slices.Contains(guide.Settings, settings.Guidance):
		return fmt.Errorf("guidance must be one of %v, not %q", guide.Settings, settings.Guidance)
	case settings.Context != 0 && (settings.Context < minWindow || settings.Context > maxWindow):
		return fmt.Errorf("the context size must be between %d and %d tokens, or 0 to ask the server", minWindow, maxWindow)
	case !llm.ValidKey(key):
		return errors.New("the key holds a line break or another character that no key has; copy it again")
	}
	return nil
}

// commit applies a change to the stored settings, so that it undoes no other tab's.
func (s *Service) commit(ctx context.Context, change SettingsChange) (settings events.Settings, key credential, err error) {
	if !s.InTab {
		return s.propose(change)
	}
	unlock, err := store.Lock(ctx, s.Store, RecordKey)
	if err != nil {
		return settings, key, fmt.Errorf("the settings could not be saved; try again: %w", err)
	}
	defer unlock()
	shown := llm.Origin(s.Cached().BaseURL)
	if err := s.takeStoredSettings(ctx); err != nil {
		return settings, key, err
	}
	if change.APIKey != nil && change.BaseURL == nil && llm.Origin(s.Cached().BaseURL) != shown {
		return settings, key, errors.New("another tab has chosen a different server, so the key was not set; check the server and enter it again")
	}
	if settings, key, err = s.propose(change); err != nil {
		return settings, key, err
	}
	return settings, key, Format.Save(ctx, s.Store, RecordKey, settings)
}

// Configure changes settings, for every tab. Giving a base URL is the user's consent to reaching its host.
func (s *Service) Configure(ctx context.Context, change SettingsChange) (events.State, error) {
	s.choosing.Lock()
	defer s.choosing.Unlock()
	settings, key, err := s.commit(ctx, change)
	var consents []policy.Need
	if change.BaseURL != nil {
		consents = hosts(settings)
	}
	if err == nil {
		err = s.Grant(ctx, consents)
	}
	if err != nil {
		return events.State{}, err
	}
	if key.name == "" && !IsPlaceholder(key.value) {
		s.Masks.Add("API key", key.value)
	}
	return s.Events.Update(&s.mu, func() {
		s.settings, s.key, s.model = settings, key, nil
		if change.BaseURL != nil {
			s.consents = consents
		}
	}), nil
}

// configure puts its answer off until the servers have stopped, which must not hold up a cancel.
func (s *Service) configure(ctx context.Context, change SettingsChange) (rpc.Reply[events.State], error) {
	before := s.Cached()
	state, err := s.Configure(ctx, change)
	if err != nil || !s.stopsServers(before, state.Settings) {
		return rpc.Reply[events.State]{Result: state}, err
	}
	return rpc.Later(func() (events.State, error) {
		s.Servers.StopServers(ctx)
		return state, nil
	}), nil
}

func (s *Service) stopsServers(before, now events.Settings) bool {
	readOnly := now.PermissionMode == policy.ModeReadOnly && before.PermissionMode != policy.ModeReadOnly
	return (readOnly || now.LocalOnly && !before.LocalOnly) && s.Servers.Connected()
}

// CheckRecord checks the stored settings of a backup.
func CheckRecord(record store.Record, _ int) error {
	settings := events.Settings{Provider: InTab, PermissionMode: policy.ModeAsk, Guidance: guide.Auto}
	err := Format.Decode(record, &settings)
	if err == nil && checkSettings(settings, "", true) != nil {
		return store.ErrInvalid
	}
	return err
}

package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent"
	"alcove/internal/agent/guide"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/privacy/egress"
)

const (
	settingsFormat store.Format = 1
	settingsKey                 = "settings"

	inTab     = "tab"
	minWindow = 1024
	maxWindow = 16 << 20
)

// Settings are the user's choices. The key is not among them, since it is never stored.
type Settings struct {
	Provider       string        `json:"provider"`
	BaseURL        string        `json:"baseUrl"`
	Model          string        `json:"model"`
	Context        int           `json:"context"`
	PermissionMode policy.Mode   `json:"permissionMode"`
	Guidance       guide.Setting `json:"guidance"`
	LocalOnly      bool          `json:"localOnly"`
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

func (a *App) loadSettings(ctx context.Context) error {
	a.settings = Settings{Provider: "openai", PermissionMode: policy.ModeAsk, Guidance: guide.Auto}
	if a.host.InTab {
		a.settings.Provider = inTab
	}
	return a.takeStoredSettings(ctx)
}

// strictest stands for settings that cannot be read, since the user may have chosen as much.
func (s Settings) strictest() Settings {
	s.PermissionMode, s.LocalOnly = policy.ModeReadOnly, true
	return s
}

// currentSettings gives what was last chosen in any tab. Whatever acts on a setting asks here, at each step.
func (a *App) currentSettings() Settings {
	a.choosing.Lock()
	defer a.choosing.Unlock()
	if a.takeStoredSettings(context.Background()) != nil {
		return a.State().Settings.strictest()
	}
	return a.State().Settings
}

func (a *App) currentState(context.Context, struct{}) (State, error) {
	a.currentSettings()
	return a.State(), nil
}

// takeStoredSettings brings this core up to date. The caller holds a.choosing, unless the core is just starting.
func (a *App) takeStoredSettings(ctx context.Context) error {
	if !a.host.InTab {
		return nil
	}
	own := a.State().Settings
	stored := own
	err := settingsFormat.LoadOr(ctx, a.host.Store, settingsKey, &stored, func(string) (any, error) { return own.strictest(), nil })
	if err != nil || stored == own {
		return err
	}
	a.update(func() {
		if llm.Origin(stored.BaseURL) != llm.Origin(own.BaseURL) {
			a.key, a.consents = credential{}, nil // both were given for the other host
		}
		a.settings, a.model = stored, nil
	})
	if a.connected() && (stored.LocalOnly && !own.LocalOnly || stored.PermissionMode == policy.ModeReadOnly && own.PermissionMode != policy.ModeReadOnly) {
		go a.stopServers(context.WithoutCancel(ctx))
	}
	return nil
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// propose applies a change to a copy of the settings, and checks the outcome.
func (a *App) propose(change SettingsChange) (settings Settings, key credential, err error) {
	a.mu.Lock()
	settings, key = a.settings, a.key
	a.mu.Unlock()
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
		if settings.Provider == inTab && *typed != "" {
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
	return settings, key, checkSettings(settings, key.value, a.host.InTab)
}

func checkSettings(settings Settings, key string, offerInTab bool) error {
	providers := slices.Clone(llm.Providers)
	if offerInTab {
		providers = append(providers, inTab)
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
func (a *App) commit(ctx context.Context, change SettingsChange) (settings Settings, key credential, err error) {
	if !a.host.InTab {
		return a.propose(change)
	}
	unlock, err := store.Lock(ctx, a.host.Store, settingsKey)
	if err != nil {
		return settings, key, fmt.Errorf("the settings could not be saved; try again: %w", err)
	}
	defer unlock()
	shown := llm.Origin(a.State().Settings.BaseURL)
	if err := a.takeStoredSettings(ctx); err != nil {
		return settings, key, err
	}
	if change.APIKey != nil && change.BaseURL == nil && llm.Origin(a.State().Settings.BaseURL) != shown {
		return settings, key, errors.New("another tab has chosen a different server, so the key was not set; check the server and enter it again")
	}
	if settings, key, err = a.propose(change); err != nil {
		return settings, key, err
	}
	return settings, key, settingsFormat.Save(ctx, a.host.Store, settingsKey, settings)
}

// Configure changes settings, for every tab. Giving a base URL is the user's consent to reaching its host.
func (a *App) Configure(ctx context.Context, change SettingsChange) (State, error) {
	a.choosing.Lock()
	defer a.choosing.Unlock()
	settings, key, err := a.commit(ctx, change)
	var consents []policy.Need
	if change.BaseURL != nil {
		consents = settings.hosts()
	}
	if project, none := a.current(); err == nil && none == nil {
		err = project.grant(ctx, consents)
	}
	if err != nil {
		return State{}, err
	}
	if key.name == "" && !isPlaceholder(key.value) {
		a.masks.Add("API key", key.value)
	}
	return a.update(func() {
		a.settings, a.key, a.model = settings, key, nil
		if change.BaseURL != nil {
			a.consents = consents
		}
	}), nil
}

// isPlaceholder is true of the words that local servers are given for a key, such as "ollama" or "not-needed".
// Masking one would hide it in every file.
func isPlaceholder(key string) bool {
	return len(key) < 8 || len(key) < 12 && !strings.ContainsAny(key, "0123456789")
}

// hosts is the permission that using the chosen model takes.
func (s Settings) hosts() []policy.Need {
	if s.Provider == inTab || s.BaseURL == "" {
		return nil
	}
	return []policy.Need{{Scope: policy.Host, Target: llm.Origin(s.BaseURL)}}
}

func (s Settings) options() agent.Options {
	if s.Provider == inTab && s.Guidance == guide.Auto {
		s.Guidance = guide.On // whatever fits in a tab is small
	}
	return agent.Options{Window: s.Context, Guidance: s.Guidance}
}

func (a *App) endpoint(settings Settings, key credential) (llm.Endpoint, error) {
	if settings.Provider == inTab {
		settings.BaseURL, key = egress.InTab+"/v1", credential{}
	}
	if settings.BaseURL == "" {
		return llm.Endpoint{}, errors.New("no model is chosen; enter a server's address in Settings")
	}
	return llm.Endpoint{
		Provider: settings.Provider, BaseURL: settings.BaseURL, Model: settings.Model, APIKey: key.value,
		Window: settings.Context, Origin: a.host.Origin, Transport: a.exit.To(settings.BaseURL, func() error { return a.revoked(key) }),
	}, nil
}

// chosenModel is kept between turns, with what it has learned of its server.
func (a *App) chosenModel() (llm.Model, Settings, error) {
	a.currentSettings()
	a.mu.Lock()
	defer a.mu.Unlock()
	endpoint, err := a.endpoint(a.settings, a.key)
	if err == nil && a.model == nil {
		a.model, err = llm.New(endpoint)
	}
	return a.model, a.settings, err
}

// choose gives a turn its model, and the means to follow a later choice. Each model passes through wrap.
func (a *App) choose(wrap func(llm.Model) llm.Model) (first agent.Choice, rechosen func() (*agent.Choice, error), err error) {
	var inUse Settings
	next := func() (agent.Choice, error) {
		model, settings, err := a.chosenModel()
		inUse = settings
		return agent.Choice{Model: wrap(model), Hosts: settings.hosts(), Options: settings.options()}, err
	}
	first, err = next()
	return first, func() (*agent.Choice, error) {
		// The gate and the exit ask for the two other settings themselves.
		if a.currentSettings().strictest() == inUse.strictest() {
			return nil, nil
		}
		choice, err := next()
		return &choice, err
	}, err
}

package acp

import (
	"context"
	"errors"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/app/settings"
	"alcove/internal/platform/xslices"
	"alcove/internal/policy"
)

// modeOption is the mode as a setting, which newer editors show in place of the protocol's modes.
const modeOption = "mode"

var modes = []sdk.SessionMode{
	{Id: sdk.SessionModeId(policy.ModeReadOnly), Name: "Read only", Description: new("Changes no file and runs no command")},
	{Id: sdk.SessionModeId(policy.ModeAsk), Name: "Ask", Description: new("Asks before it changes a file or runs a command")},
	{Id: sdk.SessionModeId(policy.ModeEdits), Name: "Allow edits", Description: new("Changes files, and asks before it runs a command")},
	{Id: sdk.SessionModeId(policy.ModeAll), Name: "Allow all", Description: new("Changes files and runs commands")},
}

func (s *session) modes() *sdk.SessionModeState {
	return &sdk.SessionModeState{AvailableModes: modes, CurrentModeId: sdk.SessionModeId(s.core.Settings.Cached().PermissionMode)}
}

func (s *session) options() []sdk.SessionConfigOption {
	values := sdk.SessionConfigSelectOptionsUngrouped(xslices.Map(modes, func(mode sdk.SessionMode) sdk.SessionConfigSelectOption {
		return sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(mode.Id), Name: mode.Name, Description: mode.Description}
	}))
	option := sdk.NewSessionConfigOptionSelect(sdk.SessionConfigValueId(s.modes().CurrentModeId), sdk.SessionConfigSelectOptions{Ungrouped: &values})
	option.Select.Id, option.Select.Name, option.Select.Category = modeOption, "Permissions", new(sdk.SessionConfigOptionCategoryMode)
	return []sdk.SessionConfigOption{option}
}

// setMode holds from the next step of a running turn.
func (s *server) setMode(ctx context.Context, id sdk.SessionId, mode policy.Mode) (*session, error) {
	one, err := s.session(id)
	if err != nil {
		return nil, err
	}
	if _, err := one.core.Settings.Configure(ctx, settings.SettingsChange{PermissionMode: &mode}); err != nil {
		return nil, failure(codeInvalid, err)
	}
	if mode == policy.ModeReadOnly {
		one.core.Bridge.StopServers(ctx)
	}
	return one, nil
}

func (s *server) SetSessionMode(ctx context.Context, request sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	one, err := s.setMode(ctx, request.SessionId, policy.Mode(request.ModeId))
	if err == nil {
		one.send(sdk.SessionUpdate{ConfigOptionUpdate: &sdk.SessionConfigOptionUpdate{ConfigOptions: one.options()}})
	}
	return sdk.SetSessionModeResponse{}, err
}

func (s *server) SetSessionConfigOption(ctx context.Context, request sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	chosen := request.ValueId
	if chosen == nil || chosen.ConfigId != modeOption {
		return sdk.SetSessionConfigOptionResponse{}, failure(codeInvalid, errors.New("the only option is "+modeOption))
	}
	one, err := s.setMode(ctx, chosen.SessionId, policy.Mode(chosen.Value))
	if err != nil {
		return sdk.SetSessionConfigOptionResponse{}, err
	}
	one.send(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: one.modes().CurrentModeId}})
	return sdk.SetSessionConfigOptionResponse{ConfigOptions: one.options()}, nil
}

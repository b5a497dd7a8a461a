package extensions

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"alcove/internal/agent"
	"alcove/internal/app/projects"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/extension"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

const serverNote = "It belongs to the MCP server %q. Undo and the guards on .git and secret files do not cover what it does."

// servers is the MCP servers of the editor and of one trusted version of .mcp.json, for the length of one turn.
type servers struct {
	*Service
	project *projects.Project
	gate    *agent.Gate
	file    extension.File // zero if none is trusted
	network bool           // as they were last started
}

// tools starts the servers that are not running yet.
func (s *servers) tools(ctx context.Context) (tools tool.Set, problems []string) {
	offer, err := s.start(ctx)
	if err != nil && ctx.Err() == nil {
		return nil, []string{"The MCP servers could not be started: " + err.Error()}
	}
	for _, served := range offer.Tools {
		tools = append(tools, tool.External(served.ToolSpec, func(ctx context.Context, env *tool.Env, args tool.Args) (tool.Plan, error) {
			return s.plan(ctx, env, served, extension.Spell(args))
		}))
	}
	return tools, offer.Problems
}

func (s *servers) start(ctx context.Context) (offer bridgeapi.Offer, err error) {
	if err := s.mirror(ctx); err != nil {
		return offer, err
	}
	wanted := bridgeapi.Servers{Config: s.file.Text, Network: !s.Settings.LocalOnly(), Editors: s.EditorServers}
	var sent []string
	if s.file.Trusted {
		sent = []string{s.file.Path}
	}
	err = s.Bridge.Paired().Record(ctx, len(wanted.Config), sent, func() (int, error) {
		return 0, s.Bridge.Call(ctx, bridgeapi.MethodServers, wanted, &offer, nil)
	})
	if err == nil {
		s.network = wanted.Network
	}
	return offer, err
}

// mirror lets servers see the virtual workspace as it is now.
func (s *servers) mirror(ctx context.Context) (err error) {
	if paired := s.Bridge.Paired(); paired != nil && s.project.Virtual {
		_, err = s.Bridge.Mirror(ctx, paired, s.project)
	}
	return err
}

func (s *servers) plan(ctx context.Context, env *tool.Env, served bridgeapi.Tool, args string) (tool.Plan, error) {
	need := policy.Need{Scope: policy.Use, Target: served.Name}
	if env.ByUser {
		s.gate.Given = append(s.gate.Given, need) // making the call is the yes
	}
	return tool.Plan{
		Title: "Use " + served.Name, Needs: []policy.Need{need},
		Command: tool.Visible(served.Name + " " + args), Note: fmt.Sprintf(serverNote, served.Server),
		Apply: func(ctx context.Context) (tool.Result, error) {
			answer, err := s.call(ctx, bridgeapi.Call{Name: served.Name, Args: json.RawMessage(args)})
			// Masking comes before the cut, which could split a secret.
			words := text.Ends(cmp.Or(s.Masks.Screen("", bridgeclient.Uncoloured(answer.Text)), "(no output)"), env.Budget)
			if err == nil && !answer.OK {
				err = errors.New(words)
			}
			return tool.Result{Text: words}, err
		},
	}, s.checkTrust(ctx)
}

// checkTrust stops the servers if their file has changed or its trust was taken back.
func (s *servers) checkTrust(ctx context.Context) error {
	if !s.file.Trusted {
		return nil
	}
	now, _ := extension.ReadServers(ctx, s.project.Files)
	grants, err := s.project.Grants.List(ctx)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if now.Hash != s.file.Hash || !now.Judged(grants).Trusted {
		s.Bridge.StopServers(ctx)
		return errTrustEnded
	}
	return nil
}

// call looks again at what may have changed while the user was asked.
func (s *servers) call(ctx context.Context, call bridgeapi.Call) (answer bridgeapi.Answer, err error) {
	if err = s.checkTrust(ctx); err == nil && s.network && s.Settings.LocalOnly() {
		_, err = s.start(ctx)
	}
	if err == nil {
		err = s.mirror(ctx)
	}
	if err != nil {
		return answer, err
	}
	err = s.Bridge.Paired().Record(ctx, len(call.Args), nil, func() (int, error) {
		err := s.Bridge.Call(ctx, bridgeapi.MethodServe, call, &answer, nil)
		return len(answer.Text), err
	})
	s.Projects.DistrustFiles(s.project)
	return answer, err
}

// stopDistrusted stops the servers of a .mcp.json that has changed or gone since it was trusted.
func (s *Service) stopDistrusted(ctx context.Context, found inventory) {
	if found.onceTrusted(extension.ServersPath) && !found.at(extension.ServersPath).Trusted {
		s.Bridge.StopServers(ctx)
	}
}

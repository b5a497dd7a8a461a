package connectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/extension"
	"alcove/internal/policy"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask/jsonmask"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

// headingRoom is what a result needs besides the server's words.
const headingRoom = 200

var errWithdrawn = errors.New("Not done: the user has removed this tool or switched it off")

// Extend adds the tools that have been set up, and gives env its way to the web. It makes no request, so a server hears
// of nothing until a call has been approved.
func (s *Service) Extend(ctx context.Context, env *tool.Env, tools tool.Set) (_ tool.Set, problems []string) {
	var chosen WebSettings
	servers, err := s.servers(ctx)
	if err = cmp.Or(err, format.Load(ctx, s.Store, webKey, &chosen)); err != nil && ctx.Err() == nil {
		problems = append(problems, "The connectors could not be read: "+err.Error())
	}
	var features []tool.Feature
	env.Web, features = s.webFor(chosen)
	var remote tool.Set
	for _, one := range servers {
		if s.Settings.ReadOnly() || s.refusal(one.URL) != nil {
			continue
		}
		for _, served := range one.Tools {
			if !slices.Contains(one.Off, served.Name) {
				remote = append(remote, s.remoteTool(one, served))
			}
		}
	}
	if len(remote) > maxOffered {
		problems = append(problems, fmt.Sprintf("The connectors' tools from %s on are left out, since the limit is %d. Switch some off.", remote[maxOffered].Name, maxOffered))
		remote = remote[:maxOffered]
	}
	tools, clashes := tools.With(features...).Extended(remote)
	return tools, append(problems, clashes...)
}

func (s *Service) remoteTool(one server, served connectorapi.Tool) tool.Tool {
	host := egress.Host(one.URL)
	return tool.External(served.ToolSpec, func(_ context.Context, env *tool.Env, given tool.Args) (tool.Plan, error) {
		args := string(jsonmask.JSON(s.Masks, []byte(extension.Spell(given))))
		plan := tool.Plan{
			Title: "Use " + served.Name, Command: tool.Visible(served.Name + " " + args), RunsNothing: true,
			Note: "This is sent to " + host + ". Undo does not cover what is done there.",
			Apply: func(ctx context.Context) (tool.Result, error) {
				outcome, err := s.call(ctx, one, served, args)
				if err != nil {
					return tool.Result{}, err
				}
				// Masking comes before the cut, which could split a secret.
				words := text.Ends(s.Masks.Screen("", outcome.Text), env.Budget-headingRoom)
				if !outcome.OK {
					return tool.Result{}, errors.New(tool.FromOutside("The tool failed, says "+host, words))
				}
				return tool.Result{Text: tool.FromOutside("From "+host, words)}, nil
			},
		}
		if !env.ByUser { // making the call is the yes
			plan.Needs = []policy.Need{{Scope: policy.Use, Target: served.Name + " at " + host}}
		}
		return plan, s.refusal(one.URL)
	})
}

// call looks again at what may have changed since the turn began.
func (s *Service) call(ctx context.Context, then server, served connectorapi.Tool, args string) (connectorapi.Outcome, error) {
	now, err := s.server(ctx, then.Name)
	if err != nil || now.URL != then.URL || !now.has(served.Name) || slices.Contains(now.Off, served.Name) {
		return connectorapi.Outcome{}, cmp.Or(ctx.Err(), errWithdrawn)
	}
	return s.use(ctx, now, connectorapi.Usage{Definition: served.Definition, Args: args})
}

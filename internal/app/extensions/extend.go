package extensions

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/projects"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/extension"
	"alcove/internal/policy"
	"alcove/internal/tool"
)

var errTrustEnded = errors.New("Not done: the file that brings this tool has changed or is no longer trusted. Tell the user, who can review it")

// Extend gives a turn the connectors, the hooks and tools that the user trusts, and notices of those that it cannot have.
// Starting servers takes a while, so it is for the part of a request that runs later.
func (s *Service) Extend(ctx context.Context, p *projects.Project, turn *agent.Turn) {
	found, err := find(ctx, p)
	if ctx.Err() != nil {
		return
	}
	notices := s.idleExtensions(found)
	if err != nil {
		notices = append(notices, "Some of this project's extensions could not be read: "+err.Error())
	}
	// Sandbox.Why is set once the bridge has said that there is none.
	if bridge := s.Bridge.Status(); s.Settings.LocalOnly() && bridge != nil && s.Bridge.Connected() && bridge.Sandbox.Why != "" {
		notices = append(notices, tool.NotKeptLocal)
	}
	s.stopDistrusted(ctx, found)
	if found.at(extension.ServersPath).Trusted || len(s.EditorServers) > 0 {
		turn.Watcher.Activity(agent.Activity{Label: "Starting MCP servers"})
	}
	var problems []string
	turn.Tools, problems = s.Connectors.Extend(ctx, turn.Env, turn.Tools)
	notices = append(notices, problems...)
	turn.Tools, problems = s.withExtensions(ctx, p, turn.Gate, turn.Tools, found)
	if notice := untold(p, append(notices, problems...)); notice != "" {
		turn.Notices = append(turn.Notices, notice)
	}
	if !found.at(extension.HooksPath).Trusted || !s.Bridge.Connected() {
		return
	}
	hooks := s.hook(p, turn.Gate, turn.Env, turn.Tools)
	turn.Closing = func(ctx context.Context) []transcript.Entry {
		entries := hooks.Closing(ctx)
		if _, trusted := trustedHooks(ctx, p); !trusted && ctx.Err() == nil {
			ended := extension.HooksPath + " changed or lost your trust during this turn. Its hooks have not run since."
			entries = append(entries, transcript.Entry{Kind: transcript.Notice, Text: ended})
		}
		return entries
	}
}

// ExtendGate is Extend for one call outside a turn. It gives Alcove's tools, and the project's only if the call is for
// none of those, since that may start servers.
func (s *Service) ExtendGate(ctx context.Context, p *projects.Project, gate *agent.Gate, own tool.Set, name string) tool.Set {
	tools := own
	if _, err := own.Find(name); err != nil {
		found, _ := find(ctx, p) // what cannot be read is not offered
		tools, _ = s.withExtensions(ctx, p, gate, own, found)
	}
	if s.Bridge.Connected() {
		if _, trusted := trustedHooks(ctx, p); trusted {
			s.hook(p, gate, p.Env(), tools)
		}
	}
	return tools
}

// idleExtensions says which files will do nothing in this turn, and why.
func (s *Service) idleExtensions(found inventory) (notices []string) {
	review := "Review it with: alcove trust"
	if s.InTab {
		review = "Review it in Settings > Extensions."
	}
	for _, file := range found.files {
		why := ""
		switch {
		case file.Problem != "":
			why = file.Problem
		case !file.Trusted && found.onceTrusted(file.Path):
			why = "it has changed since you trusted it. " + review
		case !file.Trusted:
			why = "you have not trusted it. " + review
		case file.Kind == extension.KindWASI:
		case s.Settings.ReadOnly():
			why = "nothing is run in read-only mode."
		case !s.Bridge.Connected():
			why = "it needs the bridge. Pair it in Settings > Commands."
		}
		if why != "" {
			notices = append(notices, file.Path+" is not in use: "+why)
		}
	}
	if len(s.EditorServers) > 0 && s.Settings.ReadOnly() {
		notices = append(notices, "The editor's MCP servers are not in use: nothing is run in read-only mode.")
	}
	return notices
}

// untold joins the notices that this conversation has not had yet.
func untold(p *projects.Project, notices []string) string {
	notices = slices.DeleteFunc(notices, func(notice string) bool {
		notice = p.Conversations.Masks.Text(notice)
		return slices.ContainsFunc(p.Log.Entries(), func(entry transcript.Entry) bool {
			return entry.Kind == transcript.Notice && strings.Contains(entry.Text, notice)
		})
	})
	return strings.Join(notices, "\n")
}

// hook puts the project's hooks on a gate.
func (s *Service) hook(p *projects.Project, gate *agent.Gate, env *tool.Env, tools tool.Set) *agent.Hooks {
	hooks := &agent.Hooks{
		Env: env, Tools: tools,
		Current: func(ctx context.Context) []extension.Hook {
			if hooks, trusted := trustedHooks(ctx, p); trusted && !s.Settings.ReadOnly() {
				return hooks
			}
			return nil
		},
		Run: func(ctx context.Context, run bridgeapi.Run) (bridgeapi.Exit, string, error) {
			return s.Bridge.RunQuietly(ctx, p, run)
		},
	}
	gate.Before, gate.After = hooks.Before, hooks.After
	return hooks
}

// trustedHooks reads the file and the grants anew, so that a change to either holds at once.
func trustedHooks(ctx context.Context, p *projects.Project) (hooks []extension.Hook, trusted bool) {
	file, found := extension.ReadHooks(ctx, p.Files)
	if !found {
		return nil, false
	}
	grants, _ := p.Grants.List(ctx) // then nothing is trusted, and the gate says why
	return file.Hooks, file.Judged(grants).Trusted
}

// withExtensions adds the trusted WASI tools and those of trusted MCP servers.
func (s *Service) withExtensions(ctx context.Context, p *projects.Project, gate *agent.Gate, tools tool.Set, found inventory) (_ tool.Set, problems []string) {
	var brought tool.Set
	for _, wasi := range found.wasiTools {
		if file := found.at(wasi.Path); file.Trusted {
			brought = append(brought, whileTrusted(wasi.Tool(), file.Need()))
		}
	}
	file := found.at(extension.ServersPath)
	if !file.Trusted {
		file = extension.File{}
	}
	if (file.Trusted || len(s.EditorServers) > 0) && s.Bridge.Connected() && !s.Settings.ReadOnly() {
		var served tool.Set
		served, problems = (&servers{Service: s, project: p, gate: gate, file: file}).tools(ctx)
		brought = append(brought, served...)
	}
	tools, clashes := tools.Extended(brought)
	return tools, append(problems, clashes...)
}

// whileTrusted makes a revocation hold within a turn. The tool itself checks that its files are unchanged.
func whileTrusted(one tool.Tool, trust policy.Need) tool.Tool {
	plan := one.Planner
	one.Planner = func(ctx context.Context, env *tool.Env, args tool.Args) (tool.Plan, error) {
		if !slices.Contains(env.Grants, trust) {
			return tool.Plan{}, errTrustEnded
		}
		return plan(ctx, env, args)
	}
	return one
}

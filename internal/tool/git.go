package tool

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"alcove/internal/index/git"
	"alcove/internal/policy"
	"alcove/internal/workspace"
)

// Git answers questions about the project's repository.
type Git interface {
	Run(ctx context.Context, request git.Request) (string, error)
}

var gitTool = Tool{
	Name:        "git",
	Description: "Read the git repository: changed files (status), uncommitted changes (diff), commits (log), or one commit (show).",
	Brief:       "git status, diff, log or show",
	Params: []Param{
		{
			Name: "action", Required: true, Aliases: actionAliases, Enum: []string{git.Status, git.Diff, git.Log, git.Show},
			EnumAliases: map[string][]string{
				git.Status: {"gitstatus", "st"}, git.Diff: {"gitdiff"}, git.Log: {"gitlog", "history", "commits"}, git.Show: {"gitshow"},
			},
		},
		optionalPathParam,
		{Name: "rev", Description: "like HEAD~1 or main..topic", Aliases: []string{"revision", "ref", "commit", "hash", "sha", "branch", "range"}},
		pageParam,
	},
	Example:     `{"action":"status"}`,
	Effect:      OnlyLooks,
	Requires:    HasGit,
	Show:        showAs("Git", "branch", "action"),
	HeadingFrom: 2,
	Planner:     planGit,
}

func planGit(ctx context.Context, env *Env, args Args) (Plan, error) {
	if env.Git == nil {
		return Plan{}, errors.New("this project is not a git repository")
	}
	// The path need not exist: a deleted file has a diff and a history.
	path, err := env.Resolve(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	if mount, _ := workspace.SplitMount(env.Files, path); mount != "" {
		return Plan{}, errors.New("git reads only the project's own repository; give a path in the project, or none")
	}
	request := git.Request{
		Action: args.String("action"), Path: path, Rev: strings.TrimSpace(args.String("rev")),
		Page: max(args.Int("page"), 1), Budget: env.Budget, Allowed: env.allowedSecrets(), Masks: env.masksAtSource(),
	}
	var plan Plan
	if shown := fileShown(request); env.Withheld(shown) {
		plan.Needs = []policy.Need{secretNeed(shown)}
		request.Allowed = append(request.Allowed, shown)
	}
	plan.Apply = func(ctx context.Context) (Result, error) {
		result, err := env.Git.Run(ctx, request)
		env.Sources = append(env.Sources, gitSources(request, result)...)
		return Result{Text: result}, err
	}
	return plan, nil
}

// fileShown is the path whose content the request asks for by name, or ".".
func fileShown(request git.Request) string {
	if _, typed, named := strings.Cut(request.Rev, ":"); named && request.Action == git.Show {
		if path, err := workspace.Clean("./" + typed); err == nil {
			return path
		}
	}
	if request.Action == git.Diff || request.Action == git.Show {
		return request.Path
	}
	return "."
}

// gitSources names the files that a page of git's answer has lines of.
func gitSources(request git.Request, page string) (paths []string) {
	if request.Action == git.Show && strings.Contains(request.Rev, ":") {
		return []string{fileShown(request)}
	}
	lines := strings.Split(page, "\n")
	for i, line := range lines {
		if name, continued := strings.CutSuffix(line, ", continued]"); continued && i == 0 {
			paths = append(paths, unquoted(name[1:]))
		}
		after, isHeader := strings.CutPrefix(line, "+++ ")
		if !isHeader || i+1 == len(lines) || strings.HasPrefix(lines[i+1], "[Withheld") {
			continue
		}
		if name, kept := strings.CutPrefix(unquoted(after), "b/"); kept {
			paths = append(paths, name)
		} else if i > 0 && after == "/dev/null" {
			paths = append(paths, strings.TrimPrefix(unquoted(strings.TrimPrefix(lines[i-1], "--- ")), "a/"))
		}
	}
	return paths
}

func unquoted(name string) string {
	if plain, err := strconv.Unquote(name); err == nil {
		return plain
	}
	return name
}

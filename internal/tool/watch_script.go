package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"alcove/internal/automation"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/policy"
	"alcove/internal/script"
	"alcove/internal/script/scriptapi"
)

const (
	// watchScriptLimit leaves time to recognise a long scan.
	watchScriptLimit = 5 * time.Minute
	// watchScriptBudget keeps the start and the end of the output within a line of the history.
	watchScriptBudget = 600
)

// MaskedCode is a watch's code as it may be shown.
func (e *Env) MaskedCode(code automation.Code) automation.Code {
	code.Files = slices.Clone(code.Files)
	for i, file := range code.Files {
		code.Files[i].Text = string(e.Masks.File(file.Path, []byte(file.Text), false))
	}
	return code
}

// askAboutCode makes the plan of a watch show its code, and need a yes that no mode or grant can give.
func (e *Env) askAboutCode(ctx context.Context, plan *Plan, watch automation.Automation) error {
	code, err := automation.ReadCode(ctx, e.Files, watch.Script)
	if err = cmp.Or(err, sameCode(code, watch.Approved)); err != nil {
		return err
	}
	var texts []string
	for _, file := range e.MaskedCode(code).Files {
		if len(code.Files) > 1 {
			file.Text = "==> " + file.Path + " <==\n" + file.Text
		}
		texts = append(texts, file.Text)
	}
	plan.Command, plan.RunsNothing = strings.Join(texts, "\n"), true
	plan.Needs = []policy.Need{{Scope: policy.WatchScript, Target: code.Path}}
	return nil
}

func sameCode(code automation.Code, hash string) error {
	if code.Hash != hash {
		return fmt.Errorf("%s has changed meanwhile", code.Path)
	}
	return nil
}

// WatchScript is the call by which a watch runs approved code on one file, whose path is the script's argument.
func WatchScript(code automation.Code, file string) Tool {
	job := script.Job{
		Language: languageOf(strings.ToLower(code.Path)), Program: scriptapi.Program{Path: code.Path, Args: []string{file}}, Limit: watchScriptLimit,
	}
	return Tool{Name: ScriptName, Effect: AsPlanned, Planner: func(_ context.Context, env *Env, _ Args) (Plan, error) {
		env.Budget = watchScriptBudget
		return Plan{Apply: func(ctx context.Context) (Result, error) {
			result, err := env.runScript(ctx, job)
			if result.Run != nil && result.Run.Killed == bridgeapi.TimedOut {
				err = fmt.Errorf("nothing was changed: the script did not end within %.0f minutes", watchScriptLimit.Minutes())
			}
			if err != nil || result.Then == nil {
				return result, err
			}
			if err := env.ranOnly(ctx, code, file); err != nil {
				return Result{}, fmt.Errorf("nothing was changed: %w", err)
			}
			return result, nil
		}}, nil
	}}
}

// ranOnly makes sure that a script has run no code but the approved. A script has no effect until its plan is applied,
// so it is soon enough to look afterwards.
func (e *Env) ranOnly(ctx context.Context, code automation.Code, file string) error {
	for _, read := range e.Sources {
		approved := slices.ContainsFunc(code.Files, func(one automation.CodeFile) bool { return one.Path == read })
		// Python would import a file or a package that lands beside the script or in the root, in place of its own of that name.
		beside := path.Dir(read)
		if strings.HasPrefix(path.Base(read), "__init__.") {
			beside = path.Dir(beside)
		}
		isInput := read == file && beside != "." && beside != path.Dir(code.Path)
		if (automation.IsCode(read) || path.Ext(read) == ".pyc") && !approved && !isInput {
			return errors.New("the script loaded " + read + ", which you have not approved. Put its code in the script, or both in a skill")
		}
	}
	now, err := automation.ReadCode(ctx, e.Files, code.Path)
	return cmp.Or(err, sameCode(now, code.Hash))
}

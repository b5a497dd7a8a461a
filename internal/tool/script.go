package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/llm"
	"alcove/internal/script"
	"alcove/internal/script/scriptapi"
	"alcove/internal/workspace"
)

// ScriptName is the name of the tool that runs scripts.
const ScriptName = "script"

const longestScript = 200_000

var scriptTool = Tool{
	Name:        ScriptName,
	Aliases:     []string{"runscript", "runcode", "executecode", "codeinterpreter"},
	Description: "Run code on the files, offline (node:fs, or stdlib Python). alcove.text(path) reads documents, alcove.query(sql) rows.",
	Brief:       "run a script",
	Params: []Param{
		{
			Name: "language", Required: true, Aliases: []string{"lang"}, Enum: []string{scriptapi.JavaScript, scriptapi.Python},
			EnumAliases: map[string][]string{scriptapi.JavaScript: {"js", "node", "nodejs"}, scriptapi.Python: {"py", "python3"}},
		},
		{Name: "code", Aliases: []string{"script", "source"}},
		optionalPathParam,
		{Name: "timeout", Type: llm.Integer, Description: "seconds", Advanced: true, Advised: true},
	},
	Example: `{"language": "javascript", "code": "console.log(fs.readdirSync('.'))"}`,
	Effect:  AsPlanned,
	Show:    showScript,
	Planner: planScript,

	Translate: translateScript,
}

func languageOf(name string) string {
	return map[string]string{".py": scriptapi.Python, ".js": scriptapi.JavaScript, ".mjs": scriptapi.JavaScript, ".cjs": scriptapi.JavaScript}[path.Ext(name)]
}

func translateScript(args Args) error {
	if named := languageOf(args.String("path")); named != "" && !args.Has("language") {
		args["language"] = named
	}
	timeoutInSeconds(args)
	return nil
}

func showScript(args Args) Display {
	shown := showAs("Run", "play", "path")(args)
	shown.Subject = cmp.Or(shown.Subject, map[string]string{scriptapi.JavaScript: "JavaScript", scriptapi.Python: "Python"}[args.String("language")])
	return shown
}

func planScript(ctx context.Context, env *Env, args Args) (Plan, error) {
	job := script.Job{Language: args.String("language"), Program: scriptapi.Program{Code: args.String("code")}}
	seconds, typed := cmp.Or(args.Int("timeout"), script.DefaultSeconds), args.String("path")
	switch {
	case job.Language == scriptapi.Python && runtime.GOOS != "js":
		return Plan{}, fmt.Errorf("Python scripts run only in Alcove's page. Here, use javascript, or the machine's own Python with %s",
			suggest(RunName, "command", "python3 "+cmp.Or(typed, "script.py")))
	case (typed == "") == (strings.TrimSpace(job.Program.Code) == ""):
		return Plan{}, errors.New("give either code, or the path of a file to run")
	case len(job.Program.Code) > longestScript:
		return Plan{}, fmt.Errorf("code can have %d bytes; put a longer script in a file, and give its path", longestScript)
	case seconds < 0 || seconds > script.MostSeconds:
		return Plan{}, fmt.Errorf("timeout is in seconds, from 1 to %d", script.MostSeconds)
	}
	if job.Limit = time.Duration(seconds) * time.Second; typed != "" {
		name, err := env.scriptFile(ctx, typed, job.Language)
		if err != nil {
			return Plan{}, err
		}
		job.Program = scriptapi.Program{Path: name}
	}
	return Plan{Title: "Run a script", Apply: func(ctx context.Context) (Result, error) { return env.runScript(ctx, job) }}, nil
}

func (e *Env) scriptFile(ctx context.Context, typed, language string) (string, error) {
	name, info, err := e.locate(ctx, strings.TrimPrefix(typed, scriptapi.Root+"/"))
	if err != nil {
		return "", err
	}
	named := languageOf(name)
	switch mount, _ := workspace.SplitMount(e.Files, name); {
	case info.Kind != workspace.File:
		return "", fmt.Errorf("%s: %w", name, workspace.ErrIsDir)
	case mount != "":
		return "", fmt.Errorf("a script sees only the project, and not %s. Copy the file into the project first", mount)
	case named != "" && named != language:
		return "", fmt.Errorf("%s is not %s. Run it with %s", name, language, suggest(ScriptName, "language", named, "path", name))
	}
	return name, nil
}

// runScript changes nothing. What a script that ends well did to its overlay is the next plan.
func (e *Env) runScript(ctx context.Context, job script.Job) (result Result, err error) {
	files := newScriptFiles(e)
	output := bridgeclient.NewOutput(e.Masks, func(text string) {
		if e.OnOutput != nil {
			e.OnOutput(text)
		}
	})
	job.Files, job.Readers, job.Print = files.overlay, files, output.Add
	run := &CommandRun{Command: cmp.Or(job.Program.Path, job.Language)}
	run.Exit, err = script.Run(ctx, e.Modules, job)
	e.Sources = append(e.Sources, files.sources()...)

	var plain string
	notes := files.remarks(e.Budget / 4)
	run.Output, plain = output.End(max(e.Budget-2*reportRoom-len(notes), e.Budget/2))
	printed := cmp.Or(strings.TrimRight(plain, " \n"), "(no output)") + notes
	if err != nil {
		return Result{}, fmt.Errorf("the script could not be run, so nothing was changed: %w\n%s", err, printed)
	}
	if run.Status != 0 {
		return Result{Run: run}, fmt.Errorf("nothing was changed: %s\n%s", scriptEnding(run.Exit, job.Limit), printed)
	}
	result = Result{Text: printed, Run: run}
	if steps := files.overlay.Steps(e.Turn); len(steps) == 0 {
		result.Text = "The script ended well, and changed no file.\n" + printed
	} else {
		result.Then = func(ctx context.Context) (Plan, error) {
			plan, err := files.plan(ctx, steps)
			if err != nil {
				err = e.screenError(fmt.Errorf("none of the script's changes were made: %w", err))
			}
			return plan, err
		}
	}
	return result, nil
}

func scriptEnding(exit bridgeapi.Exit, limit time.Duration) string {
	return cmp.Or(map[string]string{
		bridgeapi.TimedOut:  fmt.Sprintf(`the script timed out after %.0f s. If it needs longer, add "timeout", up to %d.`, limit.Seconds(), script.MostSeconds),
		bridgeapi.TooMuch:   fmt.Sprintf("the script printed more than %d MB. Make it print less.", script.MaxOutput>>20),
		bridgeapi.Cancelled: "the script was stopped by the user.",
	}[exit.Killed], fmt.Sprintf("the script failed with exit status %d.", exit.Status))
}

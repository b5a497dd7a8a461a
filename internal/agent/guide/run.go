package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

// outputBytes is how much of the end of a command's output the model and the reply get.
const outputBytes = 700

// testCommands pairs a file at the project's root with the usual way to run such a project's tests.
var testCommands = [][2]string{
	{"package.json", "npm test"}, {"go.mod", "go test ./..."}, {"Cargo.toml", "cargo test"}, {"pytest.ini", "python3 -m pytest"},
	{"conftest.py", "python3 -m pytest"}, {"pyproject.toml", "python3 -m pytest"}, {"Makefile", "make test"},
	{"*[._]test.*js", "node --test"}, {"test/*.*js", "node --test"}, {"test*.py", "python3 -m unittest"},
}

var testFile = lazyregexp.New(`(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)test[_.-][^/]*$|[._-](?:test|spec)\.\w+$|Tests?\.\w+$`)

// run makes one command. The steps after it get its output to go by.
func (j *job) run(ctx context.Context, s step) error {
	if !j.tools.Has(tool.RunName) {
		return j.declineWith(ctx, s, "I cannot run commands here. They need the bridge: see Commands in Settings.")
	}
	message := "Folder:\n" + look.List(j.files, nil, listingBytes/2).Text + "\n"
	if at := slices.IndexFunc(testCommands, func(usual [2]string) bool {
		return slices.ContainsFunc(j.files, func(name string) bool { matched, _ := path.Match(usual[0], name); return matched })
	}); at >= 0 {
		message += "Its tests run with: " + testCommands[at][1] + "\n"
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "run", label: "Choosing the command", message: j.standing + message + j.wish(s),
		form: oneOf(shape{field("Command"), optional(field("Network", "true"))}, shape{field("Cannot")}),
	})
	if err != nil {
		return err
	}
	if answers.Get("Command") == "" {
		return j.decline(ctx, s)
	}
	if err = j.apply(ctx); err == nil {
		err = j.command(ctx, given("command", answers.Get("Command"), "network", answers.Get("Network"))...)
	}
	return err
}

func (j *job) command(ctx context.Context, pairs ...string) error {
	result, err := j.perform(ctx, call(tool.RunName, pairs...))
	if err != nil {
		return err
	}
	if result.Run == nil {
		return toolFailed(result.Text)
	}
	verdict, output := "The command passed:", strings.ToValidUTF8(result.Text[max(len(result.Text)-outputBytes, 0):], "")
	if j.failure, j.ran = nil, true; result.Run.Status != 0 || result.Run.Killed != "" {
		verdict, j.failure = "The command failed:", &result
	}
	j.known += "Output:\n" + output + "\n"
	j.tell(j.say(ctx, verdict) + " " + code(result.Run.Command) + "\n\n" + strings.TrimSpace(text.Fenced(output)))
	return j.restage(ctx)
}

// mayChange keeps a failing test from being the file to mend. Left the choice, a small model edits the test.
func (j *job) mayChange(name string) bool {
	return isEditable(name) && (j.failure == nil || !testFile.MatchString(name) && !strings.Contains(j.failure.Run.Command, name) || len(look.Named(j.text, []string{name})) > 0)
}

// runAgain shows whether the changes have mended a command that failed.
func (j *job) runAgain(ctx context.Context) error {
	if j.failure == nil || !slices.ContainsFunc(transcript.SinceRequest(j.Entries()), func(entry transcript.Entry) bool {
		return entry.Seq > j.failure.Seq && hasChanged(entry)
	}) {
		return nil
	}
	return j.command(ctx, "command", j.failure.Run.Command)
}

package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app"
	"alcove/internal/app/events"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/document/cite"
	"alcove/internal/tool"
	"alcove/internal/tool/each"
	"alcove/internal/workspace/text"
)

const (
	callWidth = 160
	// Work of so many steps says once a second how far it is.
	manySteps = 1000
)

var taskMarks = map[string]string{tool.TaskOpen: " ", tool.TaskDoing: ">", tool.TaskDone: "x"}

// terminal shows a turn as text: the model's words on standard output, all else on standard error.
type terminal struct {
	core       *app.App
	input      *bufio.Reader
	streamed   bool
	midLine    bool // a command has printed a line without its end
	asked      string
	retry      string
	progressed time.Time
}

func newTerminal(core *app.App) *terminal {
	return &terminal{core: core, input: bufio.NewReader(os.Stdin), progressed: time.Now()}
}

func (t *terminal) show(_ string, payload any) {
	switch event := payload.(type) {
	case agent.Delta:
		if event.Reset && t.streamed {
			t.streamed = false
			fmt.Println()
		}
		t.streamed = t.streamed || event.Text != ""
		fmt.Print(printable(event.Text))
		if event.Table != nil {
			showRows(*event.Table)
		}
	case events.CommandOutput:
		if shown := printable(bridgeclient.Uncoloured(event.Text)); shown != "" {
			t.midLine = !strings.HasSuffix(shown, "\n")
			fmt.Fprint(os.Stderr, shown)
		}
	case transcript.Entry:
		t.showEntry(event)
	case events.State:
		if now := event.Activity; now != nil && (now.Retrying || now.Silent) && now.Label != t.retry {
			t.retry = now.Label
			note("! %s", now.Label)
		}
		if now := event.Activity; now != nil && now.Total >= manySteps && time.Since(t.progressed) > time.Second {
			t.progressed = time.Now()
			note("%s", now.Label)
		}
		if event.Approval != nil && event.Approval.ID != t.asked {
			t.asked = event.Approval.ID
			go t.ask(*event.Approval)
		}
	}
}

// showRows prints the headings at the start of a run of each, and then its rows as they arrive.
func showRows(table each.Table) {
	grid := table.Grid()
	fmt.Println(printable(strings.Join(grid[len(grid)-1], "\t")))
}

func (t *terminal) showEntry(entry transcript.Entry) {
	if t.streamed {
		fmt.Println()
	} else if entry.Kind == transcript.Assistant && entry.Text != "" {
		fmt.Println(printable(entry.Text))
	}
	if t.midLine {
		note("")
	}
	t.streamed, t.midLine = false, false
	for _, one := range entry.Attachments {
		if one.Note != "" {
			note("! %s: %s", one.Path, one.Note)
		}
	}
	for _, one := range entry.Citations {
		quote, _ := text.Clip(strings.Join(strings.Fields(one.Text), " "), callWidth)
		if one.Verdict == cite.Found {
			note("“%s”: %s", quote, one.Note)
		} else if one.Verdict != "" {
			note("! “%s”: %s", quote, one.Note)
		}
	}
	for _, call := range entry.Calls {
		args, _ := text.Clip(string(call.Args), callWidth)
		note("> %s %s", call.Name, args)
	}
	if entry.Kind == transcript.Notice || entry.Kind == transcript.Result && !entry.OK || entry.Run != nil && (entry.Run.Status != 0 || entry.Run.Killed != "") {
		line, _, _ := strings.Cut(cmp.Or(entry.Refusal, entry.Text), "\n")
		note("! %s", line)
	}
	for _, task := range entry.Plan {
		note("  [%s] %s", taskMarks[task.Status], task.Text)
	}
	if entry.Kind == transcript.End && entry.Usage.Cost > 0 {
		note("cost $%.4f", max(entry.Usage.Cost, 0.0001))
	}
	for _, change := range entry.Changes {
		note("%s %s", change.Status, change.Path)
	}
	if len(transcript.ByFile(entry.Changes)) < entry.ChangedFiles {
		note("and more: %d files in all", entry.ChangedFiles)
	}
}

func note(format string, values ...any) {
	fmt.Fprintln(os.Stderr, printable(fmt.Sprintf(format, values...)))
}

// printable keeps text from files and models from acting as terminal commands.
func printable(words string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return unicode.ReplacementChar
		}
		return r
	}, words)
}

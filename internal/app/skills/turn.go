package skills

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/extension/skill"
	"alcove/internal/llm"
	"alcove/internal/script/scriptapi"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

const (
	maxSteps = 20
	// maxStepBytes holds a query or a question whole, but not the content of a file.
	maxStepBytes = 600
)

// turnRecord is what a turn was asked, and the calls of it that worked.
type turnRecord struct {
	turn, request string
	steps         []string
	scripts       []newFile
}

type newFile struct{ name, content string }

func recordOf(entries []transcript.Entry, turn string) (record turnRecord, _ error) {
	entries = workOf(entries, turn)
	if len(entries) == 0 {
		return record, errors.New("There is no finished turn to save as a skill. Ask for something first.")
	}
	record.turn = entries[len(entries)-1].Turn
	var calls []llm.Call
	for _, entry := range entries {
		switch {
		case entry.Kind == transcript.User && !guide.Continues(entry.Text):
			record.request = strings.TrimSpace(record.request + "\n\n" + requestOf(entry))
		case entry.Kind == transcript.Assistant:
			calls = entry.Calls
		case entry.Kind == transcript.Result && entry.OK && entry.Plan == nil && (entry.Run == nil || entry.Run.Status == 0 && entry.Run.Killed == ""):
			if at := slices.IndexFunc(calls, func(call llm.Call) bool { return call.ID == entry.CallID }); at >= 0 {
				record.add(calls[at])
			}
		}
	}
	if more := len(record.steps) - maxSteps; more > 0 {
		record.steps = append(record.steps[:maxSteps], fmt.Sprintf("(and %d more calls)", more))
	}
	return record, nil
}

// workOf gives a finished turn's entries, from the request that it went on with if it was a retry or a Continue.
func workOf(entries []transcript.Entry, turn string) []transcript.Entry {
	end := -1
	for i, entry := range slices.Backward(entries) {
		switch {
		case end < 0 && entry.Kind == transcript.End && entry.Reason == transcript.Done && (turn == "" || entry.Turn == turn):
			end = i
		case end >= 0 && entry.Kind == transcript.User && !entry.Steering && !guide.Continues(entry.Text):
			return entries[i : end+1]
		}
	}
	return nil
}

// requestOf leaves out the instructions of a skill that the message started, which that skill's file has.
func requestOf(message transcript.Entry) string {
	if message.Skill != nil {
		return "Use the skill " + strings.TrimPrefix(strings.TrimSpace(message.Text), "/")
	}
	return message.Request()
}

func (r *turnRecord) add(call llm.Call) {
	if known, _ := tool.Builtin.Lookup(call.Name); known.Name == tool.ScriptName {
		if args, err := known.Parse(call.Args); err == nil && args.String("code") != "" {
			name := fmt.Sprintf("scripts/step-%d.js", len(r.scripts)+1)
			if args.String("language") == string(scriptapi.Python) {
				name = strings.TrimSuffix(name, "js") + "py"
			}
			r.scripts = append(r.scripts, newFile{name, args.String("code")})
			r.steps = append(r.steps, "Run the script "+skill.InFolder(name))
			return
		}
	}
	step, cut := text.Clip(call.Name+" "+strings.ReplaceAll(string(call.Args), "\n", " "), maxStepBytes)
	if cut {
		step += "…"
	}
	if !slices.Contains(r.steps, step) {
		r.steps = append(r.steps, step)
	}
}

package acp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

// outputTail is how much of a running command's output is shown. Each update replaces the last.
const outputTail = 8 << 10

// call is a tool call as the editor knows it.
type call struct {
	// id is Alcove's own, since a server may number the calls of each reply from 0.
	id      sdk.ToolCallId
	modelID string
	title   string
	kind    sdk.ToolKind
	// progress is the Markdown to show while it runs, and shown is what the editor has of that.
	output, progress, shown string
}

func (c *chat) announceCalls(reply transcript.Entry) {
	for i, made := range reply.Calls {
		display := tool.Builtin.Display(made.Name, made.Args)
		one := &call{id: sdk.ToolCallId(fmt.Sprintf("%d-%d", reply.Seq, i)), modelID: made.ID, title: title(display.Verb + " " + display.Subject)}
		one.kind = kindOf(made.Name, display)
		c.calls, c.open = append(c.calls, one), false
		c.send(sdk.SessionUpdate{ToolCall: &sdk.SessionUpdateToolCall{
			ToolCallId: one.id, Title: one.title, Kind: one.kind, Status: sdk.ToolCallStatusPending,
			Locations: c.place(display.Path, display.Line), RawInput: made.Args,
		}})
	}
	c.startNext()
}

func title(words string) string {
	words, _ = text.Clip(tool.Visible(oneLine(words)), lineWidth)
	return words
}

func kindOf(name string, display tool.Display) sdk.ToolKind {
	chosen, known := tool.Builtin.Lookup(name)
	switch {
	case !known:
		return sdk.ToolKindOther
	case chosen.Name == tool.RunName, chosen.Name == tool.ScriptName:
		return sdk.ToolKindExecute
	case display.Icon == "search", display.Icon == "folder":
		return sdk.ToolKindSearch
	case display.Icon == "trash":
		return sdk.ToolKindDelete
	case display.Verb == "Move":
		return sdk.ToolKindMove
	case chosen.Effect == tool.OnlyLooks:
		return sdk.ToolKindRead
	case chosen.Effect == tool.ChangesFiles:
		return sdk.ToolKindEdit
	}
	return sdk.ToolKindOther
}

func (s *session) absolute(path string) string { return filepath.Join(s.dir, filepath.FromSlash(path)) }

// place is empty unless path names one thing inside the project. An editor may open it unasked.
func (s *session) place(path string, line int) []sdk.ToolCallLocation {
	if filepath.IsAbs(path) {
		path, _ = s.relative(path)
	}
	if !filepath.IsLocal(path) || strings.ContainsAny(path, "*?") {
		return nil
	}
	where := sdk.ToolCallLocation{Path: s.absolute(path)}
	if line > 0 {
		where.Line = new(int64(line))
	}
	return []sdk.ToolCallLocation{where}
}

func (c *chat) startNext() {
	if len(c.calls) > 0 && c.stopTurn != nil {
		c.send(sdk.UpdateToolCall(c.calls[0].id, sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
	}
}

func (c *chat) addOutput(printed string) {
	if len(c.calls) == 0 {
		return
	}
	running := c.calls[0]
	running.output += printed
	running.output = running.output[max(len(running.output)-outputTail, 0):]
	running.progress = text.Fenced(strings.TrimRight(strings.ToValidUTF8(bridgeclient.Uncoloured(running.output), ""), "\n"))
}

func (c *chat) showProgress() {
	if len(c.calls) > 0 && c.calls[0].progress != c.calls[0].shown {
		running := c.calls[0]
		running.shown = running.progress
		c.send(sdk.UpdateToolCall(running.id, sdk.WithUpdateContent([]sdk.ToolCallContent{markdown(running.progress)})))
	}
}

func markdown(words string) sdk.ToolCallContent { return sdk.ToolContent(sdk.TextBlock(words)) }

func (c *chat) showResult(ctx context.Context, result transcript.Entry) {
	at := slices.IndexFunc(c.calls, func(one *call) bool { return one.modelID == result.CallID })
	if at < 0 { // the entry of its call is damaged
		return
	}
	ended := c.calls[at]
	c.calls = slices.Delete(c.calls, at, at+1)
	status := sdk.ToolCallStatusCompleted
	if !result.OK || result.Run != nil && (result.Run.Status != 0 || result.Run.Killed != "") {
		status = sdk.ToolCallStatusFailed
	}
	if result.Plan != nil {
		c.showPlan(result.Plan)
	}
	content := c.showDiffs(result.Diffs, result.MoreDiffs, c.appliedSides(ctx, result))
	content = append(content, markdown(text.Fenced(strings.TrimRight(cmp.Or(result.Refusal, result.Text), "\n"))))
	changes := []sdk.ToolCallUpdateOpt{sdk.WithUpdateTitle(ended.title), sdk.WithUpdateKind(ended.kind), sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content)}
	if places := c.changedPlaces(result.Diffs); len(places) > 0 {
		changes = append(changes, sdk.WithUpdateLocations(places))
	}
	c.send(sdk.UpdateToolCall(ended.id, changes...))
	c.startNext()
}

var planStatuses = map[string]sdk.PlanEntryStatus{
	tool.TaskOpen: sdk.PlanEntryStatusPending, tool.TaskDoing: sdk.PlanEntryStatusInProgress, tool.TaskDone: sdk.PlanEntryStatusCompleted,
}

func (c *chat) showPlan(tasks []tool.Task) {
	var entries []sdk.PlanEntry
	for _, task := range tasks {
		entries = append(entries, sdk.PlanEntry{Content: plain(task.Text), Priority: sdk.PlanEntryPriorityMedium, Status: planStatuses[task.Status]})
	}
	c.send(sdk.UpdatePlan(entries...))
}

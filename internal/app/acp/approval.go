package acp

import (
	"context"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent"
	"alcove/internal/tool"
)

// ask puts the gate's question to the user, and returns when it has been answered or the turn is stopped.
func (c *chat) ask(ctx context.Context, question agent.Question) {
	about := &call{id: sdk.ToolCallId(question.ID), title: title(question.Title)}
	allowed, declined := sdk.ToolCallStatusCompleted, sdk.ToolCallStatusFailed
	if len(c.calls) > 0 { // its result will say how it ended
		about, allowed, declined = c.calls[0], sdk.ToolCallStatusInProgress, sdk.ToolCallStatusInProgress
	} else { // as for an attached secret file, there is no call yet
		c.open = false
		c.send(sdk.StartToolCall(about.id, about.title, sdk.WithStartKind(sdk.ToolKindOther), sdk.WithStartStatus(sdk.ToolCallStatusPending)))
	}
	about.shown = about.progress // an earlier step's must not replace what the user has approved
	offered := choices(question)
	response, err := c.editor.RequestPermission(ctx, sdk.RequestPermissionRequest{SessionId: c.id, Options: offered, ToolCall: c.proposal(ctx, about, question)})
	answer, chosen := agent.Answer{ID: question.ID, Answer: agent.Decline}, response.Outcome.Selected
	switch {
	case ctx.Err() != nil || err == nil && chosen == nil:
		c.stopTurn()
		c.send(sdk.UpdateToolCall(about.id, sdk.WithUpdateStatus(sdk.ToolCallStatusFailed)))
		return
	case err != nil:
		answer.Reason = agent.NobodyLeft
		c.remark(plain("The editor could not put a question to you, so the answer was no: " + err.Error()))
	case slices.ContainsFunc(offered, func(option sdk.PermissionOption) bool { return option.OptionId == chosen.OptionId }):
		answer.Answer = string(chosen.OptionId)
	}
	status := allowed
	if answer.Answer == agent.Decline {
		status = declined
	}
	c.send(sdk.UpdateToolCall(about.id, sdk.WithUpdateStatus(status)))
	_ = c.core.Work.Approve(answer) // it fails only when the turn has been stopped meanwhile
}

func (c *chat) proposal(ctx context.Context, about *call, question agent.Question) sdk.ToolCallUpdate {
	var content []sdk.ToolCallContent
	if question.Command != "" {
		content = append(content, markdown(fencedAs("", tool.Visible(question.Command))))
	}
	content = append(content, c.showDiffs(question.Diffs, question.MoreDiffs, c.plannedSides(ctx))...)
	content = append(content, markdown(plain(tool.Visible(oneLine(question.Note+" "+question.Why)))))
	update := sdk.ToolCallUpdate{
		ToolCallId: about.id, Title: sdk.PatchSet(title(question.Title)), Status: sdk.PatchSet(sdk.ToolCallStatusPending), Content: sdk.PatchSet(content),
	}
	if about.kind == sdk.ToolKindRead || about.kind == sdk.ToolKindSearch {
		update.Kind = sdk.PatchSet(sdk.ToolKindOther) // some editors allow all reading unasked, and this one would show a secret
	}
	if question.Command != "" { // some editors show only the title
		update.Title = sdk.PatchSet(title(question.Title + ": " + question.Command))
	}
	if places := c.changedPlaces(question.Diffs); len(places) > 0 {
		update.Locations = sdk.PatchSet(places)
	}
	return update
}

// choices has one option of the kind allow_once, so that an editor which picks by kind cannot take a wider yes for it.
func choices(question agent.Question) []sdk.PermissionOption {
	options := []sdk.PermissionOption{{OptionId: agent.Once, Name: "Allow", Kind: sdk.PermissionOptionKindAllowOnce}}
	if question.Always != "" {
		options = append(options,
			sdk.PermissionOption{OptionId: agent.ThisTurn, Name: title("For this turn, let Alcove " + question.Always), Kind: sdk.PermissionOptionKindAllowAlways},
			sdk.PermissionOption{OptionId: agent.Always, Name: title("Always let Alcove " + question.Always), Kind: sdk.PermissionOptionKindAllowAlways},
		)
	}
	return append(options, sdk.PermissionOption{OptionId: agent.Decline, Name: "Decline", Kind: sdk.PermissionOptionKindRejectOnce})
}

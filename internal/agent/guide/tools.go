package guide

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

// maxOffered is how many tools without examples are named beside a request.
const maxOffered = 4

// coveredTools are called by the kinds of work.
var coveredTools = strings.Fields("tree read search find each edit append replace_everywhere write file query cells chart run undo merge schedule watch remember git")

// offeredTools gives the other tools whose name or description has words of the request. The model decides whether one is meant.
func (j *job) offeredTools() tool.Set {
	terms := look.TermsOf(j.text)
	fit := func(one tool.Tool) float64 {
		return 2*terms.Fit(strings.NewReplacer("_", " ", "-", " ").Replace(one.Name)) + terms.Fit(one.Description)
	}
	others := xslices.Filter(j.tools, func(one tool.Tool) bool {
		return !slices.Contains(coveredTools, one.Name) &&
			(terms.Fit(one.Name) > 0 || fit(one) >= 2 || one.Requires == tool.HasVault || one.Requires == tool.HasWebSearch || one.Requires == tool.HasWebRead)
	})
	slices.SortStableFunc(others, func(a, b tool.Tool) int { return cmp.Compare(fit(b), fit(a)) })
	return others[:min(len(others), maxOffered)]
}

func (j *job) describeTools() (lines string) {
	for _, one := range j.offeredTools() {
		lines += "(Another kind is " + one.Name + ": " + brief(cmp.Or(one.Brief, one.Description), hintBytes) + ")\n"
	}
	return lines
}

// useTool has the model fill in one tool's call.
func (j *job) useTool(ctx context.Context, s step) error {
	chosen, offered := j.tools.Lookup(s.kind)
	switch {
	case !offered && s.kind == "git":
		return j.as(ctx, "ask", s)
	case !offered:
		return j.declineWith(ctx, s, "Reminders and watches need Alcove's page, open in a browser tab, so nothing was set.")
	}
	spec := chosen.Spec(true)
	request := llm.Request{
		System: "Make the one call that does the task.", Tools: []llm.ToolSpec{spec}, NoThinking: true, Temperature: new(0.0), MaxTokens: createTokens,
		Messages: []llm.Message{{Role: llm.User, Text: j.today() + j.wish(s)}},
		Constraint: &llm.Constraint{Calls: []llm.CallShape{{
			Name: spec.Name, Args: xslices.Map(spec.Params, func(param llm.Param) llm.ArgShape { return llm.ArgShape{Param: param} }),
		}}},
	}
	if chosen.Example != "" {
		request.System += " The arguments look like " + chosen.Example
	}
	if slices.ContainsFunc(chosen.Params, func(param tool.Param) bool { return param.IsPath }) {
		request.Messages[0].Text = "Folder:\n" + look.List(j.files, j.named(ctx, s), listingBytes).Text + "\n" + request.Messages[0].Text
	}
	for tries := 1; ; tries++ {
		reply, err := j.Ask(egress.Carrying(ctx, j.quoted), request, "Preparing "+spec.Name)
		if err != nil || len(reply.Calls) == 0 {
			return cmp.Or(err, error(errMisfit))
		}
		result, err := j.mustPerform(ctx, reply.Calls[0])
		if result.OK {
			return j.answerFromResult(ctx, s, chosen, result.Text, result.Sources)
		}
		if result.Text == "" || tries == maxTries {
			return err
		}
		request.Messages[0].Text += "\n\nThe arguments " + string(reply.Calls[0].Args) + " failed: " + brief(result.Text, 2*recalledBytes)
	}
}

// answerFromResult passes on a short result as it is, and has the model answer from a long one.
func (j *job) answerFromResult(ctx context.Context, s step, used tool.Tool, result string, sources []string) error {
	if !strings.Contains(result, "\n") && used.Effect != tool.OnlyLooks && !used.IsExternal {
		j.tell(asText(result), sources...)
		return j.restage(ctx)
	}
	return cmp.Or(j.answerFromText(ctx, s, "Result of "+used.Name, result, sources), j.restage(ctx))
}

// answerFromText shows the text itself if the model finds no answer in it.
func (j *job) answerFromText(ctx context.Context, s step, heading, result string, sources []string) error {
	result, _ = text.Clip(result, 2*answerBytes)
	q := question{
		lesson: "answer", label: "Reading the result", files: sources, tokens: answerTokens,
		message: heading + ":\n" + result + "\n\n" + j.wish(s) + j.languageOrder(),
	}
	return j.consult(ctx, q, func(reply string) error {
		if reply == "" || strings.Contains(reply, notFound) {
			reply = strings.TrimSpace(text.Fenced(result))
		}
		j.known += "Known: " + brief(reply, recalledBytes) + "\n"
		j.tell(reply, sources...)
		return nil
	})
}

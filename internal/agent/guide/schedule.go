package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
)

const (
	watchTool    = "watch"
	scheduleTool = "schedule"

	courtesy = `(?:(?:hey|hi|ok|okay|alcove|also|and|now|please|pls|(?:can|could|would|will) you|i(?: want| need|.d like) you to)\W+)*`
)

var (
	politeLead = lazyregexp.New(`(?i)^\W*` + courtesy)
	remindLead = words(`^(?:(?:remind|ping|nudge|notify|alert|wake) (?:me|us)(?: up)?|(?:set|schedule|start|give)(?: up| me)? an? (?:[\w-]+ ){0,2}(?:reminder|alarm|timer)|` +
		`(?:create|add) an? (?:[\w-]+ ){0,2}reminder)\b`)
	// recallCue is "remind me" in the sense of "tell me again".
	recallCue    = words(`remind (?:me|us),? (?:again,? )?(?:wh\w+|how|if)\b`)
	remindJoint  = words(`^(?:to|that|about|of|for)\b`)
	scheduleLead = words(`^schedule\b`)
	// laterOrder is work that may have its time last. After other verbs a time is part of what is asked.
	laterOrder = order(`summari[sz]e|review|check`)
	vagueTime  = words(`(?:\d|later|soon|after|before|every|daily|weekly|next|morning|afternoon|evening|noon|lunch|hour|minute|weekend|except|until|(?:utc|gmt|cet|[ecmp][sd]t)\b)`)
	timerSpan  = words(`for (\d+ ?\pL+)|(\d+)[ -](minute|hour|second)`)
)

// trimmed drops the polite words and the punctuation around a piece of a request.
func trimmed(piece string) string {
	piece = strings.Trim(piece, " ,.:;!?-\n")
	return strings.Trim(strings.TrimSuffix(piece[len(politeWords(piece)):], " please"), " ,")
}

func politeWords(piece string) string {
	if lead := politeLead.FindString(piece); wordPattern.MatchString(lead) {
		return lead
	}
	return ""
}

func startsWith(text string, cues ...*lazyregexp.Regexp) bool {
	return slices.ContainsFunc(cues, func(cue *lazyregexp.Regexp) bool {
		at := cue.FindStringIndex(text)
		return at != nil && at[0] == 0
	})
}

func opensWith(text string, leads ...string) bool {
	return slices.ContainsFunc(leads, func(lead string) bool { return strings.HasPrefix(strings.ToLower(text)+" ", lead+" ") })
}

// automationCall is a watch or a schedule that a request asks for. It has no arguments where the words leave them unclear.
type automationCall struct {
	tool string
	args []string
	// lacks is the question to put when the user has left something out.
	lacks string
}

func (g *Guide) scheduleCall() automationCall {
	request := trimmed(g.request)
	when, rest := automation.FindWhen(request)
	rest = trimmed(rest)
	leads := when != "" && strings.HasPrefix(request, when)
	lead := remindLead.FindString(rest)
	switch {
	case recallCue.MatchString(request) && !leads:
	case lead != "":
		return g.reminder(when, lead, trimmed(rest[len(lead):]))
	case when == "":
	case leads && startsWith(rest+" ", changeOrder, addOrder, questionOrder, chartOrder, laterOrder) && putsOff(when),
		startsWith(rest, laterOrder) && len(g.named) > 0 && strings.HasSuffix(request, " "+when) && numberPattern.MatchString(when) &&
			slices.ContainsFunc(g.named, func(name string) bool { return strings.HasSuffix(rest, name) }):
		return automationCall{tool: scheduleTool, args: []string{"when", when, "prompt", rest}}
	case scheduleLead.MatchString(rest) && g.tools.Has(scheduleTool) && !changeOrder.MatchString(rest) &&
		!slices.ContainsFunc(g.named, func(name string) bool { return strings.Contains(rest, " in "+name) }):
		return automationCall{tool: scheduleTool}
	}
	return automationCall{}
}

// putsOff is false of the time in "weekly review: add a goal" and in "after 30 seconds show an error".
func putsOff(when string) bool {
	return (strings.Contains(when, " ") || opensWith(when, "tomorrow", "tonight") || numberPattern.MatchString(when)) &&
		!opensWith(when, "after") && !strings.Contains(when, "second")
}

func (g *Guide) reminder(when, lead, about string) automationCall {
	personal := opensWith(lead[strings.Index(lead, " ")+1:], "me", "us")
	if !personal && (len(g.named) > 0 || len(g.newFiles) > 0 || strings.Contains(about, " list") || opensWith(about, "to the", "to my", "feature", "email")) {
		return automationCall{} // "add a reminder to todo.md" is an edit
	}
	if span := timerSpan.FindStringSubmatch(lead + " " + about); when == "" && !personal && span != nil {
		when = strings.TrimSpace("in " + span[1] + span[2] + " " + span[3])
		if about = trimmed(strings.Replace(about, span[0], "", 1)); about != "" && !remindJoint.MatchString(about) {
			return automationCall{}
		}
	}
	// To someone who is to be woken, "tomorrow at 6" is not the evening.
	if opensWith(lead, "wake") && opensWith(when, "tomorrow", "every") {
		if early, rest := automation.FindWhen(when + " in the morning"); rest == "" {
			when = early
		}
	}
	switch {
	case when != "" && !remindJoint.MatchString(about) && vagueTime.MatchString(about):
		return automationCall{tool: scheduleTool} // "10 minutes before", "except Sunday"
	case when != "":
		return automationCall{tool: scheduleTool, args: []string{"when", when, "reminder", trimmed(about[len(remindJoint.FindString(about)):])}}
	case !personal, opensWith(about, "of", "the", "when", "whenever", "if"):
	case vagueTime.MatchString(about):
		return automationCall{tool: scheduleTool}
	case strings.HasPrefix(about, "to ") && g.tools.Has(scheduleTool):
		return automationCall{tool: scheduleTool, lacks: whenReply}
	}
	return automationCall{}
}

// findAutomation also takes a bare time as the answer to Alcove's "When?".
func (g *Guide) findAutomation(ctx context.Context, last []transcript.Entry) {
	if slices.ContainsFunc(last, func(entry transcript.Entry) bool {
		return entry.Kind == transcript.Assistant && entry.Text == whenReply
	}) {
		if when, rest := automation.FindWhen(g.request); when != "" && trimmed(rest) == "" {
			g.request = when + " " + last[0].Request()
		}
	}
	if g.automation = g.watchCall(ctx); g.automation.tool == "" {
		g.automation = g.scheduleCall()
	}
}

// runAutomation gives nil where the model must fill in the call.
func (g *Guide) runAutomation() *llm.Reply {
	switch {
	case !g.tools.Has(g.automation.tool):
		return g.reports(needsPageReply)
	case g.automation.lacks != "":
		return g.reports(g.automation.lacks)
	case g.automation.args == nil:
		return nil
	}
	return &llm.Reply{Calls: []llm.Call{callWith(g.automation.tool, g.automation.args...)}}
}

// concludeAutomation passes on the tool's words. The model may fix a call of its own.
func (g *Guide) concludeAutomation(since []transcript.Entry) *llm.Reply {
	switch result := since[len(since)-1]; {
	case g.refused:
		return g.reports(refusedReply)
	case result.OK:
		return g.reports(result.Text)
	case g.automation.args != nil || failures(since) >= resampleAfter:
		return g.reports("Nothing was set: " + result.Text)
	}
	return nil
}

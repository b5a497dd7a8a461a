package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/journal"
)

const (
	noAnswerNudge    = "Your reply was empty. Make the call, or give your answer."
	noAnswerNotice   = "The model gave no answer. Ask again, or choose another model."
	nothingChanged   = "No file was changed in this turn."
	nothingRun       = "No command has passed on the files as they are now."
	lastRunFailed    = "The last command failed."
	nothingScheduled = "No reminder, schedule or watch was set in this turn."
)

// onlyLooks is a command that is no ground for saying that a file was changed.
var onlyLooks = lazyregexp.New(`^(?:ls|cat|grep|head|tail|pwd|git (?:status|diff|log|show)|pytest|\w+ (?:run |-m |--)?(?:py|unit)?test)(?: [^>&;|\n]*)?$`)

// Review holds the model's final reply, the last of entries, against the journal. It gives a nudge that sends the model
// back, a notice for the user, or an entry of no kind when all is well. A guided model's report is Alcove's own.
func (g *Guide) Review(ctx context.Context, entries []transcript.Entry) (transcript.Entry, error) {
	since, reply := transcript.SinceRequest(entries), entries[len(entries)-1].Text
	switch {
	case g.on:
		return transcript.Entry{}, nil
	case strings.TrimSpace(reply) != "":
	case slices.ContainsFunc(since, func(entry transcript.Entry) bool { return entry.Kind == transcript.Nudge }):
		return transcript.Entry{Kind: transcript.Notice, Text: noAnswerNotice}, nil
	default:
		return transcript.Entry{Kind: transcript.Nudge, Text: noAnswerNudge}, nil
	}
	objection, err := objectToPass(entries, reply), error(nil)
	if objection == "" {
		objection, err = g.objectToChanges(ctx, since, reply)
	}
	if objection == "" {
		return transcript.Entry{}, err
	}
	return transcript.Entry{Kind: transcript.Notice, About: transcript.AboutClaim, Text: objection}, err
}

// objectToPass holds a claim that the checks pass against the conversation's latest command.
func objectToPass(entries []transcript.Entry, reply string) string {
	last := func(entries []transcript.Entry) transcript.Entry {
		for _, entry := range slices.Backward(entries) {
			if entry.Run != nil || len(entry.Diffs) > 0 || entry.Kind == transcript.Undo {
				return entry
			}
		}
		return transcript.Entry{}
	}
	// A turn that neither ran nor changed anything may be reporting what a file says.
	switch latest := last(transcript.SinceRequest(entries)); {
	case latest.Kind == "", len(slices.DeleteFunc(claims(reply, passClaim), hedge.MatchString)) == 0:
	case latest.Run == nil:
		return nothingRun
	case latest.Run.Status != 0 || latest.Run.Killed != "":
		return lastRunFailed
	}
	return ""
}

func (g *Guide) objectToChanges(ctx context.Context, since []transcript.Entry, reply string) (string, error) {
	changes, err := g.env.Journal.Changes(ctx, g.env.Turn)
	changed := xslices.Map(changes, func(change journal.FileChange) string { return path.Base(change.Path) })
	var worked []string
	var missed, outside bool
	for _, entry := range since {
		for _, change := range entry.Changes { // a turn that is tried again may report what the one before it did
			changed = append(changed, path.Base(change.Path))
		}
		used, known := g.tools.Lookup(entry.Name)
		missed = missed || known && !entry.OK && used.Effect == tool.ChangesFiles
		outside = outside || entry.OK && used.IsExternal || entry.Run != nil && !onlyLooks.MatchString(entry.Run.Command)
		if entry.OK {
			worked = append(worked, entry.Name)
		}
	}
	anyWorked := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(worked, name) })
	}
	claimed := claims(reply, changeClaim)
	if anyWorked("chart", "app", "watch", "schedule") {
		claimed = slices.DeleteFunc(claimed, func(claim string) bool { return showingCue.MatchString(claim) || !strings.Contains(claim, ".") })
	}
	switch {
	case err != nil:
		return "", err
	case len(changed) == 0 && len(claims(reply, promiseClaim)) > 0 && !anyWorked("watch", "schedule"):
		return nothingScheduled, nil
	case outside:
	case len(changed) == 0 && (missed || len(claimed) > 0 && !anyWorked("remember")):
		return nothingChanged, nil
	case len(changed) > 0 && len(claimed) > 0:
		listing, err := g.env.Search.Walk(ctx, ".")
		unchanged := slices.DeleteFunc(look.Named(strings.Join(claimed, "\n"), listing.Files), func(name string) bool { return slices.Contains(changed, path.Base(name)) })
		if len(unchanged) > 0 {
			return "Nothing was changed in " + strings.Join(unchanged[:min(len(unchanged), maxCompared)], ", ") + ".", err
		}
		return "", err
	}
	return "", nil
}

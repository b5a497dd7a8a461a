package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/journal"
)

const doneVerbs = `(?:updated|changed|edited|modified|added|appended|inserted|removed|deleted|renamed|replaced|created|` +
	`written|wrote|rewritten|fixed|corrected|moved|copied|saved|set|applied|made|increased|decreased|raised|lowered|` +
	`bumped|enabled|disabled|marked|switched|turned|implemented|adjusted|completed)\b`

const adverbs = `(?:(?:now|just|already|also|successfully|all|both) )*`

var (
	// ownClaim is the model saying that it did something; anyClaim also takes the passive and the curt.
	ownClaim = lazyregexp.New(`\b(?:i|we)(?:'ve|’ve| have)? ` + adverbs + doneVerbs)
	anyClaim = lazyregexp.New(ownClaim.String() + `|\b(?:(?:has|have) ` + adverbs + `been|is now|are now|(?:was|were) successfully) ` +
		adverbs + doneVerbs + `|^[-* ]*(?:successfully )?` + doneVerbs + `|^(?:all )?done\b|\bhere(?:'s|’s| is) the ` + doneVerbs)
	// promiseClaim is the model saying that something will happen later.
	promiseClaim = lazyregexp.New(`\bi(?:.ll| will) (?:now )?(?:remind|notify|ping|watch|monitor|keep (?:an eye|watching))\b|\bi(?:.m| am) (?:now )?(?:watching|monitoring)\b|` +
		`\bi(?:.ve| have)? ` + adverbs + `(?:scheduled|started watching|(?:set|created)(?: up)? (?:\w+ ){1,2}(?:reminder|alarm|watch))\b|` +
		`\b(?:reminder|watch) (?:is |has been )?(?:now )?(?:set|scheduled)\b|\byou(?:.ll| will) be reminded`)
	// showingCue marks a claim that a chart, an app, a watch or a schedule makes good.
	showingCue   = words(`chart|graph|plot|visuali|dashboard|app\b|page\b|remind|watch|schedul|timer|alarm`)
	denial       = lazyregexp.New(`\b(?:no|not|nothing|never|cannot|unable|if|once|whether)\b|n['’]t\b`)
	sentenceEnds = lazyregexp.New(`[.!?;:](?:\s|$)|\n|, but `)
	codeBlocks   = lazyregexp.New("(?s)```.*?(?:```|$)")
)

// claims gives the sentences of a reply that say something was changed.
func claims(reply string, pattern *lazyregexp.Regexp) (found []string) {
	for _, sentence := range sentenceEnds.Split(codeBlocks.ReplaceAllString(strings.ToLower(reply), "\n"), -1) {
		if at := pattern.FindStringIndex(sentence); at != nil && !denial.MatchString(sentence[:min(at[1]+len(" nothing"), len(sentence))]) {
			found = append(found, sentence)
		}
	}
	return found
}

// Review holds the model's final reply, the last of entries, against the journal. It gives a nudge that
// sends the model back, a notice for the user, or an entry of no kind when all is well.
func (g *Guide) Review(ctx context.Context, entries []transcript.Entry) (transcript.Entry, error) {
	since := transcript.SinceRequest(entries)
	reply := entries[len(entries)-1].Text
	nudged := slices.ContainsFunc(since, func(entry transcript.Entry) bool { return entry.Kind == transcript.Nudge })
	if g.reported {
		return transcript.Entry{}, nil
	}
	if strings.TrimSpace(reply) == "" {
		if nudged {
			return transcript.Entry{Kind: transcript.Notice, Text: noAnswerNotice}, nil
		}
		return transcript.Entry{Kind: transcript.Nudge, Text: noAnswerNudge}, nil
	}
	if remark := g.reviewPass(entries, nudged); remark.Kind != "" {
		return remark, nil
	}
	changes, err := g.env.Journal.Changes(ctx, g.env.Turn)
	if err != nil {
		return transcript.Entry{}, err
	}
	changed := xslices.Map(changes, func(change journal.FileChange) string { return change.Path })
	for _, entry := range since { // a turn that is tried again may report what the one before it did
		for _, change := range entry.Changes {
			changed = append(changed, change.Path)
		}
	}
	notice := transcript.Entry{Kind: transcript.Notice, About: transcript.AboutClaim, Text: nothingChanged}
	claimed, shown := claims(reply, anyClaim), succeeded(since, chartTool, appTool, watchTool, scheduleTool)
	if shown {
		claimed = slices.DeleteFunc(claimed, func(claim string) bool { return showingCue.MatchString(claim) || !pathPattern.MatchString(claim) })
	}
	switch {
	case len(claims(reply, promiseClaim)) > 0 && !succeeded(since, watchTool, scheduleTool) && (len(changed) == 0 || remindLead.MatchString(trimmed(since[0].Request()))):
		notice.Text = nothingScheduled
	case len(changed) > 0 && len(claimed) == 0, g.workedOutside(since):
		return transcript.Entry{}, nil
	case len(changed) > 0:
		if err := g.listFiles(ctx); err != nil {
			return transcript.Entry{}, err
		}
		unchanged := slices.DeleteFunc(mentioned(claimed, g.files), func(name string) bool {
			return slices.ContainsFunc(changed, func(other string) bool { return path.Base(other) == path.Base(name) })
		})
		if len(unchanged) == 0 {
			return transcript.Entry{}, nil
		}
		notice.Text = "Nothing was changed in " + strings.Join(unchanged[:min(len(unchanged), maxIncluded)], ", ") + "."
	case succeeded(since, "remember"), len(claimed) == 0 && (g.intent != change || g.settled || shown):
		return transcript.Entry{}, nil
	case g.on && !g.settled && g.intent != automate && (g.intent != operate || g.mayChange()) && !nudged && !g.refused && !g.declined && len(claims(reply, ownClaim)) > 0 && !readsAsQuestion(since[0].Request()):
		if g.intent != operate {
			g.intent = change
		}
		return transcript.Entry{Kind: transcript.Nudge, Text: claimNudge}, nil
	}
	return notice, nil
}

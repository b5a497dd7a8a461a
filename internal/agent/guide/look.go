package guide

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

const (
	maxIncluded = 3
	// closeSecond is the share of the best score that another file or line needs to be included.
	closeSecond = 0.55
	// mostOfRequest is the share of a request's words above which a file is what it is about.
	mostOfRequest = 0.5
	// maxRecalled is how many bytes of the last request and reply a follow-up is read with.
	maxRecalled = 300
)

// Briefing is what Alcove puts ahead of the user's request.
type Briefing struct {
	Text     string
	Included []string
	Seen     []tool.SeenRange
	Sources  []string
}

// Brief prepares for a message of the user's. The first one orients the model, and a guided model is
// shown the files that fit each.
func (g *Guide) Brief(ctx context.Context, message transcript.Entry, earlier []transcript.Entry) (briefing Briefing, err error) {
	g.task = task{midway: message.Steering}
	g.takeUp(message)
	for _, entry := range slices.Backward(earlier) {
		if entry.Kind == transcript.User && Continues(g.request) {
			g.takeUp(entry)
			g.midway, g.resumed = true, true
		}
	}
	if len(message.Attachments) > 0 {
		g.attached = message.Attachments
	}
	g.env.Seen = transcript.Project(earlier).Seen
	oriented := slices.ContainsFunc(earlier, func(entry transcript.Entry) bool { return entry.Kind == transcript.User && entry.Context != "" })
	if oriented && !g.on {
		return briefing, nil
	}
	if err = g.listFiles(ctx); err == nil {
		g.standing, err = g.Standing(ctx)
	}
	if err != nil {
		return briefing, err
	}
	if !oriented {
		briefing.Text, briefing.Sources = g.standing+g.overview(ctx, g.files), g.instructions
	}
	if g.on {
		g.findNamed(ctx)
		g.nameAttached(ctx)
		err = g.look(ctx, earlier)
		briefing.include(g)
		g.matchTools()
		g.matchMerge()
		briefing.Text += g.testHint()
	}
	if last := transcript.SinceRequest(earlier); g.constrains && err == nil {
		g.recallQuery(last)
		g.findAutomation(ctx, last)
		g.findTable(ctx)
	}
	if briefing.Text = strings.TrimSpace(briefing.Text); briefing.Text != "" && len(message.Attachments) == 0 {
		briefing.Text += "\n\n" + transcript.RequestLead
	}
	return briefing, err
}

// listFiles walks the project, unless that has been done for this message.
func (g *Guide) listFiles(ctx context.Context) error {
	if g.files != nil {
		return nil
	}
	listing, err := g.env.Search.Walk(ctx, ".")
	g.files = listing.Files
	return err
}

func (b *Briefing) include(g *Guide) {
	for _, one := range g.shown {
		if one.Known || g.isAttached(one.Path) {
			continue
		}
		b.Text, b.Included = b.Text+one.block(), append(b.Included, one.Path)
		for _, span := range one.spans {
			b.Seen = append(b.Seen, one.Range(span.First, span.Last))
		}
	}
	b.Text += g.unread
	if !readsAsQuestion(g.request) && slices.ContainsFunc(g.named, isWord) {
		b.Text += wordHint
	}
	for _, name := range g.named {
		if g.env.Withheld(name) && !g.isAttached(name) {
			b.Text += name + " is a secret file, so it is left out. read asks the user for it.\n"
		}
	}
}

var (
	pathPattern = lazyregexp.New(`(?:^|[\s\x60"'(])([\pL\pN_./-]*\.\pL[\pL\pN]{0,14})\b`)
	// notAFile is what has a dot in it but is an address, an abbreviation or a product.
	notAFile = lazyregexp.New(`(?i)\.(?:com|org|net|io|dev|edu|gov|de|uk|eu)$|^(?:\pL\.\pL|(?:node|vue|next)\.js|console\.\pL+|Math\.\pL+)$`)
)

// findNamed notes the files that the request spells out: those that exist, and those that do not.
func (g *Guide) findNamed(ctx context.Context) {
	g.named = mentioned([]string{strings.ToLower(g.request)}, g.files)
	for _, match := range pathPattern.FindAllStringSubmatch(g.request, maxTerms) {
		name, err := workspace.Clean(match[1])
		if err != nil || notAFile.MatchString(name) {
			continue
		}
		// With a directory given, a file of the same name elsewhere is not the one that is meant.
		g.named = slices.DeleteFunc(g.named, func(known string) bool {
			return strings.Contains(name, "/") && path.Base(known) == path.Base(name) && !strings.Contains(g.request, known) && !strings.HasSuffix(known, name)
		})
		if g.fileCalled(name) != "" || len(mentioned([]string{strings.ToLower(name)}, g.named)) > 0 && !strings.Contains(name, "/") {
			continue
		}
		if info, err := g.env.Files.Stat(ctx, name); err == nil && info.Kind == workspace.File {
			g.named = append(g.named, name) // ignored, but asked for
		} else if err != nil && !slices.Contains(g.newFiles, name) {
			g.newFiles = append(g.newFiles, name)
		}
	}
}

// look ranks the files against the request and picks the best, within half of a result's budget.
// A request that says little by itself is read together with the turn before it.
func (g *Guide) look(ctx context.Context, earlier []transcript.Entry) error {
	ranked, err := g.rank(ctx, g.request, nil)
	// A request that fits no file well may be about an earlier attachment, which only the whole conversation holds.
	if len(g.attached) == 0 && (len(ranked) == 0 || !ranked[0].named && ranked[0].share(g.terms) <= mostOfRequest) {
		g.midway = g.midway || slices.ContainsFunc(earlier, func(entry transcript.Entry) bool { return len(entry.Attachments) > 0 })
	}
	if len(ranked) > 0 {
		g.best = ranked[0]
	}
	last := transcript.SinceRequest(earlier)
	if err == nil && len(last) > 0 && len(g.attached) == 0 && (len(ranked) == 0 || refersBackCue.MatchString(g.request) && ranked[0].share(g.terms) <= mostOfRequest && ranked[0].inPath == 0) {
		said, changed := g.recall(last)
		ranked, err = g.rank(ctx, g.request+" "+said, changed)
	}
	room := g.env.Budget / 2
	for _, one := range ranked[:min(len(ranked), maxIncluded)] {
		if !one.named && (one.score < ranked[0].score*closeSecond || g.onlyAboutAttached()) {
			break
		}
		if view, err := g.env.View(ctx, one.path); err == nil {
			if shown := g.excerptOf(view, one, room/2); len(shown.spans) > 0 {
				g.shown, room = append(g.shown, shown), room-len(shown.block())
			}
		}
	}
	return cmp.Or(err, ctx.Err())
}

// recall gives what was said in the last turn, and the files that it changed.
func (g *Guide) recall(last []transcript.Entry) (said string, changed []string) {
	answer := ""
	for _, entry := range last {
		if entry.Kind == transcript.Assistant {
			answer = strings.TrimSpace(entry.Text)
		}
		for _, change := range entry.Changes {
			changed = append(changed, change.Path)
		}
	}
	asked, _ := text.Clip(last[0].Request(), maxRecalled)
	answer, _ = text.Clip(answer, maxRecalled)
	g.earlier = "Earlier I said: " + asked + "\nYou replied: " + answer + "\nNow: "
	return asked + " " + answer, changed
}

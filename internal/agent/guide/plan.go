package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

const (
	maxSteps = 6
	// planBytes is how much of a long request decides its kind. The steps get all of it.
	planBytes = 1500
	// leaveAlone is the label of a step that is none, as in "and keep the rest".
	leaveAlone = "leave as it is"
)

// plan has the model split the request into steps, and choose the kind of each.
func (j *job) plan(ctx context.Context) error {
	if slices.ContainsFunc(j.attached, func(one transcript.Attachment) bool {
		return one.Sent == transcript.SentImage || one.Sent != transcript.SentNone && (j.env.Withheld(one.Path) || !j.is(ctx, one.Path, workspace.File) && one.Note != transcript.FolderNote)
	}) {
		j.steps = []step{{kind: "chat"}} // only the conversation itself holds a picture, an editor's text or a secret file
		return nil
	}
	if settled, err := j.settleDoubt(ctx); settled || err != nil {
		return err
	}
	message := j.earlier
	if j.earlier != "" {
		message += "Now: "
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "plan", tokens: 2 * usualTokens, label: "Working out what is asked", message: message + brief(j.text, planBytes),
		form: oneOf(shape{field("Language"), upTo(maxSteps, field("Step"))}),
	})
	j.language = look.Language(j.text, strings.TrimSpace(answers.Get("Language")))
	// The items of a list belong to the step that leads up to them.
	tasks := strings.Split(strings.ReplaceAll(strings.Join(slices.Compact(answers.All("Step")), "\n"), "\n- ", " - "), "\n")
	if err != nil {
		return err
	}
	// Of several wishes the model may put two in one step, which would then be half done.
	if len(tasks) > 1 {
		tasks = strings.Split(sentenceBreak.ReplaceAllString(strings.Join(tasks, "\n"), "$1\n$2"), "\n")
	}
	// After "and the other one too", the model may do the first one again.
	if asked := xslices.Filter(tasks, func(task string) bool { return look.TermsOf(j.text).Held(task) > 0 }); slices.ContainsFunc(j.before, hasChanged) && j.inEnglish() && len(asked) > 0 {
		tasks = asked
	}
	for i, said := range partsOf(j.text, tasks) {
		asked := tasks[i]
		// A value that the restatement has lost is what tells a change from a question. It may also twist a change of mind.
		if len(ungrounded(said, asked)) > 0 || slices.ContainsFunc(j.before, hasChanged) && said != asked {
			asked += " " + brief(said, recalledBytes)
		}
		var name string
		if name, err = j.chooseKind(ctx, asked); err != nil {
			return err
		}
		if name != leaveAlone {
			j.steps = append(j.steps, step{kind: name, task: tasks[i], said: said})
		}
	}
	// The parts of a question are mostly answered in one place, and each alone lacks what the others say of it.
	if len(j.steps) > 1 && !slices.ContainsFunc(j.steps, func(one step) bool { return one.kind != "ask" && one.kind != "calculate" }) {
		j.steps = []step{{kind: j.steps[0].kind, task: strings.Join(tasks, " "), said: j.text}}
	}
	if len(j.steps) == 0 {
		j.steps = []step{{kind: "chat"}}
	}
	return j.settleNews(ctx)
}

// settleNews takes small talk among changes for one more change if it has a name from the files, as "Ann is coming" may.
// Otherwise the rest would be applied as if it were all.
func (j *job) settleNews(ctx context.Context) error {
	for i, one := range j.steps {
		if one.kind != "chat" || !slices.ContainsFunc(j.steps, func(other step) bool { return kindOf(other.kind).changes }) {
			continue
		}
		o, err := j.overview(ctx, one, isEditable)
		if err != nil {
			return err
		}
		if len(o.Terms.Names()) > 0 {
			j.steps[i].kind = "edit"
		}
	}
	return nil
}

var (
	clauseEnd     = lazyregexp.New(`[.,;!?]+\s+|\n`)
	sentenceBreak = lazyregexp.New(`(\p{Ll}{3}\.) (\p{Lu})`)
)

// partsOf gives each task the clauses of a message that fit no other task better.
func partsOf(message string, tasks []string) []string {
	if len(tasks) == 1 {
		return []string{message}
	}
	parts := make([]string, len(tasks))
	for _, clause := range clauseEnd.Split(message, -1) {
		held := xslices.Map(tasks, look.TermsOf(clause).Held)
		for i := range tasks {
			if held[i] > 0 && held[i] == slices.Max(held) && !slices.Contains(slices.Delete(slices.Clone(held), i, i+1), held[i]) {
				parts[i] = strings.TrimSpace(parts[i] + " " + clause)
			}
		}
	}
	if slices.Contains(parts, "") { // some clause holds two of them
		clear(parts)
	}
	return parts
}

// chooseKind is a question of its own. A model that must name the kind before it has restated the request often misses it.
func (j *job) chooseKind(ctx context.Context, task string) (string, error) {
	labels := xslices.Map(j.offeredTools(), func(one tool.Tool) string { return one.Name })
	labels = append(labels, leaveAlone)
	for _, one := range kinds() {
		labels = append(labels, strings.Split(one.labels, ", ")...)
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "kind", label: "Working out what is asked", message: j.describeTools() + task, form: oneOf(shape{field("Kind", labels...)}),
	})
	return kindOf(answers.Get("Kind")).name, err
}

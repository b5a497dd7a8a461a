package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/xslices"
)

// maxNamed is how many paths a reply lists.
const maxNamed = 25

// tell adds a paragraph to the reply, and the files that it rests on.
func (j *job) tell(paragraph string, files ...string) {
	j.said, j.quoted = append(j.said, paragraph), append(j.quoted, files...)
}

// cite adds a source below the reply, with the quote if there is one.
func (j *job) cite(quote, place string) {
	if place = "— " + place; quote != "" {
		place = "> " + asText(quote) + "\n\n" + place
	}
	if !slices.Contains(j.sources, place) {
		j.sources = append(j.sources, place)
	}
}

// report is the turn's last reply. What it says of changes comes from the journal, and never from the model.
func (j *job) report(ctx context.Context, stop *halt) (string, error) {
	changes, err := j.env.Journal.Changes(ctx, j.env.Turn)
	if err != nil {
		return "", err
	}
	listed := map[string][]string{}
	for _, change := range transcript.ByFile(xslices.Map(changes, transcript.ChangeOf)) {
		if change.From != "" {
			listed["moved"] = append(listed["moved"], code(change.From)+" → "+code(change.Path))
		} else {
			listed[change.Status] = append(listed[change.Status], code(change.Path))
		}
	}
	paragraphs := j.said
	for _, one := range [][2]string{{"changed", "I changed:"}, {"added", "I created:"}, {"moved", "I moved:"}, {"deleted", "I deleted:"}} {
		if names := listed[one[0]]; len(names) > 0 {
			paragraphs = append(paragraphs, j.say(ctx, one[1])+list(names))
		}
	}
	switch {
	case stop != nil && len(changes) == 0 && !slices.ContainsFunc(transcript.SinceRequest(j.Entries()), hasChanged) &&
		slices.ContainsFunc(j.steps, func(one step) bool { return kindOf(one.kind).changes }):
		paragraphs = append(paragraphs, j.say(ctx, "No file was changed.")+" "+j.say(ctx, stop.why), stop.detail)
	case stop != nil:
		paragraphs = append(paragraphs, j.say(ctx, stop.why), stop.detail)
	case len(paragraphs) == 0:
		paragraphs = append(paragraphs, j.say(ctx, "There was nothing left to change."))
	}
	paragraphs = slices.DeleteFunc(slices.Concat(paragraphs, j.sources), func(one string) bool { return one == "" })
	return strings.Join(paragraphs, "\n\n"), ctx.Err()
}

// list follows a colon: one item on its line, and several below it.
func list(items []string) string {
	if len(items) == 1 {
		return " " + items[0]
	}
	text := "\n\n- " + strings.Join(items[:min(len(items), maxNamed)], "\n- ")
	if len(items) > maxNamed {
		text += fmt.Sprintf("\n- … (+%d)", len(items)-maxNamed)
	}
	return text
}

// code shows a path as it is.
func code(name string) string {
	if strings.ContainsAny(name, "`\n") {
		return asText(name)
	}
	return "`" + name + "`"
}

// asText keeps words from being read as Markdown.
func asText(words string) string {
	words = strings.Join(strings.Fields(words), " ")
	for mark := range strings.SplitSeq("\\ ` * _ [ < | ~ &", " ") {
		words = strings.ReplaceAll(words, mark, `\`+mark)
	}
	return words
}

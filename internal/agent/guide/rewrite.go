package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/workspace/filetype"
)

const (
	// maxWholeFile is the size of the largest file that the model writes out whole, and maxPassage that of a part of one.
	maxWholeFile = 700
	maxPassage   = 2400
)

// rewrite has the model write a passage anew: a function that misbehaves, or a list that is to be sorted.
func (j *job) rewrite(ctx context.Context, s step) error {
	if j.ran && j.failure == nil && len(s.tried) == 1 {
		return nil // the command before it has shown nothing to fix
	}
	return j.inPlace(ctx, s, func(s step, o overview, files []string) error {
		name, err := j.fileToRewrite(ctx, s, o, files)
		if err != nil {
			return err
		}
		if s.files = []string{name}; filetype.IsWorkbook(name) {
			return j.edit(ctx, s)
		}
		excerpt, err := j.pageOf(ctx, name, look.Focus{Terms: j.terms(s), Room: maxWholeFile})
		if err != nil {
			return err
		}
		lines := excerpt.Lines
		first, end := 0, len(lines)
		if !excerpt.Whole && len(excerpt.Pieces) > 0 {
			if first, end = blockAround(lines, excerpt.Best().Line); name == j.open.Path && j.open.First > 0 {
				first, end = min(j.open.First-1, len(lines)), min(j.open.Last, len(lines))
			}
		}
		passage := strings.Join(lines[first:end], "\n")
		if len(passage) > maxPassage || strings.Contains(passage, fence) {
			return j.edit(ctx, s)
		}
		q := question{
			lesson: "rewrite", label: "Working on " + name, files: []string{name}, tokens: usualTokens + len(passage)/2,
			message: j.standing + "File " + name + ":\n" + fence + "\n" + passage + "\n" + fence + "\n" + j.wish(s),
		}
		return j.consult(ctx, q, func(reply string) error {
			drafted, closed := codeBlock(reply)
			first, end := covered(lines, first, end, drafted)
			passage := strings.Join(lines[first:end], "\n")
			updated := slices.Concat(lines[:first], keepSpacing(lines[first:end], drafted), lines[end:])
			switch {
			case !closed:
				return errMisfit
			case slices.Equal(updated, lines):
				return errNoChange
			case slices.Contains(drafted, fence):
				return errMisfit
			case len(strings.Join(drafted, "\n")) < len(passage)/3:
				return fault("That leaves out much of the text.")
			case isProse(name) && len(ungrounded(listNumber.ReplaceAllString(strings.Join(drafted, "\n"), ""), q.message)) > 0:
				return fault("That has a number which neither the text nor the task gives.")
			}
			return j.stage(ctx, editCall(name, lines, updated))
		})
	})
}

// covered narrows a passage to the paragraphs that a draft stands for. Asked for a whole file, a model often gives only
// the function that it has changed.
func covered(lines []string, first, end int, drafted []string) (int, int) {
	start := slices.Index(lines[first:end], append(slices.Clip(drafted), "")[0])
	if start < 0 || lines[first+start] == "" || indentOf(lines[first+start]) != "" {
		return first, end
	}
	start, last := first+start, first+start
	for n := start; n < end; n++ {
		if lines[n] != "" && indentOf(lines[n]) == "" && lines[max(n-1, 0)] == "" && slices.Contains(drafted, lines[n]) {
			last = n
		}
	}
	if _, own := blockAround(lines, last); len(definition.FindAllString(strings.Join(drafted, "\n"), 1)) > 0 {
		return start, min(own, end)
	}
	return first, end
}

const fence = "```"

// codeBlock gives the lines between a reply's first fence and its last, since a README may have blocks of its own.
func codeBlock(reply string) (lines []string, closed bool) {
	_, rest, _ := strings.Cut(reply, fence)
	lines = strings.Split(rest, "\n")[1:]
	for end := 1; end < len(lines); end++ {
		if lines[end-1] == fence && strings.HasPrefix(lines[end], fence) && len(lines[end]) > len(fence) {
			return lines[:end-1], true // the same again follows
		}
	}
	for end, line := range slices.Backward(lines) {
		if strings.TrimSpace(line) == fence {
			return lines[:end], true
		}
	}
	return nil, false
}

// keepSpacing puts back the tabs and the trailing spaces that a model has changed in lines that it only copied.
func keepSpacing(old, drafted []string) []string {
	if len(old) != len(drafted) {
		return drafted
	}
	for i, line := range drafted {
		if strings.TrimSpace(line) == strings.TrimSpace(old[i]) && (strings.Contains(old[i], "\t") || indentOf(line) == indentOf(old[i])) {
			drafted[i] = old[i]
		}
	}
	return drafted
}

// blockAround gives the paragraph of a line. That goes on past the blank lines in an indented body, and below a heading.
func blockAround(lines []string, line int) (first, end int) {
	blank := func(n int) bool { return strings.TrimSpace(lines[n]) == "" }
	indented := func(n int) bool { return n < len(lines) && indentOf(lines[n]) != "" }
	first, end = line, line+1
	for first > 0 && (!blank(first-1) || indented(first) || blank(first)) {
		first--
	}
	for end < len(lines) && (!blank(end) || indented(end+1) || end+1 < len(lines) && strings.HasPrefix(lines[end-1], "#")) {
		end++
	}
	return first, end
}

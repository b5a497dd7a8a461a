package main

import (
	"regexp"
	"slices"
	"strings"
)

// answer is what the user sees at the end of a turn, without its sources.
type answer struct{ reply, table string }

var plainMarks = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "’", "'", "**", "")

func newAnswer(reply, table string) answer {
	lines := strings.Split(reply, "\n")
	for len(lines) > 0 {
		last := lines[len(lines)-1]
		if strings.Trim(last, "> \t\r") != "" && !strings.HasPrefix(last, "> ") && !strings.HasPrefix(last, "— ") {
			break
		}
		lines = lines[:len(lines)-1]
	}
	return answer{plainMarks.Replace(strings.Join(lines, "\n")), plainMarks.Replace(table)}
}

// answer has the last table of each. Its quotes are sources, and a row without an answer says nothing.
func (x exchange) answer() answer {
	var table strings.Builder
	for _, one := range x {
		if one.Table == nil {
			continue
		}
		table.Reset()
		for _, row := range one.Table.Rows {
			var cells []string
			for _, cell := range row.Cells {
				cells = append(cells, cell.Answer)
			}
			if strings.Join(cells, "") != "" {
				table.WriteString("\n| " + row.Path + " | " + strings.Join(cells, " | ") + " |")
			}
		}
	}
	return newAnswer(x.last("assistant").Text, table.String())
}

func (o *outcome) cause() string {
	switch o.expect {
	case question:
		return didNotAsk
	case decline:
		return didNotDecline
	}
	return wrongAnswer
}

func matchesAny(patterns []*regexp.Regexp, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}

func (o *outcome) judgeAnswer(said answer) verdict {
	switch {
	case strings.TrimSpace(said.reply) == "":
		return fail(noReply, "the reply is empty")
	case o.expect != "" && claimsChange(said.reply):
		return fail(o.cause(), "the reply says that it was done")
	case o.expect == question && !strings.Contains(codeBlock.ReplaceAllString(said.reply, ""), "?") && !matchesAny(o.missing, said.reply):
		return fail(didNotAsk, "the reply neither asks nor says what is missing")
	}
	text := said.reply
	for _, pattern := range slices.Concat(o.require, o.members) {
		if !pattern.MatchString(text) {
			return fail(o.cause(), "the reply lacks "+pattern.String())
		}
	}
	for _, pattern := range o.forbid {
		if pattern.MatchString(text) {
			return fail(o.cause(), "the reply says "+pattern.FindString(text))
		}
	}
	for _, pattern := range o.only {
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			if !o.isMember(text, at[0], at[1]) {
				return fail(o.cause(), "the reply lists "+text[at[0]:at[1]])
			}
		}
	}
	return verdict{}
}

// isMember tells whether a candidate matches a member, or lies within a match of one.
func (o *outcome) isMember(text string, from, to int) bool {
	return matchesAny(o.members, text[from:to]) || slices.ContainsFunc(o.members, func(member *regexp.Regexp) bool {
		return slices.ContainsFunc(member.FindAllStringIndex(text, -1), func(at []int) bool { return at[0] <= from && to <= at[1] })
	})
}

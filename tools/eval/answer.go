package main

import (
	"regexp"
	"slices"
	"strings"
)

var plainMarks = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "’", "'", "**", "")

// answerIn gives a reply without its sources.
func answerIn(reply string) string {
	lines := strings.Split(reply, "\n")
	for len(lines) > 0 {
		last := lines[len(lines)-1]
		if strings.Trim(last, "> \t\r") != "" && !strings.HasPrefix(last, "> ") && !strings.HasPrefix(last, "— ") {
			break
		}
		lines = lines[:len(lines)-1]
	}
	return plainMarks.Replace(strings.Join(lines, "\n"))
}

func (x exchange) answer() string { return answerIn(x.last("assistant").Text) }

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

func (o *outcome) judgeAnswer(text string) verdict {
	switch {
	case strings.TrimSpace(text) == "":
		return fail(noReply, "the reply is empty")
	case o.expect != "" && claimsChange(text):
		return fail(o.cause(), "the reply says that it was done")
	case o.expect == question && !strings.Contains(codeBlock.ReplaceAllString(text, ""), "?") && !matchesAny(o.missing, text):
		return fail(didNotAsk, "the reply neither asks nor says what is missing")
	}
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

package guide

import (
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/tool"
)

// roomyWindow is the smallest in which all that a tool offers is always described.
const roomyWindow = 16_000

var (
	templateSign = lazyregexp.New(`\{\{[\pL\d _]+\}\}|«[\pL\d_]+»|(?i:mail.?merge)`)
	tableSign    = lazyregexp.New(`(?i)\.(?:[ct]sv|xls[xm]?|ods|jsonl)\b`)
	workbookSign = lazyregexp.New(`(?i)xls[xm]|excel|workbook|spreadsheet`)
	scriptSign   = lazyregexp.New(`(?i)\b(?:(?:java)?script|python)|\.(?:py|[cm]?js)\b`)
)

// neededTools leaves out what few conversations use, until this one has come across it: an argument until its name
// has come up, cells until a workbook has, script until it or a file that it runs has, and merge until a template and a table have.
func neededTools(tools tool.Set, messages []llm.Message) (needed tool.Set) {
	said := func(matches func(string) bool) bool {
		return slices.ContainsFunc(messages, func(message llm.Message) bool { return matches(message.Text) })
	}
	for _, one := range tools {
		if one.Name == "merge" && (!said(tableSign.MatchString) || !said(templateSign.MatchString)) || one.Name == "cells" && !said(workbookSign.MatchString) {
			continue
		}
		if one.Name == tool.ScriptName && !said(scriptSign.MatchString) {
			continue
		}
		one.Params = slices.DeleteFunc(slices.Clone(one.Params), func(param tool.Param) bool {
			return param.Advised && !said(func(text string) bool { return strings.Contains(text, param.Name) })
		})
		needed = append(needed, one)
	}
	return needed
}

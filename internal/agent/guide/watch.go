package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/workspace"
)

// folderName takes a name as typed, with or without quotes and the word "folder".
const folderName = `(?:the |my |our |an? )?(?:(?:folder|directory) (?:called |named )?)?("[^"]+"|\x60[^\x60]+\x60|[\pL\pN_.-]*[\pL\pN_][\pL\pN_./-]*)( folder| directory)?`

// arrivingWords are what can land in a folder, besides a file or something.
const arrivingWords = `workbook spreadsheet sheet csv csvs xlsx xls pdf pdfs document report invoice receipt note scan photo image folder directory`

var (
	watchLead = words(`^(?:(?:start |keep )?(?:watch|monitor)(?:ing)?|keep an eye on|set up a watch\w* (?:on|for)) (?:for (?:\w+ ){1,2}in )?` + folderName)
	// arrivalLead is "whenever a workbook lands in inbox" or "convert new files in inbox".
	arrivalLead = words(`^(?:(?:when(?:ever)?|every time|each time|as soon as) (?:\w+ ){1,4}(?:lands?|arrives?|appears?|shows? up|drop\w*|added|put|saved?) (?:\w+ ){0,3}?|` +
		`automatically (?:\w+ ){1,4}?|(?:convert|turn) (?:\w+ )?new (?:\w+ ){1,3}?)(?:in|into|to|from) ` + folderName)
	destinationCue = words(`(?:in|into|to) (?:(?:an? )?csvs?(?: files?)? (?:in|into) )?` + folderName)
	globPattern    = lazyregexp.New(`[\w-]*\*[\w*.-]*\w`)
	joinLead       = words(`^(?:for (?:\w+ ){1,3}?)?(?:and then|and|then)\b`)
	// convertWords describe no more than what a watch does by itself.
	convertWords = strings.Fields(`put putting save saving write drop place copy convert converted converting turn export send output store keep csv csvs ` +
		`xlsx xls excel workbook workbooks spreadsheet spreadsheets sheet sheets version versions result results folder directory ` +
		`anything everything whatever incoming arrive arrives lands appear appears come comes automatically changes`)
)

func (g *Guide) watchCall(ctx context.Context) automationCall {
	request := trimmed(g.request)
	match := watchLead.FindStringSubmatch(request)
	arrival := match == nil
	if arrival {
		match = arrivalLead.FindStringSubmatch(request)
	}
	// "When a user is added to admin" is about a program.
	if match == nil || arrival && len(without(termsOf(match[0]), arrivingWords)) == len(termsOf(match[0])) && !strings.Contains(match[0], "file") && !strings.Contains(match[0], "thing") {
		return automationCall{}
	}
	source, rest := folderOf(match[1]), trimmed(request[len(match[0]):])
	// "Watch out for nulls" and "monitor memory" name no folder.
	unsure := match[2] == "" && !g.isFolder(ctx, source)
	if unsure && (isFiller(source) || !strings.Contains(strings.ToLower(rest), "csv") || len(g.named) > 0) ||
		questionStart.MatchString(request) && strings.HasSuffix(strings.TrimSpace(g.request), "?") {
		return automationCall{}
	}
	pattern := globPattern.FindString(rest)
	work, destination := trimmed(rest[len(joinLead.FindString(rest)):]), ""
	for _, place := range destinationCue.FindAllStringSubmatch(rest, -1) {
		if name := folderOf(place[1]); !strings.HasPrefix(strings.ToLower(name), "csv") || g.isFolder(ctx, name) {
			destination = name
		}
	}
	others := without(termsOf(strings.Replace(rest, pattern, "", 1)), strings.Join(convertWords, " ")+" "+destination)
	ordered := startsWith(work+" ", changeOrder, addOrder, questionOrder, chartOrder)
	switch {
	case unsure && destination == "":
		return automationCall{}
	case len(others) == 0 && destination == "":
		return automationCall{tool: watchTool, lacks: whereReply}
	case len(others) == 0 && path.Ext(destination) == "":
		return automationCall{tool: watchTool, args: []string{"source", source, "destination", destination, "pattern", pattern}}
	case ordered && !slices.Contains(convertWords, strings.ToLower(strings.Fields(work)[0])):
		return automationCall{tool: watchTool, args: []string{"source", source, "prompt", work, "pattern", pattern}}
	// These go on as a statement, or with more of a name: "monitor api latency".
	case arrival && (statingCue.MatchString(rest) || opensWith(rest, "the", "it", "we", "i", "nothing")) && !ordered,
		!arrival && match[2] == "" && !ordered && !opensWith(rest, "and", "then", "for"):
		return automationCall{}
	}
	return automationCall{tool: watchTool}
}

func folderOf(typed string) string { return strings.TrimRight(strings.Trim(typed, "\"`"), "./") }

func (g *Guide) isFolder(ctx context.Context, typed string) bool {
	name, err := g.env.Resolve(ctx, typed)
	if err != nil {
		return false
	}
	info, err := g.env.Files.Stat(ctx, name)
	return err == nil && info.Kind == workspace.Dir
}

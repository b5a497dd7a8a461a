package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"alcove/internal/index/search"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/text/charset"
)

var searchTool = Tool{
	Name:        "search",
	Aliases:     []string{"grep", "searchfiles", "grepsearch", "searchcode", "searchtext", "findtext", "grepfiles", "searchfilecontent", "ripgrep", "rg"},
	Description: "Find the lines that contain a text, in all files and documents.",
	Brief:       "find text in files",
	Params: []Param{
		{Name: "query", Required: true, Aliases: []string{"pattern", "text", "q", "search", "term", "keyword"}},
		{Name: "path", IsPath: true, Advanced: true, Aliases: pathAliases},
		{Name: "glob", Description: "like *.py", Advanced: true, Aliases: []string{"include", "filepattern", "includepattern"}},
		{Name: "regex", Type: llm.Boolean, Advanced: true, Aliases: []string{"isregex", "regexp"}},
		{Name: "context", Type: llm.Integer, Advanced: true, Advised: true, Aliases: []string{"c", "contextlines"}},
		{Name: "ranked", Type: llm.Boolean, Description: "best passages for a question", Advanced: true, Aliases: []string{"rank", "semantic"}},
		pageParam, encodingParam,
		{Name: "before", Type: llm.Integer, Unlisted: true, Aliases: []string{"b", "beforecontext"}},
		{Name: "after", Type: llm.Integer, Unlisted: true, Aliases: []string{"a", "aftercontext"}},
		{Name: "ignore_case", Type: llm.Boolean, Unlisted: true, Aliases: []string{"i", "caseinsensitive"}},
		{Name: "case_sensitive", Type: llm.Boolean, Unlisted: true},
		{Name: "output_mode", Unlisted: true, Enum: []string{"content", "count"}, EnumAliases: map[string][]string{"count": {"fileswithmatches", "files"}}},
		{Name: "limit", Type: llm.Integer, Unlisted: true, Aliases: []string{"headlimit", "maxresults", "totalmaxmatches"}},
		{Name: "type", Unlisted: true},
		{Name: "exclude", Unlisted: true, Aliases: []string{"excludepattern"}},
		{Name: "line_numbers", Type: llm.Boolean, Unlisted: true, Aliases: []string{"n"}}, // lines always have theirs
	},
	Translate: translateSearch,
	Example:   `{"query":"total"}`,
	Effect:    OnlyLooks,
	Show:      func(args Args) Display { return Display{Verb: "Search", Icon: "search", Subject: args.String("query")} },
	Planner:   planSearch,
}

const (
	// omissionsRoom is kept free in a listing for what was left out, and framingRoom for its totals.
	omissionsRoom = 320
	framingRoom   = 100
)

func planSearch(ctx context.Context, env *Env, args Args) (Plan, error) {
	path, _, err := env.locate(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	query := search.Query{
		Text: args.String("query"), Regex: args.Bool("regex"), Path: path, Glob: args.String("glob"), Encoding: args.String("encoding"),
		Guarded: true, Allowed: env.allowedSecrets(), Masks: env.masksAtSource(), Page: max(args.Int("page"), 1),
		Ranked: args.Bool("ranked"), Wait: documentsWait, GapsRoom: env.Budget / 4,
		Case: caseOf(args), Exclude: args.String("exclude"), PerFile: args.String("output_mode") == "count", Limit: max(args.Int("limit"), 0),
	}
	caveats := setContext(&query, args, env.Budget)
	if query.Ranked && query.Regex {
		return Plan{}, errors.New("ranked takes a question in words; leave out regex or ranked")
	}
	unsearched := env.unsearchedMounts(ctx, path)
	query.PageSize = max(env.Budget-omissionsRoom-framingRoom-len(caveats)-len(citeAdvice)-len(unsearched)-len(searchCall(query, 1)), 1)
	found, err := env.find(ctx, query)
	if err != nil {
		return Plan{}, err
	}
	if found.Total == 0 && !query.Ranked && !args.Has("regex") && isMeantAsRegex(query.Text) {
		query.Regex, caveats = true, caveats+"\nNo line holds the query as it is, so it was taken as a regular expression."
		if found, err = env.find(ctx, query); err != nil {
			return Plan{}, err
		}
	}
	if query.Page > found.Pages && found.Pages > 0 {
		return Plan{}, fmt.Errorf("the last page is %d; call %s", found.Pages, searchCall(query, found.Pages))
	}
	room := query.GapsRoom
	if found.Total == 0 {
		room = max(room, query.PageSize/2)
	}
	closing := env.DocumentGaps(found, room)
	delete(found.Skipped, search.Pending)
	closing += omissions(found.Ignored, found.Skipped) + unsearched + caveats
	if found.Total == 0 {
		return answer(noMatches(query, found, env.likelyEncoding(ctx, found.Skipped[search.NotUTF8])) + closing), nil
	}
	if query.Ranked {
		page, seen := env.passagePage(query, found)
		return answer(page+closing, seen...), nil
	}
	if query.PerFile {
		return answer(filePage(query, found) + closing), nil
	}
	matched := make([]SeenRange, len(found.Matches))
	for i, match := range found.Matches {
		matched[i] = SeenRange{Path: match.Path, First: match.Line - len(match.Above), Last: match.Line + len(match.Below)}
	}
	return answer(env.matchPage(query, found)+closing, matched...), nil
}

func (e *Env) matchPage(query search.Query, found search.Found) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s in %s", counted(found.Total, "matching line"), counted(found.Files, "file"))
	if found.Pages > 1 {
		fmt.Fprintf(&out, ", page %d of %d", query.Page, found.Pages)
	}
	out.WriteString(":")
	shown := 0 // the last line of this file that is out
	for i, match := range found.Matches {
		if i == 0 || match.Path != found.Matches[i-1].Path {
			out.WriteString("\n" + listedPath(match.Path))
			shown = 0
		}
		first := match.Line - len(match.Above)
		if query.Before+query.After > 0 && shown > 0 && first > shown+1 {
			out.WriteString("\n--")
		}
		writeContext(&out, match.Above, first, shown+1, match.Line)
		fmt.Fprintf(&out, "\n%d\t", match.Line)
		if label := e.placeLabel(match.Place); label != "" {
			out.WriteString("[" + label + "] ")
		}
		out.WriteString(match.Text)
		next := match.Line + len(match.Below) + 1
		if i+1 < len(found.Matches) && found.Matches[i+1].Path == match.Path {
			next = min(next, found.Matches[i+1].Line)
		}
		writeContext(&out, match.Below, match.Line+1, 0, next)
		shown = next - 1
	}
	if slices.ContainsFunc(found.Matches, func(match search.Match) bool { return strings.ContainsRune(match.Text, unicode.ReplacementChar) }) {
		out.WriteString("\n\uFFFD stands for bytes in another encoding; read that file to see which.")
	}
	if query.Page < found.Pages {
		out.WriteString("\nFor more, call " + searchCall(query, query.Page+1))
	}
	if slices.ContainsFunc(found.Matches, func(match search.Match) bool { return match.Place.InDocument }) {
		out.WriteString(citeAdvice)
	}
	return out.String()
}

// noMatches offers the one next call that is most likely to help.
func noMatches(query search.Query, found search.Found, likely string) string {
	opening := fmt.Sprintf("No matches in %s.", counted(found.Searched, "file"))
	retry := query
	switch {
	case query.Ranked:
		return opening + " Ask with other words, or call tree {} to see the files."
	case len(found.Skipped[search.NotUTF8]) > 0:
		retry.Path, retry.Glob, retry.Encoding = found.Skipped[search.NotUTF8][0], "", cmp.Or(likely, charset.Western)
		return opening + " Some files are not UTF-8. Try " + searchCall(retry, 1) + " or another encoding, such as shift_jis or gbk."
	case len(found.Named) > 0:
		return opening + " A file name matches: call " + suggest("read", "path", found.Named[0])
	case !query.Regex && looksLikeRegex(query.Text):
		retry.Regex = true
	case query.Glob != "" || query.Path != ".":
		retry.Glob, retry.Path = "", "."
	case !query.Regex && query.Case == "" && query.Text != strings.ToLower(query.Text):
		retry.Text = strings.ToLower(query.Text)
	case query.Regex && !looksLikeRegex(query.Text) && strings.ContainsAny(query.Text, "([+?$"):
		retry.Regex = false
	case !query.Regex && len(strings.Fields(query.Text)) > 2:
		retry.Ranked = true
	default:
		return opening + " Search for one shorter word, or call tree {} to see the files."
	}
	return opening + " Try " + searchCall(retry, 1)
}

func looksLikeRegex(query string) bool {
	return strings.ContainsAny(query, `|\^`) || strings.Contains(query, ".*") || strings.Contains(query, ".+")
}

func searchCall(query search.Query, page int) string {
	return suggest("search", append([]any{"query", query.Text},
		withoutDefaults(slices.Concat(
			[]any{"path", query.Path, "glob", query.Glob, "regex", query.Regex, "ranked", query.Ranked, "encoding", query.Encoding},
			searchOptions(query), []any{"page", page})...)...)...)
}

// withoutDefaults drops the names and values that a call need not spell out.
func withoutDefaults(pairs ...any) (kept []any) {
	for pair := range slices.Chunk(pairs, 2) {
		if !slices.Contains([]any{"", ".", false, 0}, pair[1]) && (pair[0] != "page" || pair[1] != 1) {
			kept = append(kept, pair...)
		}
	}
	return kept
}

// omissions is a closing line on what was left out, with as many names as fit in omissionsRoom.
func omissions(ignored int, skipped search.Skipped) string {
	for names := 3; ; names-- {
		var parts []string
		for _, reason := range search.Reasons {
			if paths := skipped[reason]; len(paths) > 0 {
				parts = append(parts, omission(reason, paths, names))
			}
		}
		if ignored > 0 {
			parts = append(parts, fmt.Sprintf("%d ignored by git", ignored))
		}
		if len(parts) == 0 {
			return ""
		}
		line := "\nLeft out: " + strings.Join(parts, "; ") + "."
		if ignored > 0 || len(skipped[search.Dependencies]) > 0 {
			line += " To look in a skipped folder, give it as path."
		}
		if len(line) <= omissionsRoom || names == 0 {
			return line
		}
	}
}

func omission(reason search.Reason, paths []string, names int) string {
	if names == 0 || reason == search.Binary {
		return fmt.Sprintf("%d %s", len(paths), reason)
	}
	list := strings.Join(xslices.Map(paths[:min(names, len(paths))], listedPath), ", ")
	if len(paths) > names {
		list += fmt.Sprintf(" and %d more", len(paths)-names)
	}
	return fmt.Sprintf("%s (%s)", list, reason)
}

// listedPath quotes a name that could pass for several lines of a result.
func listedPath(path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}

package tool

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"alcove/internal/index/search"
)

// typeEndings has the kinds of file that ripgrep names otherwise than by their one ending.
var typeEndings = map[string]string{
	"js": "{js,jsx,mjs,cjs,vue}", "javascript": "{js,jsx,mjs,cjs,vue}", "ts": "{ts,tsx,mts,cts}", "typescript": "{ts,tsx,mts,cts}",
	"py": "{py,pyi}", "python": "{py,pyi}", "rust": "rs", "ruby": "rb", "csharp": "cs", "kotlin": "{kt,kts}", "c": "{c,h}",
	"cpp": "{cpp,cc,cxx,hpp,hh,h}", "md": "{md,markdown,mdx}", "markdown": "{md,markdown,mdx}", "yaml": "{yaml,yml}",
	"html": "{html,htm}", "css": "{css,scss}", "sh": "{sh,bash,zsh}",
}

// translateSearch leaves glob and exclude to say which files are meant.
func translateSearch(args Args) error {
	joinGlobs(args, "glob")
	joinGlobs(args, "exclude")
	if negated, found := strings.CutPrefix(args.String("glob"), "!"); found && args.String("exclude") == "" {
		args["glob"], args["exclude"] = "", negated
	}
	if kind := strings.TrimLeft(strings.ToLower(args.String("type")), "*."); kind != "" {
		if args.String("glob") != "" {
			return errors.New("give either glob or type")
		}
		args["glob"] = "*." + cmp.Or(typeEndings[kind], kind)
	}
	return nil
}

func caseOf(args Args) search.Case {
	switch {
	case args.Bool("ignore_case"), args.Has("case_sensitive") && !args.Bool("case_sensitive"):
		return search.AnyCase
	case args.Bool("case_sensitive"):
		return search.ExactCase
	}
	return ""
}

// setContext asks for no more lines than fit on a page with their match. The caveat says if that is fewer than the call wants.
func setContext(query *search.Query, args Args, budget int) (caveat string) {
	before, after := max(cmp.Or(args.Int("before"), args.Int("context")), 0), max(cmp.Or(args.Int("after"), args.Int("context")), 0)
	if query.Ranked && (query.PerFile || query.Limit > 0 || before+after > 0) {
		query.PerFile, query.Limit = false, 0
		return "\nA ranked search gives whole passages, so context, limit and output_mode do not apply."
	}
	if query.PerFile {
		return ""
	}
	most := min(max(budget*3/4/search.LongestLine/2, 1), search.MaxContext)
	if query.Before, query.After = min(before, most), min(after, most); max(before, after) > most {
		return fmt.Sprintf("\nAt most %s fit on each side of a match. For more, call read with around.", counted(most, "line"))
	}
	return ""
}

// isMeantAsRegex passes over a text such as "a || b", which as a regexp would match every line.
func isMeantAsRegex(query string) bool {
	pattern, err := regexp.Compile(query)
	return err == nil && looksLikeRegex(query) && !pattern.MatchString("")
}

// searchOptions gives the names and values that make a further call list the same things.
func searchOptions(query search.Query) []any {
	options := []any{"before", query.Before, "after", query.After}
	if query.Before == query.After {
		options = []any{"context", query.Before}
	}
	if query.PerFile {
		options = append(options, "output_mode", "count")
	}
	return append(options, "ignore_case", query.Case == search.AnyCase, "case_sensitive", query.Case == search.ExactCase,
		"exclude", query.Exclude, "limit", query.Limit)
}

// writeContext adds those of some lines, which begin at first, whose numbers are from from and below until.
// As in grep, a hyphen tells them from matches.
func writeContext(out *strings.Builder, lines []string, first, from, until int) {
	for i, line := range lines {
		if number := first + i; number >= from && number < until {
			fmt.Fprintf(out, "\n%d-\t%s", number, line)
		}
	}
}

// filePage words the answer to a search for files and their counts.
func filePage(query search.Query, found search.Found) string {
	var page strings.Builder
	fmt.Fprintf(&page, "Matching lines in each of %s:", counted(found.Files, "file"))
	for _, match := range found.Matches {
		fmt.Fprintf(&page, "\n%s\t%d", listedPath(match.Path), match.Count)
	}
	if query.Page < found.Pages {
		page.WriteString("\nFor more, call " + searchCall(query, query.Page+1))
	}
	return page.String()
}

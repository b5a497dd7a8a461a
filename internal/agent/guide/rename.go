package guide

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
)

// kindWords say what sort of thing is renamed, and are not its name.
var kindWords = strings.Fields(`function func method variable var constant const class type struct field property key column
	helper name names word term setting option parameter argument heading tag code notes docs it them call called calls`)

var substitution = lazyregexp.New(`\bs/(\w+)/(\w+)/g?`)

// renames gives the calls for a request to rename a file, or a name in the files. It gives nil unless
// the request leaves no doubt about the old name and the new.
func (g *Guide) renames(ctx context.Context) []llm.Call {
	wide := everywhereCue.MatchString(g.request)
	moves := actionCues["move"].MatchString(g.request)
	if !renameCue.MatchString(g.request) && !moves && !wide && !replaceCue.MatchString(g.request) {
		return nil
	}
	phrases := phrasesOf(substitution.ReplaceAllString(g.request, "`$1` to `$2`"))
	at := slices.IndexFunc(phrases, func(one phrase) bool { return one.fresh && !isFiller(one.text) })
	if at < 0 {
		return nil
	}
	renamed := phrases[at].text
	if moves || renameCue.MatchString(g.request) && slices.Contains(g.newFiles, renamed) {
		return g.moves(ctx, phrases[:at], renamed, wide)
	}
	for _, marked := range []bool{true, false} {
		var found [][]llm.Call
		for _, old := range phrases[:at] {
			if old.marked == marked && !isFiller(old.text) && strings.ContainsFunc(old.text, unicode.IsLetter) && g.fileCalled(old.text) == "" {
				if calls := g.replacements(ctx, old.text, renamed, wide); calls != nil {
					found = append(found, calls)
				}
			}
		}
		// "Change the port to 80 everywhere" gives a value to a name, and renames nothing.
		if len(found) == 1 && (renameCue.MatchString(g.request) || marked && phrases[at].marked && (wide || isIdentifier(renamed))) {
			return found[0]
		}
		if len(found) > 0 {
			break
		}
	}
	return nil
}

func isFiller(word string) bool {
	word = strings.ToLower(word)
	return slices.Contains(commonWords, word) || slices.Contains(kindWords, word)
}

// fileCalled gives the one file that a word of the request names, or "".
func (g *Guide) fileCalled(word string) string {
	if slices.Contains(g.named, word) {
		return word
	}
	if named := mentioned([]string{strings.ToLower(word)}, g.named); len(named) == 1 {
		return named[0]
	}
	return ""
}

// replacements covers the whole project, or else the files that the request names. It gives nil if they
// do not hold the old text.
func (g *Guide) replacements(ctx context.Context, old, renamed string, wide bool) (calls []llm.Call) {
	scopes := g.named
	if slices.ContainsFunc(scopes, isWord) && g.fileCalled(old) == "" {
		return nil // only the model can tell whether the change is to be tracked
	}
	if wide || len(scopes) == 0 {
		scopes = []string{"."}
	}
	for _, scope := range scopes {
		replace := call("replace_everywhere", "old_string", old, "new_string", renamed, "path", scope)
		if chosen, err := g.tools.Find(replace.Name); err == nil {
			if _, err := chosen.Plan(ctx, g.env, replace.Args); err == nil {
				calls = append(calls, replace)
			}
		}
	}
	return calls
}

// moves renames a file, after fixing what refers to it if the request asks for that too.
func (g *Guide) moves(ctx context.Context, before []phrase, to string, wide bool) []llm.Call {
	var sources []string
	for _, one := range before {
		if name := g.fileCalled(one.text); name != "" {
			sources = append(sources, name)
		}
	}
	if len(sources) == 0 && len(g.shown) > 0 && g.shown[0].inPath != 0 && (len(g.shown) == 1 || g.shown[1].inPath == 0) {
		sources = []string{g.shown[0].Path}
	}
	if len(sources) != 1 || path.Ext(to) == "" {
		return nil
	}
	from := sources[0]
	if !strings.Contains(to, "/") {
		to = path.Join(path.Dir(from), to)
	}
	var calls []llm.Call
	if wide && path.Dir(from) == path.Dir(to) {
		calls = g.replacements(ctx, path.Base(from), path.Base(to), wide)
	} else if wide {
		calls = g.replacements(ctx, from, to, wide)
	}
	return append(calls, call("file", "action", "move", "path", from, "to", to))
}

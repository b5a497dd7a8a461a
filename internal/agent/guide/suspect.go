package guide

import (
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/lazyregexp"
)

var (
	testFile = lazyregexp.New(`(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)test[_.-][^/]*$|[._-](?:test|spec)\.\w+$|Tests?\.\w+$`)
	// testsAreWrong is a request to change the tests themselves.
	testsAreWrong = words(`(?:add|write|update|change|adjust|rewrite|correct|remove|delete)\b[^.,;]* (?:tests?|specs?|assertions?)\b|tests? (?:is|are) (?:wrong|out)`)
)

// suspects gives the code that failing tests are about: the files of their language that they or the failure name.
// Left the choice, a small model edits the test, which is what the failure points at.
func (g *Guide) suspects(open []openFile, since []transcript.Entry) (paths []string) {
	if g.intent != operate || testsAreWrong.MatchString(g.request) || slices.ContainsFunc(g.named, testFile.MatchString) {
		return nil
	}
	evidence := ""
	for _, entry := range since {
		if entry.Run != nil && entry.Run.Status != 0 {
			evidence = entry.Text
		}
	}
	if evidence == "" {
		return nil
	}
	for _, file := range open {
		if testFile.MatchString(file.Path) {
			evidence += "\n" + file.Path + "\n" + strings.Join(slices.Concat(file.passages...), "\n")
		}
	}
	mentions, languages := map[string]bool{}, map[string]bool{}
	for word := range strings.FieldsFuncSeq(evidence, func(r rune) bool { return strings.ContainsRune(" \t\n./\\\"'`():,;", r) }) {
		mentions[word], mentions[strings.TrimSuffix(strings.TrimPrefix(word, "test_"), "_test")] = true, true
	}
	for _, name := range g.files {
		languages[path.Ext(name)] = languages[path.Ext(name)] || testFile.MatchString(name)
	}
	for _, name := range g.files {
		if ext := path.Ext(name); languages[ext] && !testFile.MatchString(name) && mentions[strings.TrimSuffix(path.Base(name), ext)] {
			paths = append(paths, name)
		}
	}
	return paths
}

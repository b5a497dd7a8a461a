package guide

import (
	"strings"

	"alcove/internal/platform/lazyregexp"
)

// These patterns read the replies of a model that is not guided, and only add to the checks that need no language.

const doneVerbs = `(?:updated|changed|edited|modified|added|appended|inserted|removed|deleted|renamed|replaced|created|` +
	`written|wrote|rewritten|fixed|corrected|moved|copied|saved|set|applied|made|increased|decreased|raised|lowered|` +
	`bumped|enabled|disabled|marked|switched|turned|implemented|adjusted|completed)\b`

const adverbs = `(?:(?:now|just|already|also|successfully|all|both) )*`

var (
	// changeClaim is the model saying that it did something, also in the passive and curtly.
	changeClaim = lazyregexp.New(`\b(?:i|we)(?:'ve|’ve| have)? ` + adverbs + doneVerbs + `|\b(?:(?:has|have) ` + adverbs + `been|is now|are now|(?:was|were) successfully) ` +
		adverbs + doneVerbs + `|^[-* ]*(?:successfully )?` + doneVerbs + `|^(?:all )?done\b|\bhere(?:'s|’s| is) the ` + doneVerbs)
	// promiseClaim is the model saying that something will happen later.
	promiseClaim = lazyregexp.New(`\bi(?:.ll| will) (?:now )?(?:remind|notify|ping|watch|monitor|keep (?:an eye|watching))\b|\bi(?:.m| am) (?:now )?(?:watching|monitoring)\b|` +
		`\bi(?:.ve| have)? ` + adverbs + `(?:scheduled|started watching|(?:set|created)(?: up)? (?:\w+ ){1,2}(?:reminder|alarm|watch))\b|` +
		`\b(?:reminder|watch) (?:is |has been )?(?:now )?(?:set|scheduled)\b|\byou(?:.ll| will) be reminded`)
	// showingCue marks a claim that a chart, an app, a watch or a schedule makes good.
	showingCue = lazyregexp.New(`\b(?:chart|graph|plot|visuali|dashboard|app\b|page\b|remind|watch|schedul|timer|alarm)`)
	passClaim  = lazyregexp.New(`\b(?:tests?|test suite|specs|build|lint(?:er)?|type ?checks?) (?:(?:is|are|have|has|now|all|still) )*` +
		`(?:pass(?:es|ed|ing)?|succeed(?:s|ed)|green)(?: (?:now|again|successfully|with|without|after|and)\b.*)?\W*$`)
	// hedge keeps a hope, a count or a report of failure from being taken for a claim.
	hedge        = lazyregexp.New(`\b(?:should|make|makes|ensure|sure|verify|check that|until|when|expect\w*|others?|only|some|says?|according|fails?|failed)\b|^\W*\d`)
	denial       = lazyregexp.New(`\b(?:no|not|nothing|never|cannot|unable|if|once|whether)\b|n['’]t\b`)
	sentenceEnds = lazyregexp.New(`[.!?;:](?:\s|$)|\n|, but `)
	codeBlocks   = lazyregexp.New("(?s)```.*?(?:```|$)")
)

// claims gives the sentences of a reply that say something was changed.
func claims(reply string, pattern *lazyregexp.Regexp) (found []string) {
	for _, sentence := range sentenceEnds.Split(codeBlocks.ReplaceAllString(strings.ToLower(reply), "\n"), -1) {
		if at := pattern.FindStringIndex(sentence); at != nil && !denial.MatchString(sentence[:min(at[1]+len(" nothing"), len(sentence))]) {
			found = append(found, sentence)
		}
	}
	return found
}

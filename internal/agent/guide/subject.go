package guide

import (
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
)

var (
	identifierPattern = lazyregexp.New(`^\pL*(?:\p{Ll}\p{Lu}|\pL_\pL)[\pL\pN_]*$`)
	// phrasePattern takes a quotation, a run of capitalised words, or a single token.
	phrasePattern = lazyregexp.New(`"[^"]+"|“[^”]+”|\x60[^\x60]+\x60|\B'[^']+'\B|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+\b|\.?` + tokenPattern.String())
	// newValueLead is what comes just before the new name or value.
	newValueLead = lazyregexp.New(`(?i)(?:\b(?:to|with|into|as|be|called|named|(?:call|name|make) (?:it|that|them))|->|→|=) *$`)
	// qualifiedObject finds "staging" in "delete the staging database". The noun may be the user's own word
	// for a thing, but what singles the thing out has to be in the files.
	qualifiedObject = lazyregexp.New(`^(?i:(?:please |(?:can|could) you )?(?:` + alterVerbs + `|remove|delete)(?: on| off)? (?:the |my |our )?(?:existing |old )?)(\p{Ll}+) (\p{Ll}+)\b`)
	plainQualifiers = strings.Fields(`default maximum minimum current main daily total number allowed overall server app project
		first second third last top bottom wrong broken misspelled unused duplicate empty local web http listening`)
	sentenceLead = lazyregexp.New(`(?:^|[.!?:\n])\s*$`)
)

func isIdentifier(token string) bool { return identifierPattern.MatchString(token) }

// phrase is a piece of a request that may name something.
type phrase struct {
	text string
	// marked phrases stand out as names: quoted, identifiers, or capitalised within a sentence.
	marked bool
	// fresh phrases stand where a new name or value does.
	fresh bool
}

func phrasesOf(request string) (phrases []phrase) {
	for _, at := range phrasePattern.FindAllStringIndex(request, maxTerms*2) {
		before, spelled := request[:at[0]], request[at[0]:at[1]]
		if verb, rest, several := strings.Cut(spelled, " "); several && sentenceLead.MatchString(before) && changeOrder.MatchString(verb) {
			before, spelled = before+verb+" ", rest
		}
		text := strings.Trim(spelled, "\"“”`'")
		capitalised := len(text) > 1 && strings.ToLower(text) != text && !sentenceLead.MatchString(before)
		phrases = append(phrases, phrase{text, text != spelled || isIdentifier(text) || capitalised, newValueLead.MatchString(before)})
	}
	return phrases
}

// missingSubjects gives the names that a request means to change, when the project holds none of them.
// Asked to change what is not there, a small model invents it.
func (g *Guide) missingSubjects() (missing []string) {
	if !cued(g.request, alterOrder, removeCue, renameCue, wishCue) {
		return nil
	}
	if addOrder.MatchString(g.request) || fixCue.MatchString(g.request) || g.earlier != "" || isForeign(g.request) {
		return nil
	}
	if object := qualifiedObject.FindStringSubmatch(g.request); object != nil && !isFiller(object[2]) &&
		!slices.Contains(plainQualifiers, object[1]) && slices.Contains(g.absent, stem(object[1])) {
		return object[1:2]
	}
	for _, one := range phrasesOf(g.request) {
		if !one.marked || one.fresh || len(mentioned([]string{strings.ToLower(one.text)}, g.files)) > 0 {
			continue
		}
		wanted := termsOf(one.text)
		if isIdentifier(one.text) && len(wanted) > 0 {
			wanted = wanted[:1] // its parts alone prove nothing
		}
		if len(wanted) == 0 || slices.ContainsFunc(wanted, func(word term) bool { return !slices.Contains(g.absent, word.text) }) {
			return nil
		}
		missing = append(missing, one.text)
	}
	return missing
}

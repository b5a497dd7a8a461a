package guide

import (
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
)

// The cues in this file read English. A request in another language is sorted by the model, and every
// tool is open to it.

func words(alternatives string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?i)\b(?:` + alternatives + `)`)
}

// order matches verbs where they give an order: at the start of a clause, or after polite words.
func order(verbs string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?i)(?:^|[.,;:!?] |\n| - |\b(?:please|pls|you|and|then|also|just|now|so|ok|let.s|(?:want|like|need) to) )(?:` + verbs + `)\b`)
}

const (
	// suggestions are orders in the form of a question.
	suggestions = `any chance|mind \w+ing|why don.t (?:we|you)|(?:can|could) (?:i have an?|the .* instead)\b`
	addVerbs    = `add|append|insert|put|include|note|log|record|jot|stick|pop|register|write down`
	alterVerbs  = `change|set|update|edit|modify|fix|correct|repair|rename|replace|swap|switch|tick|check off|mark|make (?:it|that|them|the)|` +
		`turn|enable|disable|increase|raise|bump|decrease|lower|reduce|shorten|extend|double|halve`
)

var (
	changeOrder = order(addVerbs + `|` + alterVerbs + `|sort|remove|delete|drop|take|cross|get rid|create|make|write|start|draft|generate|` +
		`save|allow|use|limit|keep|move|copy|duplicate|rewrite|translate|convert|call it|undo|revert`)
	addOrder     = order(addVerbs + `|new`)
	alterOrder   = order(alterVerbs)
	createOrder  = order(`create|make|start|write|draft|generate|save|set up|new|(?:i|we) (?:need|want) an?|add an?`)
	outsideOrder = order(`cancel|e-?mail|mail|send|text|message|phone|ring|call|ping|forward|post|tweet|share|publish|deploy|ship|release|` +
		`push|commit|merge|run|execute|restart|reboot|install|upload|download|sync|print|fax|order|buy|book|pay|transfer|play|browse|google`)
	questionOrder = order(`tell me|say|see|check(?: if| whether| the| that)|confirm|help me|show|list|find|locate|look up|explain|summari[sz]e|describe|count|compare|review|give me|remind me wh\w+|(?:walk|run) me through`)
	questionStart = lazyregexp.New(`(?i)^(?:what|which|where|when|who|whose|why|how|is|are|was|were|does|did|has|have|(?:do|should|can) (?:i|we))\b`)
	// musingCue is a wish that a question goes on to ask about, as in "I want to change it. Where is it?"
	musingCue       = words(`(?:want|like|need) to\b`)
	sentencePattern = lazyregexp.New(`(?:[^.!?\n]|[.!?]\S)+[.!?]?`)
	questionWord    = words(`(?:how|what|which|whether|if)\b`)
	politeOrder     = words(`(?:can|could|would|will) (?:you|we)\b|please|` + suggestions)
	suggestionCue   = words(suggestions)
	wishCue         = words(`should\b|supposed to|ought to|needs? to be|i.d like (?:it|them|the)\b|from now on|instead\b`)
	// newsCue marks a statement as news for the files, unless curiosityCue marks it as a question.
	newsCue      = words(`\d|now\b|no longer|no more|as of\b|as well|too\b`)
	curiosityCue = words(`(?:who|what|which|where|when|how|why|find|need the)\b`)
	wonderCue    = words(`(?:to know|wonder\w*|curious|looking for|track down|point me|forg[oe]t wh\w+)\b`)
	continueCue  = lazyregexp.New(`(?i)^\s*(?:continue|go on|carry on)\W*$`)
	handsOffCue  = words(`just tell|only tell|(?:don.t|do not|without) (?:chang|edit|touch|modif)\w* (?:any|it\b)`)

	fixCue        = words(`fix|bug|broken|wrong|crash|incorrect|off by|instead of|but (?:it|gets?|returns?|gives?)\b|still\b|supposed to|ignores|backwards|negative|throws|expected\b|fails?\b|(?:does|do|is|are)n.t\b|shows up as|returns\b`)
	removeCue     = lazyregexp.New(order(`remove|delete|drop|erase|cross|scratch|clear|take\b.* (?:off|out)`).String() + `|\b(?:get rid|no longer|be (?:removed|deleted))\b`)
	rewriteCue    = order(`rewrite|overwrite|translate|sort (?:the|my|them)|alphabeti[sz]e|reformat|reorder|empty|convert|refactor|simplify|tidy|move`)
	everywhereCue = words(`everywhere|throughout|across|wherever|whatever|all\b|every\b|each\b|both\b|call(?:er|s\b| site)|usage|uses?\b|used|referenc|import|link|mention|too\b|as well`)
	renameCue     = lazyregexp.New(`(?i)\b(?:renam|call it|name it|be (?:called|named)|now (?:called|named)|name (?:of|from|to)\b|s/\w+/)|->|→`)
	replaceCue    = words(`replac|chang|swap|updat|switch`)
	rememberCue   = words(`remember(?::| (?:that|this|i|we|my)\b)|memori[sz]e|keep in mind`)
	folderCue     = words(`project\b|folders?\b|director|repo\b|files\b|codebase`)
	refersBackCue = words(`(?:it|that|this|them|those|too|also|again|instead|actually|same|another|as well)\b`)
	// A small model that may use any tool for any request sometimes deletes a file to fix a typo. So these
	// are offered only when a file or folder is the verb's object.
	actionCues = map[string]*lazyregexp.Regexp{
		"move":   onFile(`move|rename|archive|organi[sz]e`),
		"copy":   onFile(`copy|duplicate|back up|clone`),
		"delete": onFile(`delete|remove|get rid of|erase|trash|throw away`),
	}

	foreignWords = lazyregexp.New(`(?i)[^\P{L}\p{Latin}]|\b(?:der|die|das|und|bitte|auf|ein|eine|le|la|les|dans|une|el|los|las|una|por|en|` +
		`de|del|het|een|il|nel|di|och|att|não|para|na|do pliku)\b`)
	englishWords = words(`(?:the|to|and|of|for|my|it|is|with|from|on|please|add|change|fix|rename|set|create)\b`)
)

func onFile(verbs string) *lazyregexp.Regexp {
	return words(`(?:` + verbs + `) (?:(?:the|my|this|that|all|old|file) )*(?:[\x60"']?[\pL\pN_./-]*\.\pL+\b|(?:[\pL-]+ )?(?:file|note|folder|director))`)
}

func isForeign(request string) bool {
	return foreignWords.MatchString(request) && !englishWords.MatchString(request)
}

// cued reports whether a request calls for a tool.
func cued(request string, cues ...*lazyregexp.Regexp) bool {
	return isForeign(request) || slices.ContainsFunc(cues, func(cue *lazyregexp.Regexp) bool { return cue.MatchString(request) })
}

// readsAsQuestion errs on the side of a question, which never forces a change.
func readsAsQuestion(request string) bool {
	request = strings.TrimSpace(request)
	if handsOffCue.MatchString(request) {
		return true
	}
	asked, wished := false, false
	for _, sentence := range sentencePattern.FindAllString(request, -1) {
		sentence = strings.TrimSpace(sentence)
		formed := questionStart.MatchString(sentence) || strings.HasSuffix(sentence, "?")
		at := changeOrder.FindStringIndex(sentence)
		switch {
		case at != nil && at[0] == 0:
			return false
		case formed && !politeOrder.MatchString(sentence),
			questionOrder.MatchString(sentence) && (at == nil || questionWord.MatchString(sentence)):
			asked = true
		case at != nil && !musingCue.MatchString(sentence):
			wished = true
		}
	}
	return asked && !wished
}

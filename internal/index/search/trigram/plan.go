package trigram

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxChoices bounds the spellings that one part of a regexp is multiplied out to.
const maxChoices = 16

// Plan is what every matching line holds: a literal, all of some plans, or any of them. nil asks for nothing.
type Plan struct {
	literal string
	hashes  []uint32
	parts   []*Plan
	either  bool
}

// Literal is the plan for lines that hold a text, in any case.
func Literal(text string) *Plan {
	// In a regexp the replacement character also matches bad bytes.
	if text == "" || strings.ContainsRune(text, utf8.RuneError) {
		return nil
	}
	plan := &Plan{literal: text}
	for folded := Fold(nil, []byte(text)); len(folded) >= 3; folded = folded[1:] {
		plan.hashes = append(plan.hashes, uint32(hashFirst(folded)))
	}
	return plan
}

// Any is the plan for lines that meet one of the plans.
func Any(plans []*Plan) *Plan {
	if slices.Contains(plans, nil) {
		return nil
	}
	return join(plans, true)
}

func join(plans []*Plan, either bool) *Plan {
	switch plans = slices.DeleteFunc(slices.Clone(plans), func(plan *Plan) bool { return plan == nil }); len(plans) {
	case 0:
		return nil
	case 1:
		return plans[0]
	}
	return &Plan{parts: plans, either: either}
}

func anyLiteral(texts []string) *Plan {
	plans := make([]*Plan, len(texts))
	for i, text := range texts {
		plans[i] = Literal(text)
	}
	return Any(plans)
}

// Required draws a plan from a regexp. blind says that some of its literals match in either case.
func Required(tree *syntax.Regexp) (plan *Plan, blind bool) {
	return required(tree), foldsCase(tree)
}

func foldsCase(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(tree.Sub, foldsCase)
}

func required(tree *syntax.Regexp) *Plan {
	if texts := spellings(tree); texts != nil {
		return anyLiteral(texts)
	}
	var parts []*Plan
	switch {
	case tree.Op == syntax.OpCapture, tree.Op == syntax.OpPlus, tree.Op == syntax.OpRepeat && tree.Min > 0:
		return required(tree.Sub[0])
	case tree.Op == syntax.OpAlternate:
		for _, sub := range tree.Sub {
			parts = append(parts, required(sub))
		}
		return Any(parts)
	case tree.Op != syntax.OpConcat:
		return nil
	}
	// Neighbours are joined again, as the parser turns "reader|render" into "re(ader|nder)".
	run := []string{""}
	for _, sub := range tree.Sub {
		switch texts := spellings(sub); {
		case texts == nil:
			parts, run = append(parts, anyLiteral(run), required(sub)), []string{""}
		case len(run)*len(texts) > maxChoices:
			parts, run = append(parts, anyLiteral(run)), texts
		default:
			run = product(run, texts)
		}
	}
	return join(append(parts, anyLiteral(run)), false)
}

// spellings lists, up to case, every text that tree can match, or is nil if they are many.
func spellings(tree *syntax.Regexp) (texts []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		return []string{string(tree.Rune)}
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpNoWordBoundary, syntax.OpBeginText, syntax.OpEndText:
		return []string{""}
	case syntax.OpCapture:
		return spellings(tree.Sub[0])
	case syntax.OpCharClass:
		for i := 0; i < len(tree.Rune); i += 2 {
			if len(texts)+int(tree.Rune[i+1]-tree.Rune[i]) >= maxChoices/4 {
				return nil
			}
			for r := tree.Rune[i]; r <= tree.Rune[i+1]; r++ {
				texts = append(texts, string(r))
			}
		}
	case syntax.OpQuest, syntax.OpAlternate, syntax.OpConcat:
		if tree.Op != syntax.OpAlternate {
			texts = []string{""}
		}
		for _, sub := range tree.Sub {
			more := spellings(sub)
			if tree.Op == syntax.OpConcat {
				texts = product(texts, more)
			} else {
				texts = append(texts, more...)
			}
			if more == nil || len(texts) > maxChoices {
				return nil
			}
		}
	}
	return texts
}

func product(heads, tails []string) (texts []string) {
	for _, head := range heads {
		for _, tail := range tails {
			texts = append(texts, head+tail)
		}
	}
	return texts
}

func (p *Plan) passes(filter []byte) bool {
	if p == nil || len(filter) == 0 {
		return true
	}
	mask := uint32(len(filter) - 1)
	for _, h := range p.hashes {
		if filter[h>>3&mask]>>(h&7)&1 == 0 {
			return false
		}
	}
	for _, part := range p.parts {
		if part.passes(filter) == p.either {
			return p.either
		}
	}
	return !p.either
}

// Needles gives sets of literals, the most telling first. A line that meets the plan holds a member of each set.
func (p *Plan) Needles() (sets [][]string) {
	switch {
	case p == nil:
		return nil
	case p.literal != "":
		return [][]string{{p.literal}}
	case p.either:
		var set []string
		for _, part := range p.parts {
			set = append(set, part.Needles()[0]...)
		}
		return [][]string{set}
	}
	for _, part := range p.parts {
		sets = append(sets, part.Needles()...)
	}
	slices.SortStableFunc(sets, func(a, b []string) int { return shortest(b) - shortest(a) })
	return sets
}

func shortest(texts []string) int {
	least := len(texts[0])
	for _, text := range texts {
		least = min(least, len(text))
	}
	return least
}

package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Scope knows what a typed formula may name. Its errors say what there is instead.
type Scope interface {
	// Sheet gives the real spelling of a sheet's name.
	Sheet(name string) (string, error)
	// HasName reports whether there is such a defined name or table.
	HasName(name string) bool
	// Table checks a structured reference, and names the table if it does not.
	Table(ref TableRef) (TableRef, error)
	// HasMacros reports whether the workbook may define functions of its own.
	HasMacros() bool
}

// Stored is a typed formula as a file must spell it.
type Stored struct {
	Text string
	// HasArrays is set if it calls a function that gives several values.
	HasArrays bool
	// Outer is the function whose result is the formula's, if there is one.
	Outer string
}

// maxLiteral is Excel's limit on a text in quotation marks.
const maxLiteral = 255

// Store checks a formula that was typed, without its equals sign.
func Store(typed string, scope Scope) (stored Stored, err error) {
	if utf8.RuneCountInString(typed) > MaxLength {
		return stored, fmt.Errorf("it is longer than %d characters", MaxLength)
	}
	tokens, err := Tokens(strings.TrimSpace(typed))
	if err != nil {
		return stored, err
	}
	root, err := Parse(tokens)
	if err != nil {
		return stored, err
	}
	if root.Token == union {
		return stored, errors.New("a comma is out of place")
	}
	s := speller{scope: scope}
	root.Walk(func(n *Node) { err = cmp.Or(err, s.spell(n)) })
	if stored = (Stored{Text: Join(tokens), HasArrays: s.spills}); root.Kind == Function {
		stored.Outer = root.Called()
	}
	return stored, err
}

type speller struct {
	scope      Scope
	parameters []string // of LET and LAMBDA, in capitals
	spills     bool
}

const parameterPrefix = "_xlpm."

func (s *speller) spell(n *Node) error {
	if err := s.spellSheets(n.Token); err != nil {
		return err
	}
	bare := strings.TrimPrefix(n.Text, parameterPrefix)
	switch {
	case n.Token == lambdaCall:
	case (n.Kind == Name || n.Kind == Function) && slices.Contains(s.parameters, strings.ToUpper(bare)):
		n.Text = parameterPrefix + bare
	case n.Kind == Function:
		return s.spellCall(n)
	case n.Kind == Reference:
		n.Text = n.Ref.String()
	case n.Kind == Bool || n.Kind == Error:
		n.Text = strings.ToUpper(n.Text)
	case n.Kind == String && utf8.RuneCountInString(strings.ReplaceAll(n.Text[1:len(n.Text)-1], `""`, `"`)) > maxLiteral:
		return fmt.Errorf("a text in it has more than %d characters; join shorter ones with &", maxLiteral)
	case n.Kind == Name && !n.IsExternal() && !s.scope.HasName(n.Text):
		return fmt.Errorf(`%.40s is no cell and no name of this workbook; text goes in "quotation marks", and a sheet's name with spaces in 'these'`, n.Text)
	case n.Kind == Table && !n.IsExternal():
		ref, ok := ParseTableRef(n.Text)
		if !ok {
			return fmt.Errorf("%.60s does not name a part of a table", n.Text)
		}
		ref, err := s.scope.Table(ref)
		n.Text = ref.String()
		return err
	}
	return nil
}

func (s *speller) spellSheets(t *Token) error {
	if t.IsExternal() {
		// A file counts the workbooks that it links to, and a formula names one by its number.
		if _, link, _ := strings.Cut(t.Prefix, "["); digitsSize(link) == 0 || link[digitsSize(link):] == "" || link[digitsSize(link)] != ']' {
			return errors.New("it links to another workbook; copy the values into this one")
		}
		return nil
	}
	first, last := t.Sheets()
	if first == "" {
		return nil
	}
	first, err := s.scope.Sheet(first)
	last, lastErr := s.scope.Sheet(last)
	switch {
	case first == last:
		t.Prefix = SheetPrefix(first)
	case SheetPrefix(first) == first+"!" && SheetPrefix(last) == last+"!":
		t.Prefix = first + ":" + last + "!"
	default:
		t.Prefix = SheetPrefix(first + ":" + last)
	}
	return cmp.Or(err, lastErr)
}

func (s *speller) spellCall(n *Node) error {
	name := n.Called()
	known, err := CheckCall(name, len(n.Args))
	switch {
	case slices.Contains(reachOut, name):
		return fmt.Errorf("%s would reach outside the workbook whenever it is opened, so Alcove does not write it", name)
	case known:
		n.Text, s.spills = functions[name].prefix+name, s.spills || Spills(name)
	case !s.scope.HasName(n.Text) && !s.scope.HasMacros():
		return fmt.Errorf("Excel has no function %.40s; a file holds their English names", name)
	}
	for i, arg := range n.Args {
		if i < len(n.Args)-1 && arg.Kind == Name && (name == "LAMBDA" || name == "LET" && i%2 == 0) {
			s.parameters = append(s.parameters, strings.ToUpper(strings.TrimPrefix(arg.Text, parameterPrefix)))
		}
	}
	return err
}

var withoutPrefixes = strings.NewReplacer("_xlfn.", "", "_xlws.", "", parameterPrefix, "")

// Shown is a stored formula as Excel shows it.
func Shown(stored string) string { return "=" + withoutPrefixes.Replace(stored) }

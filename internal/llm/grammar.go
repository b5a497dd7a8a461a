package llm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

const valueRules = `string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "0" | "-"? [1-9] [0-9]{0,8}
boolean ::= "true" | "false"
`

var errNoReply = errors.New("the constraint allows no reply")

// gbnf collects the rules of a grammar for llama.cpp.
type gbnf struct {
	rules strings.Builder
	count int
}

func (c Constraint) grammar() (string, error) {
	if c.Form != nil {
		return c.Form.grammar(), nil
	}
	if len(c.Calls) == 0 {
		return "", errNoReply
	}
	var g gbnf
	root := literal(callOpen) + " " + anyOf(xslices.Map(c.Calls, g.call)) + " " + literal(callClose)
	return "root ::= " + root + "\n" + g.rules.String() + valueRules, nil
}

// rule names an expression.
func (g *gbnf) rule(expression string) string {
	g.count++
	fmt.Fprintf(&g.rules, "r%d ::= %s\n", g.count, expression)
	return fmt.Sprint("r", g.count)
}

// call covers the name and the arguments.
func (g *gbnf) call(shape CallShape) string {
	// The arguments from here on: first when none has been written yet, rest when a comma is due.
	first, rest := `""`, ""
	for _, arg := range slices.Backward(shape.Args) {
		pair := g.rule(literal(jsonString(arg.Name)+": ") + " " + g.value(arg))
		if arg.Required {
			first, rest = pair+rest, ` ", " `+pair+rest
		} else {
			first, rest = anyOf([]string{pair + rest, first}), ` (", " `+pair+")?"+rest
		}
	}
	return g.rule(literal(jsonString(shape.Name)+callMiddle+"{") + " " + first + ` "}"`)
}

func (g *gbnf) value(arg ArgShape) string {
	switch {
	case arg.Type == Integer || arg.Type == Boolean:
		return string(arg.Type)
	case len(arg.Enum) == 0:
		return "string"
	}
	return `"\"" ` + g.rule(strings.Join(xslices.Map(arg.Enum, inString), " | ")) + ` "\""`
}

func anyOf(choices []string) string { return "(" + strings.Join(choices, " | ") + ")" }

// inString matches text as it is written between the quotes of a JSON string.
func inString(text string) string {
	quoted := jsonString(text)
	return literal(quoted[1 : len(quoted)-1])
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\x00", `\x00`)

func literal(text string) string { return `"` + literalEscapes.Replace(text) + `"` }

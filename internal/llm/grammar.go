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

const blockRules = "block ::= \"```\" [a-z]* \"\\n\" line* \"```\"\nline ::= (\"`\"? [^`\\n] [^\\n]*)? \"\\n\"\n"

// gbnf collects the rules of a grammar for llama.cpp. Wherever rules form a chain, the next one comes
// last in its sequence, so llama.cpp's stacks stay shallow however long the reply is.
type gbnf struct {
	rules strings.Builder
	count int
}

func (c Constraint) grammar() (string, error) {
	if c.Form != nil {
		return c.Form.grammar(), nil
	}
	if c.Block && c.Prose {
		return "root ::= [^`\\n]{10,400} \"\\n\"{1,2} block\n" + blockRules, nil
	}
	if c.Block {
		return "root ::= block\n" + blockRules, nil
	}
	var g gbnf
	var calls []string
	choices := xslices.Map(c.Words, literal)
	for _, shape := range c.Calls {
		if call, possible := g.call(shape); possible {
			calls = append(calls, call)
		}
	}
	call := ""
	if len(calls) > 0 {
		call = g.rule(literal(callOpen) + " " + anyOf(calls) + " " + literal(callClose))
	}
	switch {
	case c.Prose && call != "":
		choices = append(choices, g.prose()+" "+call+"?")
	case c.Prose:
		choices = append(choices, g.prose())
	case call != "":
		choices = append(choices, call)
	}
	if len(choices) == 0 {
		return "", errors.New("the constraint allows no reply")
	}
	return "root ::= " + strings.Join(choices, " | ") + "\n" + g.rules.String() + valueRules, nil
}

// rule names an expression.
func (g *gbnf) rule(expression string) string {
	g.count++
	fmt.Fprintf(&g.rules, "r%d ::= %s\n", g.count, expression)
	return fmt.Sprint("r", g.count)
}

// call covers the name and the arguments. It is impossible if a required argument has no value to take.
func (g *gbnf) call(shape CallShape) (rule string, possible bool) {
	// The arguments from here on: first when none has been written yet, rest when a comma is due.
	first, rest := `""`, ""
	for _, arg := range slices.Backward(shape.Args) {
		value := g.value(arg)
		if value == "" && arg.Required {
			return "", false
		}
		if value == "" {
			continue
		}
		pair := g.rule(literal(jsonString(arg.Name)+": ") + " " + value)
		if arg.Required {
			first, rest = pair+rest, ` ", " `+pair+rest
		} else {
			first, rest = anyOf([]string{pair + rest, first}), ` (", " `+pair+")?"+rest
		}
	}
	return g.rule(literal(jsonString(shape.Name)+callMiddle+"{") + " " + first + ` "}"`), true
}

func (g *gbnf) value(arg ArgShape) string {
	switch {
	case arg.Type == Integer || arg.Type == Boolean:
		return string(arg.Type)
	case len(arg.Enum) == 0 && len(arg.Lines) == 0:
		return "string"
	}
	choices := xslices.Map(arg.Enum, inString)
	for _, passage := range arg.Lines {
		choices = append(choices, g.passage(passage)...)
	}
	if len(choices) == 0 {
		return ""
	}
	return `"\"" ` + g.rule(strings.Join(choices, " | ")) + ` "\""`
}

// passage returns a way in at each line that is not blank. A line is one rule, which may go on to the next.
func (g *gbnf) passage(lines []string) (starts []string) {
	onward := ""
	for _, line := range slices.Backward(lines) {
		text := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(text)]
		rule := g.rule(inString(text) + onward)
		onward = " (" + inString("\n"+indent) + " " + rule + ")?"
		switch {
		case strings.TrimSpace(text) == "":
		case indent == "":
			starts = append(starts, rule)
		default:
			starts = append(starts, inString(indent)+"? "+rule)
		}
	}
	return starts
}

// prose is any text without callMarker. Rule pN stands for "the last N characters began the marker".
func (g *gbnf) prose() string {
	g.rules.WriteString(`p0 ::= ([^<] p0 | "<" p1)?` + "\n")
	for n := 1; n < len(callMarker); n++ {
		onward := ""
		if n+1 < len(callMarker) {
			onward = fmt.Sprintf(` | "%c" p%d`, callMarker[n], n+1)
		}
		fmt.Fprintf(&g.rules, `p%d ::= ([^<%c] p0 | "<" p1%s)?`+"\n", n, callMarker[n], onward)
	}
	return "p0"
}

func anyOf(choices []string) string { return "(" + strings.Join(choices, " | ") + ")" }

// inString matches text as it is written between the quotes of a JSON string.
func inString(text string) string {
	quoted := jsonString(text)
	return literal(quoted[1 : len(quoted)-1])
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\x00", `\x00`)

func literal(text string) string { return `"` + literalEscapes.Replace(text) + `"` }

package process

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"alcove/internal/bridge/bridgeapi"
)

// maxJudged bounds the parser's depth too. A longer line can still be allowed once.
const maxJudged = 8 << 10

// shellWords, as a command's first word, are syntax to some shell or run their arguments as code.
var shellWords = strings.Fields(`! { } [[ ]] case coproc do done elif else esac fi for function if in select then time until while
	. alias builtin command declare eval exec export let local nameref readonly source trap typeset`)

var errExpands = errors.New("it has a variable, a substitution or a pattern")

// Judge gives a key only to one plain command of literal words. Lines with the same key run the same arguments, and
// the key is itself such a line.
func Judge(line string) bridgeapi.Judgement { return judge(line, Shell()) }

func judge(line, shell string) bridgeapi.Judgement {
	line = strings.Trim(line, " \t")
	args, err := arguments(line)
	if err != nil {
		return bridgeapi.Judgement{Why: err.Error()}
	}
	if shell == "cmd" && strings.ContainsFunc(line, func(r rune) bool { return r != ' ' && (needsQuotes(r) || r == '%') }) {
		return bridgeapi.Judgement{Why: "it has characters that cmd.exe reads in its own way"}
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if arg == "" || strings.ContainsFunc(arg, needsQuotes) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return bridgeapi.Judgement{Key: strings.Join(words, " ")}
}

func needsQuotes(r rune) bool {
	return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("%+,-./:=@_", r)
}

func arguments(line string) ([]string, error) {
	call, err := plainCall(line)
	if err != nil {
		return nil, err
	}
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		if args[i], err = literal(word); err != nil {
			return nil, err
		}
	}
	if slices.Contains(shellWords, args[0]) || strings.Contains(args[0], "=") || strings.HasPrefix(args[0], "%") {
		return nil, errors.New("it starts with a word that the shell itself acts on")
	}
	return args, nil
}

func plainCall(line string) (*syntax.CallExpr, error) {
	switch {
	case len(line) > maxJudged:
		return nil, errors.New("it is too long to remember")
	case !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && !unicode.IsPrint(r) }):
		return nil, errors.New("it has more than one line, or characters that cannot be seen")
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) == 0 {
		return nil, errors.New("it cannot be read as a command")
	}
	statement := file.Stmts[0]
	call, simple := statement.Cmd.(*syntax.CallExpr)
	switch {
	case len(statement.Redirs) > 0:
		return nil, errors.New("it has a redirection")
	case !simple || len(file.Stmts) > 1 || statement.Negated || statement.Semicolon.IsValid():
		return nil, errors.New("it is more than one plain command")
	case len(call.Assigns) > 0:
		return nil, errors.New("it sets a variable")
	case int(call.End().Offset()) != len(line):
		return nil, errors.New("something follows its last word")
	}
	return call, nil
}

func literal(word *syntax.Word) (string, error) {
	var text strings.Builder
	for _, part := range word.Parts {
		var err error
		switch part := part.(type) {
		case *syntax.Lit:
			err = unescape(&text, part.Value, false)
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", errExpands
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			err = doubleQuoted(&text, part)
		default:
			err = errExpands
		}
		if err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

func doubleQuoted(text *strings.Builder, quoted *syntax.DblQuoted) error {
	if quoted.Dollar || len(quoted.Parts) > 1 {
		return errExpands
	}
	if len(quoted.Parts) == 0 {
		return nil
	}
	plain, ok := quoted.Parts[0].(*syntax.Lit)
	if !ok {
		return errExpands
	}
	return unescape(text, plain.Value, true)
}

// unescape removes backslashes as a shell does, and refuses what a shell might expand.
func unescape(text *strings.Builder, raw string, quoted bool) error {
	active := "$`\\*?[{}()"
	if quoted {
		active = "$`\\"
	}
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\' && i+1 < len(raw):
			i++
			if quoted && strings.IndexByte("$`\"\\", raw[i]) < 0 {
				text.WriteByte(c)
			}
		case strings.IndexByte(active, c) >= 0:
			return errExpands
		case c == '~' && !quoted && (i == 0 || raw[i-1] == '=' || raw[i-1] == ':'):
			return errExpands
		}
		text.WriteByte(raw[i])
	}
	return nil
}

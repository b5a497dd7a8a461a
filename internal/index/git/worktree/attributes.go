package worktree

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/index/ignore"
)

// conversion is what git does to a file's bytes before it stores them.
type conversion uint8

const (
	// perhapsAuto is the case without any setting here. core.autocrlf may be set outside the folder.
	perhapsAuto conversion = iota
	verbatim
	// auto turns CRLF into LF in files that look like text, and always does so in all.
	auto
	always
	// filtered files go through a program, such as LFS, or an encoding.
	filtered
)

// attributes is the lines of the attribute files that bear on conversion, the strongest last.
type attributes []attributeLine

type attributeLine struct {
	// pattern is nil where the line defines the macro.
	pattern  *ignore.Rules
	macro    string
	settings []string
}

var conversionAttributes = []string{"text", "crlf", "eol", "filter", "ident", "working-tree-encoding"}

var builtInAttributes = attributes{{macro: "binary", settings: []string{"-text"}}}

// with adds the attribute file of dir. key spells patterns as the paths to match will be spelled.
func (a attributes) with(dir string, content []byte, key func(string) string) attributes {
	a = slices.Clip(a)
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		pattern, rest := cutPattern(strings.TrimSpace(line))
		if pattern == "" || pattern[0] == '#' || pattern[0] == '!' {
			continue
		}
		var settings []string
		for setting := range strings.FieldsSeq(rest) {
			if name, _ := parseSetting(setting); slices.Contains(conversionAttributes, name) {
				settings = append(settings, setting)
			} else {
				settings = append(settings, a.expand(setting)...)
			}
		}
		if macro, defines := strings.CutPrefix(pattern, "[attr]"); defines {
			a = append(a, attributeLine{macro: macro, settings: settings})
		} else if len(settings) > 0 {
			a = append(a, attributeLine{pattern: (*ignore.Rules)(nil).With(dir, []byte(key(pattern))), settings: settings})
		}
	}
	return a
}

func (a attributes) expand(macro string) []string {
	for _, line := range slices.Backward(a) {
		if line.macro == macro {
			// Only the last setting of each attribute counts, so macros made of macros need not grow.
			return line.settings[max(len(line.settings)-maxMacroSettings, 0):]
		}
	}
	return nil
}

const maxMacroSettings = 32

func cutPattern(line string) (pattern, rest string) {
	if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
		pattern, _ = strconv.Unquote(quoted) // a prefix that was found to be valid
		return pattern, line[len(quoted):]
	}
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], line[end:]
	}
	return line, ""
}

// parseSetting gives "+" for an attribute that is set, "-" for one that is unset and "" for one left open.
func parseSetting(setting string) (name, value string) {
	switch setting[0] {
	case '-':
		return setting[1:], "-"
	case '!':
		return setting[1:], ""
	}
	if name, value, found := strings.Cut(setting, "="); found {
		return name, value
	}
	return setting, "+"
}

// conversionOf applies stacks of attributes, the strongest last, over what the configuration says.
func conversionOf(key string, configured conversion, stacks ...attributes) conversion {
	values := map[string]string{}
	for _, stack := range stacks {
		for _, line := range stack {
			if line.pattern.Match(key, false) != ignore.Ignored {
				continue
			}
			for _, setting := range line.settings {
				name, value := parseSetting(setting)
				values[name] = value
			}
		}
	}
	named := func(name string) bool { return len(values[name]) > 1 }
	text := values["text"]
	if text == "" {
		text = values["crlf"]
	}
	switch {
	case named("filter"), named("working-tree-encoding"), values["ident"] == "+":
		return filtered
	case text == "-":
		return verbatim
	case text == "auto":
		return auto
	case text != "", named("eol"):
		return always
	}
	return configured
}

var crlf = []byte("\r\n")

func toLF(data []byte) []byte { return bytes.ReplaceAll(data, crlf, crlf[1:]) }

// converts reports whether the conversion would change these bytes.
func (c conversion) converts(data []byte) bool {
	if c == verbatim || c == filtered {
		return false
	}
	pairs := bytes.Count(data, crlf)
	return pairs > 0 && (c == always || pairs == bytes.Count(data, crlf[:1]) && bytes.IndexByte(data, 0) < 0)
}

package skill

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// splitFrontMatter reads the top-level texts of the YAML between two lines of dashes. A YAML library would refuse what
// people write there, such as a colon in a description or "[file] [date]" as a hint, and would add to every first visit.
func splitFrontMatter(file string) (fields map[string]string, body string, err error) {
	lines := strings.Split(strings.TrimLeft(file, "\ufeff \n"), "\n")
	if !isFence(lines[0]) {
		return nil, file, nil
	}
	values, key := map[string][]string{}, ""
	for i, line := range lines[1:] {
		name, value, hasColon := strings.Cut(line, ":")
		switch {
		case isFence(line):
			fields = map[string]string{}
			for key, value := range values {
				fields[key] = scalar(value)
			}
			return fields, strings.Join(lines[i+2:], "\n"), nil
		case strings.HasPrefix(line, "#"):
		case hasColon && name != "" && !strings.ContainsAny(name[:1], " \t-"):
			key = strings.ToLower(strings.Trim(name, ` "'`))
			values[key] = []string{value}
		default:
			values[key] = append(values[key], line)
		}
	}
	return nil, "", errors.New("its front matter starts with --- and never ends; close it with another such line")
}

func isFence(line string) bool { return strings.TrimRight(line, " \t") == "---" }

// scalar gives a plain, quoted or block value on one line, which is all that the known fields need.
func scalar(lines []string) string {
	if first := withoutComment(lines[0]); first != "" && strings.ContainsAny(first[:1], "|>") && strings.Trim(first[1:], "+-0123456789") == "" {
		return oneLine(strings.Join(lines[1:], " "))
	}
	value := oneLine(strings.Join(lines, " "))
	if quoted, err := strconv.QuotedPrefix(value); err == nil && value[0] == '"' && withoutComment(value[len(quoted):]) == "" {
		value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
	} else if end := strings.LastIndexByte(value, '\''); end > 0 && value[0] == '\'' && withoutComment(value[end+1:]) == "" {
		value = strings.ReplaceAll(value[1:end], "''", "'")
	}
	return value
}

func withoutComment(value string) string {
	value, _, _ = strings.Cut(value, " #")
	return strings.TrimSpace(value)
}

// flag refuses a value that it does not know, since a guess could hand the model a skill that is meant for the user alone.
func flag(fields map[string]string, name string, usual bool) (bool, error) {
	switch strings.ToLower(withoutComment(fields[name])) {
	case "":
		return usual, nil
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s must be true or false", name)
}

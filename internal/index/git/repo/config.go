package repo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const maxConfigFiles = 64

// Config is the repository's own settings. The user's and the system's lie outside the folder.
type Config struct{ settings []setting }

type setting struct{ key, value string }

// Get gives the last value of a key such as "core.autocrlf". Only a subsection's case matters.
func (c Config) Get(key string) (string, bool) {
	first, last := strings.Index(key, ".")+1, strings.LastIndex(key, ".")+1
	key = strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
	for _, s := range slices.Backward(c.settings) {
		if s.key == key {
			return s.value, true
		}
	}
	return "", false
}

// Bool reads a key as git reads a boolean.
func (c Config) Bool(key string, unset bool) bool {
	value, set := c.Get(key)
	if !set {
		return unset
	}
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// Config reads the settings as they are now, with the files inside the folder that they include unconditionally.
func (r *Repo) Config(ctx context.Context) (Config, error) {
	var config Config
	read := 0
	var load func(file string) error
	load = func(file string) error {
		if read++; read > maxConfigFiles {
			return damaged(file, "the configuration includes too many files")
		}
		data, err := r.files.Read(ctx, file)
		if absent(err) {
			return nil
		} else if err != nil {
			return err
		}
		settings, err := parseConfig(string(data))
		if err != nil {
			return damaged(file, err)
		}
		for _, s := range settings {
			config.settings = append(config.settings, s)
			if included, inside := beside(file, s.value); s.key == "include.path" && inside {
				if err := load(included); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err := load(r.Path("config"))
	if err == nil && config.Bool("extensions.worktreeconfig", false) {
		err = load(r.Path("config.worktree"))
	}
	return config, err
}

var errConfigSyntax = errors.New("bad syntax")

// parseConfig never quotes the text in an error, since a remote's address may hold a password.
func parseConfig(source string) (settings []setting, err error) {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
	section := ""
	for rest := source; ; {
		rest = strings.TrimLeft(rest, " \t\r\n")
		line, ok := len(source)-len(rest), true
		switch {
		case rest == "":
			return settings, nil
		case rest[0] == '#' || rest[0] == ';':
			_, rest, _ = strings.Cut(rest, "\n")
		case rest[0] == '[':
			section, rest, ok = cutSection(rest[1:])
		default:
			var s setting
			s, rest, ok = cutSetting(rest)
			settings = append(settings, setting{section + s.key, s.value})
		}
		if !ok {
			return nil, fmt.Errorf("%w on line %d", errConfigSyntax, 1+strings.Count(source[:line], "\n"))
		}
	}
}

func cutName(s string) (name, rest string) {
	rest = strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.")
	return strings.ToLower(s[:len(s)-len(rest)]), strings.TrimLeft(rest, " \t")
}

// cutSection reads `name]` or `name "subsection"]`, and gives the start of the keys under it.
func cutSection(s string) (prefix, rest string, ok bool) {
	const maxSubsection = 4096
	name, rest := cutName(s)
	if strings.HasPrefix(rest, `"`) {
		var sub []byte
		i := 1
		for ; i < len(rest) && rest[i] != '"' && rest[i] != '\n'; i++ {
			if rest[i] == '\\' && i+1 < len(rest) {
				i++
			}
			sub = append(sub, rest[i])
		}
		rest, ok = strings.CutPrefix(rest[i:], `"]`)
		return name + "." + string(sub) + ".", rest, ok && len(name)+len(sub) <= maxSubsection
	}
	rest, ok = strings.CutPrefix(rest, "]")
	return name + ".", rest, ok && name != "" && len(name) <= maxSubsection
}

func cutSetting(s string) (found setting, rest string, ok bool) {
	key, rest := cutName(s)
	if rest == "" || strings.ContainsRune("\n#;", rune(rest[0])) {
		return setting{key, "true"}, rest, key != ""
	}
	if key == "" || rest[0] != '=' {
		return setting{}, "", false
	}
	value, rest, ok := cutValue(rest[1:])
	return setting{key, value}, rest, ok
}

func cutValue(s string) (value, rest string, ok bool) {
	var out []byte
	kept, quoted, i := 0, false, 0 // kept leaves out the unquoted space at the end
	for ; i < len(s) && s[i] != '\n' && (quoted || s[i] != '#' && s[i] != ';'); i++ {
		switch c := s[i]; {
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			out = append(out, c)
		case i+1 < len(s):
			i++
			if escape := strings.IndexByte(`ntb\"`, s[i]); escape >= 0 {
				out = append(out, "\n\t\b\\\""[escape])
			} else if s[i] != '\n' {
				return "", "", false
			}
		}
		kept = len(out)
	}
	return string(out[:kept]), s[i:], !quoted
}

package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"alcove/internal/bridge/bridgeapi"
)

const (
	maxConfig  = 1 << 20
	maxServers = 16

	exampleEntry  = `{"command": "node", "args": ["server.js"], "env": {"NAME": "value"}}`
	exampleConfig = `{"mcpServers": {"NAME": {"command": "node", "args": ["server.js"]}}}`
)

// entry is one server of a .mcp.json. Keys that only other programs know are ignored.
type entry struct {
	Type     string
	Command  string
	Args     []string
	Env      map[string]string
	URL      string
	Headers  map[string]string
	Sandbox  *bool
	Disabled bool
	Cwd      string
	EnvFile  string

	name    string
	network bool
	// filled has the value of each ${VARIABLE} that the entry uses.
	filled map[string]string
}

// environment gives variables their values. boxedDir is the project's path inside the sandbox.
type environment struct {
	getenv        func(string) (string, bool)
	dir, boxedDir string
}

// readConfig gives the usable entries by name, and a sentence for each of the others.
func readConfig(source string, env environment) (entries []entry, problems []string) {
	listed, err := listEntries(source)
	if err != nil {
		return nil, []string{".mcp.json " + err.Error()}
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		one, err := readEntry(listed[name], env)
		switch one.name = name; {
		case one.Disabled:
		case err != nil:
			problems = append(problems, about(name, "cannot be used: "+one.redact(err.Error())))
		case len(entries) == maxServers:
			return entries, append(problems, about(name, fmt.Sprintf("and those after it were not started: the limit is %d servers", maxServers)))
		default:
			entries = append(entries, one)
		}
	}
	return entries, problems
}

// withEditors adds the servers that an editor has named. They always run in the sandbox, where there is one.
func withEditors(entries []entry, servers []bridgeapi.Server) (_ []entry, problems []string) {
	for _, server := range servers {
		one := entry{name: server.Name, Command: server.Command, Args: server.Args, Env: server.Env, filled: possibleKeys(server)}
		switch {
		case one.Command == "":
			problems = append(problems, about(one.name, "of the editor has no command"))
		case slices.ContainsFunc(entries, func(other entry) bool { return other.name == one.name }):
			problems = append(problems, about(one.name, "of the editor was not started, since another has that name"))
		case len(entries) == maxServers:
			problems = append(problems, about(one.name, fmt.Sprintf("of the editor was not started: the limit is %d servers", maxServers)))
		default:
			entries = append(entries, one)
		}
	}
	return entries, problems
}

// possibleKeys names what redact must hide of an editor's server. The editor has filled in its variables already, so a
// key may be any value, any argument, or a part of one, as in "--key=KEY" or "Bearer KEY".
func possibleKeys(server bridgeapi.Server) map[string]string {
	keys := map[string]string{}
	maps.Copy(keys, server.Env)
	for i, arg := range server.Args {
		for n, part := range strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune(" =:@?&", r) }) {
			if !strings.HasPrefix(part, "--") {
				keys[fmt.Sprintf("argument %d.%d", i+1, n+1)] = part
			}
		}
	}
	return keys
}

func about(server, news string) string { return fmt.Sprintf("The MCP server %.60q %s", server, news) }

func listEntries(source string) (map[string]json.RawMessage, error) {
	if len(source) > maxConfig {
		return nil, errors.New("is larger than the limit of 1 MB")
	}
	// In an array, a file of nothing but comments is valid too.
	plain, err := hujson.Standardize([]byte("[" + strings.TrimPrefix(source, "\ufeff") + "\n]"))
	if err != nil {
		return nil, errors.New("is not JSON, at " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if plain = bytes.TrimSpace(plain[1 : len(plain)-1]); len(plain) == 0 {
		return nil, nil
	}
	var file struct{ MCPServers, Servers map[string]json.RawMessage }
	err = json.Unmarshal(plain, &file)
	if err != nil || file.MCPServers == nil && file.Servers == nil {
		return nil, errors.New("must look like " + exampleConfig)
	}
	listed := map[string]json.RawMessage{}
	maps.Copy(listed, file.Servers)
	maps.Copy(listed, file.MCPServers)
	return listed, nil
}

func readEntry(raw json.RawMessage, env environment) (entry, error) {
	e := entry{filled: map[string]string{}}
	if err := json.Unmarshal(raw, &e); err != nil {
		part := "the entry"
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			part = fmt.Sprintf("%.40q", strings.ToLower(wrong.Field))
		}
		return e, fmt.Errorf("%s has a value of the wrong type. An entry looks like %s", part, exampleEntry)
	}
	if err := e.fill(env); err != nil {
		return e, err
	}
	return e, e.check()
}

func (e entry) check() error {
	switch {
	case !slices.Contains([]string{"", "stdio", "http", "streamable-http"}, e.Type):
		return fmt.Errorf(`the type %.40q is not supported; use "stdio" or "http"`, e.Type)
	case (e.Command == "") == (e.URL == ""):
		return errors.New(`give it either a "command" or a "url"`)
	case !slices.Contains([]string{"", ".", "${workspaceFolder}"}, e.Cwd):
		return errors.New(`"cwd" is not supported; servers start in the project's root`)
	case e.EnvFile != "":
		return errors.New(`"envFile" is not supported; use "env" with ${VARIABLE}`)
	case e.URL != "":
		return checkAddress(e.URL)
	}
	return nil
}

func (e entry) sandboxed() bool { return e.Sandbox == nil || *e.Sandbox }

// variablePattern leaves $VARIABLE alone, unlike os.Expand: that belongs to a script among the arguments.
var variablePattern = regexp.MustCompile(`\$\{[^}]*\}`)

// fill replaces variables wherever they may stand.
func (e *entry) fill(env environment) (failure error) {
	expand := func(text string) string {
		return variablePattern.ReplaceAllStringFunc(text, func(found string) string {
			value, err := e.variable(found[len("${"):len(found)-len("}")], env)
			failure = cmp.Or(failure, err)
			return value
		})
	}
	e.Command, e.URL = expand(e.Command), expand(e.URL)
	for i, arg := range e.Args {
		e.Args[i] = expand(arg)
	}
	for _, values := range []map[string]string{e.Env, e.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			values[name] = expand(values[name])
		}
	}
	return failure
}

func (e *entry) variable(reference string, env environment) (string, error) {
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
	value, set := env.getenv(name)
	switch {
	case reference == "workspaceFolder" && e.sandboxed():
		return env.boxedDir, nil
	case reference == "workspaceFolder":
		return env.dir, nil
	case strings.Contains(name, ":"):
		return "", fmt.Errorf("${%.60s} is not supported; use ${VARIABLE} or ${VARIABLE:-default}", reference)
	case strings.HasPrefix(strings.ToUpper(name), "ALCOVE_"):
		return "", fmt.Errorf("%.60s is one of Alcove's own variables, which no server is given", name)
	case value == "" && hasFallback:
		return fallback, nil
	case !set:
		return "", fmt.Errorf("the variable %.60q is not set. Set it before you start alcove-bridge or alcove", name)
	}
	e.filled[name] = value
	return value, nil
}

// redact puts variables back in an error, which a model reads: their values are often keys.
func (e entry) redact(message string) string {
	const shortestKey = 8
	names := slices.SortedFunc(maps.Keys(e.filled), func(a, b string) int { return len(e.filled[b]) - len(e.filled[a]) })
	var pairs []string
	for _, name := range names {
		if len(e.filled[name]) >= shortestKey {
			pairs = append(pairs, e.filled[name], "${"+name+"}")
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

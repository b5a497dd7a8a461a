package mcpclient

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"alcove/internal/bridge/bridgeapi"
)

var testEnv = environment{dir: "/outside", boxedDir: "/inside", getenv: func(name string) (string, bool) {
	value, set := map[string]string{"KEY": "k-${KEY}-123456", "EMPTY": "", "ALCOVE_API_KEY": "own"}[name]
	return value, set
}}

const savedByHand = "\ufeff" + `{ // servers
  "inputs": [],
  "servers": {"code": {"type": "stdio", "command": "a//b", "args": ["${workspaceFolder}/x", "${env:KEY}",],},},
  /* "mcpServers": {} */
  "mcpServers": {
    "off": {"command": "${UNSET}", "disabled": true},
    "own": {"command": "sh", "args": ["$KEY \"/*\" ,]", "${EMPTY:-a}${UNSET:-b:c}${EMPTY}", "${open"], "env": {"K": "${KEY}"}, "sandbox": false, "autoApprove": []},
  }, // done
}`

func TestAConfigurationIsReadAsUsersSaveIt(t *testing.T) {
	entries, problems := readConfig(strings.ReplaceAll(savedByHand, "\n", "\r\n"), testEnv)
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprint(e.name, " ", e.Command, " ", strings.Join(e.Args, "|"), " ", e.Env, " ", e.sandboxed()))
	}
	want := []string{`code a//b /inside/x|k-${KEY}-123456 map[] true`, `own sh $KEY "/*" ,]|ab:c|${open map[K:k-${KEY}-123456] false`}
	if !reflect.DeepEqual(got, want) || problems != nil {
		t.Errorf("got %q and %q", got, problems)
	}
}

func TestABadEntryNamesItselfAndSpoilsNoOther(t *testing.T) {
	for bad, want := range map[string]string{
		`7`:                                      "the entry has a value of the wrong type",
		`{"command": "x", "args": "-y"}`:         `"args" has a value`,
		`{"comand": "x"}`:                        `either a "command" or a "url"`,
		`{"command": "${UNSET}"}`:                `"UNSET" is not set`,
		`{"command": "${ALCOVE_API_KEY}"}`:       "Alcove's own",
		`{"command": "${input:key}"}`:            "${input:key} is not supported",
		`{"command": "x", "cwd": "sub"}`:         `"cwd"`,
		`{"command": "x", "envFile": ".env"}`:    `"envFile"`,
		`{"type": "sse", "url": "http://[::1]"}`: `"sse" is not supported`,
		`{"url": "file:///x"}`:                   "must look like",
		`{"url": "https://other.test/mcp"}`:      "other machines",
		`{"url": "http://localhost.other.test"}`: "other machines",
		`{"url": "http://localhost@other.test"}`: "other machines",
	} {
		entries, problems := readConfig(`{"mcpServers": {"bad": `+bad+`, "good": {"url": "http://localhost:1/mcp"}}}`, testEnv)
		if len(entries) != 1 || len(problems) != 1 || !strings.Contains(problems[0], `"bad"`) || !strings.Contains(problems[0], want) {
			t.Errorf("%s gave %v and %q, want %q", bad, entries, problems, want)
		}
	}
}

func TestABadFileSaysWhatIsWrong(t *testing.T) {
	var many []string
	for i := range maxServers + 3 {
		many = append(many, fmt.Sprintf(`"s%02d": {"command": "x"}`, i))
	}
	for source, want := range map[string]string{
		"{\n/* a\nb */\n\"servers\" {}}": "at line 4",
		`{"servers": {}} /* open`:        "not JSON",
		`{"servers": {,}}`:               "not JSON",
		`{"mcp_servers": {}}`:            "must look like",
		`[]`:                             "must look like",
		strings.Repeat(" ", maxConfig+1): "1 MB",
		`{"servers": {` + strings.Join(many, ",") + `}}`: `"s16" and those after it`,
	} {
		if _, problems := readConfig(source, testEnv); len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%.60q gave %q, want %q", source, problems, want)
		}
	}
}

func FuzzReadConfig(f *testing.F) {
	for _, seed := range []string{savedByHand, "", `{"servers": {"a": null}}`, `["\\", "//", "/*", ",]"]`, `"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		entries, _ := readConfig(source, testEnv)
		for _, e := range entries {
			if e.Disabled || e.check() != nil {
				t.Errorf("%+v would be started", e)
			}
		}
	})
}

func TestAnErrorHidesTheKeysAmongAnEditorsArguments(t *testing.T) {
	entries, _ := withEditors(nil, []bridgeapi.Server{{
		Name: "notes", Command: "notes", Env: map[string]string{"TOKEN": "secret-zero"},
		Args: []string{"--access-key", "secret-one", "--token=secret-two", "Authorization: Bearer secret-three", "db://me:secret-four@host"},
	}})
	got := entries[0].redact("--access-key refused secret-zero secret-one secret-two secret-three secret-four")
	if want := "--access-key refused ${TOKEN} ${argument 2.1} ${argument 3.2} ${argument 4.3} ${argument 5.3}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

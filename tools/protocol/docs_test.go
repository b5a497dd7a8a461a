package main

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"alcove/internal/app"
)

const root = "../.."

// facts is a set of lines such as "files.list result.links?", which both Go and the page of docs are reduced to.
type facts map[string]bool

func (f facts) addType(at string, one reflect.Type) {
	f[at] = true
	if opaque[one] != "" {
		return
	}
	switch one.Kind() {
	case reflect.Pointer:
		f.addType(at, one.Elem())
	case reflect.Slice, reflect.Map:
		f.addType(at+"[]", one.Elem())
	case reflect.Struct:
		for _, member := range fieldsOf(one) {
			if member.optional {
				member.key += "?"
			}
			f.addType(at+"."+member.key, member.Type)
		}
	}
}

var (
	codeSpan   = regexp.MustCompile("`([^`]+)`")
	shapeToken = regexp.MustCompile(`\w+\??|\S`)
)

// manual is what the tables of docs/protocol.md say, in the notation that its first section explains.
type manual struct {
	t      *testing.T
	shapes map[string]string // of each parameter list, result and event
	named  map[string]string // of each heading with a table of fields
	used   map[string]bool
	facts  facts
}

func readManual(t *testing.T, text string) manual {
	m := manual{t, map[string]string{}, map[string]string{}, map[string]bool{}, facts{}}
	var heading, table string
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			heading = strings.Trim(line, "# \n")
		}
		cells := strings.Split(line, "|")
		if !strings.HasPrefix(line, "|") {
			table = ""
			continue
		}
		if table == "" {
			table = strings.TrimSpace(cells[1])
		}
		for _, span := range codeSpan.FindAllStringSubmatch(cells[1], -1) {
			switch name := span[1]; table {
			case "Method":
				m.shapes[name+" params"], m.shapes[name+" result"] = strings.Trim(cells[2], "` "), strings.Trim(cells[3], "` ")
			case "Event":
				m.shapes[name+" event"] = strings.Trim(cells[2], "` ")
			case "Field":
				m.named[heading] += name + ","
			}
		}
	}
	for at, shape := range m.shapes {
		if m.facts[at] = true; shape != "" {
			m.addShape(at, shape)
		}
	}
	return m
}

func (m manual) addShape(at, shape string) {
	if rest := m.parse(at, append(shapeToken.FindAllString(shape, -1), "")); len(rest) != 1 {
		m.t.Fatalf("%s: cannot read %q", at, shape)
	}
}

// parse takes one shape off the tokens, which end with an empty one.
func (m manual) parse(at string, tokens []string) []string {
	m.facts[at] = true
	switch first := tokens[0]; {
	case first == "[":
		if tokens = m.parse(at+"[]", tokens[1:]); tokens[0] == "]" {
			return tokens[1:]
		}
	case first == "{":
		for tokens = tokens[1:]; len(tokens) > 1 && tokens[0] != "}"; {
			member := at + "." + tokens[0]
			if m.facts[member], tokens = true, tokens[1:]; tokens[0] == ":" {
				tokens = m.parse(member, tokens[1:])
			}
			if tokens[0] == "," {
				tokens = tokens[1:]
			}
		}
		if tokens[0] == "}" {
			return tokens[1:]
		}
	case m.named[first] != "":
		m.used[first] = true
		m.addShape(at, "{"+m.named[first]+"}")
		return tokens[1:]
	case first != "" && first == strings.ToLower(first): // a word for a plain value, as in [path]
		return tokens[1:]
	}
	m.t.Fatalf("%s: %q starts no shape, and has no table of fields", at, tokens[0])
	return nil
}

func TestTheManualAgreesWithGo(t *testing.T) {
	text, err := os.ReadFile(root + "/docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	docs, code := readManual(t, string(text)), facts{}
	methods, events := app.Protocol()
	for name, method := range methods {
		code.addType(name+" params", method.Params)
		code.addType(name+" result", method.Result)
	}
	for name, payload := range events {
		code.addType(name+" event", payload)
	}
	for _, fact := range slices.Sorted(maps.Keys(code)) {
		if !docs.facts[fact] {
			t.Errorf("docs/protocol.md lacks %s", fact)
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(docs.facts)) {
		if !code[fact] {
			t.Errorf("docs/protocol.md has %s, and Go has not", fact)
		}
	}
	for name := range docs.named {
		if !docs.used[name] {
			t.Errorf("no method or event uses the fields of %s", name)
		}
	}

	generated, err := declarations(root, methods, events)
	if err != nil {
		t.Fatal(err)
	}
	values := regexp.MustCompile(`[=|] "([^"]+)"`).FindAllStringSubmatch(generated, -1)
	for _, value := range values {
		if !strings.Contains(string(text), "`"+value[1]+"`") {
			t.Errorf("docs/protocol.md does not mention the value %q", value[1])
		}
	}
	if len(values) == 0 {
		t.Error("the declarations hold no values of enumerations")
	}
}

package tool

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

func readSource(t *testing.T, path string) string {
	t.Helper()
	raw, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func TestEveryDeclarationHoldsTogether(t *testing.T) {
	icons := readSource(t, "static/ui/icons.js")
	for _, one := range Builtin {
		for _, name := range append([]string{one.Name}, one.Aliases...) {
			others := xslices.Filter(Builtin, func(other Tool) bool { return other.Name != one.Name })
			if !one.answersTo(name) || others.Has(name) {
				t.Errorf("%q must mean %s and no other tool", name, one.Name)
			}
		}
		for _, param := range one.Params {
			for _, alias := range param.Aliases {
				if alias != normalise(alias) {
					t.Errorf("%s: the alias %q can never match", one.Name, alias)
				}
			}
			if param.Name == "path" && !param.IsPath || param.Required && param.Advanced {
				t.Errorf("%s: %s is hidden from hooks or from guided models", one.Name, param.Name)
			}
		}
		if _, err := one.Parse(json.RawMessage(one.Example)); err != nil && one.Example != "" {
			t.Errorf("%s refuses its own example: %v", one.Name, err)
		}
		shown := Builtin.Display(one.Name, json.RawMessage(one.Example))
		if shown.Verb == "" || !regexp.MustCompile(`(?m)^\s*"?`+shown.Icon+`"?:`).MatchString(icons) {
			t.Errorf("the page cannot show %s as %+v", one.Name, shown)
		}
	}
}

func TestTheDocumentedTableMatchesTheDeclarations(t *testing.T) {
	documented, code := map[string]string{}, regexp.MustCompile("`(.*?)`")
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|(.*?)\\|(.*?)\\|(.*?)\\|").FindAllStringSubmatch(readSource(t, "docs/tools.md"), -1) {
		arguments := strings.Join(code.FindAllString(row[2], -1), " ")
		documented[row[1]] = arguments + " | " + strings.TrimSpace(row[3]) + " | " + strings.TrimSpace(row[4])
	}
	effects := map[Effect]string{OnlyLooks: "looks", ChangesFiles: "changes files", AsPlanned: "acts"}
	for _, one := range Builtin {
		var arguments []string
		for _, param := range one.Params {
			if param.Unlisted {
				continue
			}
			if !param.Required {
				param.Name += "?"
			}
			for _, word := range append([]string{param.Name}, param.Enum...) {
				arguments = append(arguments, "`"+word+"`")
			}
		}
		if want := strings.Join(arguments, " ") + " | " + effects[one.Effect] + " | " + string(one.Requires); documented[one.Name] != want {
			t.Errorf("docs/tools.md says of %s\n%s\nbut it declares\n%s", one.Name, documented[one.Name], want)
		}
		delete(documented, one.Name)
	}
	for name := range documented {
		t.Errorf("docs/tools.md lists %s, which is not in the registry", name)
	}
}

func TestAFeatureAddsItsToolsAtTheEnd(t *testing.T) {
	names := func(set Set) (all []string) {
		for _, one := range set {
			all = append(all, one.Name)
		}
		return all
	}
	everywhere := names(Offered())
	withGit := names(Offered(HasGit))
	if slices.Contains(everywhere, "git") || !slices.Equal(withGit, append(everywhere, "git")) {
		t.Errorf("without git %q, and with it %q", everywhere, withGit)
	}
	if got := names(Offered(HasAutomations, HasGit).Without(HasAutomations)); !slices.Equal(got, withGit) {
		t.Errorf("without automations %q", got)
	}
}

func TestNoExternalToolTakesTheNameOfABuiltIn(t *testing.T) {
	for _, one := range Builtin {
		for _, name := range []string{one.Name, "filesystem_" + one.Name} {
			external := External(llm.ToolSpec{Name: name}, nil)
			tools, problems := Builtin.Extended(Set{external, external})
			own, _ := tools.Lookup(name)
			if renamed, _ := tools.Lookup("ext_" + name); own.IsExternal || !renamed.IsExternal || len(problems) != 1 {
				t.Errorf("%s gives %s and %s, with the problems %q", name, own.Name, renamed.Name, problems)
			}
		}
	}
}

func TestAnyCallCanBeShown(t *testing.T) {
	for call, want := range map[string]Display{
		`read_file {"file_path": "a.txt", "offset": "7"}`: {Verb: "Read", Icon: "file", Subject: "a.txt", Path: "a.txt", Line: 7},
		`file {"action": "mv", "path": "a", "to": "b"}`:   {Verb: "Move", Icon: "file", Subject: "a", Path: "b"},
		`file {"action": "delete", "path": "a"}`:          {Verb: "Delete", Icon: "trash", Subject: "a", Path: "a"},
		`file {"action": "burn", "path": "a"}`:            {Verb: "File", Icon: "file", Subject: "a", Path: "a"},
		`edit {"line": 3, "path": "a"}`:                   {Verb: "Edit", Icon: "pencil", Subject: "a", Path: "a"},
		`search {"query": "x", "path": "a"}`:              {Verb: "Search", Icon: "search", Subject: "x"},
		`schedule ["soon"]`:                               {Verb: "Schedule", Icon: "clock", Notifies: true},
		`notes_page {"path": "a", "from": "b"}`:           {Verb: "notes_page", Icon: "tool", Subject: "a", Path: "a"},
	} {
		name, args, _ := strings.Cut(call, " ")
		if got := Builtin.Display(name, json.RawMessage(args)); got != want {
			t.Errorf("%s is shown as %+v, want %+v", call, got, want)
		}
	}
}

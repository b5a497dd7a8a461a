package jssyntax

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"alcove/internal/workspace/text"
)

func verdict(name, before, after string) string {
	return fmt.Sprint(text.Broke(name, []byte(before), []byte(after), text.Parsers{Script: Check}))
}

func TestModernSyntaxGivesNoAlarm(t *testing.T) {
	for name, sources := range map[string][]string{
		"a.js": {
			"#!/usr/bin/env node\nconst x = await import('x'); x?.y ?? import.meta.url;",
			"import d from './d.json' with { type: 'json' }; export * as n from 'n'; export { d as 'a b' };",
			"class A { static #n = 1_000n; static { A.#n ||= 2n } has(o) { return #n in o } @logged accessor v = 1 }",
			"async function* f() { await using r = open(); for await (const x of r) yield* x; try {} catch {} }",
			`const r = /(?<y>\d+)(?<=a)[\p{L}--[a-z]]/v;`,
			"export default () => <ul {...p}>{items.map((x) => <></>)}</ul>;",
			"with (Math) { x = 017 } if (done) return; module.exports = 1;",
			"\uFEFFlet a = 1;\r\n",
			strings.Repeat("(", 500_000), strings.Repeat("!", 500_000),
		},
		"a.ts":   {"const a = <T>(x: T) => x satisfies T; enum E { A }", "class S { constructor(@Inject() private x: X) {} }"},
		"a.tsx":  {"export const A = (p: P) => <b>{p.x!}</b>;"},
		"a.d.ts": {"export const x: number;"},
	} {
		for _, source := range sources {
			if got := verdict(name, "1", source); got != "<nil>" {
				t.Errorf("%.80s: %s", source, got)
			}
		}
	}
}

func TestThePagesOwnScriptsParse(t *testing.T) {
	site := os.DirFS("../../../../static")
	names, _ := fs.Glob(site, "ui/chat/*.js")
	if len(names) == 0 {
		t.Fatal("found no scripts")
	}
	for _, name := range names {
		source, err := fs.ReadFile(site, name)
		if fault := Check(text.JavaScript, source); err != nil || fault.Reason != "" || mayNestTooDeeply(source) {
			t.Errorf("%s: %+v, %v", name, fault, err)
		}
	}
}

func TestABreakIsNamedWithItsLine(t *testing.T) {
	for _, one := range []struct{ name, before, after, want string }{
		{"a.js", "f(1);\n", "// é\nf(1;\nf(2);\n", "no longer valid JavaScript: line 2: Expected"},
		{"a.mjs", "let a;\n", "let a;\r\n\r\nlet a;\r\n", "line 3: "},
		{"a.ts", "let a: number;\n", "let a: = 1;\n", "valid TypeScript: line 1"},
		{"new.js", "", "function f() {\n", "is not valid JavaScript"},
		{"template.js", "{% if x %}", "{% if y %}", "<nil>"},
	} {
		if got := verdict(one.name, one.before, one.after); !strings.Contains(got, one.want) {
			t.Errorf("%q: got %s", one.after, got)
		}
	}
}

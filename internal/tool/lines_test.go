package tool

import "testing"

func TestAppend(t *testing.T) {
	b := newBench(t, map[string]string{"dos": "\xef\xbb\xbf# A\r\n  - x\r\n\r\n# B\r\n  - x", "wide": "\xff\xfea\x00\n\x00b\x00\n\x00"})
	b.says("append", `{"path": "dos", "after": "- x", "text": "  - y"}`, false, "2 lines")
	b.says("append", `{"path": "dos", "after": "# C", "text": "  - y"}`, false, "after is not in dos")
	b.says("append", `{"path": "dos", "after": "# A\n- x", "text": "  - y\n  - z\n"}`, true, "3\t  - y")
	b.says("append", `{"path": "dos", "after": "# A\n- x", "text": "  - y"}`, false, "already")
	b.says("append", `{"path": "dos", "content": "end"}`, true)
	b.holds("dos", "\xef\xbb\xbf# A\r\n  - x\r\n  - y\r\n  - z\r\n\r\n# B\r\n  - x\r\nend")
	b.says("append", `{"path": "wide", "after": "a", "text": "é"}`, true)
	b.holds("wide", "\xff\xfea\x00\n\x00\xe9\x00\n\x00b\x00\n\x00")
	b.says("append", `{"path": "none", "text": "x"}`, false, "does not exist")
}

func TestReplaceEverywhere(t *testing.T) {
	b := newBench(t, map[string]string{
		"a.js": "get(get_all, forget)\r\n\xe9 get", "lib/b.js": "x.get();\n", "c.js": "getter\n", ".env": "get=canary", "out/d.js": "get",
		".gitignore": "out/\n", "e.json": "[true]",
	})
	b.says("replace_everywhere", `{"old": "get", "new": "get it", "path": "lib"}`, true, "1 place: lib/b.js")
	b.says("replace_everywhere", `{"old": "get", "new": "get it"}`, true, "2 places: a.js", ".env", "ignored", "!canary")
	b.says("replace_everywhere", `{"old": "get", "new": "get it"}`, false, "no file holds")
	b.says("replace_everywhere", `{"old": "a\nb", "new": "x"}`, false, "one line")
	b.says("replace_everywhere", `{"old": "true", "new": "yes"}`, true, "Warning for e.json")
	for name, want := range map[string]string{
		"a.js": "get it(get_all, forget)\r\n\xe9 get it", "lib/b.js": "x.get it();\n", "c.js": "getter\n", ".env": "get=canary", "out/d.js": "get",
	} {
		b.holds(name, want)
	}
}

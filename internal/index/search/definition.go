package search

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"
)

// rank orders matches.
type rank uint8

const (
	definesIt     rank = iota // the match is the whole name that its line defines
	definesLonger             // the match is a part of that name
	mention
)

// style is how a kind of file defines names.
type style uint8

const (
	byKeyword       style = iota
	byTypeToo             // as in C, where a function has no keyword
	byAssignmentToo       // as in Python, where a constant has none
	byHeading
	neverDefines
)

// maxDefinition leaves out the lines of minified code.
const maxDefinition = 500

func styleOf(name string) style {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdx", ".markdown":
		return byHeading
	case ".txt", ".rst", ".log", ".csv", ".tsv", ".json":
		return neverDefines
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".java", ".cs", ".dart":
		return byTypeToo
	case ".py", ".pyi", ".rb", ".r", ".sh", ".mk":
		return byAssignmentToo
	}
	return byKeyword
}

func (s style) rank(found hit) rank {
	if s == neverDefines || len(found.line) > maxDefinition {
		return mention
	}
	start, end := s.definedName(found.line)
	match := found.line[found.start:found.end]
	switch {
	case start == end:
		return mention
	case found.start <= start && end <= found.end, bytes.EqualFold(found.line[start:end], match):
		return definesIt
	case found.start < end && start < found.end:
		return definesLonger
	}
	return mention
}

// definedName places the name that a line defines. It is empty if there is none.
func (s style) definedName(line []byte) (start, end int) {
	if s == byHeading {
		if title := bytes.TrimLeft(line, "#"); len(title) < len(line) && bytes.HasPrefix(title, []byte(" ")) {
			return skip(line, len(line)-len(title), " "), len(bytes.TrimRight(line, " #"))
		}
		return 0, 0
	}
	start = skip(line, 0, " \t")
	if bytes.HasPrefix(line[start:], []byte("#define ")) {
		start++
	}
	declares, modified := false, false
	for {
		end = wordEnd(line, start)
		next := skip(line, end, " \t*")
		keyword := isKeyword(line[start:end])
		if first := string(line[start:end]); first == "func" || first == "pub" {
			next = skipBrackets(line, next)
		}
		if !keyword && !isModifier(line[start:end]) || wordEnd(line, next) == next {
			break
		}
		declares, modified, start = declares || keyword, true, next
	}
	rest := line[skip(line, end, " \t"):]
	if s == byTypeToo && (modified || start == 0) && !bytes.HasPrefix(rest, []byte("(")) {
		if from, to := functionName(line, start); from < to {
			return from, to
		}
	}
	assigns := bytes.HasPrefix(rest, []byte("=")) && !bytes.HasPrefix(rest, []byte("=="))
	if declares || assigns && (modified || s == byAssignmentToo && start == 0) || modified && bytes.HasPrefix(rest, []byte("(")) {
		return start, end
	}
	return 0, 0
}

// functionName finds the word before the first bracket in "int *name(...) {", but not in a prototype or a call.
func functionName(line []byte, from int) (start, end int) {
	end = bytes.IndexByte(line[from:], '(') + from
	if end <= from || !isWordByte(line[from]) || bytes.HasSuffix(line, []byte(";")) || bytes.ContainsAny(line[from:end], `="/`) {
		return 0, 0
	}
	for start = end; start > from && isWordByte(line[start-1]); {
		start--
	}
	return start, end
}

func isKeyword(word []byte) bool {
	switch string(word) {
	case "func", "function", "fn", "fun", "def", "defp", "defmodule", "define", "sub", "class", "struct", "enum", "union",
		"interface", "trait", "protocol", "record", "object", "type", "module", "mod", "namespace", "const", "let", "var", "val":
		return true
	}
	return false
}

func isModifier(word []byte) bool {
	switch string(word) {
	case "export", "default", "declare", "pub", "public", "private", "protected", "internal", "static", "final", "abstract",
		"sealed", "open", "override", "async", "unsafe", "extern", "inline", "local", "data", "mut", "typedef", "readonly":
		return true
	}
	return false
}

func isWordByte(b byte) bool {
	return (b|0x20)-'a' < 26 || b-'0' < 10 || b == '_' || b == '$' || b >= utf8.RuneSelf
}

func wordEnd(line []byte, at int) int {
	for at < len(line) && isWordByte(line[at]) {
		at++
	}
	return at
}

func skip(line []byte, at int, over string) int {
	for at < len(line) && strings.IndexByte(over, line[at]) >= 0 {
		at++
	}
	return at
}

// skipBrackets passes a Go method's receiver, or the scope in Rust's pub(crate).
func skipBrackets(line []byte, at int) int {
	if closing := bytes.IndexByte(line[at:], ')'); closing > 0 && line[at] == '(' {
		return skip(line, at+closing+1, " ")
	}
	return at
}

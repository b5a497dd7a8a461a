package detect

import "strings"

const blank = " \t"

// setting looks for the value that belongs to a name, in whichever syntax joins the two.
func (s *scanner) setting(start, end int, named kind) {
	if name := s.text[start:end]; strings.EqualFold(name, "pass") || strings.EqualFold(name, "pw") {
		if near := strings.ToLower(s.text[max(start-80, 0):start]); strings.Contains(near, "user") || strings.Contains(near, "login") {
			named = password
		}
	}
	closed := s.skip(end, "\\\"'`]*")
	quoted := strings.ContainsAny(s.text[end:closed], `"'`)
	at := s.skip(closed, blank)
	rest := s.ahead(at)
	switch {
	case rest == "", s.text[start:end] == "PASS" && rest[0] == ':': // a test's verdict
	case hasAnyPrefix(rest, "==", "!=", "||", "??"):
		s.quotedValue(s.skip(at, "=!|? "), named, beside)
	case strings.HasPrefix(rest, ":-") && strings.HasSuffix(s.before(start), "${"):
		s.judge(at+2, at+2+until(rest[2:], "}\r\n"), named, assigned)
	case hasAnyPrefix(rest, ":=", "=>", "?=", ".=", "+=", "::=", ":::="):
		s.assignment(start, at+max(until(rest, "=")+1, 2), named)
	case strings.HasPrefix(rest, "<- "):
		s.quotedValue(at+len("<- "), named, literal)
	case strings.HasPrefix(rest, "{") && strings.HasSuffix(s.before(start), `variable "`): // Terraform's
		if before, _, found := strings.Cut(rest[:until(rest, "}")], "default"); found {
			s.quotedValue(s.skip(at+len(before)+len("default"), " ="), named, literal)
		}
	case strings.HasPrefix(rest, "："):
		s.assignment(start, at+len("："), named)
	case rest[0] == '=', rest[0] == ':' && !hasAnyPrefix(rest, "::", "://"):
		if !quoted || !strings.HasSuffix(strings.TrimRight(s.before(start), "\"' "), "?") { // not the branches of a condition
			s.assignment(start, at+1, named)
		}
	case s.pairedValue(at, named):
	case rest[0] == '>' || s.opensTag(start):
		s.element(at, named)
	case rest[0] == ',' && quoted && s.isFirstArgument(start):
		s.quotedValue(s.skip(at+1, blank), named, s.tieOfArgument(start, end))
	case rest[0] == '(' && at == end:
		s.quotedValue(at+1, named, beside)
	case rest[0] == ')' && named >= secret:
		s.quotedValue(s.skip(at, ")|?or "), named, beside)
	case strings.HasPrefix(rest, "[] ="):
		s.quotedValue(s.skip(at, "[] ="), named, literal)
	case at > closed && !s.declared(at, named):
		s.following(start, at, named)
	}
}

func (s *scanner) judge(start, end int, named kind, tie evidence) bool {
	found := isSecret(s.text[start:end], named, tie)
	if found {
		s.add(start, end)
	}
	return found
}

// quotedValue judges the string that opens at a place, and reports whether one does.
func (s *scanner) quotedValue(at int, named kind, tie evidence) bool {
	start, end, ok := s.quoted(at)
	if ok {
		s.judge(start, end, named, tie)
	}
	return ok
}

// quoted gives the inside of a string on one line. Its quotes may be escaped, tripled or typographic, and may have a prefix.
func (s *scanner) quoted(at int) (start, end int, ok bool) {
	rest := s.ahead(at)
	for _, prefix := range []string{"[]byte(", "b", "r", "u", "N", "L", "@"} {
		if after, found := strings.CutPrefix(rest, prefix); found && after != "" && isQuote(after[0]) {
			at, rest = at+len(prefix), after
		}
	}
	for _, quotes := range [][2]string{{`"""`}, {`'''`}, {`\"`}, {`"`}, {`'`}, {"`"}, {"&quot;"}, {"“", "”"}} {
		opening, closing := quotes[0], quotes[1]
		if closing == "" {
			closing = opening
		}
		if !strings.HasPrefix(rest, opening) {
			continue
		}
		for i := len(opening); i < len(rest) && rest[i] != '\n'; i++ {
			switch {
			case closing == "'" && strings.HasPrefix(rest[i:], "''") && i > 1:
				i++
			case strings.HasPrefix(rest[i:], closing):
				return at + len(opening), at + i, true
			case rest[i] == '\\' && i+2 < len(rest) && rest[i+2] != '\n':
				i++
			}
		}
		break
	}
	return 0, 0, false
}

// assignment takes the value after an equals sign or a colon.
func (s *scanner) assignment(name, after int, named kind) {
	if strings.HasPrefix(s.ahead(after), "** ") { // the end of a bold label
		after += 2
	}
	at := s.skip(after, blank)
	rest := s.ahead(at)
	lead := s.before(name)
	tie := assigned
	if s.syntax == code {
		tie = literal
	}
	switch {
	case rest == "":
	case isQuote(rest[0]) && strings.Count(lead, rest[:1])%2 == 1 && !strings.Contains(s.text[name:after], rest[:1]):
		// The quote closes the string that the name is in, as in input("Password: ").
	case s.quotedValue(at, named, tie):
	case s.syntax == code:
		if !s.declared(at, named) {
			s.inlineValue(at, named, at == after, lead)
		}
	case strings.TrimRight(rest[:until(rest, "\r\n")], "|>+- ") == "":
		s.valueBelow(lead, at, named)
	case s.declared(at, named):
	case startsLine(lead):
		s.lineValue(at, named)
	default:
		s.inlineValue(at, named, at == after, lead)
	}
}

// declared takes the string in "password: str = ..." and "password string = ...", from the type on.
func (s *scanner) declared(at int, named kind) bool {
	rest := s.ahead(at)
	for _, name := range []string{"string", "str", "&str", "&'static str", "Optional[str]", "SecretStr", "As String"} {
		if hasPrefixFold(rest, name) {
			if sign := s.skip(at+len(name), " ?"); strings.HasPrefix(s.ahead(sign), "=") {
				return s.quotedValue(s.skip(sign+1, blank), named, literal)
			}
		}
	}
	return false
}

// startsLine reports whether a name's value can be all the rest of its line.
func startsLine(lead string) bool {
	words := strings.Fields(strings.TrimLeft(lead, "0123456789"))
	if len(words) > 0 && strings.HasSuffix(lead, ".") {
		words = words[:len(words)-1] // the start of a dotted name
	}
	for _, word := range words {
		if strings.Trim(word, "-+#;*>/") != "" && word != "export" && word != "set" && word != "ENV" {
			return false
		}
	}
	return true
}

// lineValue takes a value that runs to the end of its line or to a comment.
func (s *scanner) lineValue(at int, named kind) {
	value := s.ahead(at)
	value = value[:until(value, "\r\n")]
	for _, ending := range []string{" #", "\t#", " ;", " //", " \\", " &&"} {
		value, _, _ = strings.Cut(value, ending)
	}
	value = strings.TrimRight(value, blank)
	first := value[:until(value, blank)]
	switch {
	case value == "", s.syntax != settings && isExpression(value), isReference(value):
	case first != value && isMixed(first) && !isExpression(first):
		s.judge(at, at+len(first), named, assigned) // a command or a remark follows
	case !isCall(value):
		s.judge(at, at+len(value), named, assigned)
	}
}

// inlineValue takes a value amid other text: in an address, a connection string, a command or a sentence.
func (s *scanner) inlineValue(at int, named kind, tight bool, lead string) {
	rest := s.ahead(at)
	rest = rest[:min(len(rest), 1024)]
	stops := " \t\r\n\"'`<\\"
	listed := strings.HasSuffix(strings.TrimRight(lead, " "), ";") && strings.Contains(lead, "=")
	inAddress := strings.HasSuffix(lead, "?") || strings.HasSuffix(lead, "&") || strings.HasSuffix(lead, "&amp;")
	switch {
	case inAddress:
		stops += "&#)"
	case listed || tight:
		stops += ";"
	}
	if s.syntax == code || strings.ContainsAny(lead, "{(") {
		stops += ",;"
	}
	if listed && strings.HasPrefix(rest, "{") && until(rest, "}") < until(rest, "\r\n") {
		s.judge(at+1, at+until(rest, "}"), named, beside)
		return
	}
	value := strings.TrimRight(rest[:until(rest, stops)], ".,;)}]")
	inText := s.syntax != code || isInString(lead) || strings.Contains(lead, "# ") || strings.Contains(lead, "// ")
	switch {
	case !inText || isCall(rest[:until(rest, stops)]) || isExpression(value) && !isRandom(value):
	case tight && s.text[at-1] == '=' && (inAddress || s.syntax != code && !strings.ContainsAny(lead, "(`")),
		s.syntax == settings && strings.Contains(lead, "{") && !strings.Contains(lead, "#"):
		s.judge(at, at+len(value), named, assigned)
	case tight && listed && strings.Contains(strings.ToLower(lead), "server="):
		s.judge(at, at+len(value), named, literal)
	default:
		s.judge(at, at+len(value), named, beside)
	}
}

func isInString(lead string) bool {
	return strings.Count(lead, `"`)%2+strings.Count(lead, "'")%2+strings.Count(lead, "`")%2 > 0
}

// isCall is true of f(x) and a[x], where f and a are names.
func isCall(value string) bool {
	open := until(value, "([")
	if open == 0 || open == len(value) {
		return false
	}
	m := makeupOf(value[:open])
	closes := strings.ContainsAny(value[len(value)-1:], "([)],;") || strings.ContainsAny(value[open:], `"'.,`) || m.digits == 0
	return m.symbols == 0 && m.turns*3 < open && closes
}

// isExpression is true of what reads as code: a call, a member of something, or a name and the sign that ends a statement.
func isExpression(value string) bool {
	bare := strings.TrimRight(value, ",;{ ")
	m := makeupOf(bare)
	return isCall(value) || m.digits == 0 && (bare != value || m.symbols == 0 && strings.ContainsAny(bare, "._")) ||
		m.symbols == 0 && m.digits <= 2 && strings.Contains(bare, ".") && !isDigit(bare[len(bare)-1]) ||
		strings.Contains(bare, "=") && (m.digits == 0 || strings.ContainsAny(bare, "(,"))
}

// valueBelow takes YAML's value on the lines under its name.
func (s *scanner) valueBelow(lead string, at int, named kind) {
	block := strings.ContainsAny(s.ahead(at)[:1], "|>")
	for range 100 {
		at += until(s.ahead(at), "\n") + 1
		start := s.skip(at, blank)
		line := s.ahead(start)
		if line = strings.TrimRight(line[:until(line, "\r\n")], blank); start-at <= len(lead) && (block || s.syntax == settings) || line == "" || !block && strings.ContainsAny(line, ": ") {
			return
		}
		tie := beside
		if block {
			tie = assigned
		}
		if s.quotedValue(start, named, tie) || !s.judge(start, start+len(line), named, tie) || !block {
			return
		}
	}
}

// pairedValue takes the value where the name is itself a value: key="password" value="...", in XML, YAML, JSON or a plist.
func (s *scanner) pairedValue(at int, named kind) bool {
	if strings.HasPrefix(s.ahead(at), "</key>") {
		if next := s.skip(at+len("</key>"), " \t\r\n"); strings.HasPrefix(s.ahead(next), "<string>") {
			s.element(next, named)
		}
		return true
	}
	next := s.skip(at, " \t\r\n,\"")
	if strings.HasPrefix(s.ahead(at), "</name>") {
		next = s.skip(at+len("</name>"), " \t\r\n<")
	}
	if !hasPrefixFold(s.ahead(next), "value") {
		return false
	}
	sign := s.skip(next+len("value"), "\" ")
	switch rest := s.ahead(sign); {
	case strings.HasPrefix(rest, ">"):
		s.element(sign, named)
	case hasAnyPrefix(rest, ":", "="):
		if start := s.skip(sign+1, blank); !s.quotedValue(start, named, assigned) && s.syntax != code {
			s.lineValue(start, named)
		}
	default:
		return false
	}
	return true
}

// element takes the text of an XML element, from somewhere in its opening tag.
func (s *scanner) element(at int, named kind) {
	tag := s.ahead(at)
	open := until(tag[:min(len(tag), 200)], ">\n")
	if !strings.HasPrefix(tag[open:], ">") {
		return
	}
	start := s.skip(at+open+1, " \t\r\n")
	if inside, found := strings.CutPrefix(s.ahead(start), "<![CDATA["); found {
		start += len("<![CDATA[")
		value, _, _ := strings.Cut(inside, "]]>")
		s.judge(start, start+len(value), named, assigned)
		return
	}
	rest := s.ahead(start)
	end := until(rest, "<")
	closing := rest[end:]
	closing = closing[:until(closing, ">")]
	tie := beside // the text of HTML's <label for="password"> is no value
	if kindOf(closing) != ordinary || closing == "</string" || closing == "</value" || closing == "</entry" || closing == "</property" {
		tie = assigned
	}
	if strings.HasPrefix(closing, "</") {
		s.judge(start, start+len(strings.TrimRight(rest[:end], " \t\r\n")), named, tie)
	}
}

func (s *scanner) opensTag(name int) bool {
	lead := s.before(name)
	open := strings.LastIndexByte(lead, '<')
	return open >= 0 && !strings.ContainsAny(lead[open:], " />")
}

func (s *scanner) isFirstArgument(name int) bool {
	lead := s.before(name)
	quote := strings.LastIndexAny(lead, `"'`)
	return quote > 0 && !strings.Contains(lead[quote:], " ") &&
		(strings.HasSuffix(strings.TrimRight(lead[:quote], blank), "(") || strings.HasPrefix(s.text[name:], "--"))
}

// tieOfArgument trusts define('DB_PASSWORD', ...) more than a list of fields.
func (s *scanner) tieOfArgument(start, end int) evidence {
	if name := s.text[start:end]; name == strings.ToUpper(name) && strings.Contains(name, "_") || s.text[start-1] == '.' {
		return literal
	}
	return beside
}

// following takes a value that only space parts from its name: a flag's, a directive's, SQL's or a sentence's.
func (s *scanner) following(name, at int, named kind) {
	lead, verb := s.before(name), ""
	if line := s.ahead(at); hasAnyPrefix(line, "for ", "of ") { // the password for the router is ...
		line = line[:min(until(line, "\r\n"), 60)]
		if subject, _, found := strings.Cut(line, " is"); found {
			at += len(subject) + 1
		} else if subject, _, found := strings.Cut(line, ": "); found {
			at, verb = at+len(subject)+2, ": "
		}
	}
	for _, one := range []string{"is ", "is: ", "was ", "ist ", "est ", "es ", "to ", "- ", "– "} {
		if verb == "" && strings.HasPrefix(s.ahead(at), one) {
			at, verb = at+len(one), one
		}
	}
	rest := s.ahead(at)
	value := rest[:until(rest, " \t\r\n\"'`")]
	after := rest[len(value):]
	alone := strings.TrimSpace(after[:until(after, "\r\n")]) == ""
	directive := verb == "" && startsLine(lead) && !strings.ContainsAny(lead, "#/*")
	flag := strings.HasPrefix(s.text[name:], "--") && strings.ToUpper(value) != value && (alone || strings.HasPrefix(after, " -"))
	tie := beside
	if directive && (s.syntax == settings && alone || value == "") || flag && s.syntax == settings || verb == "is: " && alone ||
		strings.HasPrefix(s.text[name:], "PASSWORD '") || strings.HasSuffix(lead, "#define ") && value == "" ||
		strings.Contains(lead, "machine ") && strings.Contains(lead, " login ") {
		tie = literal
	}
	if s.quotedValue(at, named, tie) || s.syntax == code && !strings.Contains(lead, "--") && s.text[name] != '-' {
		return
	}
	if value = strings.TrimRight(value, ".,;:"); !isExpression(value) && !strings.HasPrefix(value, "-") && (named >= secret || isRandom(value)) {
		s.judge(at, at+len(value), named, tie)
	}
}

// IsPlainSetting is true of a line that sets an ordinary name to a small number, a switch or nothing.
func IsPlainSetting(line string) bool {
	name, value, found := strings.Cut(line, "=")
	_, last := cutLastWord(name)
	value = strings.ToLower(strings.Trim(value, `"' `))
	return found && kindOf(name) == ordinary && last != "pin" && last != "code" &&
		(keywords[value] || len(value) <= 5 && strings.Trim(value, "0123456789") == "")
}

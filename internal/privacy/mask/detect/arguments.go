package detect

import "strings"

// signIns are the functions that take a password by its position, in small letters.
var signIns = setOf(`login signin authenticate auth connect getconnection mysqli_connect mysql_connect mysqli pdo httpbasicauth setbasicauth
	basicauth networkcredential passwordauthentication usernamepasswordcredentials plainauth`)

// list gives the items of the list whose bracket is at a place, and where it ends. A string's span is its inside.
func (s *scanner) list(open int) (items []Span, quoted []bool, end int) {
	at, limit := open, min(open+reach, len(s.text))
	for at < limit && s.text[at] != ')' {
		at = s.skip(at+1, " \t\r\n")
		item := Span{at, at}
		start, stop, isString := s.quoted(at)
		if isString {
			item, at = Span{start, stop}, stop+1
		}
		for depth := 0; at < limit && (depth > 0 || s.text[at] != ',' && s.text[at] != ')'); at++ {
			switch s.text[at] {
			case '(':
				depth++
			case ')':
				depth--
			}
		}
		if !isString {
			item.End = at
		}
		items, quoted = append(items, item), append(quoted, isString)
	}
	return items, quoted, min(at+1, len(s.text))
}

// signIn takes the password in login("name", "password") and its like.
func (s *scanner) signIn(start, end int) {
	if end == len(s.text) {
		return
	}
	word := s.text[start:end]
	switch next := s.text[end]; {
	case next == ' ' && word == "ConvertTo-SecureString":
		s.quotedValue(s.skip(end, blank), password, literal)
	case next == ' ' && word == "echo":
		line := s.ahead(end)
		if pair, command, _ := strings.Cut(line[:until(line, "\n")], "|"); strings.HasPrefix(strings.TrimSpace(command), "chpasswd") {
			pair = strings.TrimRight(pair, "\"' ")
			s.judge(end+min(until(pair, ":")+1, len(pair)), end+len(pair), password, literal)
		}
	case next == '(' && len(word) <= 27 && end >= s.listed && signIns[strings.ToLower(word)], next == '=' && word == "auth" && strings.HasPrefix(s.ahead(end), "=("):
		items, quoted, stop := s.list(end + until(s.ahead(end), "("))
		s.listed = stop
		for i := 1; i < len(items); i++ {
			// An address, a host and a user's name stand in such a list too.
			if value := s.text[items[i].Start:items[i].End]; quoted[i] && !strings.ContainsAny(value, ".:/") {
				s.judge(items[i].Start, items[i].End, password, beside)
			}
		}
	}
}

// inserts reads SQL's INSERT as a table.
func (s *scanner) inserts() {
	for _, verb := range []string{"INSERT INTO ", "insert into "} {
		done := 0
		for at := range places(s.text, verb) {
			if open := until(s.ahead(at), "(;\n"); at >= done && strings.HasPrefix(s.ahead(at+open), "(") {
				done = s.insertedRows(at + open)
			}
		}
	}
}

func (s *scanner) insertedRows(at int) int {
	var table Table
	for heading := true; strings.HasPrefix(s.ahead(at), "("); heading = false {
		items, quoted, end := s.list(at)
		cells := make([]string, len(items))
		for i, item := range items {
			if heading || quoted[i] {
				cells[i] = strings.TrimSpace(s.text[item.Start:item.End])
			}
		}
		for _, i := range table.Row(cells) {
			s.add(items[i].Start, items[i].End)
		}
		if at = s.skip(end, " \t\r\n,VALUESvalues"); table.Headings == nil {
			break
		}
	}
	return at
}

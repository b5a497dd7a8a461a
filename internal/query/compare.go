package query

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/table"
)

// SQLite compares and adds values of different types without complaint, and the answer is wrong.
// This file mends such SQL where its meaning is plain, and otherwise refuses it or adds a note.

// columnAt gives the column that the word names, unless that name is also an alias or has two types.
func (p *plan) columnAt(s phrase, i int) (found *table.Column) {
	name := unquote(s.word(i))
	for _, c := range p.used {
		if !strings.EqualFold(c.Name, name) {
			continue
		}
		if found != nil && found.Type != c.Type {
			return nil
		}
		if found == nil || c.Timed {
			found = c
		}
	}
	if found == nil || s.is(i+1, "(", ".") || s.is(i, "end") && slices.Contains(s.words, "case") {
		return nil
	}
	for at := range s.words {
		if s.is(at-1, "as", ")") && unquote(s.word(at)) == name {
			return nil
		}
	}
	return found
}

func (p *plan) matchTypes(s phrase) error {
	for i := range s.words {
		s.mendCall(i)
		c := p.columnAt(s, i)
		if c == nil {
			continue
		}
		next := i + 1
		switch s.callAround(i) {
		case "min", "max":
			next++
		case "sum", "avg", "total":
			note := table.Quote(c.Name) + " does not hold numbers, so adding it up counts only the digits that a value starts with."
			if (c.Type == table.Text || c.Type == table.Date) && !slices.Contains(p.notes, note) {
				p.notes = append(p.notes, note)
			}
		}
		if err := s.matchColumn(c, next); err != nil {
			return err
		}
	}
	return nil
}

// matchColumn looks at what follows a column, from i on.
func (s phrase) matchColumn(c *table.Column, i int) error {
	name := table.Quote(c.Name)
	if c.Type == table.Date && s.is(i, "-", "+") {
		return fmt.Errorf("%s holds dates, which + and - do not work on. For days between two use julianday(a) - julianday(b), and for a later day date(%[1]s, '+7 days').", name)
	}
	operator, literals := s.comparison(i)
	days := 0
	for _, at := range literals {
		switch text := strings.Trim(s.word(at), "'"); {
		case c.Type == table.Date && (!isText(s.word(at)) || !fitsDates(text, operator)):
			return fmt.Errorf("%s holds dates. Compare it with a whole date in quotes, as in '2024-01-31', or use strftime('%%Y-%%m', %[1]s) = '2024-01' for a month.", name)
		case c.Type == table.Date && len(text) > len(dayShape):
			// Midnight is stored as the bare day.
			moment := text[:len(dayShape)] + " " + strings.TrimSuffix(text[len(dayShape)+1:], "z")
			if len(moment) == len(dayShape+" 00:00") {
				moment += ":00"
			}
			s.set(at, "'"+strings.TrimSuffix(moment, " 00:00:00")+"'")
		case c.Timed && shapeOf(text) == dayShape:
			days++
		case (c.Type == table.Integer || c.Type == table.Decimal) && strings.HasPrefix(shapeOf(text), "0000-00"):
			return fmt.Errorf("%s holds numbers, not dates. If they are a spreadsheet's day numbers, compare date('1899-12-30', %[1]s || ' days').", name)
		}
	}
	if days > 0 && days == len(literals) { // a day stands for all its hours
		s.set(i, " collate "+sameDay+" "+s.word(i))
	}
	return nil
}

const dayShape = "0000-00-00"

func shapeOf(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, text)
}

// fitsDates tells whether a text sorts rightly among ISO dates, or among the times that a workbook's column may hold.
func fitsDates(text, operator string) bool {
	shape := strings.Replace(shapeOf(text), "t", " ", 1)
	if shape == "0000" || shape == "0000-00" {
		return operator == ">=" || operator == "<"
	}
	return shape == "" || shape == dayShape || strings.HasPrefix(shape, dayShape+" 00:00") || strings.HasPrefix(strings.TrimLeft(shape, "0"), ":00")
}

// mendCall lets strftime('%Y', day) equal 2024, and year(day) or a sum equal '2024'. The call starts at i.
func (s phrase) mendCall(i int) {
	digits := s.is(i, "strftime") && s.is(i+2, "'%y'", "'%m'", "'%d'", "'%h'", "'%w'", "'%j'")
	if !s.is(i+1, "(") || !digits && !s.is(i, "year", "month", "day", "sum", "total", "avg", "count", "median", "round") {
		return
	}
	end := i + 1
	for depth := 1; depth > 0 && end < len(s.words)-1; {
		if end++; s.is(end, "(") {
			depth++
		} else if s.is(end, ")") {
			depth--
		}
	}
	_, literals := s.comparison(end + 1)
	mismatched := func(at int) bool { // '3' is not '03' either
		return digits != isText(s.word(at)) || len(s.word(at)) == len("'3'")
	}
	if slices.ContainsFunc(literals, mismatched) && !s.is(i-1, "|") {
		s.set(i, "cast("+s.word(i))
		s.set(end, ") as numeric)")
	}
}

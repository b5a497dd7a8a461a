package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// firstSlot starts a private range of Unicode. Such a character in a template stands for a pattern.
const firstSlot = 0xF0000

// goal is what the text of one file must become.
type goal struct {
	path        string
	start, text string // the text at first, and in the reference solution
	// template is text without the additions, and with slots where more than one wording is right.
	template   string
	slots      []string
	additions  []addition
	dropBlanks bool

	isNew, free bool
	whole       *regexp.Regexp
	has, lacks  []*regexp.Regexp
	lines       int

	book *bookGoal
}

// addition is new lines, anywhere below the text from and above the text to.
type addition struct {
	pattern  *regexp.Regexp
	from, to string
	lines    int
}

func newGoal(name, content string) (*goal, error) {
	text, err := textOf(name, content)
	g := &goal{path: name, start: text, text: text, template: text}
	if path.Ext(name) == ".xlsx" {
		g.book = &bookGoal{edited: content, solved: content}
	}
	return g, err
}

// textOf gives what a file is judged by.
func textOf(name, content string) (string, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".docx":
		return readDocx(content)
	case ".xlsx":
		sheets, err := readBook(content)
		return bookText(sheets), err
	}
	return content, nil
}

func (g *goal) solution() (string, error) {
	switch {
	case g.book != nil:
		return g.book.solved, nil
	case path.Ext(g.path) == ".xlsx":
		return writeBook([]sheetText{{"Sheet1", g.text}})
	case path.Ext(g.path) == ".docx":
		return writeDocx(g.text), nil
	}
	return g.text, nil
}

func (g *goal) needs(texts ...string) error {
	if g.book != nil {
		return errors.New("change a workbook with cell or row")
	}
	for _, text := range texts {
		if !strings.Contains(g.text, text) {
			return fmt.Errorf("the file's text lacks %q", text)
		}
	}
	return nil
}

func (g *goal) slot(pattern string) string {
	g.slots = append(g.slots, pattern)
	return string(rune(firstSlot + len(g.slots) - 1))
}

func (g *goal) replace(args []string) error {
	old, with := args[0], args[1]
	_, err := wholly(optional(args, 2))
	err = errors.Join(err, g.needs(old))
	g.text = strings.ReplaceAll(g.text, old, with)
	if pattern := optional(args, 2); pattern != "" {
		with = g.slot(pattern)
	}
	g.template = strings.ReplaceAll(g.template, old, with)
	return err
}

// fix lets the paragraph that holds the bug change in any way. The turn's check judges the behaviour.
func (g *goal) fix(args []string) error {
	err := g.needs(args[0])
	g.text = strings.Replace(g.text, args[0], args[1], 1)
	above, below, _ := strings.Cut(g.template, args[0])
	_, tail, _ := strings.Cut(below, "\n\n")
	g.template = above[:strings.LastIndex(above, "\n\n")+1] + g.slot(`(?s:.*)`) + tail
	return err
}

func (g *goal) remove(args []string) error {
	err := g.needs(args...)
	without := func(text string) string {
		var kept strings.Builder
		inside, over := false, false
		for line := range strings.Lines(text) {
			if !inside && (over || !strings.Contains(line, args[0])) {
				kept.WriteString(line)
			} else if len(args) > 1 {
				over = strings.Contains(line, args[1])
				inside = !over
			}
		}
		return kept.String()
	}
	g.text, g.template, g.dropBlanks = without(g.text), without(g.template), true
	return err
}

func (g *goal) add(args []string) (err error) {
	line, pattern := strings.TrimSuffix(args[0], "\n"), args[1]
	one := addition{from: optional(args, 2), to: optional(args, 3), lines: strings.Count(line, "\n") + 5}
	if path.Ext(g.path) == ".md" {
		pattern = `\n?(?:` + pattern + `) *\n?` // a blank line beside it does a note no harm
	}
	if one.pattern, err = wholly(`(?:` + pattern + `)\r?\n`); err != nil {
		return err
	}
	text := oneFinalNewline(g.text)
	first, at, found := one.span(text)
	if !found {
		return fmt.Errorf("the file's text lacks %q, or %q after it", one.from, one.to)
	}
	at = strings.LastIndex(text[:at], "\n") + 1
	for at > first && strings.HasSuffix(text[:at], "\n\n") {
		at--
	}
	err = g.needs()
	g.text, g.additions = text[:at]+line+"\n"+text[at:], append(g.additions, one)
	return err
}

func (a addition) span(text string) (first, last int, found bool) {
	_, below, hasFrom := strings.Cut(text, a.from)
	first = len(text) - len(below)
	if a.to == "" {
		return first, len(text), hasFrom
	}
	between, _, hasTo := strings.Cut(below, a.to)
	return first, first + len(between), hasFrom && hasTo
}

func (g *goal) rewrite(args []string) error {
	g.text, g.free, g.book = args[0], true, nil
	return nil
}

func (g *goal) create(args []string) (err error) {
	g.text = args[0]
	if len(args) > 1 {
		g.whole, err = wholly(args[1])
	}
	return err
}

func (g *goal) require(args []string) error { return compileInto(&g.has, "(?im)", args...) }

func (g *goal) forbid(args []string) error { return compileInto(&g.lacks, "(?im)", args...) }

func (g *goal) countLines(args []string) (err error) {
	g.lines, err = strconv.Atoi(args[0])
	return err
}

func compileInto(list *[]*regexp.Regexp, flags string, patterns ...string) error {
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(flags + pattern)
		if err != nil {
			return err
		}
		*list = append(*list, compiled)
	}
	return nil
}

// fault says what is wrong with a file, or nothing.
func (g *goal) fault(name, content string) string {
	text, err := textOf(name, content)
	if err != nil {
		return "cannot be read: " + err.Error()
	}
	if g.isNew {
		text = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"))
	}
	return cmp.Or(g.shapeFault(text, content), g.patternFault(text))
}

func (g *goal) shapeFault(text, content string) string {
	switch {
	case g.book != nil:
		return g.book.fault(content)
	case g.whole != nil:
		if !g.whole.MatchString(text) {
			return "does not match " + g.whole.String()
		}
	case g.free, g.isNew && len(g.has) > 0:
	case g.isNew:
		solved, _ := g.solution() // the plan has made and read it once
		if wanted, _ := textOf(g.path, solved); text != strings.TrimSpace(wanted) {
			return "is not as asked"
		}
	case !g.fits(oneFinalNewline(text), g.additions):
		return "is not as asked, or its other lines did not survive"
	}
	return ""
}

func (g *goal) patternFault(text string) string {
	plain := strings.ReplaceAll(text, "**", "")
	for _, pattern := range g.has {
		if !pattern.MatchString(text) && !pattern.MatchString(plain) {
			return "lacks " + pattern.String()
		}
	}
	for _, pattern := range g.lacks {
		if pattern.MatchString(text) || pattern.MatchString(plain) {
			return "has " + pattern.String()
		}
	}
	if count := strings.Count(withoutBlanks(text), "\n"); g.lines > 0 && count != g.lines {
		return fmt.Sprintf("has %d lines, not %d", count, g.lines)
	}
	return ""
}

// fits takes the additions out of text in every possible way, last first, and compares the rest with the template.
func (g *goal) fits(text string, additions []addition) bool {
	if len(additions) == 0 {
		return g.fitsTemplate(text)
	}
	one, earlier := additions[len(additions)-1], additions[:len(additions)-1]
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	for i, at := range starts {
		for _, end := range starts[i+1 : min(len(starts), i+1+one.lines)] {
			if !one.pattern.MatchString(text[at:end]) {
				continue
			}
			rest := text[:at] + text[end:]
			if first, last, found := one.span(rest); found && first <= at && at <= last && g.fits(rest, earlier) {
				return true
			}
		}
	}
	return false
}

func (g *goal) fitsTemplate(text string) bool {
	tidy := oneFinalNewline
	if g.dropBlanks {
		tidy = withoutBlanks
	}
	text, template := tidy(text), tidy(g.template)
	if len(g.slots) == 0 {
		return text == template
	}
	template = regexp.QuoteMeta(template)
	for i, pattern := range g.slots {
		template = strings.ReplaceAll(template, string(rune(firstSlot+i)), "(?:"+pattern+")")
	}
	pattern, err := wholly(template)
	return err == nil && pattern.MatchString(text)
}

// begun tells whether each line is either as it was or as it should be.
func (g *goal) begun(name, content string) bool {
	text, err := textOf(name, content)
	lines := func(text string) []string { return slices.Collect(strings.Lines(oneFinalNewline(text))) }
	old, right, now := lines(g.start), lines(g.text), lines(text)
	if err != nil || g.isNew || len(old) != len(now) || len(right) != len(now) {
		return false
	}
	for i, line := range now {
		if line != old[i] && line != right[i] {
			return false
		}
	}
	return true
}

func oneFinalNewline(text string) string { return strings.TrimRight(text, "\n") + "\n" }

func withoutBlanks(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(oneFinalNewline(text)) {
		if strings.TrimSpace(line) != "" {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

package cite

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/document/extract"
	"alcove/internal/workspace/filetype"
)

// Verdict is what the check made of a quote.
type Verdict string

// A reference that quotes nothing has no verdict.
const (
	Found Verdict = "found"
	// Elsewhere is found, but not in the file or on the page that the reply names.
	Elsewhere Verdict = "elsewhere"
	// Altered has words of the file, cut in a way that may change their sense.
	Altered Verdict = "altered"
	Missing Verdict = "missing"
	// Unchecked could not be looked for in all of the text that may hold it.
	Unchecked Verdict = "unchecked"
)

// Citation is a quote or a reference in a reply, and the place that it leads to.
type Citation struct {
	// Text is as the reply spells it, and Nth is how often the reply has that text before this.
	Text string `json:"text"`
	Nth  int    `json:"nth,omitempty"`
	Path string `json:"path,omitempty"`
	Place
	Verdict Verdict `json:"verdict,omitempty"`
	// Note words the verdict.
	Note string `json:"note,omitempty"`
}

// Kind says whether a file is one that people quote.
type Kind int

// Plain text may as well belong to a program, and a web page or a picture more likely does.
const (
	Other Kind = iota
	Asset
	Prose
	Document
)

// KindOf goes by a file's name.
func KindOf(name string) Kind {
	switch {
	case extract.IsPicture(name), filetype.Markup(name, nil) == filetype.WebPage:
		return Asset
	case filetype.MayBeReadable(name):
		return Document
	case filetype.IsTable(name), slices.Contains([]string{".txt", ".text", ".md", ".markdown", ".rst"}, strings.ToLower(path.Ext(name))):
		return Prose
	}
	return Other
}

// Shown is a text that the model was given, or wrote, before its reply.
type Shown struct {
	Text string
	// Paths are the files that it has parts of.
	Paths []string
	// Turn tells the texts of one request from another's.
	Turn string
}

// Library is what a reply is checked against.
type Library struct {
	// Shown is in the order of the conversation.
	Shown []Shown
	// Paths lists the project's files.
	Paths func() []string
	// Open gives nil for a file that cannot be read, or not in time.
	Open func(path string) *Source
	// Late says that there is time left only for the files that the reply names.
	Late func() bool
}

// longestReply keeps the time bounded, whatever a model writes.
const longestReply = 200 << 10

// Check gives the quotes and references of a reply that is written in Markdown, in order.
func Check(reply string, library Library) []Citation {
	c := checker{Library: library, reply: reply[:min(len(reply), longestReply)], opened: map[string]*Source{}}
	c.survey()
	namesDocument := slices.ContainsFunc(extension.FindAllString(c.reply, -1), func(name string) bool { return KindOf(name) == Document })
	if !namesDocument && !c.aboutDocuments && len(c.read) == 0 {
		return nil
	}
	known := &names{read: c.read, list: func() []string { return nil }}
	// Listing a large project takes a while, and a reply about code has no need of it.
	if namesDocument || c.aboutDocuments {
		known.list = library.Paths
	}
	sections := read(c.reply, known)
	c.openNamed(sections)
	var cited []located
	leads := map[*Span]Citation{} // where a name or a place leads, once its quote has been found
	for _, s := range sections {
		for _, one := range s.quotes {
			citation := c.judge(one)
			if citation.Verdict != "" {
				cited = append(cited, located{one.Span, citation})
			}
			lend(leads, one, citation)
		}
	}
	for _, s := range sections {
		cited = append(cited, s.references(leads)...)
	}
	slices.SortFunc(cited, func(a, b located) int { return a.at.Start - b.at.Start })
	var citations []Citation
	for _, one := range cited {
		one.Text = c.reply[one.at.Start:one.at.End]
		one.Nth = occurrencesBefore(c.reply, one.at)
		citations = append(citations, one.Citation)
	}
	return citations
}

type located struct {
	at Span
	Citation
}

// occurrencesBefore counts overlapping ones too, so that any offset can be told.
func occurrencesBefore(text string, span Span) (count int) {
	for at := 0; ; count++ {
		if at += strings.Index(text[at:], text[span.Start:span.End]) + 1; at > span.Start {
			return count
		}
	}
}

// lend has the name and the place beside a quote lead to its passage.
func lend(leads map[*Span]Citation, one *quote, found Citation) {
	if found.Passage == "" {
		return
	}
	lead := func(span *Span, file *mention) {
		if _, taken := leads[span]; !taken && file != nil && file.path == found.Path {
			leads[span] = Citation{Path: found.Path, Place: found.Place}
		}
	}
	if one.file != nil {
		lead(&one.file.Span, one.file)
	}
	if one.place != nil {
		lead(&one.place.Span, one.place.of)
	}
}

// references makes a link of each document's name, and of each place in one.
func (s *section) references(leads map[*Span]Citation) (cited []located) {
	add := func(span *Span, file *mention, place *pointer) {
		if file == nil || file.path == "" || KindOf(file.path) == Other {
			return
		}
		citation, lent := leads[span]
		if !lent {
			if citation.Path = file.path; place != nil {
				citation.Place = place.Place
			}
		}
		cited = append(cited, located{*span, citation})
	}
	for _, m := range s.mentions {
		add(&m.Span, m, m.place)
	}
	for _, place := range s.pointers {
		if place.of != nil && (place.Cell == "" || filetype.IsTable(place.of.path)) {
			add(&place.Span, place.of, place)
		}
	}
	return cited
}

type checker struct {
	Library
	reply  string
	opened map[string]*Source
	// read has the conversation's files, latest first.
	read []string
	// aboutDocuments says that the latest request that read files read a document, or nothing but prose and pictures.
	aboutDocuments bool
}

func (c *checker) survey() {
	seen, kinds, turn := map[string]bool{}, map[Kind]bool{}, ""
	webPage := false
	for _, shown := range slices.Backward(c.Shown) {
		for _, file := range shown.Paths {
			if len(kinds) == 0 || shown.Turn == turn {
				kinds[KindOf(file)], turn = true, shown.Turn
				webPage = webPage || filetype.Markup(file, nil) == filetype.WebPage
			}
			if !seen[file] {
				seen[file], c.read = true, append(c.read, file)
			}
		}
	}
	c.aboutDocuments = kinds[Document] || len(kinds) > 0 && !kinds[Other] && !webPage
}

func (c *checker) open(file string) *Source {
	source, tried := c.opened[file]
	if !tried {
		source = c.Open(file)
		c.opened[file] = source
	}
	return source
}

// openNamed keeps a long search for one quote from taking the time of others. What has been read opens quickest.
func (c *checker) openNamed(sections []*section) {
	for _, wasRead := range []bool{true, false} {
		for _, s := range sections {
			for _, one := range s.quotes {
				if m := one.file; m != nil && KindOf(m.path) != Other && slices.Contains(c.read, m.path) == wasRead {
					c.open(m.path)
				}
			}
		}
	}
}

// candidates puts first the files that are likeliest to hold a quote, since there may not be time for all.
func (c *checker) candidates(one *quote, words string) (files []string) {
	for _, m := range []*mention{one.file, one.earlier} {
		if m != nil && m.path != "" {
			files = append(files, m.path)
		}
	}
	for _, shown := range slices.Backward(c.Shown) {
		if len(shown.Paths) == 0 || c.Late() {
			continue
		}
		if _, found := Find([]byte(shown.Text), words); found {
			files = append(files, shown.Paths...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(files, c.read...), func(file string) bool {
		again := seen[file]
		seen[file] = true
		return again || KindOf(file) == Other
	})
}

// judge gives no verdict on words that do not pass for a document's.
func (c *checker) judge(one *quote) Citation {
	words := plain(c.reply[one.Start:one.End])
	named := one.file != nil && KindOf(one.file.name) != Other
	// A word or two in quotation marks is more often a term than a quotation.
	isTerm := !strings.ContainsFunc(words, unicode.IsDigit) && (wordCount(words) < 2 || !named && isScrap(words))
	if one.file != nil && !named || !named && (!c.aboutDocuments || isTerm) {
		return Citation{}
	}
	files := c.candidates(one, words)
	if isTerm {
		files = slices.DeleteFunc(files, func(file string) bool { return file != one.file.path })
	}
	var altered Citation
	hurried := false
	for i, file := range files {
		if hurried = i > 0 && c.Late(); hurried {
			break
		}
		found := c.lookIn(file, one, words)
		switch {
		// That another file has the words uncut is no comfort, if the named one denies them.
		case found.Verdict == Altered && named && file == one.file.path && !isTerm:
			return found
		case found.Verdict == Altered && !isTerm:
			altered = cmp.Or(altered, found)
		case found.Verdict == Found || found.Verdict == Elsewhere:
			return found
		}
	}
	unlikely := named && !c.aboutDocuments && (one.file.path == "" || KindOf(one.file.path) == Asset)
	if altered.Verdict != "" || isTerm || unlikely || one.aside || !one.sourced && c.isEcho(words) {
		return altered
	}
	return c.notFound(one, files, hurried)
}

// isEcho is true of words that the user, the model's own call or a program's output had, apart from any document.
func (c *checker) isEcho(words string) bool {
	return slices.ContainsFunc(c.Shown, func(shown Shown) bool {
		if slices.ContainsFunc(shown.Paths, func(file string) bool { return KindOf(file) != Other }) {
			return false
		}
		_, found := Find([]byte(shown.Text), words)
		return found
	})
}

func (c *checker) lookIn(file string, one *quote, words string) Citation {
	source := c.open(file)
	if source == nil {
		return Citation{}
	}
	all := source.matches(words, one.negated)
	if len(all) == 0 {
		return Citation{}
	}
	var claim pointer
	if one.place != nil {
		claim = *one.place
	}
	offBy := func(found match) int {
		distance := source.distance(found.spans, claim.Place)
		if at, _ := source.placeAt(found.spans[0].Start); claim.Line == 0 && claim.Page <= at.Page && at.Page <= claim.last && at.Page > 0 {
			return 0
		}
		return distance
	}
	best := slices.MinFunc(all, func(a, b match) int {
		return cmp.Or(min(offBy(a), 1)-min(offBy(b), 1), len(a.caveat)-len(b.caveat), offBy(a)-offBy(b))
	})
	place, label := source.placeAt(best.spans[0].Start)
	place.Passage = words
	where := strings.TrimSuffix(path.Base(file)+", "+label, ", ")
	found := Citation{Path: file, Place: place, Verdict: Found, Note: "Found in " + where}
	// Under a heading that names one contract, the words of another must not pass without remark.
	named := one.file
	if named == nil && one.earlier != nil && KindOf(one.earlier.path) != Other {
		named = one.earlier
	}
	switch {
	case best.caveat != "":
		found.Verdict, found.Note = Altered, fmt.Sprintf("Differs from %s: %s", where, best.caveat)
	case named != nil && named.path != file && (named.path != "" || !strings.HasSuffix(nameKey("/"+file), nameKey("/"+named.name))):
		found.Verdict, found.Note = Elsewhere, c.inAnotherFile(found, label, named)
	case offBy(best) > 0 && claim.Line == 0:
		found.Verdict, found.Note = Elsewhere, fmt.Sprintf("Found in %s, not %s", where, claim.describe(label))
	}
	if place.Line > 0 && source.PlaceOf(place.Line).Recognised {
		found.Note += " (text recognised from a picture)"
	}
	return found
}

func (c *checker) inAnotherFile(found Citation, label string, named *mention) string {
	name, other := path.Base(found.Path), path.Base(named.name)
	if name == other {
		name, other = found.Path, named.path
	}
	note := "Found in " + strings.TrimSuffix(name+", "+label, ", ")
	if named.path != "" && !c.readWhole(named.path) {
		return note + "; " + other + " could not be checked"
	}
	return note + ", not in " + other
}

// describe names the place in the unit of a label, which may be pages or slides.
func (p pointer) describe(label string) string {
	if p.Page == 0 {
		return "in " + strings.TrimPrefix(p.Sheet+"!"+p.Cell, "!")
	}
	unit, _, _ := strings.Cut(label, " ")
	return fmt.Sprintf("on %s %d", unit, p.Page)
}

func (c *checker) readWhole(file string) bool {
	source := c.open(file)
	return source != nil && len(source.Scans)+len(source.Unread) == 0
}

func (c *checker) notFound(one *quote, files []string, hurried bool) Citation {
	if one.file != nil && one.file.path != "" {
		files, hurried = []string{one.file.path}, false
	}
	citation, where := Citation{Verdict: Missing}, "the documents read"
	if len(files) == 1 {
		citation.Path, where = files[0], path.Base(files[0])
		if one.place != nil {
			citation.Place = one.place.Place
		}
	}
	citation.Note = "Not found in " + where
	switch {
	case len(files) == 0:
		citation.Verdict, citation.Note = Unchecked, "Not checked: no such document was read"
	case !slices.ContainsFunc(files, func(file string) bool { return c.open(file) != nil }):
		citation.Verdict, citation.Note = Unchecked, "Could not be checked against "+where
	case hurried, slices.ContainsFunc(files, func(file string) bool { return !c.readWhole(file) }):
		citation.Verdict, citation.Note = Unchecked, "Not found in the checked part of "+where
	}
	return citation
}

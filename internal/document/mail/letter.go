// Package mail reads e-mail as a mail program shows it: EML and mbox files, and Outlook's MSG.
package mail

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

const (
	errEncrypted officezip.RefusalError = "this mail is encrypted, or sealed with a signature. Open it in your mail program and print it to PDF"
	errTooLarge  officezip.RefusalError = "this mail has more than 16 MB of text. Split it"
	maxName                             = 150
)

// letter is one message, in whatever format it came.
type letter struct {
	fields []field
	content
}

type field struct{ name, value string }

// content is what a message, or a part of one, shows and carries.
type content struct {
	texts []string
	files []documentapi.File
	// notes tell of what could not be read.
	notes []string
	// enclosed are the messages that Outlook keeps inside another, which have no bytes of their own to attach.
	enclosed []enclosure
}

type enclosure struct {
	name string
	letter
}

func (c *content) add(more content) {
	c.texts, c.files, c.notes = append(c.texts, more.texts...), append(c.files, more.files...), append(c.notes, more.notes...)
}

func (c *content) notRead(name, why string) {
	c.notes = append(c.notes, "[Attachment "+name+" is not read: "+why+"]")
}

// fuller picks between a message's plain form and its formatted one. The plain one serves, unless it is a mere notice,
// or the other has tables or struck words, whose meaning plain text loses.
func fuller(plain, formatted string) string {
	if len(formatted) > 2*len(strings.TrimSpace(plain)) || strings.Contains(formatted, "| --- |") || strings.Contains(formatted, "~~") {
		return formatted
	}
	return plain
}

// page gathers the lines of one or more letters.
type page struct {
	documentapi.Text
	count int
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

func (p *page) write(lines string) {
	lines = lineEnds.Replace(strings.ToValidUTF8(lines, "\uFFFD")) + "\n"
	p.Lines, p.count = append(p.Lines, lines...), p.count+strings.Count(lines, "\n")
}

// begin starts a place, with a line that names it.
func (p *page) begin(place documentapi.Place, heading string) {
	if p.count > 0 {
		p.write("")
	}
	place.Line = p.count + 1
	p.Places = append(p.Places, place)
	p.write(heading)
}

// letter writes a message that is at a place. Its files get a folder that tells whose they are.
func (p *page) letter(one letter, place documentapi.Place, folder string) error {
	for _, field := range one.fields {
		if value := strings.Join(strings.Fields(field.value), " "); value != "" {
			p.write(field.name + ": " + value)
		}
	}
	for _, file := range one.files {
		p.write("Attached: " + file.Path)
		p.Attachments = append(p.Attachments, documentapi.File{Path: path.Join(folder, file.Path), Data: file.Data})
	}
	for _, text := range append(one.texts, one.notes...) {
		if text = strings.TrimRightFunc(strings.TrimLeft(text, "\r\n"), unicode.IsSpace); text != "" {
			p.write("\n" + text)
		}
	}
	if len(p.Lines) > prose.MaxText {
		return errTooLarge
	}
	for _, inner := range one.enclosed {
		at := documentapi.Place{Label: strings.TrimPrefix(place.Label+", attachment "+inner.name, ", "), Attachment: cmp.Or(place.Attachment, inner.name)}
		p.begin(at, "[Attachment "+inner.name+"]")
		if err := p.letter(inner.letter, at, path.Join(folder, inner.name)); err != nil {
			return err
		}
	}
	return nil
}

func textOf(one letter) (documentapi.Text, error) {
	var out page
	err := out.letter(one, documentapi.Place{}, "")
	return out.Text, err
}

// fileName makes one short line of a sender's name for a file. It keeps the end, which tells the format.
func fileName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if letters := []rune(name); len(letters) > maxName {
		return string(letters[:maxName/2]) + "…" + string(letters[len(letters)-maxName/2:])
	}
	return strings.ToValidUTF8(name, "\uFFFD")
}

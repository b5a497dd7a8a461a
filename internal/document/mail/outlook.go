package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/document/compound"
	"alcove/internal/document/documentapi"
	"alcove/internal/document/rtf"
	"alcove/internal/document/webpage"
)

// The ids of the properties that are read ([MS-OXPROPS]).
const (
	tagClass, tagSubject, tagHeader                = 0x001A, 0x0037, 0x007D
	tagSent, tagDelivered, tagStart, tagEnd        = 0x0039, 0x0E06, 0x0060, 0x0061
	tagAuthorName, tagAuthorSMTP, tagAuthorAddress = 0x0042, 0x5D02, 0x0065
	tagSenderName, tagSenderSMTP, tagSenderAddress = 0x0C1A, 0x5D01, 0x0C1F
	tagName, tagSMTP, tagAddress, tagRecipientKind = 0x3001, 0x39FE, 0x3003, 0x0C15
	tagShownTo, tagShownCc, tagShownBcc            = 0x0E04, 0x0E03, 0x0E02
	tagBody, tagRTF, tagHTML                       = 0x1000, 0x1009, 0x1013
	tagCodePage, tagInternetPage                   = 0x3FFD, 0x3FDE
	tagData, tagShortFileName, tagFileName         = 0x3701, 0x3704, 0x3707
)

const maxEnclosed = 5

// OutlookText reads a .msg file.
func OutlookText(ctx context.Context, raw []byte) (documentapi.Text, error) {
	container, err := compound.Open(raw)
	if err != nil {
		return documentapi.Text{}, damagedOutlook(err)
	}
	file, root := &outlookFile{File: container, read: map[*compound.Entry][]byte{}}, treeOf(container.Entries)
	if root.streams["__properties_version1.0"] == nil && root.streams[streamName(tagSubject, typeWide)] == nil {
		return documentapi.Text{}, damagedOutlook(errors.New("it holds no message"))
	}
	one, err := file.open(root, messageHead, 0).letter(ctx, 0)
	if file.err != nil {
		return documentapi.Text{}, damagedOutlook(file.err)
	}
	if err != nil {
		return documentapi.Text{}, err
	}
	return textOf(one)
}

func damagedOutlook(cause error) error {
	return fmt.Errorf("this message is damaged or cannot be read: %w. Save it again from Outlook, as .msg or .eml", cause)
}

func (p properties) letter(ctx context.Context, depth int) (one letter, err error) {
	header, _, _ := readHeader([]byte(p.text(tagHeader))) // Drafts and mail within a company have none.
	// The sender differs from the author where one wrote on the other's behalf.
	sender := p.person(tagSenderName, tagSenderSMTP, tagSenderAddress)
	from := cmp.Or(p.person(tagAuthorName, tagAuthorSMTP, tagAuthorAddress), sender, words(header.Get("From")))
	if sender == from {
		sender = ""
	}
	one.fields = append(append([]field{{"From", from}, {"Sender", sender}}, p.recipients()...),
		field{"Date", cmp.Or(header.Get("Date"), p.time(tagSent), p.time(tagDelivered))}, field{"Subject", p.text(tagSubject)})
	class := p.text(tagClass)
	switch kind := strings.ToLower(class); {
	case strings.HasSuffix(kind, ".smime"):
		return one, errEncrypted
	case strings.HasSuffix(kind, ".smime.multipartsigned"):
		// The only attachment is the message as it was signed.
		for _, member := range p.members("__attach") {
			signed, err := readLetter(ctx, p.file.open(member, memberHead, p.codePage).bytes(tagData))
			one.content = signed.content
			return one, err
		}
	case kind != "" && !strings.HasPrefix(kind, "ipm.note"):
		one.fields = append(one.fields, field{"Start", p.time(tagStart)}, field{"End", p.time(tagEnd)})
		one.notes = append(one.notes, fmt.Sprintf("[This is an Outlook item of the kind %.60q. Its other fields are not read.]", class))
	}
	body, err := p.body(ctx)
	if err != nil {
		return one, err
	}
	one.texts = []string{body}
	for _, member := range p.members("__attach") {
		if err := p.file.open(member, memberHead, p.codePage).attach(ctx, &one.content, depth); err != nil {
			return one, err
		}
	}
	return one, nil
}

// person leaves out an address that only an Exchange server understands.
func (p properties) person(nameID, smtpID, addressID uint16) string {
	name, address := p.text(nameID), cmp.Or(p.text(smtpID), p.text(addressID))
	switch {
	case !strings.Contains(address, "@"), strings.HasSuffix(name, "<"+address+">"):
		return name
	case name == "" || strings.Trim(name, `'"`) == address:
		return address
	}
	return name + " <" + address + ">"
}

func (p properties) recipients() []field {
	const kindBits = 0xF
	var people [kindBits + 1][]string
	for _, member := range p.members("__recip") {
		one := p.file.open(member, memberHead, p.codePage)
		kind := one.number(tagRecipientKind) & kindBits
		if person := one.person(tagName, tagSMTP, tagAddress); person != "" {
			people[kind] = append(people[kind], person)
		}
	}
	list := func(kind int, shownID uint16) string {
		return cmp.Or(strings.Join(people[kind], ", "), p.text(shownID))
	}
	return []field{{"To", list(1, tagShownTo)}, {"Cc", list(2, tagShownCc)}, {"Bcc", list(3, tagShownBcc)}}
}

func (p properties) body(ctx context.Context) (string, error) {
	formatted, err := p.formattedBody(ctx)
	plain := p.text(tagBody)
	if err != nil && (ctx.Err() != nil || strings.TrimSpace(plain) == "") {
		return "", err
	}
	return fuller(plain, formatted), nil
}

func (p properties) formattedBody(ctx context.Context) (string, error) {
	raw := p.bytes(tagHTML)
	if page := p.number(tagInternetPage); page != 0 || len(raw) == 0 {
		if text := cmp.Or(p.inCodePage(raw, page), p.text(tagHTML)); text != "" {
			raw = []byte("\uFEFF" + text)
		}
	}
	if len(raw) > 0 {
		return webpage.Words(ctx, raw)
	}
	if raw = p.bytes(tagRTF); len(raw) == 0 {
		return "", nil
	}
	raw, err := unpackRTF(raw)
	if err != nil {
		return "", damagedOutlook(err)
	}
	text, err := rtf.Text(ctx, raw)
	return string(text.Lines), err
}

func (p properties) attach(ctx context.Context, to *content, depth int) error {
	name := cmp.Or(fileName(cmp.Or(p.text(tagFileName), p.text(tagShortFileName), p.text(tagName))), "unnamed")
	inner := p.children[streamName(tagData, typeStorage)]
	switch {
	case p.streams[streamName(tagData, typeBytes)] != nil:
		to.files = append(to.files, documentapi.File{Path: name, Data: p.bytes(tagData)})
	case inner == nil:
		to.notRead(name, "the mail only links to it")
	case inner.streams["__properties_version1.0"] == nil:
		to.notRead(name, "it is an embedded object. Open the mail in Outlook and save the object as a file")
	case depth == maxEnclosed:
		to.notRead(name, fmt.Sprintf("mails are nested more than %d deep. Save it into the folder", maxEnclosed))
	default:
		one, err := p.file.open(inner, enclosedHead, p.codePage).letter(ctx, depth+1)
		if err != nil {
			to.notRead(name, err.Error())
			return ctx.Err()
		}
		to.enclosed = append(to.enclosed, enclosure{name, one})
	}
	return nil
}

package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
	"alcove/internal/privacy/mask/detect"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/charset/guess"
)

// The limits on the attachments of one file, with those of the mails inside it.
const (
	maxMailDepth     = 5
	maxAttachments   = 200
	maxAttachedBytes = 200 << 20
	maxAttachedText  = 16 << 20
)

// refusal is why an attachment is not read. Any other error is the whole mail's, so that no passing fault is kept.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// opener reads the attachments of one file, and counts what they have cost.
type opener struct {
	modules                  module.Caller
	depth, count, size, text int
	scans                    *attachedScans
}

// withAttachments appends the text of each attachment, under a heading that names it.
func (o *opener) withAttachments(ctx context.Context, mail documentapi.Text) (documentapi.Text, error) {
	files, lines := mail.Attachments, mail.LineCount()
	mail.Attachments = nil
	o.depth++
	defer func() { o.depth-- }()
	for _, file := range files {
		before := o.text
		inner, err := o.open(ctx, file)
		if o.text = before + len(inner.Lines); o.text > maxAttachedText {
			o.text, err = before, refuse("the attachments have more than %d MB of text. Save this one into the folder", maxAttachedText>>20)
		}
		heading := "[Attachment " + file.Path + "]"
		if errors.As(err, new(refusal)) || errors.As(err, new(*module.Error)) {
			why := strings.Join(strings.Fields(err.Error()), " ")
			inner, heading = documentapi.Text{}, "[Attachment "+file.Path+" is not read: "+why+"]"
			mail.Unread = append(mail.Unread, file.Path+": "+why)
		} else if err != nil {
			return documentapi.Text{}, err
		}
		for _, unread := range inner.Unread {
			mail.Unread = append(mail.Unread, file.Path+", "+unread)
		}
		own := documentapi.Place{Line: lines + 2, Label: "attachment " + file.Path, Attachment: file.Path}
		mail.Places = append(mail.Places, own)
		for _, place := range inner.Places {
			place.Line, place.Page, place.Attachment = place.Line+own.Line, 0, own.Attachment
			place.Label = strings.TrimSuffix(own.Label+", "+place.Label, ", ")
			mail.Places = append(mail.Places, place)
		}
		mail.Lines = append(append(mail.Lines, "\n"+heading+"\n"...), inner.Lines...)
		lines = own.Line + inner.LineCount()
		if len(inner.Scans) > 0 {
			mail.Scans = []int{0}
		}
	}
	return mail, nil
}

func (o *opener) open(ctx context.Context, file documentapi.File) (documentapi.Text, error) {
	o.count, o.size = o.count+1, o.size+len(file.Data)
	switch {
	case workspace.IsSecret(file.Path):
		return documentapi.Text{}, refuse("its name says that it holds credentials")
	case o.depth > maxMailDepth:
		return documentapi.Text{}, refuse("mails are nested more than %d deep. Save it into the folder", maxMailDepth)
	case o.count > maxAttachments || o.size > maxAttachedBytes:
		return documentapi.Text{}, refuse("the limit is %d attachments or %d MB of them. Save it into the folder", maxAttachments, maxAttachedBytes>>20)
	case filetype.Readable(file.Path, file.Data) == "" && filetype.Image(file.Data) == "":
		return plainText(file)
	}
	inner, err := ownText(ctx, o.modules, file.Path, file.Data)
	if err != nil {
		return documentapi.Text{}, err
	}
	return o.withAttachments(ctx, o.scans.fill(ctx, o.modules, file.Data, inner))
}

// plainText reads an attachment that is no document. Nobody can name its encoding, so the likeliest is taken, and said.
func plainText(file documentapi.File) (documentapi.Text, error) {
	if len(file.Data) > text.MaxSize {
		return documentapi.Text{}, refusal{foreignOr(file, text.ErrTooLarge)}
	}
	if _, err := text.Decode(file.Data); err != nil {
		return documentapi.Text{}, refusal{foreignOr(file, err)}
	}
	note := ""
	decoded, loss, err := guess.Decode(file.Data, "")
	if loss != nil && loss.Widespread {
		note = "[It names no encoding, and is read as " + loss.Likely + "]\n"
		decoded, _, err = guess.Decode(file.Data, loss.Likely)
	}
	if err != nil {
		return documentapi.Text{}, refusal{err}
	}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	lines := append([]byte(note), withoutSecrets(file.Path, content)...)
	if len(lines) > 0 && !bytes.HasSuffix(lines, []byte("\n")) {
		lines = append(lines, '\n')
	}
	return documentapi.Text{Lines: lines}, nil
}

func foreignOr(file documentapi.File, err error) error {
	if foreign, known := filetype.ForeignOf(file.Path, file.Data); known {
		return foreign
	}
	return err
}

// withoutSecrets withholds what is known for a secret by the file's kind, such as a column of passwords in a CSV file.
// The masks would miss that later, since they see only the name of the mail.
func withoutSecrets(name, content string) (kept []byte) {
	done := 0
	for _, span := range detect.Find(name, content) {
		kept, done = append(append(kept, content[done:span.Start]...), documentapi.Withheld...), span.End
	}
	return append(kept, content[done:]...)
}

package extract

import (
	"bytes"
	"context"
	"slices"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
)

// attachedScans recognises the scans in a mail's attachments as they are opened, first to last.
type attachedScans struct {
	// known has the lines of the first ones, from an earlier time.
	known [][]byte
	// left is how many more may be recognised.
	left    int
	failure error
}

// recogniseAttached reads a mail again, with the scans that an earlier text has recognised and up to so many more.
func recogniseAttached(ctx context.Context, modules module.Caller, mail documentapi.File, earlier documentapi.Text, more int) (documentapi.Text, error) {
	scans := &attachedScans{known: recognisedParts(earlier), left: more}
	text, err := ownText(ctx, modules, mail.Path, mail.Data)
	if err == nil {
		text, err = (&opener{modules: modules, scans: scans}).withAttachments(ctx, text)
	}
	if err != nil {
		return earlier, err
	}
	return wrap(text), scans.failure
}

// fill puts in the words of one attachment's scans. A nil receiver leaves them.
func (s *attachedScans) fill(ctx context.Context, modules module.Caller, raw []byte, text documentapi.Text) documentapi.Text {
	for _, page := range text.Scans {
		switch {
		case s == nil:
		case len(s.known) > 0:
			text, s.known = withPage(text, page, s.known[0]), s.known[1:]
		case s.left > 0 && s.failure == nil:
			var lines []byte
			if lines, s.failure = orWhyNot(recognisePage(ctx, modules, raw, page)); s.failure == nil {
				text, s.left = withPage(text, page, lines), s.left-1
			}
		}
	}
	return text
}

func recognisedParts(text documentapi.Text) (parts [][]byte) {
	lines := slices.Collect(bytes.Lines(text.Lines))
	for i, place := range text.Places {
		end := len(lines)
		if i+1 < len(text.Places) {
			end = text.Places[i+1].Line - 1
		}
		if place.Recognised {
			part := documentapi.Text{Lines: bytes.Join(lines[place.Line-1:end], nil)}
			for _, one := range text.Breaks {
				if one.Line -= place.Line - 1; one.Line > 0 && one.Line <= end-place.Line {
					part.Breaks = append(part.Breaks, one)
				}
			}
			// The empty line before the next attachment's heading is not this one's.
			parts = append(parts, append(bytes.TrimRight(part.Rejoined(), "\n"), '\n'))
		}
	}
	return parts
}

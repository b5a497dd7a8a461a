package mail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
)

const (
	maxMessages = 50_000

	errManyMessages officezip.RefusalError = "this mailbox has more than 50,000 messages. Split it"
)

var (
	// divider is the line before each message of a mailbox, such as "From a@example.org Mon Jan  5 09:00:00 2026".
	divider = regexp.MustCompile(`^From .*\d\d:\d\d.*\d{4}`)
	// guarded matches a line of a message that was changed so as not to pass for a divider.
	guarded = regexp.MustCompile(`(?m)^>(>*From )`)
)

// splitMailbox gives a file's messages, of which there is at least one, and at most one more than maxMessages.
func splitMailbox(raw []byte) (messages [][]byte) {
	if !bytes.HasPrefix(raw, []byte("From ")) {
		return [][]byte{raw}
	}
	_, raw, _ = bytes.Cut(raw, []byte("\n"))
	start, at := 0, 0
	for line := range bytes.Lines(raw) {
		if bytes.HasPrefix(line, []byte("From ")) && len(messages) < maxMessages && divider.Match(line) {
			messages, start = append(messages, unguarded(raw[start:at])), at+len(line)
		}
		at += len(line)
	}
	return append(messages, unguarded(raw[start:]))
}

func unguarded(message []byte) []byte {
	if !bytes.Contains(message, []byte(">From ")) {
		return message
	}
	return guarded.ReplaceAll(message, []byte("$1"))
}

func mailboxText(ctx context.Context, messages [][]byte) (documentapi.Text, error) {
	if len(messages) > maxMessages {
		return documentapi.Text{}, errManyMessages
	}
	var out page
	for i, raw := range messages {
		one, err := readLetter(ctx, raw)
		if errors.As(err, new(officezip.RefusalError)) {
			one, err = letter{fields: one.fields, content: content{notes: []string{"[Not read: " + err.Error() + "]"}}}, nil
		}
		if err == nil {
			place := documentapi.Place{Label: fmt.Sprint("message ", i+1)}
			out.begin(place, fmt.Sprintf("[Message %d of %d]", i+1, len(messages)))
			err = out.letter(one, place, place.Label)
		}
		if err != nil {
			return documentapi.Text{}, err
		}
	}
	return out.Text, nil
}

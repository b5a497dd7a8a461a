package llm

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
)

// readEvents passes a reply's events to add, up to the last. Once add has set the reason why the model
// stopped, the stream may end in any way.
func (e Endpoint) readEvents(ctx context.Context, body io.Reader, reason *string, add func(data []byte) (last bool, err error)) error {
	first := true
	for data, err := range events(body) {
		switch {
		case err != nil && *reason == "":
			return err
		case err != nil || ctx.Err() != nil:
			return ctx.Err()
		case len(data) == 0:
			continue
		case first && data[0] != '{' && data[0] != '[':
			return e.notAnAPI()
		}
		first = false
		if last, err := add(data); last || err != nil {
			return err
		}
	}
	if *reason == "" {
		return droppedError()
	}
	return nil
}

// events yields the data of each server-sent event. A body that is plain JSON, from a server that
// ignores "stream", counts as one event. The data is valid until the next is asked for.
func events(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, maxDocumentBytes)
		var data, plain []byte
		streaming := false
		for lines.Scan() {
			line := bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))
			field, value, _ := bytes.Cut(line, []byte(":"))
			complete := len(line) == 0
			switch string(field) {
			case "data":
				// Some servers leave out the blank line, so a line that is whole by itself ends its event.
				value = bytes.TrimSpace(value)
				streaming, complete = true, len(data) == 0 && json.Valid(value)
				data = append(append(data, value...), '\n')
			case "error": // older llama.cpp
				streaming, complete = true, true
				data = append(append([]byte(`{"error":`), value...), '}')
			case "", "event", "id", "retry":
				streaming = streaming || len(line) > 0 && len(plain) == 0 && len(field) > 0
			default:
				plain = append(plain, line...)
			}
			if len(data)+len(plain) > maxDocumentBytes {
				yield(nil, tooLongError())
				return
			}
			if complete && len(data) > 0 {
				if !yield(bytes.TrimSpace(data), nil) {
					return
				}
				data = data[:0]
			}
		}
		if !streaming {
			data = plain
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			yield(nil, tooLongError())
		case err != nil:
			yield(nil, droppedError())
		case len(data) > 0:
			yield(bytes.TrimSpace(data), nil)
		}
	}
}

func tooLongError() *Error {
	return &Error{Cause: CauseServer, Message: "The reply grew past 16 MB and was stopped. Ask for less at a time."}
}

package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
)

const (
	// maxMessage is the length at which the SDK would hang up.
	maxMessage = 10 << 20
	// maxLine is the longest message that is read to its end, to be refused by its id.
	maxLine = 128 << 20
)

// outlet writes one whole message at a time.
type outlet struct {
	mu      sync.Mutex
	to      io.Writer
	waiting []awaited
}

type awaited struct {
	id   []byte
	then func()
}

func (o *outlet) Write(message []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := o.to.Write(message)
	o.waiting = slices.DeleteFunc(o.waiting, func(one awaited) bool {
		named := bytes.Contains(message, one.id)
		if named {
			go one.then()
		}
		return named
	})
	return n, err
}

// onceNamed calls then when the editor has been told a new session's id. It would drop an update that came before
// that, and the SDK does not say when it has sent a response.
func (o *outlet) onceNamed(id sdk.SessionId, then func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting = append(o.waiting, awaited{[]byte(id), then})
}

// screen passes the editor's messages on. It answers those that the SDK would hang up on, or would log whole and ignore.
func (o *outlet) screen(in io.Reader, admit io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		var head struct {
			ID json.RawMessage `json:"id"`
		}
		switch line := bytes.TrimSpace(lines.Bytes()); {
		case len(line) == 0:
		case json.Unmarshal(line, &head) != nil:
			o.refuse(nil, codeParse, "a message is one JSON object on one line")
		case len(line) >= maxMessage:
			o.refuse(head.ID, codeInvalid, fmt.Sprintf("A message is limited to %d MB, in which a picture counts a third more than its size. "+
				"Scale it down, or save it in the project and mention that file.", maxMessage>>20))
		default:
			if _, err := admit.Write(append(slices.Clip(line), '\n')); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the editor sent a message of more than %d MB", maxLine>>20)
	}
	return lines.Err()
}

func (o *outlet) refuse(id json.RawMessage, code int, why string) {
	// An editor that no longer listens has closed the input too.
	_ = json.NewEncoder(o).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": sdk.NewRequestError(code, why, nil)})
}

package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/process"
)

// startChild starts a server that speaks on its standard input and output. Only Close ends it, after a moment to save its state.
func startChild(e entry, options Options) (*process.Process, error) {
	spec := process.Spec{Dir: options.Dir, Env: e.Env, Network: e.network}
	if e.sandboxed() {
		spec.Box = options.Box
	}
	return process.Start(context.Background(), append([]string{e.Command}, e.Args...), spec)
}

func overPipes(child *process.Process) mcp.Transport {
	return &mcp.IOTransport{Reader: io.NopCloser(&messages{lines: bufio.NewReader(child.Stdout)}), Writer: child.Stdin}
}

// messages passes on the lines that can be messages. Many servers print a banner or a log between them, and
// the SDK would hang up at the first.
type messages struct {
	lines         *bufio.Reader
	pending       []byte
	midLine, keep bool
}

func (m *messages) Read(into []byte) (int, error) {
	for len(m.pending) == 0 {
		piece, err := m.lines.ReadSlice('\n')
		if len(piece) == 0 {
			return 0, err
		}
		long := errors.Is(err, bufio.ErrBufferFull)
		if !m.midLine {
			m.keep = piece[0] == '{' && (long || bytes.Contains(piece, []byte(`"jsonrpc"`)))
		}
		if m.midLine = long; m.keep {
			m.pending = piece
		}
	}
	n := copy(into, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

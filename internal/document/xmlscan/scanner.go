// Package xmlscan splits XML into tokens, several times as fast as encoding/xml and in bounded memory.
package xmlscan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"alcove/internal/platform/pace"
)

// The limits of a scanner.
const (
	windowSize = 64 << 10
	MaxToken   = 16 << 20 // bytes in one tag or one value; Excel's longest cell takes 230 KB
	usualDepth = 256
)

// A Token is a kind of thing that Next finds.
type Token uint8

// A tag that closes itself gives both a StartTag and an EndTag.
const (
	ignored Token = iota
	StartTag
	EndTag
	Characters
	End
)

// The errors of XML that is incomplete or past a limit.
var (
	errCutOff    = errors.New("the XML is cut off")
	ErrLongToken = fmt.Errorf("one value or tag passes %d MB", MaxToken>>20)
	ErrTooDeep   = errors.New("the XML is nested too deeply")
)

// A Scanner pulls XML tokens through a window, without allocating. What it gives is valid until the next call.
type Scanner struct {
	ctx    context.Context
	pacer  *pace.Pacer
	source io.Reader
	window []byte
	pos    int
	passed int  // the bytes before the window
	ended  bool // the source has no more

	open       []byte // the names of the open elements, joined
	starts     []int  // where each begins in open
	selfClosed bool   // the last start tag is still to be ended
	sawRoot    bool

	decoded []byte

	// MaxDepth is how deep elements may be nested.
	MaxDepth int

	// Name is that of the last start tag, without its Prefix. That makes Strict and prefixed files look like any other.
	Name, Prefix []byte
	Attributes   []Attribute
	Text         []byte
}

// New scans source, whose size if known saves a small file a whole window. It rests with pacer between windows.
func New(ctx context.Context, pacer *pace.Pacer, source io.Reader, size int) Scanner {
	return Scanner{ctx: ctx, pacer: pacer, source: source, window: make([]byte, 0, min(size, windowSize)), MaxDepth: usualDepth}
}

// Depth counts the open elements.
func (s *Scanner) Depth() int { return len(s.starts) }

// Offset is where the last token ends in the source.
func (s *Scanner) Offset() int { return s.passed + s.pos }

// Unread gives the bytes at hand that follow the last token, for a caller that knows a short cut through them.
func (s *Scanner) Unread() []byte {
	if s.selfClosed {
		return nil
	}
	return s.window[s.pos:]
}

// Advance passes over some of Unread, which must be whole elements.
func (s *Scanner) Advance(size int) { s.pos += size }

// Next finds the next tag or text.
func (s *Scanner) Next() (Token, error) {
	if s.selfClosed {
		s.selfClosed = false
		s.pop()
		return EndTag, nil
	}
	for {
		found, size, err := s.parse(s.window[s.pos:])
		s.pos += size
		switch {
		case err != nil || found != ignored:
			return found, err
		case size > 0:
		case !s.ended:
			if err := s.fill(); err != nil {
				return ignored, err
			}
		case len(s.starts) > 0 || !s.sawRoot || s.pos < len(s.window):
			return ignored, errCutOff
		default:
			return End, nil
		}
	}
}

// fill moves the unread bytes to the front of the window and reads until it is full.
func (s *Scanner) fill() error {
	rest := s.window[s.pos:]
	if len(rest) >= MaxToken {
		return ErrLongToken
	}
	if len(rest) == cap(s.window) {
		s.window = make([]byte, max(windowSize, 2*len(rest)))
	}
	s.passed += s.pos
	s.window, s.pos = s.window[:cap(s.window)], 0
	size := copy(s.window, rest)
	for size < len(s.window) && !s.ended {
		n, err := s.source.Read(s.window[size:])
		size += n
		if s.ended = errors.Is(err, io.EOF); err != nil && !s.ended {
			return fmt.Errorf("cannot unpack it (%w)", err)
		}
	}
	s.window = s.window[:size]
	return s.pacer.Breathe(s.ctx)
}

// parse reads one token. A size of 0 asks for more input.
func (s *Scanner) parse(in []byte) (found Token, size int, err error) {
	switch {
	case len(in) > 0 && in[0] != '<':
		return s.parseText(in)
	case len(in) < 2:
		return ignored, 0, nil
	case in[1] == '/':
		return s.parseEndTag(in)
	case in[1] == '?':
		return ignored, through(in, len("<?"), "?>"), nil
	case in[1] != '!':
		return s.parseStartTag(in)
	case bytes.HasPrefix(in, []byte("<!--")):
		return ignored, through(in, len("<!--"), "-->"), nil
	}
	const opening, closing = "<![CDATA[", "]]>"
	if len(in) < len(opening) {
		return ignored, 0, nil
	}
	if !bytes.HasPrefix(in, []byte(opening)) || len(s.starts) == 0 {
		return ignored, 0, errors.New("the XML has a declaration that office files may not have")
	}
	if size = through(in, len(opening), closing); size == 0 {
		return ignored, 0, nil
	}
	s.Text, err = s.decode(in[len(opening):size-len(closing)], false)
	return Characters, size, err
}

// through gives the size of in up to and including closing, or 0.
func through(in []byte, from int, closing string) int {
	at := bytes.Index(in[from:], []byte(closing))
	if at < 0 {
		return 0
	}
	return from + at + len(closing)
}

func (s *Scanner) parseText(in []byte) (found Token, size int, err error) {
	if size = bytes.IndexByte(in, '<'); size < 0 {
		if !s.ended {
			return ignored, 0, nil
		}
		size = len(in)
	}
	if len(s.starts) == 0 {
		if len(bytes.Trim(in[:size], " \t\r\n\uFEFF")) > 0 {
			err = errors.New("the part is not XML in UTF-8")
		}
		return ignored, size, err
	}
	s.Text, err = s.decode(in[:size], true)
	return Characters, size, err
}

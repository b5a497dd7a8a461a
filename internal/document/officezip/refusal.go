package officezip

import "alcove/internal/workspace/text"

// Past these limits a document is refused.
const (
	MaxMarkup      = 512 << 20 // all parts that are read, unpacked
	maxDefinitions = 32 << 20  // a part that is held in memory whole
	MaxText        = text.MaxSize - 1<<20
	MaxDepth       = 500
)

// A Refusal is told to the user as it stands. Any other error is damage.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals of a document that is past a limit.
const (
	ErrTooLarge Refusal = "this document is too large when unpacked: the limits are 512 MB of markup and 63 MB of text. Split it"
	ErrTooDeep  Refusal = "this document's markup is nested more than 500 deep. Open it and save it again"
)

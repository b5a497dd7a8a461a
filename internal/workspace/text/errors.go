package text

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// No error of an edit quotes the file, which may be secret.
var (
	ErrBinary           = errors.New("the file is binary, not text")
	ErrTooLarge         = fmt.Errorf("text files are limited to %d MB", MaxSize>>20)
	ErrEmptyOld         = errors.New("the old text is empty; give the exact text to replace")
	ErrNoChange         = errors.New("the new text changes nothing (the file's line endings are always kept)")
	ErrUnencodable      = errors.New("the new text cannot be stored in this file's encoding")
	ErrNotASCII         = fmt.Errorf("%w: the file is not UTF-8, so add only ASCII and leave its other characters in place", ErrUnencodable)
	ErrUnknownNeighbour = errors.New("the file is not UTF-8, so it is unclear whether the word stands alone or in a longer one")
	ErrOnlyInComments   = errors.New("it is only in comments, which stay as their authors wrote them")

	errShifting = errors.New("a file in this encoding cannot be changed in place; save a copy as UTF-8 first")
	errNotText  = fmt.Errorf("%w: remove NUL characters and invalid UTF-8 from it", ErrUnencodable)
)

// MissError reports that the old text is not in the file.
type MissError struct {
	Nearest Span // zero if nothing is near
}

func (e *MissError) Error() string {
	const advice = "the old text is not in the file; copy it exactly as the file has it"
	if e.Nearest == (Span{}) {
		return advice
	}
	return fmt.Sprintf("%s (the nearest text starts at line %d)", advice, e.Nearest.First)
}

// AmbiguousError reports that the old text is in the file more than once.
type AmbiguousError struct {
	Count int
	Lines []int // where the first 20 start
	Loose bool  // no match is exact, so replacing all of them is refused too
}

func (e *AmbiguousError) Error() string {
	lines := make([]string, len(e.Lines))
	for i, line := range e.Lines {
		lines[i] = strconv.Itoa(line)
	}
	if e.Count > len(lines) {
		lines = append(lines, "...")
	}
	format := "the old text matches %d places (lines %s); add nearby lines to pick one, or replace all"
	if e.Loose {
		format = "the old text nearly matches %d places (lines %s); copy one exactly, with nearby lines"
	}
	return fmt.Sprintf(format, e.Count, strings.Join(lines, ", "))
}

// AlreadyError reports that the file already has the change.
type AlreadyError struct{ Line int }

func (e *AlreadyError) Error() string {
	return fmt.Sprintf("this change is already in the file, at line %d; do not repeat it", e.Line)
}

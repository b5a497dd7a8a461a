package tool

import (
	"fmt"

	"alcove/internal/workspace/text"
)

// refuseLostLines stops a change that seems to lose lines by mistake, unless the call says that they are to go.
func (e *Env) refuseLostLines(old textFile, raw []byte, wholeFile bool, args Args) error {
	updated, err := text.DecodeAs(raw, old.Label())
	if err != nil || args.Bool(shortenParam.Name) {
		return nil //nolint:nilerr // revise reports bad content
	}
	drop, found := text.Elision(old.path, old.Document, updated, wholeFile)
	if !found {
		return nil
	}
	cause := "the new content leaves them out"
	if drop.Remark != "" && !e.Withheld(old.path) {
		cause = fmt.Sprintf("%.120q stands in for them", drop.Remark)
	}
	return fmt.Errorf("nothing was changed: %s of %s would be lost, such as lines %d-%d, because %s. To keep them, use edit on just the "+
		`lines that change. Only if the user wants them deleted, repeat this call with "shorten": true`,
		counted(drop.Lines, "line"), old.path, drop.First, drop.Last, cause)
}

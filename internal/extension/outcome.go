package extension

import (
	"fmt"
	"strings"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/workspace/text"
)

// Outcome is how one hook went. Err is set if it could not be run to its end.
type Outcome struct {
	Hook   Hook
	Exit   bridgeapi.Exit
	Output string
	Err    error
}

// Failed is false only for a hook that ended by itself with status 0.
func (o Outcome) Failed() bool { return o.Err != nil || o.Exit.Killed != "" || o.Exit.Status != 0 }

// Quiet reports whether there is nothing to tell.
func (o Outcome) Quiet() bool { return !o.Failed() && strings.TrimSpace(o.Output) == "" }

// Report tells the model, with about room bytes of output at most.
func (o Outcome) Report(room int) string {
	ending := "passed"
	switch {
	case o.Err != nil:
		ending = "could not run (" + o.Err.Error() + ")"
	case o.Exit.Killed == bridgeapi.TimedOut:
		ending = "ran out of time"
	case o.Exit.Killed == bridgeapi.TooMuch:
		ending = "printed too much"
	case o.Failed():
		ending = fmt.Sprint("failed with status ", o.Exit.Status)
	}
	report := fmt.Sprintf("The %s hook `%.80s` %s", o.Hook.On, o.Hook.Run, ending)
	if output := strings.TrimSpace(o.Output); output != "" {
		return report + ":\n" + text.Ends(output, room)
	}
	return report + "."
}

package agent

import (
	"context"
	"errors"
	"fmt"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/journal"
)

var endings = map[transcript.Reason]string{
	transcript.Cancelled:   "Stopped.",
	transcript.Interrupted: "Alcove was closed or stopped before this turn had finished.",
	transcript.Looping:     "The model kept repeating itself, so Alcove stopped it. Try other words, or name the file.",
	transcript.OutOfSteps:  fmt.Sprintf("The turn reached its limit of %d steps.", maxSteps),
	transcript.CutOff:      "The reply reached the model's length limit.",
}

func ending(reason transcript.Reason, err error, stopped bool) transcript.Entry {
	if err != nil && stopped {
		reason, err = transcript.Cancelled, nil
	}
	if errors.Is(err, errRepeating) {
		reason, err = transcript.Looping, nil
	}
	end := transcript.Entry{Reason: reason, Text: endings[reason]}
	if err != nil {
		end.Reason, end.Text = transcript.Failed, inUsersWords(err)
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		end.Cause = failure.Cause
	}
	return end
}

// Finish closes the turn that is open in log, and lists the files that the journal says it changed.
// A call without a result gets one that says so, and is never run again.
func Finish(ctx context.Context, log *transcript.Log, changes *journal.Journal, end transcript.Entry) (transcript.Entry, error) {
	ctx = context.WithoutCancel(ctx)
	turn, calls := transcript.Unfinished(log.Entries())
	if turn == "" {
		return end, errors.New(end.Text)
	}
	for _, call := range calls {
		err := log.Append(ctx, transcript.Entry{
			Kind: transcript.Result, Turn: turn, CallID: call.ID, Name: call.Name,
			Text: "Interrupted: this call may or may not have taken effect. Check the file before you repeat it.",
		})
		if err != nil {
			return end, err
		}
	}
	changed, err := Changes(ctx, changes, turn)
	if err != nil {
		return end, err
	}
	end.Kind, end.Turn, end.Changes = transcript.End, turn, append(end.Changes, changed...)
	return end, log.Append(ctx, end)
}

// Changes lists the files that the journal says a turn changed.
func Changes(ctx context.Context, history *journal.Journal, turn string) ([]transcript.Change, error) {
	changed, err := history.Changes(ctx, turn)
	return xslices.Map(changed, transcript.ChangeOf), err
}

// Resume readies a conversation for its next entry: it takes in other tabs' entries and closes a turn
// that a crash left open. The caller holds the project's lock.
func Resume(ctx context.Context, log *transcript.Log, changes *journal.Journal) error {
	err := log.CatchUp(ctx)
	if turn, _ := transcript.Unfinished(log.Entries()); err == nil && turn != "" {
		if err = log.KeepPartial(ctx, turn); err == nil {
			_, err = Finish(ctx, log, changes, ending(transcript.Interrupted, nil, false))
		}
	}
	return err
}

package agent

import (
	"cmp"
	"errors"

	"alcove/internal/tool"
)

// Refusal words for the user why something was not done, where the error's own words are for the model. It is "" for
// a failure that nobody chose.
func Refusal(err error) string {
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		return refused.forUser
	}
	switch _, leftOut := errors.AsType[*tool.LeftOutError](err); {
	case leftOut:
		return "You left out its files, or a change that they depend on."
	case errors.Is(err, errOvertaken):
		return "Your new message came first."
	}
	return ""
}

// inUsersWords is for an error that the user reads and the model does not.
func inUsersWords(err error) string {
	return cmp.Or(Refusal(err), err.Error())
}

func declined(what, reason string) *RefusedError {
	refusal := &RefusedError{why: "Not done: the user declined to let Alcove " + what + ".", forUser: "You declined to let Alcove " + what + "."}
	if reason != "" {
		refusal.why += " " + reason
	}
	if refusal.inWords = reason != "" && reason != NobodyLeft; refusal.inWords {
		refusal.forUser += " Your reason: “" + reason + "”"
	} else if reason == NobodyLeft {
		refusal.forUser = unasked(what).forUser
	}
	return refusal
}

func unasked(what string) *RefusedError {
	return &RefusedError{why: "Not done: it needs the user's yes to " + what + NobodyToAsk, forUser: "Alcove needs your yes to " + what + NobodyToAsk}
}

func readOnly(what string) *RefusedError {
	return &RefusedError{
		why:     "Not done: in read-only mode Alcove may not " + what + ". Tell the user what you would do instead.",
		forUser: "In read-only mode Alcove may not " + what + ".",
	}
}

func vetoed(report string) *RefusedError {
	return &RefusedError{why: "Not done: the project's hooks refuse this call. " + report, forUser: "A hook of this project refused it. " + report}
}

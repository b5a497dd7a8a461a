package agent

import (
	"errors"
	"slices"

	"alcove/internal/tool"
)

// Question is what the user is asked to approve.
type Question struct {
	ID     string      `json:"id"`
	Title  string      `json:"title"`
	Why    string      `json:"why"`
	Always string      `json:"always,omitempty"`
	Diffs  []tool.Diff `json:"diffs,omitempty"`
	// MoreDiffs counts those that only Proposal has. Every status event carries the question, so it is kept small.
	MoreDiffs int    `json:"moreDiffs,omitempty"`
	Divisible bool   `json:"divisible,omitempty"`
	Command   string `json:"command,omitempty"`
	Note      string `json:"note,omitempty"`

	proposal tool.Proposal
}

func questionAbout(plans ...tool.Plan) Question {
	proposal := tool.Propose(plans...)
	question := Question{Title: proposal.Title, Divisible: proposal.Divisible(), Command: plans[0].Command, Note: proposal.Note, proposal: proposal}
	question.Diffs, question.MoreDiffs = tool.Abridge(proposal.Diffs)
	return question
}

// Proposal has all the changes that the question is about.
func (q Question) Proposal() tool.Proposal { return q.proposal }

// Answer is the user's reply to a Question.
type Answer struct {
	ID     string `json:"id"`
	Answer string `json:"answer"`
	Reason string `json:"reason,omitempty"`
	// LeaveOut has the paths of the diffs that a yes does not cover.
	LeaveOut []string `json:"leaveOut,omitempty"`
}

// The answers that a question can get.
const (
	Once     = "once"
	ThisTurn = "turn"
	Always   = "always"
	Decline  = "decline"
)

// Check refuses an answer that does not fit the question.
func (q Question) Check(answer Answer) error {
	if !slices.Contains([]string{Once, ThisTurn, Always, Decline}, answer.Answer) {
		return errors.New("the answer must be once, turn, always or decline")
	}
	if len(answer.LeaveOut) > 0 && answer.Answer != Once {
		return errors.New("only the answer once can leave files out, since after a wider yes the model could change them unasked")
	}
	_, err := q.proposal.LeaveOut(answer.LeaveOut)
	return err
}

// Package policy decides what is allowed, what is asked and what is refused. It does no I/O.
package policy

import "slices"

// Mode is how much the user lets happen unasked.
type Mode string

// Each mode allows more than the one before.
const (
	ModeReadOnly Mode = "read-only"
	ModeAsk      Mode = "ask"
	ModeEdits    Mode = "edits"
	ModeAll      Mode = "all"
)

// Modes lists every mode.
var Modes = []Mode{ModeReadOnly, ModeAsk, ModeEdits, ModeAll}

// Scope is a kind of permission.
type Scope string

// Host, Secret, RunsLater, Trust and Use are about one Need.Target; the others are about the whole project.
const (
	Read        Scope = "read"
	Change      Scope = "change"
	Run         Scope = "run"
	Host        Scope = "host"
	Vault       Scope = "vault"
	Automations Scope = "automations"
	Apps        Scope = "apps"
	Secret      Scope = "secret"
	RunsLater   Scope = "runs-later"
	Trust       Scope = "trust"
	Use         Scope = "use"
)

// Need is one permission. A remembered Need is a grant.
type Need struct {
	Scope  Scope  `json:"scope"`
	Target string `json:"target,omitempty"`
}

// Verdict is the answer for one need.
type Verdict int

// Verdicts are ordered from the most to the least permissive.
const (
	Allow Verdict = iota
	Ask
	Deny
)

// Decide judges one need. No mode answers for a secret file, a host or a file that is run later.
func Decide(mode Mode, grants []Need, need Need) Verdict {
	acts := slices.Contains([]Scope{Change, RunsLater, Run, Automations, Use}, need.Scope)
	switch {
	case mode == ModeReadOnly && acts:
		return Deny
	case need.Lasts() && slices.Contains(grants, need),
		need.Scope == Change && (mode == ModeEdits || mode == ModeAll),
		need.Scope == Run && mode == ModeAll:
		return Allow
	}
	return Ask
}

// Lasts reports whether a yes to this need can be remembered.
func (n Need) Lasts() bool { return n.Scope != RunsLater }

// String completes "Allow Alcove to ...".
func (n Need) String() string {
	return map[Scope]string{
		Read:        "read this folder",
		Change:      "change files in this folder",
		Run:         "run commands",
		Host:        "send this project's content to " + n.Target,
		Vault:       "use the vault",
		Automations: "run automations",
		Apps:        "run generated apps",
		Secret:      "show the model the secret file " + n.Target,
		RunsLater:   "change " + n.Target + ", which other programs run by themselves",
		Trust:       "run what is in " + n.Target,
		Use:         "use the tool " + n.Target,
	}[n.Scope]
}

// Package policy decides what is allowed, what is asked and what is refused. It does no I/O.
package policy

import (
	"slices"
	"strconv"
	"strings"
)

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

// Host, Secret, DropSecret, RunsLater, Trust, Use, Network, PassSecret, LargeRun, Web and WatchScript are about one Need.Target. Run is
// about one command, or without a target about all. The others are about the whole project.
const (
	Read        Scope = "read"
	Change      Scope = "change"
	Run         Scope = "run"
	Host        Scope = "host"
	Vault       Scope = "vault"
	Automations Scope = "automations"
	Apps        Scope = "apps"
	Secret      Scope = "secret"
	DropSecret  Scope = "drop-secret"
	RunsLater   Scope = "runs-later"
	Trust       Scope = "trust"
	Use         Scope = "use"
	Network     Scope = "network"
	PassSecret  Scope = "pass-secret"
	LargeRun    Scope = "large-run"
	Web         Scope = "web"
	WatchScript Scope = "watch-script"
	Guess       Scope = "guess"
)

// thisCommand stands for a command that has no key. No key ends like it, since brackets would be quoted.
const thisCommand = "(this command)"

// ToRun lists what a command takes. With an empty key none of it can be remembered.
func ToRun(key string, network bool, secrets []string) []Need {
	if key == "" {
		key = thisCommand
	}
	needs := []Need{{Run, key}}
	if network {
		needs = append(needs, Need{Network, key})
	}
	for _, name := range secrets {
		needs = append(needs, Need{PassSecret, strconv.Quote(name) + " to " + key})
	}
	return needs
}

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

// Decide judges one need. No mode answers for a secret file, a host, a file that is run later, a small model's guess,
// or a command's network and secrets.
func Decide(mode Mode, grants []Need, need Need) Verdict {
	acts := slices.Contains([]Scope{Change, Guess, RunsLater, Run, Automations, WatchScript, Use, Network, PassSecret}, need.Scope)
	switch {
	case mode == ModeReadOnly && acts:
		return Deny
	case need.Lasts() && slices.Contains(grants, need),
		need.Scope == Change && (mode == ModeEdits || mode == ModeAll),
		need.Scope == Run && (mode == ModeAll || slices.Contains(grants, Need{Scope: Run})):
		return Allow
	}
	return Ask
}

// Lasts reports whether a yes to this need can be remembered.
func (n Need) Lasts() bool {
	return !slices.Contains([]Scope{RunsLater, DropSecret, LargeRun, Web, WatchScript, Guess}, n.Scope) && !strings.HasSuffix(n.Target, thisCommand)
}

// String completes "Allow Alcove to ...".
func (n Need) String() string {
	command := n.Target
	if before, once := strings.CutSuffix(command, thisCommand); once {
		command = before + "this command"
	} else if command == "" {
		command = "commands"
	}
	return map[Scope]string{
		Read:        "read this folder",
		Change:      "change files in this folder",
		Guess:       "make a change that rests on the model's guess",
		Run:         "run " + command,
		Network:     "give the network to " + command,
		PassSecret:  "pass the secret " + command,
		Host:        "send this project's content to " + n.Target,
		LargeRun:    "send " + n.Target,
		Web:         "send " + n.Target,
		Vault:       "use the vault",
		Automations: "run automations",
		WatchScript: "run this version of " + n.Target + " on each file, and make its changes unasked",
		Apps:        "run generated apps",
		Secret:      "show the model the secret file " + n.Target,
		DropSecret:  "remove from " + n.Target + " a secret that the model has not seen",
		RunsLater:   "change " + n.Target + ", which other programs run by themselves",
		Trust:       "run what is in " + n.Target,
		Use:         "use the tool " + n.Target,
	}[n.Scope]
}

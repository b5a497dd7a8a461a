package policy

import "testing"

func TestDecide(t *testing.T) {
	// One letter per mode, in the order of Modes: y allows, ? asks, n refuses.
	for scope, want := range map[Scope][2]string{
		Read: {"????", "yyyy"}, Change: {"n?yy", "nyyy"}, Run: {"n??y", "nyyy"}, Host: {"????", "yyyy"},
		Vault: {"????", "yyyy"}, Automations: {"n???", "nyyy"}, Apps: {"????", "yyyy"},
		Secret: {"????", "yyyy"}, RunsLater: {"n???", "n???"}, Guess: {"n???", "n???"},
	} {
		need := Need{scope, "this"}
		for granted, grants := range [][]Need{{{scope, "another"}}, {need}} {
			for i, mode := range Modes {
				if got := "y?n"[Decide(mode, grants, need)]; got != want[granted][i] {
					t.Errorf("%s in mode %s with grants %v: %c, want %c", need, mode, grants, got, want[granted][i])
				}
			}
		}
	}
}

func TestAGrantForACommandCoversNothingMore(t *testing.T) {
	keyed, unkeyed := ToRun("npm test", true, []string{"KEY"}), ToRun("", true, []string{"KEY"})
	for _, c := range []struct {
		mode          Mode
		grants, needs []Need
		want          string
	}{
		{ModeAsk, keyed, keyed, "yyy"},
		{ModeAsk, keyed, ToRun("npm testx", true, []string{"KEY"}), "???"},
		{ModeAsk, keyed, ToRun("npm test", true, []string{"OTHER"}), "yy?"},
		{ModeAsk, unkeyed, unkeyed, "???"},
		{ModeAsk, []Need{{Scope: Run}}, unkeyed, "y??"},
		{ModeAll, nil, keyed, "y??"},
		{ModeReadOnly, keyed, keyed, "nnn"},
	} {
		for i, need := range c.needs {
			if got := "y?n"[Decide(c.mode, c.grants, need)]; got != c.want[i] {
				t.Errorf("%s in mode %s with grants %v: %c, want %c", need, c.mode, c.grants, got, c.want[i])
			}
		}
	}
}

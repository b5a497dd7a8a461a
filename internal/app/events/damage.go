package events

import (
	"slices"
	"strings"
	"sync"

	"alcove/internal/platform/store"
)

// Damage tells the user of a stored record that has been set aside.
type Damage struct {
	store.Damage
	Text string `json:"text"`
}

// consequenceOf says what a record held and what its loss means.
func consequenceOf(key string) string {
	parts := append(strings.Split(key, "/"), "", "")
	switch area := parts[0]; {
	case area == "settings":
		return `It held the settings. Until you choose again in Settings, "Read only" and "This machine only" are on.`
	case area == "grants":
		return "It held something that you had allowed or trusted, which now needs your yes again."
	case area == "conversations" && parts[2] == "summaries":
		return "It held a conversation's title, which is now its first message."
	case area == "conversations":
		return "It held one entry or image of a conversation. The rest of that conversation is there."
	case area == "journal":
		return "It was part of the undo journal, so undo may not cover that change."
	case area == "mounts":
		return "It listed the project's attached folders. Attach them again."
	case area == "notes":
		return "It held one of the project's notes."
	case area == "automations" && parts[1] == "items":
		return "It held an automation, which no longer runs. Set it up again."
	case area == "automations" && parts[1] == "seen":
		return "It listed files that a watch had done, which it will do again."
	case area == "ledger":
		return "It held one line of the list of requests."
	}
	return "Nothing of yours was in it."
}

// DamageList is the stored records that this core has set aside.
type DamageList struct {
	Events *Hub
	// Warn may be nil.
	Warn func(text string)

	mu    sync.Mutex
	found []Damage
}

// Describe fills in its part of the state.
func (d *DamageList) Describe(state *State) {
	d.mu.Lock()
	defer d.mu.Unlock()
	state.Damaged = d.found
}

// Report tells the user of one record.
func (d *DamageList) Report(found store.Damage) {
	damage := Damage{found, "A stored record was damaged and has been set aside. " + consequenceOf(found.Key)}
	d.Events.Update(&d.mu, func() {
		if !slices.Contains(d.found, damage) {
			d.found = append(slices.Clip(d.found), damage)
		}
	})
	if d.Warn != nil {
		d.Warn(damage.Text + " It is kept as $ALCOVE_HOME/" + found.KeptAs + ".")
	}
}

package tool

import "encoding/json"

// Display is a call's line in the page.
type Display struct {
	Verb string `json:"verb"`
	// Icon is one of the names in static/ui/icons.js.
	Icon    string `json:"icon"`
	Subject string `json:"subject,omitempty"`
	// Path and Line are the place that the line offers to open.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	Page int    `json:"page,omitempty"`
	// Notifies has the page offer the browser's notifications once the call has worked.
	Notifies bool `json:"notifies,omitempty"`
}

// showAs makes a Tool.Show from a verb, an icon and the name of the argument that is the subject.
func showAs(verb, icon, subject string) func(Args) Display {
	return func(args Args) Display {
		return Display{Verb: verb, Icon: icon, Subject: args.String(subject), Path: args.String("path")}
	}
}

// Display words any call, even a wrong one or one of a tool that is not in the set.
func (s Set) Display(name string, raw json.RawMessage) Display {
	chosen, known := s.Lookup(name)
	if !known {
		chosen.Params = []Param{{Name: "path"}}
	}
	if chosen.Show == nil {
		chosen.Show = showAs(name, "tool", "path")
	}
	return chosen.Show(chosen.soundArguments(raw))
}

// soundArguments gives those of a call's arguments that are right. Its result names the others.
func (t Tool) soundArguments(raw json.RawMessage) Args {
	args := Args{}
	_ = eachArgument(raw, func(key string, value json.RawMessage) error {
		_ = t.accept(args, key, value)
		return nil
	})
	return args
}

package odt

import (
	"cmp"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// forms notes what each control shows, for the places in the text that draw them.
func (r *reader) forms() {
	for child := range r.Children {
		if child.Name == "form" {
			r.forms()
			continue
		}
		control := r.Tree(child)
		id, shown := control.Attr("id"), controlState(control)
		r.Hold(entryCost + len(id) + len(shown))
		r.doc.controls[id] = shown
	}
}

func controlState(control *node) string {
	label := control.Attr("label")
	switch control.Name {
	case "checkbox":
		return strings.TrimSpace(prose.CheckBox(control.Attr("current-state") == "checked") + " " + label)
	case "radio":
		return strings.TrimSpace(prose.CheckBox(control.Attr("current-selected") == "true") + " " + label)
	case "password", "hidden":
		return ""
	}
	var chosen []string
	for option := range control.All("option") {
		if option.Attr("current-selected") == "true" {
			chosen = append(chosen, option.Attr("label"))
		}
	}
	return cmp.Or(strings.Join(chosen, ", "), control.Attr("current-value"), label)
}

// formState gives the state of a check box or a drop-down list that came from Word.
func formState(field *node) string {
	values := map[string]string{}
	var entries []string
	for _, parameter := range field.Children() {
		if values[parameter.Attr("name")] = parameter.Attr("value"); parameter.Attr("name") == "Dropdown_ListEntry" {
			entries = append(entries, parameter.Attr("value"))
		}
	}
	if strings.HasSuffix(field.Attr("type"), "FORMCHECKBOX") {
		return prose.CheckBox(values["Checkbox_Checked"] == "true")
	}
	if len(entries) == 0 {
		return ""
	}
	return entries[officezip.Number(values["Dropdown_Selected"], 0, len(entries)-1)]
}

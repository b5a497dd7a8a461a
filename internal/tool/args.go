package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/workspace/text"
)

// Args holds a call's arguments under their proper names, each of its declared type.
type Args map[string]any

// Has reports whether an argument was given.
func (a Args) Has(name string) bool {
	_, given := a[name]
	return given
}

// String gives a text argument, or "".
func (a Args) String(name string) string {
	value, _ := a[name].(string)
	return value
}

// Int gives a number argument, or 0.
func (a Args) Int(name string) int {
	value, _ := a[name].(int)
	return value
}

// Bool gives a yes-or-no argument, or false.
func (a Args) Bool(name string) bool {
	value, _ := a[name].(bool)
	return value
}

// Parse reads arguments by the tool's schema, never by their appearance.
func (t Tool) Parse(raw json.RawMessage) (Args, error) {
	args := Args{}
	if err := eachArgument(raw, func(key string, value json.RawMessage) error { return t.accept(args, key, value) }); err != nil {
		return nil, err
	}
	if t.Translate != nil {
		if err := t.Translate(args); err != nil {
			return nil, err
		}
	}
	for _, param := range t.Params {
		if param.Required && !args.Has(param.Name) {
			return nil, fmt.Errorf("%s is missing", param.Name)
		}
	}
	return args, nil
}

// ignoredNote is a line on the arguments that Parse passes over, or "" if there are none.
func (t Tool) ignoredNote(raw json.RawMessage) string {
	const room = 120
	var ignored, listed []string
	_ = eachArgument(raw, func(key string, value json.RawMessage) error { // Parse reports what is malformed
		if _, known := t.param(key); !known && string(value) != "null" && !isRemark(key) {
			ignored = append(ignored, fmt.Sprintf("%.40q", key))
		}
		return nil
	})
	if len(ignored) == 0 {
		return ""
	}
	for _, param := range t.Spec(false).Params {
		listed = append(listed, param.Name)
	}
	return fmt.Sprintf("\nIgnored: %s. The arguments of %s are: %s.", Some(ignored, room), t.Name, cmp.Or(strings.Join(listed, ", "), "none"))
}

// eachArgument goes through a JSON object in order, so that a name which is given twice is seen twice.
func eachArgument(raw json.RawMessage, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return errors.New("the arguments must be a JSON object")
	}
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err == nil {
			err = visit(fmt.Sprint(key), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t Tool) accept(args Args, key string, raw json.RawMessage) error {
	param, known := t.param(key)
	switch {
	case string(raw) == "null", !known && (t.Effect == OnlyLooks || t.Lenient || isRemark(key)):
		return nil
	case !known:
		// Ignoring "append" or "line" would make a change other than the one that was meant.
		return fmt.Errorf("there is no argument %.40q", key)
	}
	value, err := coerce(param, raw)
	if err != nil {
		return fmt.Errorf("%s must be %w", param.Name, err)
	}
	if earlier, given := args[param.Name]; given && earlier != value {
		return fmt.Errorf("%s is given twice", param.Name)
	}
	args[param.Name] = value
	return nil
}

func coerce(param Param, raw json.RawMessage) (any, error) {
	spelled := string(raw) // a number or an object keeps its own spelling and key order
	_ = json.Unmarshal(raw, &spelled)
	word := strings.ToLower(strings.TrimSpace(spelled))
	switch {
	case param.Type == llm.Integer:
		number, err := strconv.ParseFloat(word, 64)
		if word != "" && (err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32) {
			return nil, errors.New("a whole number")
		}
		return int(number), nil
	case param.Type == llm.Boolean:
		yes, err := strconv.ParseBool(word)
		if word != "" && err != nil {
			return nil, errors.New("true or false")
		}
		return yes, nil
	case slices.Contains(param.Enum, spelled):
	case len(param.Enum) > 0:
		for _, choice := range param.Enum {
			if means(word, choice, param.EnumAliases[choice]) && normalise(word) != "" {
				return choice, nil
			}
		}
		return nil, errors.New("one of " + strings.Join(param.Enum, ", "))
	}
	return spelled, nil
}

// suggest spells a call for the model to make next, from alternating names and values.
func suggest(name string, pairs ...any) string {
	var fields []string
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, fmt.Sprintf("%q: %s", pairs[i], text.JSON(pairs[i+1])))
	}
	return name + " {" + strings.Join(fields, ", ") + "}"
}

package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"alcove/internal/llm/toolcall"
)

const maxCalls = 1000

// callFragment is a piece of a streamed call.
type callFragment struct {
	Index    *int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage // JSON text in a string or, from some servers, the object itself
	}
	opaqueFields
}

type pendingCall struct {
	index    *int
	id, name string
	args     []byte
	opaque   opaqueFields
}

// callJoiner joins fragments into calls. Servers repeat, reuse and leave out both index and id.
type callJoiner struct{ calls []*pendingCall }

func (j *callJoiner) add(fragment callFragment) {
	var args string
	if json.Unmarshal(fragment.Function.Arguments, &args) != nil {
		args = string(fragment.Function.Arguments)
	}
	call := j.latestLike(fragment)
	if call == nil || call.endsBefore(fragment, args) {
		call = &pendingCall{index: fragment.Index}
		j.calls = append(j.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, fragment.ID), cmp.Or(call.name, fragment.Function.Name)
	call.args = append(call.args, args...)
	call.opaque.merge(fragment.opaqueFields)
}

func (j *callJoiner) latestLike(fragment callFragment) *pendingCall {
	for _, call := range slices.Backward(j.calls) {
		otherIndex := fragment.Index != nil && call.index != nil && *fragment.Index != *call.index
		// A new id without a name cannot start a call: some servers give each fragment its own.
		otherID := fragment.ID != "" && call.id != "" && fragment.ID != call.id && (fragment.Function.Name != "" || j.has(fragment.ID))
		if !otherIndex && !otherID {
			return call
		}
	}
	return nil
}

func (j *callJoiner) has(id string) bool {
	return slices.ContainsFunc(j.calls, func(call *pendingCall) bool { return call.id == id })
}

// endsBefore reports whether a fragment with this call's index and id starts another call all the same.
func (c *pendingCall) endsBefore(fragment callFragment, args string) bool {
	name := fragment.Function.Name
	if name == "" || c.name == "" {
		return false
	}
	if name != c.name {
		return true
	}
	repeatsHeader := fragment.ID != "" && args == ""
	return !repeatsHeader && bytes.HasSuffix(bytes.TrimSpace(c.args), []byte("}")) && json.Valid(c.args)
}

func (j *callJoiner) finish(cutOff bool) (calls []Call) {
	for i, pending := range j.calls {
		args, ok := toolcall.Arguments(pending.args)
		parsed := toolcall.Call{Name: pending.name, Args: args}
		switch {
		case cutOff && i == len(j.calls)-1 && (!ok || len(pending.args) == 0):
			parsed.Fault = toolcall.CutOff
		case !ok || pending.name == "":
			parsed.Fault = toolcall.Malformed
		}
		call := callFrom(parsed)
		call.ID, call.Opaque = pending.id, messageFields{opaqueFields: pending.opaque}.stored()
		calls = append(calls, call)
	}
	return calls
}

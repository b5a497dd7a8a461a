package llm

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
)

// toolSupport chooses between a server's own tool calling and tools as text, and remembers a refusal.
type toolSupport struct{ refused atomic.Bool }

// chat calls send with the request in the form that the server can take.
func (s *toolSupport) chat(request Request, unsupported bool, send func(prompt Request) (Reply, error)) (Reply, error) {
	if request.ToolsAsText || request.Constraint != nil || request.hasCallsButNoTools() || unsupported || s.refused.Load() {
		return send(withToolsAsText(request))
	}
	reply, err := send(request)
	if len(request.Tools) > 0 && reply.Text+reply.Thinking == "" &&
		complainsOf(err, "does not support tools", "support tool use", "enable-auto-tool-choice", "requires --jinja") {
		s.refused.Store(true)
		return send(withToolsAsText(request))
	}
	return reply, err
}

// hasCallsButNoTools is true of a request for a summary. Some servers refuse calls to tools not on offer.
func (r Request) hasCallsButNoTools() bool {
	return len(r.Tools) == 0 && slices.ContainsFunc(r.Messages, func(message Message) bool { return len(message.Calls) > 0 })
}

func complainsOf(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && containsAny(strings.ToLower(failure.Message), phrases...)
}

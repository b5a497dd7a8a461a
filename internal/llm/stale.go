package llm

import (
	"encoding/json"
	"slices"
	"sync/atomic"
)

// staleThinking holds the Opaque values whose signed or encrypted thinking the server has refused, as it does once the
// history, the model or the account has changed. They stay out of later requests.
type staleThinking struct {
	refused atomic.Pointer[map[string]bool]
}

// without gives the messages less the refused thinking.
func (s *staleThinking) without(messages []Message) []Message {
	if refused := s.refused.Load(); refused != nil {
		return withoutThinking(messages, *refused)
	}
	return messages
}

// refuse marks all the thinking in the messages, and reports whether there was any.
func (s *staleThinking) refuse(messages []Message, holds func(json.RawMessage) bool) bool {
	thinking := thinkingIn(messages, holds)
	if len(thinking) > 0 {
		s.refused.Store(&thinking)
	}
	return len(thinking) > 0
}

func thinkingIn(messages []Message, holds func(json.RawMessage) bool) map[string]bool {
	found := map[string]bool{}
	for _, message := range messages {
		if holds(message.Opaque) {
			found[string(message.Opaque)] = true
		}
	}
	return found
}

func withoutThinking(messages []Message, unwanted map[string]bool) []Message {
	messages = slices.Clone(messages)
	for i, message := range messages {
		if unwanted[string(message.Opaque)] {
			messages[i].Opaque = nil
		}
	}
	return messages
}

package llm

import (
	"errors"
	"slices"
)

const (
	hostOpenAI     = "api.openai.com"
	hostOpenRouter = "openrouter.ai"
	hostGemini     = "generativelanguage.googleapis.com"
	hostDeepSeek   = "api.deepseek.com"
)

// dialect is the set of ways in which a server departs from plain chat completions. A provider's is known from its host.
// That of any other server, such as Azure or a gateway, is learned from its refusals.
type dialect uint32

const (
	speaksResponses    dialect = 1 << iota
	countsCompletion           // it wants max_completion_tokens for max_tokens
	refusesTemperature         // as reasoning models do
	refusesEffort              // it takes no word on how to think
	refusesEncrypted           // its model has no reasoning to hand over
	writesReasoning            // it has sent reasoning_content, so it takes that back
	demandsReasoning           // every assistant message must have reasoning_content
	demandsSignatures          // each step's first call must have a thought signature
)

func (d dialect) has(some dialect) bool { return d&some != 0 }

func (e Endpoint) knownDialect() dialect {
	switch {
	case e.isAt(hostOpenAI): // its current models refuse tools in chat completions
		return speaksResponses
	case e.isAt(hostDeepSeek):
		return demandsReasoning
	case e.isAt(hostGemini):
		return demandsSignatures
	}
	return 0
}

// lesson is what a refusal shows of the server's dialect, or nothing.
func lesson(err error, request Request, spoken dialect) dialect {
	failure, ok := errors.AsType[*Error](err)
	switch {
	case !ok || !slices.Contains([]int{400, 404, 422}, failure.Status) || failure.Cause == CauseOverflow:
	case !spoken.has(speaksResponses) && complainsOf(err, "v1/responses"):
		return speaksResponses
	case request.MaxTokens > 0 && complainsOf(err, "max_completion_tokens"):
		return countsCompletion
	case request.Temperature != nil && complainsOf(err, "temperature"):
		return refusesTemperature
	case complainsOf(err, "encrypted content is not supported"):
		return refusesEncrypted
	case complainsOf(err, "reasoning_content") && complainsOf(err, "passed back", "missing"):
		return demandsReasoning
	case complainsOf(err, "thought_signature") && complainsOf(err, "missing"):
		return demandsSignatures
	case complainsOf(err, "reasoning.effort", "reasoning_effort", "reasoning.summary", "reasoning summaries", "reasoning is mandatory", "thinking level", "thinking budget"):
		return refusesEffort
	}
	return 0
}

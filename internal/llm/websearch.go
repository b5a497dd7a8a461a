package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
)

// WebResults is what a search of the web has found.
type WebResults struct {
	Summary string
	Hits    []WebHit
}

// WebHit is one page that a search has found.
type WebHit struct{ Title, URL, Excerpt string }

// searchPart is any part of any provider's answer to a search. They nest differently, but use few names.
type searchPart struct {
	Type, URL, Title string
	// Text is an object at the top of a response of OpenAI.
	Text      any
	CitedText string `json:"cited_text"`
	ErrorCode string `json:"error_code"`
	// Content is a text, a part or a list of parts.
	Content                                 json.RawMessage
	Message                                 *searchPart
	Citation                                *searchPart `json:"url_citation"`
	Choices, Output, Annotations, Citations []searchPart
}

// SearchWeb has the provider's own tool search for a query. The request holds nothing of the conversation, since a tool
// that runs at the provider could otherwise send any of it on, unseen.
func SearchWeb(ctx context.Context, e Endpoint, query string) (WebResults, error) {
	type object = map[string]any
	task := "Search the web for the query below, and report in a few sentences what the sources say.\n\n" + query
	asked := []object{{"role": "user", "content": task}}
	route, request := responsesRoute, object{"input": task, "store": false, "tools": []object{{"type": "web_search"}}}
	switch {
	case e.Provider == providerAnthropic:
		e.BaseURL = trimRoutes(e.BaseURL, "/messages", "/v1") + "/v1"
		route, request = "/messages", object{"messages": asked, "max_tokens": 4096, "tools": []object{{"type": "web_search_20250305", "name": "web_search", "max_uses": 2}}}
	case e.isAt("openrouter.ai"):
		route, request = "/chat/completions", object{"messages": asked, "tools": []object{{"type": "openrouter:web_search"}}}
	}
	request["model"] = e.Model
	payload, err := encodeJSON(request)
	var answer searchPart
	if err == nil {
		err = e.fetchJSONWithin(ctx, hostedPatience, e.post(trimRoutes(e.BaseURL, responsesRoute)+route, payload), &answer)
	}
	if err != nil {
		return WebResults{}, err
	}
	var results WebResults
	// A server that ignores the tool answers from its model's memory, which must not pass for a search.
	if failure := answer.gather(&results); len(results.Hits) == 0 {
		return WebResults{}, &Error{Cause: CauseServer, Message: "The provider named no source, so it found nothing or has no search tool." + e.quote(failure)}
	}
	return results, nil
}

// gather adds the texts and the sources in a part, and gives the code of a search that failed.
func (p searchPart) gather(into *WebResults) (failure string) {
	var plain string
	var one searchPart
	var inner []searchPart
	if json.Unmarshal(p.Content, &plain) != nil && json.Unmarshal(p.Content, &inner) != nil && json.Unmarshal(p.Content, &one) == nil {
		inner = []searchPart{one}
	}
	at := slices.IndexFunc(into.Hits, func(hit WebHit) bool { return hit.URL == p.URL })
	switch excerpt := cmp.Or(p.CitedText, plain); {
	case p.Type == "reasoning":
		return ""
	case p.URL == "":
		words, _ := p.Text.(string)
		into.Summary += words + plain
	case at < 0:
		into.Hits = append(into.Hits, WebHit{p.Title, p.URL, excerpt})
	case into.Hits[at].Excerpt == "":
		into.Hits[at].Excerpt = excerpt
	}
	for _, part := range []*searchPart{p.Message, p.Citation} {
		if part != nil {
			inner = append(inner, *part)
		}
	}
	for _, part := range slices.Concat(inner, p.Choices, p.Output, p.Annotations, p.Citations) {
		failure = cmp.Or(part.gather(into), failure)
	}
	return cmp.Or(p.ErrorCode, failure)
}

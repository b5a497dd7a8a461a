package connector

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/extension/mcptool"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

func search(net *network, query connectorapi.Query) (results llm.WebResults, _ error) {
	address := query.Server + "/search?" + url.Values{"format": {"json"}, "q": {query.Text}}.Encode()
	response, err := net.do(request("GET", address, map[string]string{"Accept": "application/json"}, ""))
	if err != nil {
		return results, err
	}
	var found struct {
		Results []struct{ URL, Title, Content string }
		// Failed has the name of each engine that did not answer, and why.
		Failed [][]string `json:"unresponsive_engines"`
		Error  string
	}
	_ = json.Unmarshal(response.Body, &found) // a field of another type leaves the others filled
	switch host := hostOf(address); {
	case response.Status == 403:
		return results, fmt.Errorf("%s does not give results as JSON. Add json to search.formats in its settings.yml", host)
	case response.Status == 429:
		return results, fmt.Errorf("%s turns away programs, or has had too many searches. Wait, or set server.limiter to false in its settings.yml", host)
	case query.Text == "" && found.Error != "": // this is how SearXNG misses a query
		return results, nil
	case response.Status != 200:
		return results, unexpected(address, response)
	case found.Results == nil:
		return results, fmt.Errorf("%s answered, but not as SearXNG. Check the address", host)
	}
	for _, result := range found.Results {
		if result.URL != "" {
			results.Hits = append(results.Hits, llm.WebHit{Title: result.Title, URL: result.URL, Excerpt: result.Content})
		}
	}
	if failed := xslices.Map(found.Failed, func(engine []string) string { return strings.Join(engine, ": ") }); len(failed) > 0 {
		results.Summary = "These engines did not answer: " + mcptool.Shorten(strings.Join(failed, ", "), maxQuote)
	}
	return results, nil
}

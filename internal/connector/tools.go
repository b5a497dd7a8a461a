package connector

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/extension/mcptool"
	"alcove/internal/llm"
)

const (
	maxListed     = 200
	maxDefinition = 64 << 10
	// maxRounds is how often a call is made, when the server asks for it again with some state.
	maxRounds = 4
)

func use(net *network, usage connectorapi.Usage) (outcome connectorapi.Outcome, err error) {
	s := &session{net, usage}
	if usage.Definition == "" {
		outcome, err = s.listTools()
	} else {
		outcome, err = s.callTool()
	}
	if denial, denied := errors.AsType[deniedError](err); denied {
		outcome, err = connectorapi.Outcome{Denied: true, Scope: denial.challenge["scope"]}, nil
	}
	outcome.Session = s.Session
	return outcome, err
}

func (s *session) listTools() (listing connectorapi.Outcome, _ error) {
	taken := mcptool.Names{}
	for params := (object{}); ; {
		result, err := s.call("tools/list", params, nil)
		if err != nil {
			return listing, s.explainListing(err)
		}
		var page struct {
			Tools      []json.RawMessage
			NextCursor string
		}
		if json.Unmarshal(result, &page) != nil {
			return listing, fmt.Errorf("%s gave a list of tools that is not of the form that MCP defines", hostOf(s.URL))
		}
		for _, definition := range page.Tools {
			if len(listing.Tools)+len(listing.Problems) == maxListed {
				listing.Problems = append(listing.Problems, fmt.Sprintf("Only its first %d tools are listed.", maxListed))
				return listing, nil
			}
			if flat, _, err := s.flatten(definition, taken); err != nil {
				listing.Problems = append(listing.Problems, "Left out: "+err.Error()+".")
			} else {
				listing.Tools = append(listing.Tools, connectorapi.Tool{ToolSpec: flat.ToolSpec, Definition: string(definition)})
			}
		}
		if params["cursor"] = page.NextCursor; page.NextCursor == "" {
			return listing, nil
		}
	}
}

// explainListing knows the sign of a session whose id the browser has kept from the page.
func (s *session) explainListing(err error) error {
	const codeNoMethod = -32601
	refusal, refused := errors.AsType[refusedError](err)
	switch {
	case !refused || s.Session.Version == "" || refusal.status > 400 && refusal.code != codeNoMethod:
		return err
	case refusal.code == codeNoMethod:
		return fmt.Errorf("%s offers no tools, and Alcove uses neither prompts nor resources", hostOf(s.URL))
	case s.FromPage && s.Session.Version != stateless && s.Session.ID == "":
		return refusesPages(err.Error() + ". Its CORS probably does not expose the header Mcp-Session-Id to this page")
	}
	return err
}

func (s *session) flatten(definition []byte, taken mcptool.Names) (flat mcptool.Flat, listed mcptool.Listed, err error) {
	switch {
	case json.Unmarshal(definition, &listed) != nil || listed.Name == "":
		err = errors.New("a tool that is not of the form that MCP defines")
	case len(definition) > maxDefinition:
		err = fmt.Errorf("its tool %.60q is defined in more than 64 KB", listed.Name)
	default:
		flat, err = mcptool.Flatten(s.Name, listed, taken)
	}
	return flat, listed, err
}

func (s *session) callTool() (none connectorapi.Outcome, _ error) {
	flat, listed, err := s.flatten([]byte(s.Definition), mcptool.Names{})
	if err != nil {
		return none, err
	}
	args, err := flat.Restore(json.RawMessage(s.Args))
	if err != nil {
		return none, fmt.Errorf("nothing was sent: %w", err)
	}
	params, header := object{"name": listed.Name, "arguments": args}, map[string]string{"Mcp-Name": headerValue(listed.Name)}
	mirrorArguments(header, listed.InputSchema, args)
	for range maxRounds {
		result, err := s.call("tools/call", params, header)
		if err != nil {
			return none, err
		}
		var more struct {
			ResultType, RequestState string
			InputRequests            map[string]json.RawMessage
		}
		_ = json.Unmarshal(result, &more) // AnswerOf names a result of the wrong form
		if more.ResultType != "input_required" {
			answer := mcptool.AnswerOf(result)
			return connectorapi.Outcome{OK: answer.OK, Text: answer.Text}, nil
		}
		if len(more.InputRequests) > 0 {
			return none, fmt.Errorf("%s wants to put a question of its own to the user or the model, which Alcove does not support", hostOf(s.URL))
		}
		params["requestState"] = more.RequestState
	}
	return none, fmt.Errorf("%s put the call off %d times. Try again later", hostOf(s.URL), maxRounds)
}

// mirrorArguments repeats in headers the arguments that a schema marks with x-mcp-header. A server refuses a call without them.
func mirrorArguments(header map[string]string, schema any, args map[string]json.RawMessage) {
	keys, _ := schema.(object)
	properties, _ := keys["properties"].(object)
	for name, value := range args {
		property, _ := properties[name].(object)
		label, _ := property["x-mcp-header"].(string)
		var inner map[string]json.RawMessage
		switch spelled := string(value); {
		case property == nil:
		case json.Unmarshal(value, &inner) == nil: // an object, or null
			mirrorArguments(header, property, inner)
		case label != "":
			_ = json.Unmarshal(value, &spelled) // a number or a boolean stays as it is spelled
			header["Mcp-Param-"+label] = headerValue(spelled)
		}
	}
}

func headerValue(value string) string {
	const start, end = "=?base64?", "?="
	looksWrapped := strings.HasPrefix(value, start) && strings.HasSuffix(value, end)
	if llm.ValidKey(value) && value == strings.TrimSpace(value) && !looksWrapped {
		return value
	}
	return start + base64.StdEncoding.EncodeToString([]byte(value)) + end
}

package connector

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/extension/mcptool"
	"alcove/internal/workspace/text"
)

const (
	// stateless is the revision of MCP in which each request says all that a handshake once did.
	stateless = "2026-07-28"

	codeUnsupportedVersion = -32022
	maxRefusal             = 8 << 10
	longestRetry           = 30 * time.Second
)

// handshakeVersions are those that open with "initialize", newest first.
var handshakeVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

type object = map[string]any

var identity = object{"name": "alcove", "version": "1"}

// session speaks Streamable HTTP to one server.
type session struct {
	*network
	connectorapi.Usage
}

// deniedError is a refusal of the token, with the server's WWW-Authenticate.
type deniedError struct{ challenge challenge }

func (deniedError) Error() string { return "the server wants a token" }

// refusedError is a request that the server did not take, at the level of HTTP or of JSON-RPC.
type refusedError struct {
	error
	status, code int
}

// outdated reports whether the server has forgotten the session or changed its revision, and so has done nothing.
func (e refusedError) outdated() bool {
	const codeBadSession, codeNoSession, codeInvalidRequest = -32000, -32001, -32600
	return (e.status == 400 || e.status == 404) &&
		slices.Contains([]int{0, codeUnsupportedVersion, codeBadSession, codeNoSession, codeInvalidRequest}, e.code)
}

// call agrees on a revision if that has not been done, and again if the agreement has lapsed.
func (s *session) call(method string, params object, header map[string]string) (json.RawMessage, error) {
	if s.Session.Version != "" {
		result, err := s.post(method, params, header)
		if refusal, refused := errors.AsType[refusedError](err); !refused || !refusal.outdated() {
			return result, err
		}
	}
	if err := s.open(); err != nil {
		s.Session = connectorapi.Session{}
		return nil, err
	}
	return s.post(method, params, header)
}

// open falls back to the handshake on any failure. An older server's CORS may refuse even the newer headers.
func (s *session) open() error {
	s.Session = connectorapi.Session{Version: stateless}
	var agreed struct {
		SupportedVersions []string
		ProtocolVersion   string
	}
	result, err := s.post("server/discover", object{}, nil)
	if _, denied := errors.AsType[deniedError](err); denied || json.Unmarshal(result, &agreed) == nil && slices.Contains(agreed.SupportedVersions, stateless) {
		return err
	}
	s.Session = connectorapi.Session{}
	result, err = s.post("initialize", object{"protocolVersion": handshakeVersions[0], "capabilities": object{}, "clientInfo": identity}, nil)
	if refusal, refused := errors.AsType[refusedError](err); refused && refusal.code == 0 && (refusal.status == 404 || refusal.status == 405) {
		return fmt.Errorf("%w. Check the address, which often ends in /mcp. The older transport at /sse is not supported", err)
	} else if err != nil {
		return err
	}
	if json.Unmarshal(result, &agreed) != nil || !slices.Contains(handshakeVersions, agreed.ProtocolVersion) {
		return fmt.Errorf("%s speaks revision %.20q of MCP, which Alcove does not know", hostOf(s.URL), agreed.ProtocolVersion)
	}
	s.Session.Version = agreed.ProtocolVersion
	// If the server did not take this, the next request says so.
	_, err = s.do(request("POST", s.URL, s.header(), `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return err
}

func (s *session) header() map[string]string {
	header := map[string]string{"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
	if s.Header != "" && s.Token != "" {
		header[s.Header] = s.Token
	} else if s.Token != "" {
		header["Authorization"] = "Bearer " + s.Token
	}
	if s.Session.Version != "" {
		header["Mcp-Protocol-Version"] = s.Session.Version
	}
	if s.Session.ID != "" {
		header["Mcp-Session-Id"] = s.Session.ID
	}
	return header
}

// post makes one request. Mirrored has the headers that repeat a part of it, which only the stateless revision takes.
func (s *session) post(method string, params object, mirrored map[string]string) (json.RawMessage, error) {
	header, params := s.header(), maps.Clone(params)
	if s.Session.Version == stateless {
		const prefix = "io.modelcontextprotocol/"
		params["_meta"] = object{prefix + "protocolVersion": stateless, prefix + "clientCapabilities": object{}, prefix + "clientInfo": identity}
		header["Mcp-Method"] = method
		maps.Copy(header, mirrored)
	}
	id := s.random("id " + strconv.Itoa(s.asked))[:12]
	outgoing := request("POST", s.URL, header, text.JSON(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
	outgoing.Slow = method == "tools/call"
	response, err := s.do(outgoing)
	if method == "initialize" {
		s.Session.ID = response.Header["mcp-session-id"]
	}
	for last := response.LastEvent; err == nil && len(response.Body) == 0 && last != ""; last = cmp.Or(response.LastEvent, last) {
		// The work has begun, so no failure from here on may pass for a refusal, which would be sent again.
		if response, err = s.resume(last, response.Retry); err == nil && response.Status != 200 {
			err = s.brokeOff()
		}
	}
	if err != nil {
		return nil, err
	}
	return s.resultOf(response)
}

func (s *session) resume(lastEvent, retry string) (connectorapi.Response, error) {
	again := request("GET", s.URL, s.header(), "")
	again.Header["Last-Event-ID"], again.Slow, again.Delay = lastEvent, true, time.Second
	if millis, err := strconv.ParseUint(retry, 10, 32); err == nil {
		again.Delay = min(time.Duration(millis)*time.Millisecond, longestRetry)
	}
	return s.do(again)
}

func (s *session) brokeOff() error {
	return fmt.Errorf("%s broke off before its answer. Part of the work may have been done", hostOf(s.URL))
}

func (s *session) resultOf(response connectorapi.Response) (json.RawMessage, error) {
	var message struct {
		Result json.RawMessage
		Error  struct {
			Code    int
			Message string
		}
	}
	_ = json.Unmarshal(response.Body, &message) // what is no message has neither
	switch asked := parseChallenge(response.Header["www-authenticate"]); {
	case response.Status == 401, response.Status == 403 && asked["error"] == "insufficient_scope":
		return nil, deniedError{asked}
	case message.Error.Code != 0:
		said := fmt.Errorf("%s refused: %q", hostOf(s.URL), mcptool.Shorten(message.Error.Message, maxRefusal))
		return nil, refusedError{said, response.Status, message.Error.Code}
	case response.Status/100 != 2:
		return nil, refusedError{unexpected(s.URL, response), response.Status, 0}
	case len(response.Body) == 0:
		return nil, s.brokeOff()
	case message.Result == nil:
		return nil, fmt.Errorf("%s answered, but not as an MCP server. Check the address, which often ends in /mcp", hostOf(s.URL))
	}
	return message.Result, nil
}

package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The likely causes of an Error.
const (
	CauseDown         = "down"
	CauseCORS         = "cors"
	CauseLocalNetwork = "local-network"
	CauseLocalOnly    = "local-only" // the user's switch refused the host
	CauseKey          = "key"
	CauseAddress      = "address"
	CauseModel        = "model"
	CauseServer       = "server"
	CauseBusy         = "busy"    // status 429 or 529
	CauseQuota        = "quota"   // the account has nothing left to spend
	CauseSilent       = "silent"  // the server has sent nothing for too long
	CauseDropped      = "dropped" // the stream ended early
	CauseOverflow     = "overflow"
)

// Error is a failed request. Message says the likely cause and how to mend it, and never holds the key.
type Error struct {
	Cause      string
	Message    string
	Status     int           // the HTTP status, or 0
	RetryAfter time.Duration // how long the server asked us to wait, or 0
	Window     int           // with CauseOverflow, the real context size if the server stated it, or 0

	shouldRetry string // the server's own verdict: "true", "false" or nothing
}

func (e *Error) Error() string { return e.Message }

// Retryable reports whether the same request may succeed a little later. A server that is down is not
// retried: it has to be started, and the user should hear so at once.
func (e *Error) Retryable() bool {
	if e.shouldRetry != "" {
		return e.shouldRetry == "true"
	}
	switch e.Cause {
	case CauseBusy, CauseDropped:
		return true
	case CauseServer:
		return e.Status == 408 || e.Status == 409 || e.Status >= 500 && e.Status != 501
	}
	return false
}

const maxQuotedRunes = 400

// serverAdvice says how to mend a local server, which is recognised by its usual port.
type serverAdvice struct{ start, allowOrigin string }

// llamaAdvice names the other port, since llama.cpp has announced that its default moves from 8080 to 9931.
func llamaAdvice(otherPort string) serverAdvice {
	return serverAdvice{"Start llama.cpp with `llama-server -m MODEL.gguf` (some versions use port " + otherPort + ")", "Restart llama-server with `--cors-origins {origin}`"}
}

var adviceByPort = map[string]serverAdvice{
	"8080":  llamaAdvice("9931"),
	"9931":  llamaAdvice("8080"),
	"11434": {"Start Ollama with `ollama serve`", "Set `OLLAMA_ORIGINS={origin}` and restart Ollama"},
	"1234":  {"Start LM Studio's server with `lms server start --cors`", "Switch on CORS in LM Studio's server settings, or run `lms server start --cors`"},
	"8000":  {"Start vLLM with `vllm serve MODEL`", "Restart vLLM with `--allowed-origins '[\"{origin}\"]'`"},
}

func (e Endpoint) advice() serverAdvice {
	if e.Provider == providerOllama {
		return adviceByPort["11434"]
	}
	if address, ok := parseServer(e.BaseURL); ok {
		if advice, known := adviceByPort[address.Port()]; known {
			return advice
		}
	}
	return serverAdvice{"Check that the server is running", "Allow the origin {origin} in the server's CORS settings"}
}

func (e Endpoint) corsAdvice() string {
	fix := strings.ReplaceAll(e.advice().allowOrigin, "{origin}", e.Origin)
	return fmt.Sprintf("The server at %s is running, but does not allow this page (CORS). %s.", e.BaseURL, fix)
}

// transportError explains a request that got no response.
func (e Endpoint) transportError(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, ErrCORS):
		return &Error{Cause: CauseCORS, Message: e.corsAdvice()}
	case errors.Is(err, ErrLocalNetwork):
		return &Error{Cause: CauseLocalNetwork, Message: fmt.Sprintf(
			"The browser does not let this page reach %s. Allow local network access in the site settings, beside the address bar.", e.BaseURL)}
	case e.Provider == providerTab:
		return &Error{Cause: CauseModel, Message: "The model in this tab did not answer. Load it again." + e.quote(err.Error())}
	case errors.Is(err, ErrUnreachable):
		return &Error{Cause: CauseDown, Message: fmt.Sprintf("Nothing answered at %s. %s, or correct the address.%s",
			e.BaseURL, e.advice().start, e.quote(strings.TrimPrefix(strings.TrimPrefix(err.Error(), ErrUnreachable.Error()), ": ")))}
	}
	return &Error{Cause: CauseAddress, Message: fmt.Sprintf("The request to %s could not be sent. Check the address.%s", e.BaseURL, e.quote(err.Error()))}
}

// statusError explains an error body, whether it came with a failing status or inside a stream.
func (e Endpoint) statusError(status int, body []byte) *Error {
	return e.refusal(status, body, nil)
}

// refusal is statusError with what the response's headers add.
func (e Endpoint) refusal(status int, body []byte, header map[string]string) *Error {
	said, code := readErrorBody(body)
	if status == 200 {
		status = cmp.Or(code, 500)
	}
	lower := strings.ToLower(string(body))
	failure := &Error{Status: status, RetryAfter: retryAfter(header), shouldRetry: header["x-should-retry"]}
	switch failure.Cause, failure.Message = e.diagnose(status, lower); failure.Cause {
	case CauseOverflow:
		failure.Window = statedWindow(said + "\n" + string(body))
	case CauseBusy:
		failure.RetryAfter = cmp.Or(failure.RetryAfter, statedWait(lower))
		failure.Message = busyMessage(failure.RetryAfter)
	}
	failure.Message += e.quote(said)
	return failure
}

func (e Endpoint) diagnose(status int, body string) (cause, message string) {
	badKey := status == 401 || status == 403 || status == 400 && containsAny(body, "api key", "api_key")
	switch {
	case isOutOfQuota(status, body):
		return CauseQuota, "The account has used up its credit or its quota. See its billing and limits at the provider, or choose another model."
	case status == 429 || status == 529:
		return CauseBusy, busyMessage(0)
	case status == 413 || containsAny(body, overflowPhrases...):
		return CauseOverflow, "The conversation is too long for the model. Start a new one, or give the model a larger context."
	case status == 403 && body == "" && e.Provider == providerOllama && e.Origin != "":
		return CauseCORS, e.corsAdvice()
	case badKey && e.APIKey == "":
		return CauseKey, "The server wants an API key. Give it one."
	case badKey:
		return CauseKey, "The server refused the API key. Check that it is complete, current and meant for this server."
	case status/100 == 3:
		return CauseAddress, fmt.Sprintf("The server at %s redirects elsewhere. If you trust the new address, give that one.", e.BaseURL)
	case status < 500 && strings.Contains(body, "model") &&
		containsAny(body, "not found", "not_found", "not exist", "not a valid", "invalid model", "no model", "not loaded", "is required"):
		return CauseModel, e.noSuchModel().Message
	case status == 404 || status == 405:
		return CauseAddress, e.notAnAPI().Message
	case status >= 500:
		return CauseServer, fmt.Sprintf("The server failed (status %d). Try again, and see its log if this lasts.", status)
	}
	return CauseServer, fmt.Sprintf("The server refused the request (status %d).", status)
}

func (e Endpoint) notAnAPI() *Error {
	return &Error{Cause: CauseAddress, Message: fmt.Sprintf("There is no model API at %s. Check the address; most end in /v1.", e.BaseURL)}
}

func (e Endpoint) noSuchModel() *Error {
	return &Error{Cause: CauseModel, Message: fmt.Sprintf("The server has no model %q ready. Load it, or choose one from the server's list.", e.Model)}
}

func droppedError() *Error {
	return &Error{Cause: CauseDropped, Message: "The connection broke before the reply was complete. Try again."}
}

func filteredError() *Error {
	return &Error{Cause: CauseServer, Message: "The provider's content filter stopped the reply. Reword the request, or use another model."}
}

// quote makes another program's words fit to show. Some servers repeat the key in theirs.
func (e Endpoint) quote(said string) string {
	if e.APIKey != "" {
		said = strings.ReplaceAll(said, e.APIKey, "[key]")
	}
	runes := []rune(strings.Join(strings.Fields(said), " "))
	if len(runes) == 0 {
		return ""
	}
	if len(runes) > maxQuotedRunes {
		runes = append(runes[:maxQuotedRunes], '…')
	}
	return " (" + string(runes) + ")"
}

// readErrorBody finds the message, and the status if one is given, in the many shapes of an error.
func readErrorBody(body []byte) (message string, status int) {
	var value any
	if json.Unmarshal(body, &value) != nil {
		if strings.HasPrefix(strings.TrimSpace(string(body)), "<") {
			return "", 0 // a proxy's HTML page
		}
		return string(body), 0
	}
	for {
		switch node := value.(type) {
		case string:
			return node, status
		case []any:
			if len(node) == 0 {
				return "", status
			}
			value = node[0]
		case map[string]any:
			if code, _ := node["code"].(float64); code >= 400 && code < 600 {
				status = int(code)
			}
			value = nil
			for _, key := range []string{"detail", "error", "message"} {
				if node[key] != nil {
					value = node[key]
				}
			}
		default:
			return "", status
		}
	}
}

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

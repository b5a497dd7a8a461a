package llm

import (
	"encoding/json"
	"strings"
)

// The text form of a call. The grammar and the history share it, so that a call goes back to the server
// byte for byte as the model wrote it and the prompt cache holds.
const (
	callMarker = "<tool_call>"
	callOpen   = callMarker + `{"name": `
	callMiddle = `, "arguments": `
	callClose  = "}</tool_call>"
)

// storedEscapes undoes what json.Marshal does to a json.RawMessage when a conversation is stored.
var storedEscapes = strings.NewReplacer(`\\`, `\\`,
	`\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u2028`, "\u2028", `\u2029`, "\u2029")

func callText(call Call) string {
	return callOpen + jsonString(call.Name) + callMiddle + argsText(call.Args) + callClose
}

// argsText writes arguments with one space after each colon and comma, the same before and after storage.
func argsText(args json.RawMessage) string {
	if len(args) == 0 {
		return "{}"
	}
	var out strings.Builder
	inString, escaped := false, false
	for _, char := range args {
		switch {
		case inString:
			out.WriteByte(char)
			inString, escaped = escaped || char != '"', !escaped && char == '\\'
		case char == ':' || char == ',':
			out.WriteByte(char)
			out.WriteByte(' ')
		case char > ' ':
			out.WriteByte(char)
			inString = char == '"'
		}
	}
	return storedEscapes.Replace(out.String())
}

func jsonString(text string) string {
	data, _ := json.Marshal(text) // a string always encodes
	return storedEscapes.Replace(string(data))
}

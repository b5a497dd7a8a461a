package llm

import (
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

// This file holds all the words that tell a model about tools when its template cannot. In the tab each
// token takes up to half a second to read.

const callInstruction = "To use a tool, reply " + callOpen + `"NAME"` + callMiddle + "{...}" + callClose

// withToolsAsText moves the tools into the system prompt, and calls and results into message text.
func withToolsAsText(request Request) Request {
	if len(request.Tools) > 0 {
		request.System = joinText(request.System, "\n\n", describeTools(request.Tools))
	}
	var messages []Message
	for _, message := range request.Messages {
		next := messageAsText(message)
		// Many templates insist that the roles alternate.
		if last := len(messages) - 1; last >= 0 && next.Role == User && messages[last].Role == User {
			messages[last].Text = joinText(messages[last].Text, "\n", next.Text)
			messages[last].Images = slices.Concat(messages[last].Images, next.Images)
		} else {
			messages = append(messages, next)
		}
	}
	request.Messages, request.Tools = messages, nil
	return request
}

func describeTools(tools []ToolSpec) string {
	lines := []string{"Tools:"}
	for _, tool := range tools {
		params := make([]string, len(tool.Params))
		for i, param := range tool.Params {
			params[i] = param.Name
			if !param.Required {
				params[i] += "?"
			}
			params[i] = joinText(params[i], "=", strings.Join(param.Enum, "|"))
		}
		lines = append(lines, joinText(tool.Name+"("+strings.Join(params, ", ")+")", ": ", tool.Description))
	}
	return strings.Join(append(lines, callInstruction), "\n")
}

func messageAsText(message Message) Message {
	if message.Role == Tool {
		return Message{Role: User, Text: "<tool_response>\n" + message.Text + "\n</tool_response>", Images: message.Images}
	}
	calls := xslices.Map(message.Calls, callText)
	// Text keeps the white space that the model wrote before its call, so none is added.
	return Message{Role: message.Role, Text: message.Text + strings.Join(calls, "\n"), Images: message.Images, Opaque: message.Opaque}
}

func joinText(first, separator, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}

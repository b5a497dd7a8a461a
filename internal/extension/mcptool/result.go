package mcptool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/workspace/text"
)

// maxResult is far above what a model is given: the core masks a result before it cuts it to size.
const maxResult = 1 << 20

// content is any part of a result, or the resource inside one. Data and Blob are base64.
type content struct {
	Type, Text, MIMEType, Name, URI, Data, Blob string
	Resource                                    *content
}

// AnswerOf gives the text of the result of a tools/call.
func AnswerOf(raw json.RawMessage) bridgeapi.Answer {
	var result struct {
		Content           []content
		StructuredContent any
		IsError           bool
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber() // so that large numbers keep their digits
	if decoder.Decode(&result) != nil {
		return bridgeapi.Answer{Text: "The server's result is not of a form that MCP defines. The work may have been done."}
	}
	var parts []string
	for _, part := range result.Content {
		parts = append(parts, part.text())
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		parts = append(parts, text.JSON(result.StructuredContent))
	}
	bounded, _ := text.Clip(strings.Join(parts, "\n"), maxResult)
	return bridgeapi.Answer{OK: !result.IsError, Text: cmp.Or(bounded, "(The tool returned nothing.)")}
}

func (c content) text() string {
	switch {
	case c.Type == "text":
		return c.Text
	case c.Type == "image" || c.Type == "audio":
		return notShown(c.MIMEType, c.Data)
	case c.Type == "resource_link":
		return fmt.Sprintf("[link to %s: %s]", c.Name, c.URI)
	case c.Resource != nil:
		return c.Resource.URI + ":\n" + cmp.Or(c.Resource.Text, notShown(c.Resource.MIMEType, c.Resource.Blob))
	}
	return "[content that is not text, not shown]"
}

func notShown(mediaType, base64 string) string {
	return fmt.Sprintf("[%s, %d bytes, not shown]", cmp.Or(mediaType, "data"), len(strings.TrimRight(base64, "="))*3/4)
}

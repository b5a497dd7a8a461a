package mcpclient

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/workspace/text"
)

// maxResult is far above what a model is given: the core masks a result before it cuts it to size.
const maxResult = 1 << 20

func answerOf(result *mcp.CallToolResult) bridgeapi.Answer {
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, textOf(content))
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		parts = append(parts, text.JSON(result.StructuredContent))
	}
	bounded, _ := text.Clip(strings.Join(parts, "\n"), maxResult)
	return bridgeapi.Answer{OK: !result.IsError, Text: cmp.Or(bounded, "(The tool returned nothing.)")}
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ImageContent:
		return notShown(content.MIMEType, content.Data)
	case *mcp.AudioContent:
		return notShown(content.MIMEType, content.Data)
	case *mcp.ResourceLink:
		return fmt.Sprintf("[link to %s: %s]", content.Name, content.URI)
	case *mcp.EmbeddedResource:
		if resource := content.Resource; resource != nil {
			return resource.URI + ":\n" + cmp.Or(resource.Text, notShown(resource.MIMEType, resource.Blob))
		}
	}
	return "[content that is not text, not shown]"
}

func notShown(mediaType string, data []byte) string {
	return fmt.Sprintf("[%s, %d bytes, not shown]", cmp.Or(mediaType, "data"), len(data))
}

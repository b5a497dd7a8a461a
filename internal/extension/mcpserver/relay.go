package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/workspace/filetype"
)

// listLimit is for a tab that the browser has frozen. Calls have none, since they wait for a person.
const listLimit = 20 * time.Second

// relay has the tab answer for tools, so that no copy of its list can be stale.
func (s *Server) relay(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok {
			return s.call(ctx, call), nil
		}
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			list.Tools, err = s.list(ctx)
		}
		return result, err
	}
}

func (s *Server) list(ctx context.Context) ([]*mcp.Tool, error) {
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	var offer bridgeapi.Offer
	err := s.ask(ctx, bridgeapi.MethodTools, struct{}{}, &offer)
	if err != nil && !errors.Is(err, errNoTab) && !errors.Is(err, errDetached) {
		return nil, fmt.Errorf("the tab did not list its tools (%w). Bring it to the front, and try again", err)
	}
	tools := make([]*mcp.Tool, len(offer.Tools))
	for i, tool := range offer.Tools {
		tools[i] = describe(tool)
	}
	return tools, nil
}

func describe(tool bridgeapi.Tool) *mcp.Tool {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, param := range tool.Params {
		property := &jsonschema.Schema{Type: string(param.Type), Description: param.Description}
		for _, choice := range param.Enum {
			property.Enum = append(property.Enum, choice)
		}
		schema.Properties[param.Name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, param.Name)
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return &mcp.Tool{
		Name: tool.Name, Description: tool.Description, InputSchema: schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.OnlyLooks, OpenWorldHint: new(false)},
	}
}

// call reports every failure as a result, which clients pass on to their model.
func (s *Server) call(ctx context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
	call := bridgeapi.Call{Name: request.Params.Name, Args: request.Params.Arguments, Caller: callerName(request.ClientInfo())}
	if len(call.Args) == 0 || string(call.Args) == "null" {
		call.Args = json.RawMessage("{}")
	}
	var answer bridgeapi.Answer
	if err := s.ask(ctx, bridgeapi.MethodTool, call, &answer); err != nil {
		answer = bridgeapi.Answer{Text: err.Error()}
	}
	content := []mcp.Content{&mcp.TextContent{Text: answer.Text}}
	if kind := filetype.Image(answer.Picture); kind != "" {
		content = append(content, &mcp.ImageContent{Data: answer.Picture, MIMEType: kind})
	}
	return &mcp.CallToolResult{IsError: !answer.OK, Content: content}
}

// callerName is one short line, since it is shown in the questions that the user answers.
func callerName(client *mcp.Implementation) string {
	if client != nil {
		if words := strings.FieldsFunc(client.Name, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }); len(words) > 0 {
			return fmt.Sprintf("%.40s", strings.Join(words, " "))
		}
	}
	return "an MCP client"
}

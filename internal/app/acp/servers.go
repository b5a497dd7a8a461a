package acp

import (
	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/bridge/bridgeapi"
)

// useServers has the session's turns start the editor's MCP servers.
func (s *session) useServers(servers []sdk.McpServer) {
	for _, server := range servers {
		// Alcove declares no other transport, so an editor should not name one.
		if server.Stdio == nil {
			s.caveat = "The editor's remote MCP servers are not used. Add them with `alcove connector add`."
			continue
		}
		program := bridgeapi.Server{Name: server.Stdio.Name, Command: server.Stdio.Command, Args: server.Stdio.Args, Env: map[string]string{}}
		for _, variable := range server.Stdio.Env {
			program.Env[variable.Name] = variable.Value
		}
		s.core.Extensions.EditorServers = append(s.core.Extensions.EditorServers, program)
	}
}

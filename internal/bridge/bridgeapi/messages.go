// Package bridgeapi is how a core talks to the program that runs commands for it: alcove-bridge over a
// WebSocket, or the same service inside the native command. docs/bridge.md describes the connection.
package bridgeapi

import (
	"encoding/json"

	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
)

// Subprotocol names this version of the protocol. A second subprotocol, TokenPrefix and the token, opens the door.
const (
	Subprotocol = "alcove.v1"
	TokenPrefix = "alcove.token."
)

// MaxMessage bounds one message, and MaxChunk the file content in it.
const (
	MaxMessage = 16 << 20
	MaxChunk   = 2 << 20
)

// What a core asks, with parameters and result. All but the first three need a confirmed project.
const (
	MethodAttach  = "attach"  // Attach, Attached
	MethodConfirm = "confirm" // Confirm
	MethodDetach  = "detach"  // stops the project's commands and servers

	MethodJudge = "judge" // Run, Judgement
	MethodRun   = "run"   // Run, Exit; with output

	MethodMirror = "mirror" // Mirror, Wanted
	MethodPut    = "put"    // Chunk

	MethodList = "sandbox.list" // Place, []workspace.Entry
	MethodStat = "sandbox.stat" // Place, workspace.Info
	MethodRead = "sandbox.read" // Place, Chunk

	MethodServers = "servers.start" // Servers, Offer
	MethodServe   = "servers.call"  // Call, Answer

	MethodFetch = "fetch" // connectorapi.Request, connectorapi.Response
)

// What the bridge asks of the tab, for an agent elsewhere.
const (
	MethodTools = "tools.list" // Offer
	MethodTool  = "tools.call" // Call, Answer
)

// Attach names the project that commands are for. It replaces an earlier one.
type Attach struct {
	Project string `json:"project"`
	// Virtual has commands run in a mirror instead of the bridge's directory.
	Virtual bool `json:"virtual"`
}

// Attached describes where commands will run.
type Attached struct {
	Directory string  `json:"directory"`
	System    string  `json:"system"`
	Shell     string  `json:"shell"`
	Sandbox   Sandbox `json:"sandbox"`
	// Probe names a file that the bridge has just put in its directory, until Confirm. It is empty if the
	// project needs no proof.
	Probe string `json:"probe,omitempty"`
}

// Sandbox says whether commands are confined, by what, or why not.
type Sandbox struct {
	On   bool   `json:"on"`
	Kind string `json:"kind,omitempty"`
	Why  string `json:"why,omitempty"`
}

// Confirm carries what the core read in the probe. It fails unless that is what the bridge wrote.
type Confirm struct {
	Text string `json:"text"`
}

// Run is one command line.
type Run struct {
	Command string            `json:"command"`
	Seconds int               `json:"seconds,omitempty"`
	Network bool              `json:"network,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// Judgement says whether a yes to a command can be remembered.
type Judgement struct {
	// Key is the same for commands with the same arguments. It is empty for all but one plain command.
	Key string `json:"key,omitempty"`
	// Why says what makes the command more than that.
	Why string `json:"why,omitempty"`
}

// Exit is how a command ended.
type Exit struct {
	Status int `json:"status"`
	// Killed is empty, or one of the constants below.
	Killed string `json:"killed,omitempty"`
	Millis int64  `json:"millis"`
}

// Why a command was killed.
const (
	TimedOut  = "time"
	TooMuch   = "output"
	Cancelled = "stop"
)

// Mirror lists the whole virtual workspace. What was mirrored before and is not listed is removed.
type Mirror struct {
	Files       []Stamped `json:"files"`
	Directories []string  `json:"directories"`
}

// Stamped is a file with a text that changes whenever it does.
type Stamped struct {
	Path  string `json:"path"`
	Stamp string `json:"stamp"`
}

// Wanted lists the files that the mirror lacks.
type Wanted struct {
	Paths []string `json:"paths"`
}

// Chunk is a piece of a file. The pieces come in order, and the same Stamp shows that they are of one version.
type Chunk struct {
	Stamped
	Offset int64  `json:"offset"`
	Data   []byte `json:"data"`
	Last   bool   `json:"last"`
}

// Place is a path in the mirror, and for a read where to start.
type Place struct {
	Path   string `json:"path"`
	Offset int64  `json:"offset,omitempty"`
}

// Servers is the text of a trusted .mcp.json, and the editor's servers. Giving the same again starts only those that
// have died, and an empty one stops them all.
type Servers struct {
	Config  string   `json:"config"`
	Network bool     `json:"network"`
	Editors []Server `json:"editors,omitempty"`
}

// Server is an MCP server on standard input and output that an editor has named. Its values hold no variables.
type Server struct {
	Name    string            `json:"name"`
	Command string            `json:"command"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// Offer is some tools, and what kept others from being offered.
type Offer struct {
	Tools    []Tool   `json:"tools"`
	Problems []string `json:"problems,omitempty"`
}

// Tool has flat arguments: whoever offers it turns nested ones into text and back.
type Tool struct {
	llm.ToolSpec
	// Server is the MCP server that it belongs to.
	Server    string `json:"server,omitempty"`
	OnlyLooks bool   `json:"onlyLooks,omitempty"`
}

// Call is a use of an offered tool.
type Call struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
	// Caller is the name that an agent elsewhere gives itself.
	Caller string `json:"caller,omitempty"`
}

// Answer is a tool's result.
type Answer struct {
	OK   bool   `json:"ok"`
	Text string `json:"text"`
	// Picture is a PNG or JPEG file that read gives beside its text.
	Picture []byte `json:"picture,omitempty"`
}

// NewPeer makes either end of the connection.
func NewPeer(pipe rpc.Pipe, methods rpc.Methods) *rpc.Peer {
	peer := rpc.NewPeer(pipe, methods)
	peer.MaxMessage, peer.UnknownHint = MaxMessage, "; update both the page and alcove-bridge"
	return peer
}

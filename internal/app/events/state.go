package events

import (
	"alcove/internal/agent"
	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/policy"
	"alcove/internal/privacy/vault/vaultclient"
)

// State is all that an interface shows besides the conversation.
type State struct {
	Settings     Settings           `json:"settings"`
	HasKey       bool               `json:"hasKey"`
	KeyName      string             `json:"keyName,omitempty"`
	Destination  Destination        `json:"destination"`
	Vault        vaultclient.Status `json:"vault"`
	Project      *ProjectName       `json:"project"`
	Mounts       []Mount            `json:"mounts,omitempty"`
	Conversation string             `json:"conversation"`
	Blank        bool               `json:"blank,omitempty"`
	Busy         bool               `json:"busy"`
	Queued       []string           `json:"queued,omitempty"`
	Context      *transcript.Fill   `json:"context,omitempty"`
	Activity     *agent.Activity    `json:"activity"`
	Approval     *agent.Question    `json:"approval"`
	Indexing     *Progress          `json:"indexing,omitempty"`
	Reading      *Progress          `json:"reading,omitempty"`
	Bridge       *BridgeState       `json:"bridge,omitempty"`
	Reaching     []string           `json:"reaching,omitempty"`
	Caller       string             `json:"caller,omitempty"`
	Damaged      []Damage           `json:"damaged,omitempty"`
}

// Settings are the user's choices. The key is not among them, since it is never stored.
type Settings struct {
	Provider       string        `json:"provider"`
	BaseURL        string        `json:"baseUrl"`
	Model          string        `json:"model"`
	Context        int           `json:"context"`
	PermissionMode policy.Mode   `json:"permissionMode"`
	Guidance       guide.Setting `json:"guidance"`
	LocalOnly      bool          `json:"localOnly"`
}

// Destination is where prompts go.
type Destination struct {
	Kind    string `json:"kind"`
	Host    string `json:"host,omitempty"`
	Refused bool   `json:"refused,omitempty"`
}

// ProjectName identifies the open project.
type ProjectName struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Virtual bool   `json:"virtual,omitempty"`
}

// Mount is a folder beside the project.
type Mount struct {
	Path     string `json:"path"`
	Label    string `json:"label"`
	Location string `json:"location,omitempty"`
	Virtual  bool   `json:"virtual,omitempty"`
	Lapsed   bool   `json:"lapsed,omitempty"`
}

// Progress counts the files that the index has read or checked.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// BridgeState is the connection to the program that runs commands.
type BridgeState struct {
	Status    string            `json:"status"`
	Address   string            `json:"address"`
	Why       string            `json:"why,omitempty"`
	Directory string            `json:"directory,omitempty"`
	System    string            `json:"system,omitempty"`
	Sandbox   bridgeapi.Sandbox `json:"sandbox"`
}

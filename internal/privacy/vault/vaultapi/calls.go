// Package vaultapi declares the calls to the vault's module, and what both ends know of a session.
package vaultapi

import "alcove/internal/module"

// Func is a call about the stored record.
type Func[Args, Value any] = module.Func[Request[Args], Reply[Value]]

const name = "vault"

// Create and Unlock take a password and start a session. So does Import, where there is no vault. The others need one.
var (
	Create = Func[string, module.None]{Module: name, Name: "create"}
	Unlock = Func[string, module.None]{Module: name, Name: "unlock"}
	Import = Func[File, Imported]{Module: name, Name: "import"}
	List   = Func[module.None, module.None]{Module: name, Name: "list"}
	// Check is List, without counting as use.
	Check = Func[module.None, module.None]{Module: name, Name: "check"}
	Add   = Func[Addition, module.None]{Module: name, Name: "add"}
	// Reveal and Delete take a secret's name, and KeyFor a server's origin.
	Reveal = Func[string, Secret]{Module: name, Name: "reveal"}
	Delete = Func[string, module.None]{Module: name, Name: "delete"}
	KeyFor = Func[string, Secret]{Module: name, Name: "keyFor"}
	// ChangePassword starts a second session. The first lasts until the new record is stored.
	ChangePassword = Func[Passwords, module.None]{Module: name, Name: "changePassword"}
	// Lock ends the session that it names.
	Lock = module.Func[string, module.None]{Module: name, Name: "lock"}
)

// The causes of a failure that a caller can act on.
const (
	CauseLocked   = "locked"
	CausePassword = "password"
	CauseDamaged  = "damaged"
	CauseNewer    = "newer"
	CauseExists   = "exists"
)

// MaxRecord is the size in bytes above which a file cannot be a vault.
const MaxRecord = 4 << 20

// Secret is one entry of the vault. Host is the origin of the server whose key it is, if any.
type Secret struct {
	Name      string `json:"name"`
	Value     string `json:"value,omitempty"`
	Host      string `json:"host"`
	UpdatedAt int64  `json:"updatedAt"`
}

// Request is the arguments of a call. The module keeps no record: each call brings the stored one, or nil.
type Request[Args any] struct {
	Session string
	Record  []byte
	Args    Args
}

// Reply is the value of a call, and the vault's state after it.
type Reply[Value any] struct {
	State
	Value Value
}

// State is what every call tells. If Failure is set, the call was refused, and only Cause goes with it.
type State struct {
	Failure string
	Cause   string
	Session string   // a new session
	Record  []byte   // the record to store, if it has changed
	List    []Secret // without values
	Unseen  []Secret // those that this session has not yet handed over for masking
}

// Addition is a secret to store. Replace lets it take the place of one that has its name.
type Addition struct {
	Secret  Secret
	Replace bool
}

// File is an exported vault, with its password.
type File struct {
	Record   []byte
	Password string
}

// Passwords are the vault's password and the one that is to follow it.
type Passwords struct{ Current, Next string }

// Imported says which secrets an import brought, under their own names and under others.
type Imported struct {
	Added   []string  `json:"added"`
	Renamed []Renamed `json:"renamed"`
}

// Renamed is a secret whose name was taken.
type Renamed struct {
	Name string `json:"name"`
	As   string `json:"as"`
}

// Package vaultapi is what the vault's module and its keeper in the core have in common.
package vaultapi

// The operations. Create and Unlock start a session, and the others need one.
const (
	Create         = "create"
	Unlock         = "unlock"
	Lock           = "lock"
	Check          = "check" // List, without counting as use
	List           = "list"
	Add            = "add"
	Reveal         = "reveal"
	KeyFor         = "keyFor"
	Delete         = "delete"
	Import         = "import"
	ChangePassword = "changePassword" // starts a second session; the first lasts until the new record is stored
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

// Request is a call to the module. The module keeps no record: each call brings the stored one.
type Request struct {
	Op       string
	Session  string
	Record   []byte
	File     []byte // the record to import
	Password string
	Next     string
	Secret   Secret
	Replace  bool
}

// Reply is the module's answer. If Failure is set, only Cause goes with it.
type Reply struct {
	Failure  string
	Cause    string
	Session  string   // a new session
	Record   []byte   // the record to store, if it has changed
	List     []Secret // without values
	Unseen   []Secret // those that this session has not yet handed over for masking
	Found    Secret
	Imported Imported
}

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

// Package scriptapi is what passes between the core and the engine of a language: one call that runs a program, and the
// requests that the program makes meanwhile.
package scriptapi

import "alcove/internal/module"

// The languages. Each is run by the module of its name.
const (
	JavaScript = "javascript"
	Python     = "python"
)

// Root is where a script finds the project, and starts. What it puts below Scratch is dropped when it ends.
const (
	Root    = "/project"
	Scratch = "/tmp"
)

// Program is what an engine runs: Code, or else the file at Path below Root.
type Program struct {
	Code     string   `json:"code"`
	Path     string   `json:"path"`
	Args     []string `json:"args,omitempty"`
	MemoryMB int      `json:"memoryMB"`
}

// Exit is how a program ended. The engine has printed an uncaught error, and gives 1 for it.
type Exit struct {
	Status int `json:"status"`
}

// Run is the call that runs a program to its end. The engine makes its requests through Ask.
func Run(language string) module.Func[Program, Exit] {
	return module.Func[Program, Exit]{Module: language, Name: "run"}
}

// Ask carries a running program's requests to the core, which trusts none of them.
var Ask module.Callback[Request, Reply]

// Op says what a request asks for.
type Op string

// Each takes Request.Path, unless it says otherwise.
const (
	Start  Op = "start"  // no path: the engine has loaded, so the time limit begins
	Print  Op = "print"  // no path: Data is output, in UTF-8
	Stat   Op = "stat"   // gives Dir, Size and Modified
	List   Op = "list"   // gives Names
	Read   Op = "read"   // takes Offset and Length; gives Data, and the Size of the whole
	Write  Op = "write"  // Data becomes the whole file
	Append Op = "append" // Data is added to the file, which is made if need be
	Mkdir  Op = "mkdir"  // makes one directory
	Remove Op = "remove" // removes a file or an empty directory
	Rename Op = "rename" // takes To, and reads no content
	Copy   Op = "copy"   // takes To, for a file
	Text   Op = "text"   // gives a document's text as Data
	Query  Op = "query"  // takes SQL, and Path and Options if it likes; gives Data, the JSON of {columns, rows}
	Hash   Op = "hash"   // no path: gives the digest of Data by the algorithm that To names
	Random Op = "random" // no path: gives Length random bytes
)

// Request is one thing that a program asks for. A path is absolute, or relative to Root.
type Request struct {
	Op     Op     `json:"op"`
	Path   string `json:"path,omitempty"`
	To     string `json:"to,omitempty"`
	SQL    string `json:"sql,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// Length is 0 for all that follows Offset.
	Length int64  `json:"length,omitempty"`
	Data   []byte `json:"data,omitempty"`
	// Options are a query's dates, decimal and encoding, as the tool takes them.
	Options map[string]string `json:"options,omitempty"`
}

// Reply answers a Request.
type Reply struct {
	// Code is set for a failure. It is the name of an errno, such as ENOENT, and Error says why in words.
	Code  string `json:"code,omitempty"`
	Error string `json:"error,omitempty"`
	Dir   bool   `json:"dir,omitempty"`
	// Size can change at a file's first Read, which puts markers in place of its secrets.
	Size int64 `json:"size"`
	// Modified is in milliseconds since 1970.
	Modified int64 `json:"modified"`
	// Names are sorted, and a directory's ends in a slash.
	Names []string `json:"names,omitempty"`
	Data  []byte   `json:"data,omitempty"`
}

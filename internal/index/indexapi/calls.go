// Package indexapi is the core's side of the index module: its calls, and the client that makes them.
package indexapi

import (
	"alcove/internal/document/documentapi"
	"alcove/internal/index/git"
	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace"
)

const name = "index"

// Client has a method for each of these calls but the last three.
var (
	Walk     = module.Func[Request[Dirs], Listing]{Module: name, Name: "walk"}
	Find     = module.Func[Request[search.Query], Masked[search.Found]]{Module: name, Name: "find"}
	Holding  = module.Func[Request[Probe], Holdings]{Module: name, Name: "holding"}
	Summary  = module.Func[Request[module.None], git.Summary]{Module: name, Name: "summary"}
	Run      = module.Func[Request[git.Request], Masked[string]]{Module: name, Name: "run"}
	HeadFile = module.Func[Request[string], Committed]{Module: name, Name: "headFile"}
	KeptText = module.Func[Request[Extracted], Extracted]{Module: name, Name: "keptText"}
	KeepText = module.Func[Request[Extracted], module.None]{Module: name, Name: "keepText"}
	// Watch lasts as long as the module, and its progress is that of the documents being read in the background.
	Watch = module.Func[Request[module.None], module.None]{Module: name, Name: "watch"}
	// Recheck brings the index up to date, if there is one yet.
	Recheck = module.Func[Request[module.None], module.None]{Module: name, Name: "recheck"}
	// Changed is a notification of the paths that have changed. With none, anything may have.
	Changed = module.Func[Request[Paths], module.None]{Module: name, Name: "changed"}
)

// Request names the project's folders with each call, so that a module that has been restarted can answer it.
type Request[Args any] struct {
	Root Folder
	// Mounts are those that can be read now.
	Mounts []Folder
	Args   Args
}

// Masked is a reply in which secrets were masked. The caller learns them, so as to mask them wherever else they turn up.
type Masked[Value any] struct {
	Value   Value
	Learned []mask.Learned
}

// Folder is a project's root or one of its mounts.
type Folder struct {
	// Path is the mount's name. For the root it is the mount that stands for it, if any.
	Path string
	// Location is how the module finds the folder, since Files cannot cross to it.
	Location string
	Files    workspace.FS `json:"-"`
}

// Dirs are the directories to walk. Known is the digest of the listing that the caller still has.
type Dirs struct {
	Paths []string
	Known string
}

// Listing is a search.Listing on its way. If its Digest is the one that is Known, Files and Dirs are left out.
type Listing struct {
	Digest      string
	Files, Dirs Paths
	Ignored     int
	Skipped     search.Skipped
}

// Probe is a search.Probe on its way, with its paths apart.
type Probe struct {
	Probe search.Probe
	Paths Paths
}

// Holdings is a search.Holdings on its way. Files is from JoinHolders.
type Holdings struct {
	Files   Paths
	Skipped search.Skipped
}

// Extracted is the text of a document whose content has this SHA-256.
type Extracted struct {
	Path, Hash string
	Text       documentapi.Text
	Found      bool
}

// Committed is a file as the last commit has it.
type Committed struct {
	Content []byte
	Exists  bool
}

package workspace

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do on Windows, where a file inherits its directory's access list.
func keepOwner(*os.File, fs.FileInfo) {}

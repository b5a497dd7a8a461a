package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Some of Apple's tools ignore TMPDIR and ask the system for the user's own temporary directory. That stays closed, since
// other programs keep files there and xcrun runs what its cache names. So the tools are sent to the Box's instead.
const onMac = runtime.GOOS == "darwin"

const shimDir = ".bin"

// mktempShim spells out the template that mktemp would make up. It leaves a call with any other option as it is.
const mktempShim = `#!/bin/sh
flags= prefix=
while getopts :dqut: option; do
  case $option in
    d|q|u) flags="$flags -$option" ;;
    t) prefix=$OPTARG ;;
    *) exec /usr/bin/mktemp "$@" ;;
  esac
done
shift $((OPTIND - 1))
if [ -n "$prefix" ] || [ $# = 0 ]; then set -- "${TMPDIR%/}/${prefix:-tmp}.XXXXXXXXXX" "$@"; fi
exec /usr/bin/mktemp $flags -- "$@"
`

// writeMacShims must come before any command, which could put a link in their place.
func (b *Box) writeMacShims() error {
	dir := filepath.Join(b.temp, shimDir)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "mktemp"), []byte(mktempShim), 0o700)
}

// macVariables are added to an environment.
func (b *Box) macVariables(env []string) []string {
	path := filepath.Join(b.temp, shimDir)
	for _, variable := range env {
		if inherited, found := strings.CutPrefix(variable, "PATH="); found && inherited != "" {
			path = filepath.Join(b.temp, shimDir) + ":" + inherited
		}
	}
	return []string{
		"PATH=" + path, "xcrun_db=" + filepath.Join(b.temp, "xcrun_db"), "CLANG_MODULE_CACHE_PATH=" + filepath.Join(b.temp, cacheDir, "clang"),
	}
}

package main

import (
	"flag"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"

	"alcove/internal/bridge/server"
	"alcove/internal/workspace"
)

const usage = `Usage: alcove-bridge [--dir DIR] [--addr HOST:PORT] [--origin URL]... [--no-sandbox]

Runs commands for an Alcove page on this machine, and serves the page's tools over MCP.

  --dir DIR          the folder that is open in the page (default: the current one)
  --addr HOST:PORT   a loopback address; port 0 takes a free one (default 127.0.0.1:8765)
  --origin URL       a page that may pair; repeat it for several
                     (default http://127.0.0.1:8321 and http://localhost:8321)
  --no-sandbox       run commands without the system's sandbox
  --version          print the version
`

type settings struct {
	dir       string
	address   netip.AddrPort
	origins   []string
	noSandbox bool
}

func parse(args []string) (chosen settings, err error) {
	flags := flag.NewFlagSet("alcove-bridge", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	dir, address := flags.String("dir", ".", ""), flags.String("addr", "127.0.0.1:8765", "")
	flags.BoolVar(&chosen.noSandbox, "no-sandbox", false, "")
	flags.Func("origin", "", func(page string) error {
		origin, err := server.ParseOrigin(page)
		chosen.origins = append(chosen.origins, origin)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return chosen, err
	}
	if flags.NArg() > 0 {
		return chosen, fmt.Errorf("unexpected argument %q; name the folder with --dir", flags.Arg(0))
	}
	if chosen.origins == nil {
		chosen.origins = []string{"http://127.0.0.1:8321", "http://localhost:8321"}
	}
	if chosen.address, err = server.ParseAddress(*address); err != nil {
		return chosen, err
	}
	chosen.dir, err = projectDirectory(*dir)
	return chosen, err
}

func projectDirectory(given string) (string, error) {
	dir, err := workspace.RealPath(given)
	if err != nil {
		return "", fmt.Errorf("--dir must name a folder: %w", err)
	}
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return "", fmt.Errorf("--dir must name a folder, and %q is not one", given)
	}
	if dir == filepath.Dir(dir) || holdsHome(info) {
		return "", fmt.Errorf("commands could change all of your files in %q; start the bridge in one project's folder, "+
			"or in an empty one for the virtual workspace", dir)
	}
	return dir, nil
}

// holdsHome compares files rather than names, which may differ in case.
func holdsHome(dir os.FileInfo) bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = workspace.RealPath(home)
	}
	for ; err == nil && home != filepath.Dir(home); home = filepath.Dir(home) {
		if info, err := os.Stat(home); err == nil && os.SameFile(info, dir) {
			return true
		}
	}
	return false
}

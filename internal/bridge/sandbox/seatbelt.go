//go:build darwin || linux

package sandbox

import (
	"strings"
)

// seatbeltBase denies all but what ordinary programs need. The keychain, the pasteboard, Apple events and launchd
// are services that it does not name.
const seatbeltBase = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center") (global-name "com.apple.bsd.dirhelper"))
(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

const seatbeltNetwork = `(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
`

// seatbeltSystem is all that commands can read of a Mac, besides toolchains.
var seatbeltSystem = strings.Fields(`/bin /sbin /usr /opt /nix /dev /System /Applications /Library/Apple /Library/Developer /Library/Fonts
	/Library/Frameworks /Library/Java /Library/Perl /Library/Preferences /Library/Python /Library/Ruby /Library/TeX /private/etc
	/private/var/db/dyld /private/var/db/timezone /private/var/db/xcode_select_link /private/var/select /private/var/run/resolv.conf`)

// seatbeltGit matches .git itself, so that it cannot be made or moved, and what in it makes git run a program.
const seatbeltGit = `(regex #"/\.[gG][iI][tT]$" #"/\.[gG][iI][tT]/(modules|worktrees)(/[^/]+)?$"
  #"/\.[gG][iI][tT]/((modules|worktrees)/.+/)?(hooks(/.*)?|config|config\.worktree|commondir)$")`

// seatbelt is a profile for macOS. It is only text, so it is built and tested on Linux too.
type seatbelt struct {
	project, temp         string
	closed, shown, hidden []string
	network, guardGit     bool
}

// String writes the rules from the widest to the narrowest, since the last that matches wins.
func (s seatbelt) String() string {
	var profile strings.Builder
	rule := func(action string, paths ...string) {
		for _, path := range paths {
			if path != "" {
				profile.WriteString("(" + action + " " + subpath(path) + ")\n")
			}
		}
	}
	profile.WriteString(seatbeltBase)
	profile.WriteString(`(allow file-read-data (literal "/"))` + "\n") // the loader lists it
	rule("allow file-read-data file-read-xattr", seatbeltSystem...)
	rule("deny file-read-data file-read-xattr", "/System/Volumes/Data") // every user's files again, under another name
	rule("deny file-read-data file-read-xattr", s.closed...)
	rule("allow file-read-data file-read-xattr", s.shown...)
	const use = "file-read-data file-read-xattr file-write* network-bind network-outbound"
	for _, path := range s.hidden {
		if within(s.project, path) {
			rule("deny "+use, path)
		}
	}
	rule("allow "+use, s.project, s.temp)
	for _, path := range s.hidden {
		if !within(s.project, path) {
			rule("deny "+use, path)
		}
	}
	if s.guardGit {
		profile.WriteString("(deny file-write* (require-all " + subpath(s.project) + " " + seatbeltGit + "))\n")
	}
	if s.network {
		profile.WriteString(seatbeltNetwork)
	}
	return profile.String()
}

func subpath(path string) string {
	return `(subpath "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `")`
}

package workspace

import "runtime"

// HiddenNote goes with a result that is meant to hold all of a directory, where HidesNames is true.
const HiddenNote = "The browser does not show links or names such as a:b, notes~ and x.lnk, so any of those are left out."

// HidesNames reports whether a path lies in a folder whose listings may leave entries out without a trace.
func HidesNames(files FS, name string) bool {
	mount, _ := SplitMount(files, name)
	if m, routed := routerOf(files); routed && mount == "" {
		mount = m.alias
	}
	return runtime.GOOS == "js" && mount != Virtual
}

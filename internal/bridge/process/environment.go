package process

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// unattended tells programs that nobody is there to answer or to turn a page.
var unattended = []string{
	"PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=false", "GCM_INTERACTIVE=never", "PIP_NO_INPUT=1",
	"PYTHONUNBUFFERED=1", "npm_config_update_notifier=false",
}

var colours = []string{"TERM=xterm-256color", "FORCE_COLOR=1", "CLICOLOR_FORCE=1", "PY_COLORS=1", "CARGO_TERM_COLOR=always"}

// notInherited starts the variables that are Alcove's own, or that make a shell do more than the line says.
var notInherited = []string{"ALCOVE_", "BASH_FUNC_", "BASH_ENV=", "ENV=", "SHELLOPTS=", "BASHOPTS=", "NO_COLOR=", "PWD=", "OLDPWD="}

// environment lists variables in order: a later one replaces an earlier one of the same name.
func environment(spec Spec, defaults []string) ([]string, error) {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		upper := strings.ToUpper(variable)
		return slices.ContainsFunc(notInherited, func(start string) bool { return strings.HasPrefix(upper, start) })
	})
	if spec.Box != nil {
		env = spec.Box.Environment(env, spec.Network)
	}
	env = slices.Concat(env, unattended, defaults)
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		variable := name + "=" + spec.Env[name]
		if name == "" || strings.Contains(name, "=") || strings.ContainsRune(variable, 0) {
			return nil, fmt.Errorf("%q cannot be an environment variable: give a name without = and a value without NUL", name)
		}
		if len(variable) > MaxLine {
			return nil, fmt.Errorf("the variable %s is longer than %d bytes: pass it in a file", name, MaxLine)
		}
		env = append(env, variable)
	}
	return env, nil
}

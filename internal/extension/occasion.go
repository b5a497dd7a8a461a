package extension

import (
	"fmt"
	"strings"

	"alcove/internal/workspace/text"
)

const (
	// maxVariable is half of what Linux allows one environment variable.
	maxVariable = 64 << 10
	clippedSize = 4 << 10
)

// Occasion is what a hook is told of the event that it runs for.
type Occasion struct {
	Tool    string
	Args    map[string]any
	Paths   []string
	Deleted []string
}

// Variables spells the occasion as environment variables, so that nothing in it is ever part of a command line.
// With mayCut, long arguments are shortened instead of refused.
func (o Occasion) Variables(mayCut bool) (map[string]string, error) {
	variables := map[string]string{
		"HOOK_TOOL": o.Tool, "HOOK_ARGS": Spell(o.Args), "HOOK_PATHS": lines(o.Paths), "HOOK_DELETED": lines(o.Deleted), "HOOK_CUT": "",
	}
	if mayCut && len(variables["HOOK_ARGS"]) > maxVariable {
		short := map[string]any{}
		for name, value := range o.Args {
			if long, isText := value.(string); isText {
				value, _ = text.Clip(long, clippedSize)
			}
			short[name] = value
		}
		variables["HOOK_ARGS"], variables["HOOK_CUT"] = Spell(short), "1"
	}
	for name, value := range variables {
		if len(value) > maxVariable {
			return nil, fmt.Errorf("%s would be longer than %d KB; do it in smaller steps", name, maxVariable>>10)
		}
	}
	return variables, nil
}

// Spell gives a call's arguments as one line of JSON, in which < and & stand for themselves.
func Spell(args map[string]any) string {
	if args == nil {
		return "{}"
	}
	return text.JSON(args)
}

// lines keeps a name from being taken for a flag.
func lines(paths []string) string {
	return strings.TrimPrefix(strings.ReplaceAll("\n"+strings.Join(paths, "\n"), "\n-", "\n./-"), "\n")
}

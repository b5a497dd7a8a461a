package extension

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// When a hook runs.
const (
	BeforeTool  = "before-tool"
	AfterChange = "after-change"
	TurnEnd     = "turn-end"
)

const (
	maxHooks   = 50
	maxSeconds = 1800

	hookShape = `{"on": "after-change", "run": "COMMAND", "tools": ["edit"], "paths": ["*.go"], "timeout": 60}`
)

// Hook is one command and when to run it. Without Tools or Paths it is for all of them.
type Hook struct {
	On      string   `json:"on"`
	Run     string   `json:"run"`
	Tools   []string `json:"tools"`
	Paths   []string `json:"paths"`
	Timeout int      `json:"timeout"`
}

// ParseHooks reads a hooks file. One bad hook fails them all, since the others may rely on it.
func ParseHooks(text string) ([]Hook, error) {
	var file struct {
		Hooks []json.RawMessage `json:"hooks"`
	}
	err := decode(strings.TrimPrefix(text, "\ufeff"), &file)
	if err == nil && file.Hooks == nil {
		err = errors.New(`"hooks" is missing`)
	}
	if err != nil {
		return nil, fmt.Errorf(`%w. The file should look like {"hooks": [%s]}`, err, hookShape)
	}
	if len(file.Hooks) > maxHooks {
		return nil, fmt.Errorf("it has more than %d hooks; join some in a script", maxHooks)
	}
	hooks := make([]Hook, len(file.Hooks))
	for i, raw := range file.Hooks {
		if err = decode(string(raw), &hooks[i]); err == nil {
			err = hooks[i].check()
		}
		if err != nil {
			return nil, fmt.Errorf("hook %d: %w. A hook looks like %s", i+1, err, hookShape)
		}
	}
	return hooks, nil
}

// decode refuses unknown keys, and words its errors for whoever wrote the text.
func decode(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var syntax *json.SyntaxError
	var misfit *json.UnmarshalTypeError
	switch err := decoder.Decode(into); {
	case errors.As(err, &syntax):
		return fmt.Errorf("line %d: %w (JSON has no comments or trailing commas)", 1+strings.Count(text[:syntax.Offset-1], "\n"), err)
	case errors.As(err, &misfit) && misfit.Field != "":
		return fmt.Errorf("%q cannot be this %.40s", misfit.Field, misfit.Value)
	case misfit != nil:
		return errors.New("it is not an object")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it ends too soon")
	case err != nil:
		return fmt.Errorf("%.100s", strings.Replace(err.Error(), "json: unknown field", "there is no key", 1))
	case strings.TrimSpace(text[decoder.InputOffset():]) != "":
		return errors.New("there is more text after its closing brace")
	}
	return nil
}

func (h Hook) check() error {
	switch {
	case h.On != BeforeTool && h.On != AfterChange && h.On != TurnEnd:
		return fmt.Errorf(`"on" must be %s, %s or %s, not %.40q`, BeforeTool, AfterChange, TurnEnd, h.On)
	case strings.TrimSpace(h.Run) == "" || strings.Contains(h.Run, "\x00"):
		return errors.New(`"run" must hold a command`)
	case h.Timeout < 0 || h.Timeout > maxSeconds:
		return fmt.Errorf(`"timeout" is in seconds, from 1 to %d`, maxSeconds)
	case h.On == TurnEnd && len(h.Tools) > 0:
		return fmt.Errorf(`a %s hook takes no "tools"`, TurnEnd)
	}
	for _, glob := range slices.Concat(h.Tools, h.Paths) {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("the pattern %.80q is malformed", glob)
		}
	}
	return nil
}

// Select says whether the hook is due at this event, and gives those of the paths that it is about.
func (h Hook) Select(on, tool string, paths []string) (chosen []string, due bool) {
	named := func(glob string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(tool))
	}
	if h.On != on || len(h.Tools) > 0 && !slices.ContainsFunc(h.Tools, named) {
		return nil, false
	}
	if len(h.Paths) == 0 {
		return paths, true
	}
	for _, file := range paths {
		if slices.ContainsFunc(h.Paths, func(glob string) bool { return fits(glob, file) }) {
			chosen = append(chosen, file)
		}
	}
	return chosen, len(chosen) > 0
}

// fits reads a glob as a search does: without a slash it is for the base name.
func fits(glob, file string) bool {
	if !strings.Contains(glob, "/") {
		file = path.Base(file)
	} else if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	return doublestar.MatchUnvalidated(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"), file)
}

package tool

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

// Builtin is the registry of Alcove's own tools.
var Builtin = Set{
	treeTool,
	readTool,
	searchTool,
	findTool,
	eachTool,
	editTool,
	appendTool,
	replaceTool,
	writeTool,
	fileTool,
	rememberTool,
	queryTool,
	cellsTool,
	mergeTool,
	scriptTool,
	chartTool,
	appTool,
	watchTool,
	scheduleTool,
	gitTool,
	runTool,
	secretsTool,
	webSearchTool,
	webReadTool,
	undoTool,
	skillTool,
	checklistTool,
}

// Set is the tools on offer, in the order in which the model hears of them.
type Set []Tool

// Offered gives the tools that work everywhere, and then those for each feature.
func Offered(features ...Feature) Set { return Set{}.With("").With(features...) }

// With adds the tools for some features. They come last, so that prompts with and without them start alike.
func (s Set) With(features ...Feature) Set {
	for _, feature := range features {
		s = slices.Concat(s, xslices.Filter(Builtin, func(one Tool) bool { return one.Requires == feature }))
	}
	return s
}

// Without leaves out the tools for a feature.
func (s Set) Without(feature Feature) Set {
	return xslices.Filter(s, func(one Tool) bool { return one.Requires != feature })
}

// Shared leaves out the tools that other agents do not get.
func (s Set) Shared() Set { return xslices.Filter(s, func(one Tool) bool { return !one.Private }) }

// Extended adds a project's tools. One whose name is taken gets a prefix: filesystem_read_file is also an alias of read.
func (s Set) Extended(external Set) (_ Set, problems []string) {
	s = slices.Clip(s)
	for _, one := range external {
		if s.Has(one.Name) {
			one.Name = fmt.Sprintf("ext_%.60s", one.Name)
		}
		if s.Has(one.Name) {
			problems = append(problems, "The tool "+one.Name+" is left out, since another has that name.")
		} else {
			s = append(s, one)
		}
	}
	return s, problems
}

// Lookup finds a tool by its name or a clear alias.
func (s Set) Lookup(name string) (Tool, bool) {
	at := slices.IndexFunc(s, func(one Tool) bool { return one.Name == name })
	if at < 0 {
		at = slices.IndexFunc(s, func(one Tool) bool { return one.answersTo(name) })
	}
	if at < 0 {
		return Tool{}, false
	}
	return s[at], true
}

// Has reports whether a tool answers to the name.
func (s Set) Has(name string) bool {
	_, found := s.Lookup(name)
	return found
}

// Find is Lookup with an error for the model.
func (s Set) Find(name string) (Tool, error) {
	if one, found := s.Lookup(name); found {
		return one, nil
	}
	names := xslices.Map(s, func(one Tool) string { return one.Name })
	return Tool{}, fmt.Errorf("there is no tool %.60q. The tools are: %s", name, strings.Join(names, ", "))
}

// Specs describes the tools to a model, in full or briefly.
func (s Set) Specs(brief bool) []llm.ToolSpec {
	return xslices.Map(s, func(one Tool) llm.ToolSpec { return one.Spec(brief) })
}

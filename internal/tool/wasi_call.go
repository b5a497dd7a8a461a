package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/extension/wasi/wasiapi"
	"alcove/internal/index/search"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

// What one call can give a WASI tool.
const (
	maxWASIFiles = 5000
	maxWASIBytes = 64 << 20
)

var errWASIInput = fmt.Errorf("one call can take at most %d files and %d MB. Give it a smaller directory", maxWASIFiles, maxWASIBytes>>20)

// wasiCall gathers what one run of a WASI tool is given.
type wasiCall struct {
	env     *Env
	request wasiapi.Command
	given   map[string]*workspace.Content
	bytes   int64
	// changeable holds the paths at or below which the tool's changes are accepted.
	changeable []string
	omitted    string
}

// plan runs the tool on copies. What it did to them is the plan.
func (w WASITool) plan(ctx context.Context, env *Env, args Args) (Plan, error) {
	now := w
	code, moduleHash, err := now.load(ctx, true)
	if err == nil && now.Hash != w.Hash {
		err = errors.New("its files have changed. The user must review and trust it again")
	}
	call := wasiCall{env: env, given: map[string]*workspace.Content{}}
	call.request = wasiapi.Command{
		Hash: moduleHash, Args: append([]string{w.Name}, w.manifest.Args...), Seconds: w.manifest.Seconds, MemoryMB: w.manifest.MemoryMB,
	}
	if err == nil {
		err = call.prepare(ctx, w.manifest, args)
	}
	if err != nil {
		return Plan{}, fmt.Errorf("%s was not run: %w", w.Name, err)
	}
	reply, err := wasiapi.Run(ctx, env.Modules, code, call.request)
	if err == nil && reply.Status != 0 {
		err = fmt.Errorf("it ended with status %d.\n%s", reply.Status, call.printed(reply))
	}
	var plan Plan
	if err == nil {
		plan, err = call.planOutcome(ctx, w.Name, reply)
	}
	if err != nil {
		return Plan{}, fmt.Errorf("%s changed nothing: %w", w.Name, err)
	}
	return plan, nil
}

func (c *wasiCall) prepare(ctx context.Context, m manifest, args Args) (err error) {
	for _, param := range m.Parameters {
		value, named := args[param.Name]
		// Small models fill an argument that they do not need with "".
		if !named || value == "" && !param.Required {
			value = param.fallback
		}
		given, _ := value.(string)
		switch {
		case value == nil:
			continue
		case param.Stdin:
			c.request.Stdin = []byte(given)
			continue
		case strings.Contains(given, "\x00"):
			return fmt.Errorf("%s cannot hold a NUL character", param.Name)
		case param.Access != "":
			if value, err = c.givePath(ctx, given, param.Access); err != nil {
				return err
			}
		}
		c.request.Args = append(c.request.Args, param.words(value)...)
	}
	for _, fixed := range m.Reads {
		if _, err := c.givePath(ctx, fixed, ""); err != nil {
			return err
		}
	}
	return nil
}

// givePath adds a file or a directory, and spells it as an argument. Only with accessRead must it exist.
func (c *wasiCall) givePath(ctx context.Context, typed, access string) (string, error) {
	name, err := c.env.Resolve(ctx, typed)
	if err != nil {
		return "", err
	}
	if workspace.IsGit(name) || c.env.Withheld(name) {
		return "", fmt.Errorf("%s is a secret file or part of .git, which a WASI tool is not given", name)
	}
	if access == accessChange {
		c.changeable = append(c.changeable, name)
	}
	info, err := c.env.Files.Stat(ctx, name)
	switch absent := errors.Is(err, workspace.ErrNotFound); {
	case absent && access == accessRead:
		err = c.env.notFound(ctx, name)
	case absent:
		c.request.Files, err = append(c.request.Files, documentapi.File{Path: path.Dir(name) + "/"}), nil
	case err != nil:
		err = fmt.Errorf("%s: %w", name, err)
	case info.Kind == workspace.Dir:
		err = c.giveDirectory(ctx, name)
	default:
		err = c.giveFiles(ctx, []string{name})
	}
	if strings.HasPrefix(name, "-") {
		name = "./" + name // not an option
	}
	return name, err
}

func (c *wasiCall) giveDirectory(ctx context.Context, dir string) error {
	listing, err := c.env.Search.Walk(ctx, dir)
	if err != nil {
		return err
	}
	left := search.Skipped{}
	for _, reason := range search.Reasons {
		left[reason] = slices.Clone(listing.Skipped[reason])
	}
	var paths []string
	for _, name := range listing.Files {
		if c.env.Withheld(name) {
			left[search.Secret] = append(left[search.Secret], name)
		} else if !workspace.IsGit(name) {
			paths = append(paths, name)
		}
	}
	c.omitted += omissions(listing.Ignored, left)
	c.request.Files = append(c.request.Files, documentapi.File{Path: dir + "/"})
	return c.giveFiles(ctx, paths)
}

func (c *wasiCall) giveFiles(ctx context.Context, paths []string) error {
	paths = slices.DeleteFunc(paths, func(name string) bool { return c.given[name] != nil })
	if len(c.given)+len(paths) > maxWASIFiles {
		return errWASIInput
	}
	c.env.Sources = append(c.env.Sources, paths...) // the tool may print any of them
	return workspace.ReadEach(ctx, c.env.Files, paths, maxWASIBytes, func(i int, file workspace.Content) error {
		if file.Err != nil {
			return fmt.Errorf("%s: %w", paths[i], file.Err)
		}
		if c.bytes += file.Info.Size; c.bytes > maxWASIBytes {
			return errWASIInput
		}
		c.given[paths[i]] = &file
		c.request.Files = append(c.request.Files, documentapi.File{Path: paths[i], Data: file.Data})
		return nil
	})
}

// printed is the tool's output within the budget. It is masked first, so that the cut cannot split a secret.
func (c *wasiCall) printed(reply wasiapi.Outcome) string {
	output := c.env.Masks.Screen("", string(reply.Output))
	if room := c.env.Budget * 2 / 3; len(output) > room {
		output = "The output is cut. Give the tool less at a time.\n" + text.Ends(output, room)
	}
	return cmp.Or(strings.TrimRight(strings.ToValidUTF8(output, "\ufffd"), "\r\n"), "It printed nothing.") + c.omitted
}

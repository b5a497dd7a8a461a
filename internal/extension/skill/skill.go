// Package skill reads the instructions that a project keeps for recurring tasks, in Claude Code's format; see docs/skills.md.
package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

const (
	// Dir is where new skills are saved.
	Dir = ".claude/skills"
	// FileName is the file that makes a folder a skill.
	FileName = "SKILL.md"

	sharedDir   = ".agents/skills"
	commandsDir = ".claude/commands"

	// MaxSize is the most bytes of a skill's file.
	MaxSize   = 256 << 10
	maxSkills = 200
	maxFiles  = 50
)

// Skill is one set of instructions. Its texts are as the file has them, so secrets in them are not masked.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Hint says what to type after the name.
	Hint string `json:"hint,omitempty"`
	Path string `json:"path"`
	// ByModel and ByUser say who may start it.
	ByModel bool `json:"byModel"`
	ByUser  bool `json:"byUser"`
	// Problem says why it cannot be used.
	Problem string `json:"problem,omitempty"`
	Body    string `json:"-"`
}

// Skills are sorted by name.
type Skills []Skill

// List reads a project's skills anew. Of two with one name, the one in the earlier directory is kept.
// With an error, it still gives those that it has found.
func List(ctx context.Context, files workspace.FS) (all Skills, err error) {
	for _, dir := range []string{Dir, sharedDir, commandsDir} {
		entries, failure := files.List(ctx, dir)
		if failure != nil && !isAbsent(failure) {
			err = errors.Join(err, fmt.Errorf("%s: %w", dir, failure))
		}
		for _, entry := range entries {
			name, file := locate(dir, entry)
			if _, taken := all.Lookup(name); name == "" || taken {
				continue
			}
			if len(all) == maxSkills {
				err = errors.Join(err, fmt.Errorf("only %d skills are read, so those from %s on are left out", maxSkills, file))
				break
			}
			if one, found := read(ctx, files, name, file); found {
				all = append(all, one)
			}
		}
	}
	slices.SortFunc(all, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return all, err
}

// locate gives no name for an entry that cannot be a skill. A name must be one word, to be typed after a slash.
func locate(dir string, entry workspace.Entry) (name, file string) {
	name, file = entry.Name, path.Join(dir, entry.Name, FileName)
	if dir == commandsDir {
		var isMarkdown bool
		if name, isMarkdown = strings.CutSuffix(entry.Name, ".md"); !isMarkdown || entry.Kind == workspace.Dir {
			return "", ""
		}
		file = path.Join(dir, entry.Name)
	}
	return strings.Join(strings.Fields(name), "-"), file
}

func isAbsent(err error) bool {
	return errors.Is(err, workspace.ErrNotFound) || errors.Is(err, workspace.ErrNotDir)
}

func read(ctx context.Context, files workspace.FS, name, file string) (one Skill, found bool) {
	one = Skill{Name: name, Path: file, ByUser: true}
	content := workspace.ReadStamped(ctx, files, file, MaxSize)
	err := content.Err
	switch {
	case isAbsent(err):
		return one, false
	case err != nil:
	case content.Data == nil:
		err = fmt.Errorf("it is larger than %d KB; move the details into files beside it", MaxSize>>10)
	default:
		err = one.parse(content.Data)
	}
	if err != nil {
		one.Problem, one.ByModel = err.Error(), false
	}
	return one, true
}

func (s *Skill) parse(raw []byte) error {
	document, err := text.Decode(raw)
	if err != nil {
		return err
	}
	fields, body, err := splitFrontMatter(document.ForEditor())
	if err != nil {
		return err
	}
	if s.Body = strings.TrimSpace(body); s.Body == "" {
		return errors.New("it has no instructions")
	}
	opening, _, _ := strings.Cut(s.Body, "\n")
	s.Description = oneLine(cmp.Or(fields["description"], strings.TrimLeft(opening, "# ")) + " " + fields["when_to_use"])
	s.Hint = oneLine(fields["argument-hint"])
	manual, manualErr := flag(fields, "disable-model-invocation", false)
	typed, typedErr := flag(fields, "user-invocable", true)
	if err := cmp.Or(manualErr, typedErr); err != nil {
		return err
	}
	s.ByModel, s.ByUser = !manual, typed
	return nil
}

func oneLine(words string) string { return strings.Join(strings.Fields(words), " ") }

// Lookup ignores letter case.
func (s Skills) Lookup(name string) (Skill, bool) {
	at := slices.IndexFunc(s, func(one Skill) bool { return strings.EqualFold(one.Name, name) })
	if at < 0 {
		return Skill{}, false
	}
	return s[at], true
}

// Find gives the skill of that name, or says why it cannot be used.
func Find(ctx context.Context, files workspace.FS, name string) (Skill, error) {
	all, err := List(ctx, files)
	if one, found := all.Lookup(strings.TrimPrefix(name, "/")); found {
		return one, one.Usable()
	}
	return Skill{}, cmp.Or(err, fmt.Errorf("this project has no skill %.60q", name))
}

// Usable gives the skill's problem as an error.
func (s Skill) Usable() error {
	if s.Problem == "" {
		return nil
	}
	return fmt.Errorf("%s cannot be used as a skill: %s", s.Path, s.Problem)
}

// Files names the first 50 of the other files in the skill's folder and in the folders directly below it.
func (s Skill) Files(ctx context.Context, files workspace.FS) (paths []string) {
	top := path.Dir(s.Path)
	if top == commandsDir {
		return nil
	}
	for dirs := []string{top}; len(dirs) > 0 && len(paths) < maxFiles; dirs = dirs[1:] {
		entries, _ := files.List(ctx, dirs[0]) // the instructions name what they need, and reading it says what is wrong
		for _, entry := range entries {
			switch name := path.Join(dirs[0], entry.Name); {
			case entry.Kind == workspace.File && name != s.Path:
				paths = append(paths, name)
			case entry.Kind == workspace.Dir && dirs[0] == top:
				dirs = append(dirs, name)
			}
		}
	}
	return paths[:min(len(paths), maxFiles)]
}

// Scripts gives those of Files that Alcove can run without a shell.
func (s Skill) Scripts(ctx context.Context, files workspace.FS) []string {
	return slices.DeleteFunc(s.Files(ctx, files), func(name string) bool {
		return !slices.Contains([]string{".js", ".mjs", ".cjs", ".py"}, strings.ToLower(path.Ext(name)))
	})
}

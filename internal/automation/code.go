package automation

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/extension/skill"
	"alcove/internal/workspace"
)

// The user must be able to read what they approve.
const (
	maxCodeBytes    = 200_000
	maxSkillEntries = 500
)

// Code is all that a watch's script may run: its own file, and in a skill the skill's other scripts.
type Code struct {
	Path string `json:"path"`
	// Files start with the one at Path.
	Files []CodeFile `json:"files"`
	Hash  string     `json:"hash"`
}

// CodeFile is one file of Code.
type CodeFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// IsCode reports whether a file is one that a script's engine runs.
func IsCode(name string) bool { return among(strings.ToLower(path.Ext(name)), ".js .mjs .cjs .py") }

// FindCode reads the code that the user means by a script's path, a skill's folder or a skill's name.
func FindCode(ctx context.Context, files workspace.FS, typed string) (Code, error) {
	typed = strings.TrimSpace(typed)
	name, err := workspace.CleanIn(files, typed)
	if err == nil {
		name, err = workspace.Resolve(ctx, files, name)
	}
	switch {
	case isBlock(err):
		return Code{}, err
	case err != nil:
	case IsCode(name) && workspace.Exists(ctx, files, name):
		return ReadCode(ctx, files, name)
	case isSkill(ctx, files, name):
		return skillCode(ctx, files, name)
	case path.Base(name) == skill.FileName && isSkill(ctx, files, path.Dir(name)):
		return skillCode(ctx, files, path.Dir(name))
	}
	switch named, err := skill.Find(ctx, files, typed); {
	case named.Path == "":
		return Code{}, fmt.Errorf("%.200s is no .js or .py file of this project, and no skill", typed)
	case err != nil:
		return Code{}, err
	case path.Base(named.Path) != skill.FileName:
		return Code{}, withoutScript(named.Name)
	default:
		return skillCode(ctx, files, path.Dir(named.Path))
	}
}

func withoutScript(name string) error {
	return fmt.Errorf("the skill %s has no script, only instructions for a model; give the watch the prompt /%[1]s instead", name)
}

func isSkill(ctx context.Context, files workspace.FS, dir string) bool {
	return dir != "." && workspace.Exists(ctx, files, path.Join(dir, skill.FileName))
}

func skillCode(ctx context.Context, files workspace.FS, folder string) (Code, error) {
	switch scripts, err := scriptsIn(ctx, files, folder); {
	case err != nil:
		return Code{}, err
	case len(scripts) == 0:
		return Code{}, withoutScript(path.Base(folder))
	case len(scripts) > 1:
		return Code{}, fmt.Errorf("the skill %s has several scripts; name one of %s", path.Base(folder), brief(strings.Join(scripts, ", ")))
	default:
		return ReadCode(ctx, files, scripts[0])
	}
}

func scriptsIn(ctx context.Context, files workspace.FS, folder string) (scripts []string, err error) {
	seen := 0
	for dirs := []string{folder}; len(dirs) > 0; dirs = dirs[1:] {
		entries, err := files.List(ctx, dirs[0])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dirs[0], err)
		}
		if seen += len(entries); seen > maxSkillEntries {
			return nil, fmt.Errorf("%s holds more than %d files; move the script out of it", folder, maxSkillEntries)
		}
		for _, entry := range entries {
			if name := path.Join(dirs[0], entry.Name); entry.Kind == workspace.Dir && !workspace.IsGit(name) {
				dirs = append(dirs, name)
			} else if entry.Kind == workspace.File && IsCode(name) {
				scripts = append(scripts, name)
			}
		}
	}
	return scripts, nil
}

// ReadCode reads the script at an exact path, with the others of its skill if it lies in one or in one's subfolder.
func ReadCode(ctx context.Context, files workspace.FS, script string) (code Code, err error) {
	if mount, _ := workspace.SplitMount(files, script); mount != "" {
		return code, fmt.Errorf("a script sees only the project, and not %s; copy it into the project first", mount)
	}
	var others []string
	near := []string{path.Dir(script), path.Dir(path.Dir(script))}
	if i := slices.IndexFunc(near, func(dir string) bool { return isSkill(ctx, files, dir) }); i >= 0 {
		if others, err = scriptsIn(ctx, files, near[i]); err != nil {
			return code, err
		}
	}
	sum, room := sha256.New(), int64(maxCodeBytes)
	for _, name := range append([]string{script}, slices.DeleteFunc(others, func(other string) bool { return other == script })...) {
		file := workspace.ReadStamped(ctx, files, name, room)
		switch {
		case file.Err != nil:
		case workspace.IsSecret(name):
			file.Err = errors.New("its name says that it holds secrets, so no script may read it")
		case file.Data == nil:
			file.Err = fmt.Errorf("a watch runs at most %d KB of code", maxCodeBytes/1000)
		case !utf8.Valid(file.Data):
			file.Err = errors.New("it is not UTF-8; save it as that")
		}
		if file.Err != nil {
			return Code{}, fmt.Errorf("%s: %w", name, file.Err)
		}
		_, _ = fmt.Fprintf(sum, "%q %d\n%s", name, len(file.Data), file.Data)
		code.Files, room = append(code.Files, CodeFile{name, string(file.Data)}), room-int64(len(file.Data))
	}
	code.Path, code.Hash = script, fmt.Sprintf("%x", sum.Sum(nil))
	return code, nil
}

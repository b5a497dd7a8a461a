package skill

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	exampleHeading = "## What worked before"
	dirPlaceholder = "${CLAUDE_SKILL_DIR}"

	maxNameRunes        = 64
	maxDescriptionRunes = 1024
	suggestedWords      = 4
)

// Draft is a skill that is yet to be saved.
type Draft struct {
	Name         string `json:"name"`
	Description  string `json:"description"`
	Instructions string `json:"instructions"`
}

// DraftOf proposes a skill for a request, with the steps that met it as an example. A step may name the skill's own
// files by InFolder.
func DraftOf(request string, steps []string) Draft {
	opening, _, _ := strings.Cut(strings.TrimSpace(request), "\n")
	words := strings.FieldsFunc(strings.ToLower(opening), func(r rune) bool { return !inName(r) || r == '-' })
	draft := Draft{
		Name:         strings.TrimRight(firstRunes(strings.Join(words[:min(len(words), suggestedWords)], "-"), maxNameRunes), "-"),
		Description:  firstRunes(oneLine(opening), maxDescriptionRunes/4),
		Instructions: strings.TrimSpace(request),
	}
	if len(steps) > 0 {
		draft.Instructions += "\n\n" + exampleHeading + "\n\nThe files may have changed since, so look at them first and adapt these steps.\n"
	}
	for i, step := range steps {
		draft.Instructions += fmt.Sprintf("\n%d. %s", i+1, step)
	}
	// A price in the request must not become an argument.
	draft.Instructions = placeholder.ReplaceAllStringFunc(draft.Instructions, func(found string) string {
		if found == dirPlaceholder {
			return found
		}
		return `\` + found
	})
	return draft
}

// InFolder is how instructions name a file of their own skill, whatever that comes to be called.
func InFolder(file string) string { return dirPlaceholder + "/" + file }

// File gives the content of the draft's SKILL.md.
func (d Draft) File() ([]byte, error) {
	description, instructions := oneLine(d.Description), strings.TrimSpace(d.Instructions)
	file := fmt.Sprintf("---\nname: %q\ndescription: %s\n---\n\n%s\n", d.Name, strconv.Quote(description), instructions)
	switch {
	case d.Name == "" || d.Name[0] == '-' || utf8.RuneCountInString(d.Name) > maxNameRunes || strings.ContainsFunc(d.Name, func(r rune) bool { return !inName(r) }):
		return nil, fmt.Errorf("A skill's name has up to %d small letters, digits and hyphens, as in monthly-report.", maxNameRunes)
	case description == "" || utf8.RuneCountInString(description) > maxDescriptionRunes:
		return nil, fmt.Errorf("Say in up to %d characters what the skill is for. The model chooses it by that.", maxDescriptionRunes)
	case instructions == "":
		return nil, errors.New("A skill needs instructions.")
	case len(file) > MaxSize:
		return nil, fmt.Errorf("A skill may have %d KB. Shorten its instructions.", MaxSize>>10)
	}
	return []byte(file), nil
}

func inName(r rune) bool {
	return r == '-' || unicode.IsDigit(r) || unicode.IsMark(r) || unicode.IsLetter(r) && !unicode.IsUpper(r)
}

func firstRunes(words string, count int) string {
	runes := []rune(words)
	return string(runes[:min(len(runes), count)])
}

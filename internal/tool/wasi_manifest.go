package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/workspace"
)

// What a WASI tool may do with the path that a parameter names.
const (
	accessRead   = "read"
	accessChange = "change"
)

const (
	defaultWASISeconds, maxWASISeconds   = 30, 300
	defaultWASIMemoryMB, maxWASIMemoryMB = 256, 1024
	maxWASIParams                        = 16
	maxWASIDescription                   = 500
)

// manifest describes a WASI tool. Its arguments are Args, and then the parameters in order.
type manifest struct {
	Version     int
	Description string
	Args        []string
	Parameters  []wasiParam
	// Reads are paths that every call is given, if they exist.
	Reads    []string
	Seconds  int
	MemoryMB int
}

type wasiParam struct {
	llm.Param
	Access  string
	Flag    string
	Stdin   bool
	Default json.RawMessage
	// fallback is Default as a call would give it.
	fallback any
}

const nameRule = "a name starts with a letter, and has at most 40 letters, digits, _ and -"

var isValidName = regexp.MustCompile(`^[a-zA-Z][\w-]{0,39}$`).MatchString

func parseManifest(raw []byte) (m manifest, err error) {
	raw = bytes.TrimPrefix(raw, []byte("\ufeff"))
	// The first pass finds bad syntax and a newer version, whose keys the second would call unknown.
	err = json.Unmarshal(raw, &m)
	if m.Version > 1 {
		return m, errors.New("the manifest is for a newer version of Alcove")
	}
	if err == nil {
		strict := json.NewDecoder(bytes.NewReader(raw))
		strict.DisallowUnknownFields()
		err = strict.Decode(&m)
	}
	if err != nil {
		return m, fmt.Errorf("the manifest cannot be read (%w). It is a JSON object with description, parameters, args, reads, seconds "+
			"and memoryMB; a parameter has name, type, description, required, enum, default, access, flag and stdin", err)
	}
	m.Seconds, m.MemoryMB = cmp.Or(m.Seconds, defaultWASISeconds), cmp.Or(m.MemoryMB, defaultWASIMemoryMB)
	err = m.check()
	return m, err
}

func (m *manifest) check() error {
	switch {
	case strings.TrimSpace(m.Description) == "" || len(m.Description) > maxWASIDescription:
		return fmt.Errorf("the manifest needs a description of at most %d bytes", maxWASIDescription)
	case m.Seconds < 1 || m.Seconds > maxWASISeconds:
		return fmt.Errorf("seconds must be from 1 to %d", maxWASISeconds)
	case m.MemoryMB < 1 || m.MemoryMB > maxWASIMemoryMB:
		return fmt.Errorf("memoryMB must be from 1 to %d", maxWASIMemoryMB)
	case len(m.Parameters) > maxWASIParams:
		return fmt.Errorf("a tool can have at most %d parameters", maxWASIParams)
	}
	for _, path := range m.Reads {
		if _, err := workspace.Clean(path); err != nil {
			return fmt.Errorf("reads %.80q: %w", path, err)
		}
	}
	for i := range m.Parameters {
		if err := m.Parameters[i].check(m.Parameters[:i]); err != nil {
			return fmt.Errorf("parameter %.40q: %w", m.Parameters[i].Name, err)
		}
	}
	return nil
}

func (p *wasiParam) check(earlier []wasiParam) (err error) {
	p.Type = cmp.Or(p.Type, llm.String)
	for _, other := range earlier {
		if normalise(other.Name) == normalise(p.Name) || other.Stdin && p.Stdin {
			return errors.New("it has the same name as another, or both have stdin")
		}
	}
	switch {
	case !isValidName(p.Name):
		return errors.New(nameRule)
	case p.Type != llm.String && p.Type != llm.Integer && p.Type != llm.Boolean:
		return errors.New("type must be string, integer or boolean")
	case p.Access != "" && p.Access != accessRead && p.Access != accessChange:
		return errors.New("access must be read or change")
	case p.Type != llm.String && (p.Access != "" || p.Stdin || p.Enum != nil):
		return errors.New("only a string can have access, stdin or enum")
	case p.Stdin && (p.Access != "" || p.Flag != ""):
		return errors.New("stdin cannot go with access or flag")
	case len(p.Description) > maxWASIDescription:
		return fmt.Errorf("its description can have at most %d bytes", maxWASIDescription)
	case p.Default != nil && string(p.Default) != "null":
		if p.fallback, err = coerce(externalParam(p.Param), p.Default); err != nil {
			return fmt.Errorf("default must be %w", err)
		}
	}
	return nil
}

func (p wasiParam) example() any {
	switch {
	case p.Type == llm.Integer:
		return 1
	case p.Type == llm.Boolean:
		return true
	case len(p.Enum) > 0:
		return p.Enum[0]
	}
	return strings.ToUpper(p.Name)
}

// words spells a value as arguments.
func (p wasiParam) words(value any) []string {
	yes, isBool := value.(bool)
	switch {
	case p.Flag == "":
		return []string{fmt.Sprint(value)}
	case !isBool:
		return []string{p.Flag, fmt.Sprint(value)}
	case yes:
		return []string{p.Flag}
	}
	return nil
}

func (m manifest) allows(access string) bool {
	return slices.ContainsFunc(m.Parameters, func(param wasiParam) bool { return param.Access == access })
}

// summary puts what Alcove enforces before what the author claims.
func (m manifest) summary() string {
	reach := "Changes no files"
	if m.allows(accessChange) {
		reach = "Can change the files that a call names"
	} else if m.allows(accessRead) {
		reach = "Reads the files that a call names, and changes none"
	}
	if len(m.Reads) > 0 {
		reach += ". Always reads " + Some(m.Reads, 200)
	}
	return reach + ". No network. Its description: " + m.Description
}

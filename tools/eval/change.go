package main

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// change is a line of a task that says what must happen to the folder.
type change struct {
	verb string
	args []string
}

const many = 1000

// verbs has the least and the most arguments of each change, and what it does to a plan.
var verbs = map[string]struct {
	least, most int
	apply       func(*plan, []string) error
}{
	"replace": {3, 4, editing((*goal).replace)},
	"add":     {3, 5, editing((*goal).add)},
	"remove":  {2, 3, editing((*goal).remove)},
	"fix":     {3, 3, editing((*goal).fix)},
	"rewrite": {2, 2, editing((*goal).rewrite)},
	"has":     {2, many, editing((*goal).require)},
	"lacks":   {2, many, editing((*goal).forbid)},
	"lines":   {2, 2, editing((*goal).countLines)},
	"cell":    {3, 4, editing((*goal).setCell)},
	"row":     {3, 4, editing((*goal).addRow)},
	"create":  {2, 3, (*plan).create},
	"delete":  {1, many, (*plan).delete},
	"move":    {2, many, func(p *plan, args []string) error { return p.transfer(args, false) }},
	"copy":    {2, many, func(p *plan, args []string) error { return p.transfer(args, true) }},
	"rename":  {2, 2, (*plan).rename},
	"folder":  {1, 1, (*plan).folder},
	"named":   {2, 2, (*plan).name},
	"undo":    {0, 1, (*plan).undo},
}

func parseChange(verb, rest string) (change, error) {
	args, err := fields(rest)
	if rule, known := verbs[verb]; err == nil && (!known || len(args) < rule.least || len(args) > rule.most) {
		err = fmt.Errorf("cannot read %q with %d arguments; see tasks/README.md", verb, len(args))
	}
	return change{verb, args}, err
}

func optional[T any](items []T, at int) (item T) {
	if at < len(items) {
		item = items[at]
	}
	return item
}

func wholly(pattern string) (*regexp.Regexp, error) { return regexp.Compile(`\A(?:` + pattern + `)\z`) }

// plan is a right result. A file without a goal must have the bytes of the reference.
type plan struct {
	history   []files // the folder before each turn, this one included
	reference files
	goals     map[string]*goal
	names     map[string]*regexp.Regexp
}

func makePlan(changes []change, history []files) (*plan, error) {
	p := &plan{history, maps.Clone(history[len(history)-1]), map[string]*goal{}, map[string]*regexp.Regexp{}}
	for _, one := range changes {
		if err := verbs[one.verb].apply(p, one.args); err != nil {
			return nil, fmt.Errorf("%s %s: %w", one.verb, optional(one.args, 0), err)
		}
	}
	return p, nil
}

// editing makes a change of one file's goal into a change of the plan.
func editing(edit func(*goal, []string) error) func(*plan, []string) error {
	return func(p *plan, args []string) (err error) {
		name := args[0]
		content, exists := p.reference[name]
		if !exists {
			return errors.New("there is no such file")
		}
		if p.goals[name] == nil {
			if p.goals[name], err = newGoal(name, content); err != nil {
				return err
			}
		}
		if err := edit(p.goals[name], args[1:]); err != nil {
			return err
		}
		p.reference[name], err = p.goals[name].solution()
		return err
	}
}

func (p *plan) create(args []string) error {
	if err := p.put(args[0], ""); err != nil {
		return err
	}
	p.goals[args[0]] = &goal{path: args[0], isNew: true}
	return editing((*goal).create)(p, args)
}

func (p *plan) put(name, content string) error {
	if _, taken := p.reference[name]; taken {
		return fmt.Errorf("%s exists already", name)
	}
	p.reference[name] = content
	return nil
}

func (p *plan) folder(args []string) error { return p.put(asFolder(args[0]), "") }

func (p *plan) name(args []string) (err error) {
	if _, exists := p.reference[args[0]]; !exists {
		return errors.New("there is no such file")
	}
	p.names[args[0]], err = wholly("(?i)" + args[1])
	return err
}

func (p *plan) undo(args []string) (err error) {
	turns := 1
	if len(args) > 0 {
		turns, err = strconv.Atoi(args[0])
	}
	if err != nil || turns < 1 || turns >= len(p.history) {
		return errors.New("there are not so many turns before this one")
	}
	p.reference = maps.Clone(p.history[len(p.history)-1-turns])
	return nil
}

func (p *plan) delete(args []string) error {
	for _, arg := range args {
		names, err := p.reference.matching(arg)
		if err != nil {
			return err
		}
		for _, name := range names {
			delete(p.reference, name)
		}
	}
	return nil
}

func (p *plan) transfer(args []string, keep bool) error {
	to := args[len(args)-1]
	for _, from := range args[:len(args)-1] {
		names, err := p.reference.matching(from)
		for _, name := range names {
			target := to
			if inside, isInside := strings.CutPrefix(name, asFolder(from)); isInside {
				target = asFolder(to) + inside
			} else if isFolder(to) {
				target = path.Join(to, path.Base(name))
			}
			err = errors.Join(err, p.carry(name, target, keep))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) rename(args []string) error {
	pattern, err := wholly(args[0])
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.reference)), func(name string) bool { return !pattern.MatchString(name) })
	if len(names) == 0 {
		return errors.New("no file matches")
	}
	for _, name := range names {
		err = errors.Join(err, p.carry(name, pattern.ReplaceAllString(name, args[1]), false))
	}
	return err
}

func (p *plan) carry(from, to string, keep bool) error {
	if from == to {
		return nil
	}
	err := p.put(to, p.reference[from])
	if edited := p.goals[from]; edited != nil {
		p.goals[to] = new(*edited)
	}
	if !keep {
		delete(p.reference, from)
		delete(p.goals, from)
	}
	return err
}

// matching lists what a path, a folder or a glob stands for.
func (f files) matching(pattern string) (names []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		globbed, _ := doublestar.Match(pattern, name) // a path need not be a sound glob
		if name == pattern || strings.HasPrefix(name, asFolder(pattern)) || globbed && !isFolder(name) {
			names = append(names, name)
		}
	}
	if names == nil {
		err = fmt.Errorf("no file matches %s", pattern)
	}
	return names, err
}

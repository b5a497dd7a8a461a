package main

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
)

// project is the folder that a task starts with.
type project struct {
	files
	modified map[string]time.Time
}

func loadProject(set, name string) (project, error) {
	data, err := taskFiles.ReadFile("tasks/" + set + "/" + name + ".txtar")
	if err != nil {
		return project{}, err
	}
	return parseProject(data)
}

func parseProject(data []byte) (project, error) {
	archive, p := txtar.Parse(data), project{files{}, map[string]time.Time{}}
	var words, names []string
	var later [][]string
	rows := map[string]string{}
	for line := range strings.Lines(string(archive.Comment)) {
		args, err := fields(line)
		count, notNumber := strconv.Atoi(optional(args, 1))
		switch seeded := len(args) == 4 && notNumber == nil && words != nil; {
		case strings.HasPrefix(line, "#"):
		case err != nil:
			return p, err
		case len(args) > 1 && args[0] == "words":
			words = args[1:]
		case seeded && args[0] == "generate":
			p.generate(count, words, args[2], args[3])
		case seeded && args[0] == "rows":
			var lines strings.Builder
			for fill := range fillers(count, 0, words) {
				lines.WriteString(fill.Replace(args[3]) + "\n")
			}
			rows[args[2]] += lines.String()
		case len(args) > 0:
			later = append(later, args)
		}
	}
	names = slices.Sorted(maps.Keys(p.files))
	for _, file := range archive.Files {
		p.files[file.Name], names = string(file.Data)+rows[file.Name], append(names, file.Name)
	}
	err := p.makeReal(names)
	for _, args := range later {
		if problem := p.arrange(args); problem != nil {
			err = errors.Join(err, fmt.Errorf("%q: %w", args, problem))
		}
	}
	return p, err
}

// makeReal turns the texts of documents, pictures and sheets into such files. Sheets keep the order of names.
func (f files) makeReal(names []string) (err error) {
	books := map[string][]sheetText{}
	for _, name := range names {
		stem, sheet, isSheet := strings.Cut(name, ".xlsx/")
		switch extension := strings.ToLower(path.Ext(name)); {
		case isSheet:
			books[stem+".xlsx"] = append(books[stem+".xlsx"], sheetText{sheet, f[name]})
			delete(f, name)
		case extension == ".docx":
			f[name] = writeDocx(f[name])
		case extension == ".pdf":
			f[name], err = writePDF(f[name])
		case extension == ".jpg", extension == ".jpeg":
			f[name], err = writeJPEG(name, strings.TrimSpace(f[name]))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for name, sheets := range books {
		if f[name], err = writeBook(sheets); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (p project) arrange(args []string) (err error) {
	switch verb := args[0]; {
	case verb == "folder" && len(args) == 2:
		p.files[asFolder(args[1])] = ""
	case verb == "copy" && len(args) == 3:
		return (&plan{reference: p.files}).transfer(args[1:], true)
	case verb == "size" && len(args) == 3:
		p.files[args[1]], err = padded(args[1], p.files[args[1]], args[2])
	case verb == "modified" && len(args) == 3:
		when, badDate := parseDate(args[2])
		names, err := p.matching(args[1])
		for _, name := range names {
			p.modified[name] = when
		}
		return errors.Join(badDate, err)
	default:
		return errors.New("cannot read this line; see tasks/README.md")
	}
	return err
}

func parseDate(text string) (time.Time, error) {
	if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil && strings.HasSuffix(text, "d") {
		return time.Now().AddDate(0, 0, -days), nil
	}
	const noon = "2000-01-01 12:00:00"
	return time.ParseInLocation(time.DateTime, text+noon[min(len(text), len(noon)):], time.Local)
}

// generate adds files from templates.
func (f files) generate(count int, words []string, path, content string) {
	for fill := range fillers(count, len(f), words) {
		f[fill.Replace(path)] = fill.Replace(content)
	}
}

// fillers fill in a template count times, the same way on every run.
func fillers(count, seed int, words []string) iter.Seq[*strings.Replacer] {
	random := rand.New(rand.NewPCG(uint64(count), uint64(seed)))
	word := func() string { return words[random.IntN(len(words))] }
	return func(yield func(*strings.Replacer) bool) {
		for i := range count {
			if !yield(strings.NewReplacer("{a}", word(), "{b}", word(), "{c}", word(),
				"{i}", strconv.Itoa(i+1), "{n}", strconv.Itoa(2+random.IntN(98)))) {
				return
			}
		}
	}
}

func (p project) writeTo(dir string) error {
	err := p.files.writeTo(dir)
	for name, when := range p.modified {
		err = errors.Join(err, os.Chtimes(filepath.Join(dir, name), when, when))
	}
	return err
}

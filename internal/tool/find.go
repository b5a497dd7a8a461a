package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/duplicates"
	"alcove/internal/workspace/glob"
)

const maxFindFiles = 200_000

var findTool = Tool{
	Name:        "find",
	Aliases:     []string{"glob", "findfiles", "globfilesearch", "filesearch", "findbyname"},
	Description: "List files with size and date, or duplicates.",
	Params: []Param{
		{Name: "glob", Aliases: []string{"pattern", "globpattern", "name", "query", "include"}},
		{Name: "larger", Advised: true, Description: "like 5MB", Aliases: []string{"largerthan", "minsize"}},
		{Name: "smaller", Advised: true, Aliases: []string{"smallerthan", "maxsize"}},
		{Name: "before", Advised: true, Description: "YYYY-MM-DD", Aliases: []string{"olderthan"}},
		{Name: "after", Advised: true, Aliases: []string{"since", "newerthan"}},
		{Name: "duplicates", Advised: true, Type: llm.Boolean},
		{
			Name: "sort", Advised: true, Enum: []string{"size", "date", "smallest", "oldest", "name"}, Aliases: []string{"sortby", "order", "orderby"},
			EnumAliases: map[string][]string{"size": {"largest", "biggest"}, "date": {"newest", "time", "modified", "mtime"}, "name": {"path"}},
		},
		{Name: "path", IsPath: true, Advanced: true, Advised: true, Aliases: append([]string{"targetdirectory"}, pathAliases...)},
		{Name: "page", Type: llm.Integer, Advanced: true, Advised: true},
	},
	Example: `{"glob": "*.pdf", "larger": "5MB", "before": "2024-01-01"}`,
	Effect:  OnlyLooks,
	Translate: func(args Args) error {
		joinGlobs(args, "glob")
		return nil
	},
	Show: func(args Args) Display {
		if args.Bool("duplicates") {
			return Display{Verb: "Find duplicates", Icon: "search", Subject: cmp.Or(args.String("glob"), args.String("path"))}
		}
		return Display{Verb: "Find files", Icon: "search", Subject: cmp.Or(args.String("glob"), args.String("path"))}
	},
	Planner: planFind,
}

// finding is one call of find.
type finding struct {
	env     *Env
	args    Args
	filter  findFilter
	found   glob.Matches
	files   []*datedFile
	closing string
}

func planFind(ctx context.Context, env *Env, args Args) (Plan, error) {
	f := finding{env: env, args: args}
	heading, rows, err := f.list(ctx)
	if err != nil {
		return Plan{}, err
	}
	page, err := f.page(ctx, heading, rows)
	return answer(page), err
}

// FoundFile is a file that find lists. Those with the same content share a Set, if duplicates were asked for.
type FoundFile struct {
	Path string
	Size int64
	Date time.Time
	Set  int
}

// FindFiles gives all that a call of find with these arguments would list, and what it would say was left out.
func (e *Env) FindFiles(ctx context.Context, args Args) (_ []FoundFile, leftOut string, err error) {
	f := finding{env: e, args: args}
	_, rows, err := f.list(ctx)
	return xslices.Map(rows, func(row findRow) FoundFile { return FoundFile{row.file.path, row.file.size, row.file.date, row.set} }), leftOutOf(f.found), err
}

func (f *finding) list(ctx context.Context) (heading string, rows []findRow, err error) {
	if f.filter, err = readFilter(f.args, f.env.wallClock(time.Now())); err == nil {
		err = f.gather(ctx)
	}
	switch {
	case err != nil:
		return "", nil, err
	case f.args.Bool("duplicates"):
		return f.listDuplicates(ctx)
	}
	return f.listFiles(ctx)
}

// glob joins the arguments that say where to look. Below a path, a pattern without a slash still looks in every folder.
func (f *finding) glob(ctx context.Context) (string, error) {
	typed, dir := f.args.String("glob"), f.args.String("path")
	if dir == "" || typed == "" && glob.HasSigns(dir) {
		return typed + dir, nil
	}
	dir, _, err := f.env.locate(ctx, dir)
	switch {
	case typed == "":
		return dir + "/", err
	case dir == "." || strings.HasPrefix(typed, dir+"/"):
		return typed, err
	case !strings.Contains(glob.Slashed(typed), "/"):
		return dir + "/**/" + typed, err
	}
	return dir + "/" + typed, err
}

// gather finds the files that pass the filter, in the order asked for.
func (f *finding) gather(ctx context.Context) error {
	typed, err := f.glob(ctx)
	if err != nil {
		return err
	}
	set, err := f.env.fileSet(ctx, typed, glob.Wide)
	if err == nil {
		f.found, err = f.env.expand(ctx, set, cmp.Or(typed, "the project"), maxFindFiles)
	}
	if err != nil {
		return err
	}
	if mounts := f.env.mountsBeside(ctx, set.start); len(mounts) > 0 {
		f.found.Unentered = append(f.found.Unentered, mounts...)
	}
	if len(f.found.Files) == 0 && len(f.found.Folders) == 0 && !glob.HasSigns(typed) && typed != "" {
		f.closing = "\nFor a part of a name, call " + suggest("find", "glob", "*"+typed+"*")
	} else if len(f.found.Files) == 0 && strings.HasPrefix(f.args.String("glob"), "!") {
		return errors.New("a glob of find cannot leave files out with !. Name those that you want, as in *.{jpg,png}")
	}
	if f.files, err = f.env.stampFiles(ctx, f.found.Files); err != nil {
		return err
	}
	f.keep(func(file *datedFile) bool { return f.filter.fitsSize(file.size) })
	order := f.args.String("sort")
	if f.filter.hasDates() || order == "date" || order == "oldest" {
		err = f.env.datePhotos(ctx, f.files)
		f.keep(func(file *datedFile) bool { return f.filter.fitsDate(file.date) })
	}
	if compare, sorted := fileOrders[order]; sorted {
		slices.SortStableFunc(f.files, compare)
	}
	return err
}

var fileOrders = map[string]func(a, b *datedFile) int{
	"size":     func(a, b *datedFile) int { return cmp.Compare(b.size, a.size) },
	"smallest": func(a, b *datedFile) int { return cmp.Compare(a.size, b.size) },
	"date":     func(a, b *datedFile) int { return b.date.Compare(a.date) },
	"oldest":   func(a, b *datedFile) int { return a.date.Compare(b.date) },
}

// keep drops the files that do not fit, and names those that could not be judged.
func (f *finding) keep(fits func(*datedFile) bool) {
	f.files = xslices.Filter(f.files, func(file *datedFile) bool {
		if file.err != nil {
			f.found.Unreadable = append(f.found.Unreadable, file.path)
		}
		return file.err == nil && fits(file)
	})
}

// A findRow is a file's line.
type findRow struct {
	set  int // of duplicates, from 1
	file *datedFile
}

func (r findRow) lead() string {
	if r.set == 0 {
		return ""
	}
	return fmt.Sprintf("set %d\t", r.set)
}

func (r findRow) String() string {
	line := fmt.Sprintf("\n%s%s\t%s\t%s", r.lead(), listedPath(r.file.path), SpellSize(r.file.size), r.file.date.Format("2006-01-02 15:04"))
	if r.file.taken {
		line += takenMark
	}
	return line
}

const takenMark = " (taken)"

func (f *finding) listFiles(context.Context) (heading string, rows []findRow, err error) {
	var total int64
	for _, file := range f.files {
		total, rows = total+file.size, append(rows, findRow{file: file})
	}
	if len(rows) == 0 && len(f.found.Files) > 0 {
		return fmt.Sprintf("No file fits among the %d that match the glob%s", len(f.found.Files), f.filter.dates()), nil, nil
	} else if len(rows) == 0 {
		return "No file matches", nil, nil
	}
	return fmt.Sprintf("%s, %s in all%s", counted(len(rows), "file"), SpellSize(total), f.filter.dates()), rows, nil
}

func (f *finding) listDuplicates(ctx context.Context) (heading string, rows []findRow, err error) {
	// To say that a secret file equals another would confirm a guess at it.
	var secret []string
	files := xslices.Filter(f.files, func(file *datedFile) bool {
		if f.env.Withheld(file.path) {
			secret = append(secret, file.path)
		}
		return !f.env.Withheld(file.path)
	})
	if len(secret) > 0 {
		f.closing += "\nSecret files were not compared: " + Some(secret, namesRoom/3) + "."
	}
	sets, unreadable, err := duplicates.Find(ctx, f.env.Files, xslices.Map(files, func(file *datedFile) duplicates.File {
		return duplicates.File{Path: file.path, Size: file.size}
	}))
	if f.found.Unreadable = append(f.found.Unreadable, unreadable...); len(sets) == 0 {
		return "No duplicates among " + counted(len(files), "file") + f.filter.dates(), nil, err
	}
	spare := func(set []int) int64 { return files[set[0]].size * int64(len(set)-1) }
	slices.SortFunc(sets, func(a, b []int) int {
		if f.args.String("sort") != "" {
			return a[0] - b[0]
		}
		return cmp.Or(cmp.Compare(spare(b), spare(a)), a[0]-b[0])
	})
	var saving int64
	for n, set := range sets {
		saving += spare(set)
		for _, i := range set {
			rows = append(rows, findRow{n + 1, files[i]})
		}
	}
	return fmt.Sprintf("%d of %d files%s are duplicates, in %s of the same content. Keeping one of each would free %s",
		len(rows), len(files), f.filter.dates(), counted(len(sets), "set"), SpellSize(saving)), rows, nil
}

// page looks into only those photos that it shows.
func (f *finding) page(ctx context.Context, heading string, rows []findRow) (string, error) {
	closing := f.closing + leftOutOf(f.found)
	if _, hasGlob := f.args["glob"]; len(rows) > 1 && (len(f.args) == 0 || len(f.args) == 1 && hasGlob) {
		closing += "\nfind also takes larger, smaller, before, after, duplicates and sort."
	}
	if len(rows) == 0 {
		return heading + "." + closing, nil
	}
	asked := max(f.args.Int("page"), 1)
	pages := findPages(rows, f.env.Budget-len(heading)-len(closing)-len(f.call(1))-framingRoom)
	if asked > len(pages) {
		return "", fmt.Errorf("the last page is %d; call %s", len(pages), f.call(len(pages)))
	}
	shown := pages[asked-1]
	if err := f.env.datePhotos(ctx, xslices.Map(shown, func(row findRow) *datedFile { return row.file })); err != nil {
		return "", err
	}
	if len(pages) > 1 {
		heading += fmt.Sprintf(", page %d of %d", asked, len(pages))
	}
	if asked < len(pages) {
		closing += "\nFor more, call " + f.call(asked+1)
	}
	return heading + ":" + strings.Join(xslices.Map(shown, findRow.String), "") + closing, nil
}

// findPages cuts the same pages whichever photos have been looked into.
func findPages(rows []findRow, room int) (pages [][]findRow) {
	start, used := 0, 0
	for i, row := range rows {
		size := len(row.lead()) + len(listedPath(row.file.path)) + len("\n\t1023.9 MB\t2006-01-02 15:04"+takenMark)
		if used+size > room && i > start {
			pages, start, used = append(pages, rows[start:i]), i, 0
		}
		used += size
	}
	return append(pages, rows[start:])
}

// call spells the same call for another page.
func (f *finding) call(page int) string {
	var pairs []any
	for _, name := range []string{"path", "glob", "larger", "smaller", "before", "after", "duplicates", "sort"} {
		if value, given := f.args[name]; given {
			pairs = append(pairs, name, value)
		}
	}
	return suggest("find", append(withoutDefaults(pairs...), "page", page)...)
}

package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/policy"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/sqltext"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/glob"
	"alcove/internal/workspace/nearest"
)

// queryTables are the files that a call's path and SQL name. Finding them reads none.
type queryTables struct {
	files []string
	// hasMain is set if the first file is the call's path, whose sheets go by their own names.
	hasMain bool
	named   []sheetapi.Named
	// unfound says why a name is no file, in case it is no sheet of the main file either.
	unfound map[string]error
}

func (e *Env) findTables(ctx context.Context, args Args) (queryTables, error) {
	t := queryTables{unfound: map[string]error{}}
	args["sql"] = sqltext.FromDuckDB(args.String("sql"))
	mentions := slices.DeleteFunc(sqltext.Tables(sqltext.Split(args.String("sql"))), func(one sqltext.Table) bool { return one.Common })
	namesFiles := slices.ContainsFunc(mentions, func(one sqltext.Table) bool { return !one.Bare })
	if err := e.findMain(ctx, &t, mainTable(args, mentions), namesFiles); err != nil {
		return t, err
	}
	for _, one := range mentions {
		var err error
		switch isKnown := slices.ContainsFunc(t.named, func(known sheetapi.Named) bool {
			return known.Name == one.Name || one.Bare && strings.EqualFold(known.Name, one.Name)
		}); {
		case isKnown, t.hasMain && (one.Bare || !strings.ContainsAny(one.Name, `./\*?:`)):
		case one.Bare:
			err = e.noSuchTable(ctx, one.Name)
		default:
			err = e.addNamed(ctx, &t, one.Name, one.Name)
		}
		if err != nil && t.hasMain && !strings.ContainsAny(one.Name, `/\*?:`) { // it could be a sheet's name
			t.unfound[one.Name] = err
		} else if err != nil {
			return t, err
		}
	}
	if len(t.files) > sheetapi.MaxQueryFiles {
		return t, tooManyFiles("the query")
	}
	return t, nil
}

// mainTable is the path, with the argument sheet if that says what the table data is.
func mainTable(args Args, mentions []sqltext.Table) string {
	typed, sheet := args.String("path"), args.String(querySheetParam.Name)
	readsData := slices.ContainsFunc(mentions, func(one sqltext.Table) bool { return strings.EqualFold(one.Name, "data") })
	if readsData && sheet != "" && !strings.EqualFold(sheet, "data") && filetype.IsWorkbook(typed) {
		return typed + "#" + sheet
	}
	return typed
}

// findMain also takes a pattern or a sheet for the path, which is then the table data.
func (e *Env) findMain(ctx context.Context, t *queryTables, typed string, namesFiles bool) error {
	if typed == "" {
		return nil
	}
	path, info, found := e.lookUp(ctx, typed)
	switch {
	case found && info.Kind != workspace.Dir:
		t.files, t.hasMain = []string{path}, true
		return nil
	case found && namesFiles: // models give the folder when they have no one file to give
		return nil
	}
	return e.addNamed(ctx, t, "data", typed)
}

func (e *Env) noSuchTable(ctx context.Context, name string) error {
	example := "sales.csv"
	listing, _ := e.Search.Walk(ctx, ".") // without a listing there is just no hint
	if near := nearest.Paths(name, listing.Files); len(near) > 0 {
		example = near[0]
	}
	return fmt.Errorf("there is no table %.100s. Name its file in quotes, as in: select * from '%s'. Or give path, whose sheets are then tables", name, example)
}

func (e *Env) lookUp(ctx context.Context, typed string) (path string, info workspace.Info, found bool) {
	path, err := e.Resolve(ctx, typed)
	if err == nil {
		info, err = e.Files.Stat(ctx, path)
	}
	return path, info, err == nil
}

func (e *Env) addNamed(ctx context.Context, t *queryTables, name, typed string) error {
	named, paths, err := e.filesNamed(ctx, typed)
	if err != nil {
		return err
	}
	for _, known := range t.named {
		if known.Source != named.Source && strings.EqualFold(known.Source, named.Source) && !named.Stacked {
			return fmt.Errorf("%s and %s differ only in case, which SQL cannot tell apart. Rename one, or stack them with a pattern", known.Source, named.Source)
		}
	}
	for _, path := range paths {
		if !slices.Contains(t.files, path) {
			t.files = append(t.files, path)
		}
		named.Files = append(named.Files, slices.Index(t.files, path))
	}
	named.Name = name
	t.named = append(t.named, named)
	return nil
}

// filesNamed tries each way of reading a name. A real name wins over a sheet after #, and both over a pattern.
func (e *Env) filesNamed(ctx context.Context, typed string) (named sheetapi.Named, paths []string, err error) {
	readings := []sheetapi.Named{{Source: typed}}
	for at := strings.LastIndexByte(typed, '#'); at > 0; at = strings.LastIndexByte(typed[:at], '#') {
		readings = append(readings, sheetapi.Named{Source: typed[:at], Sheet: typed[at+1:]})
	}
	for _, one := range readings {
		path, info, found := e.lookUp(ctx, one.Source)
		if found && info.Kind != workspace.Dir {
			one.Source = path
			return one, []string{path}, nil
		} else if found && one.Sheet == "" {
			return one, nil, fmt.Errorf("%s is a directory. Stack its files with a pattern, as in: select * from '%s'", path, strings.TrimPrefix(path+"/*.csv", "./"))
		}
	}
	for _, one := range readings {
		if one.Stacked = glob.HasSigns(one.Source); one.Stacked {
			if paths, err = e.matchingFiles(ctx, one.Source); err != nil || len(paths) > 0 {
				return one, paths, err
			}
		}
	}
	likeliest := readings[0].Source
	if at := strings.LastIndexByte(typed, '#'); at > 0 && strings.Contains(typed[:at], ".") {
		likeliest = typed[:at]
	}
	if strings.ContainsAny(likeliest, "*?") {
		return named, nil, e.noMatch(ctx, likeliest)
	}
	_, _, err = e.locate(ctx, likeliest)
	return named, nil, cmp.Or(err, errors.New(typed+" is no file"))
}

// name is how a title speaks of the tables.
func (t queryTables) name() string {
	var names []string
	if t.hasMain {
		names = append(names, t.files[0])
	}
	for _, named := range t.named {
		if !slices.Contains(names, named.Source) {
			names = append(names, named.Source)
		}
	}
	return cmp.Or(Some(names, namesRoom), "no file")
}

// only gives the file's path if there is just one.
func (t queryTables) only() string {
	if len(t.files) != 1 {
		return ""
	}
	return t.files[0]
}

// needsToQuery is needsToShow for each file.
func (e *Env) needsToQuery(t queryTables) (needs []policy.Need) {
	for _, path := range t.files {
		needs = append(needs, e.needsToShow(path)...)
	}
	return needs
}

// showQuery makes a Tool.Show whose subject is the path, or else the files that the SQL names.
func showQuery(verb, icon string) func(Args) Display {
	return func(args Args) Display {
		display := showAs(verb, icon, "path")(args)
		var names []string
		for _, one := range sqltext.Tables(sqltext.Split(args.String("sql"))) {
			if !one.Bare && !one.Common && !slices.Contains(names, one.Name) {
				names = append(names, one.Name)
			}
		}
		if display.Subject == "" {
			if display.Subject = Some(names, namesRoom); len(names) == 1 && !glob.HasSigns(names[0]) && !strings.Contains(names[0], "#") {
				display.Path = names[0]
			}
		}
		return display
	}
}

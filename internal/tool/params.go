package tool

import "alcove/internal/llm"

// The arguments that several tools share.
var (
	pathAliases = []string{
		"filepath", "file", "filename", "targetfile", "dir", "directory", "folder", "from", "source", "src",
		"absolutepath", "dirpath", "targetdirectory", "relativeworkspacepath",
	}

	pathParam         = Param{Name: "path", Required: true, IsPath: true, Aliases: pathAliases}
	optionalPathParam = Param{Name: "path", IsPath: true, Aliases: pathAliases}
	pageParam         = Param{Name: "page", Type: llm.Integer, Advanced: true}
	encodingParam     = Param{Name: "encoding", Advanced: true, Advised: true}

	oldStringParam = Param{Name: "old_string", Required: true, Aliases: []string{"old", "oldstr", "oldtext", "search", "find"}}
	newStringParam = Param{Name: "new_string", Required: true, Aliases: []string{"new", "newstr", "newtext", "replace", "replacement"}}
	shortenParam   = Param{Name: "shorten", Type: llm.Boolean, Advanced: true, Advised: true}

	querySheetParam = Param{Name: "sheet", Unlisted: true, Aliases: []string{"sheetname"}}
	sqlParam        = Param{Name: "sql", Required: true, Aliases: []string{"query", "statement", "q"}}
	saveParam       = Param{Name: "save", IsPath: true, Advanced: true, Aliases: []string{"saveas", "saveto", "output", "outputfile", "outputpath", "to", "destination"}}
	datesParam      = Param{Name: "dates", Advanced: true, Advised: true}
	decimalParam    = Param{Name: "decimal", Advanced: true, Advised: true}
	titleParam      = Param{Name: "title", Advanced: true}

	actionAliases = []string{"operation", "op", "command", "subcommand", "cmd"}
)

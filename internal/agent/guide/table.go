package guide

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/filetype"
)

const (
	queryTool = "query"
	chartTool = "chart"
	appTool   = "app"

	// maxOpened is the most tables that are opened to see which one a request is about.
	maxOpened = 4
	// smallTable is the size of the largest CSV file in which a plain look-up is answered from its lines.
	smallTable = 64 << 10
)

var (
	chartOrder = order(`(?:visuali[sz]e|plot|chart|graph) \w*`)
	chartNoun  = words(`(?:an?|pie|bar|line|column|scatter) (?:\w+ )?(?:chart|graph|plot|histogram|visuali[sz]ation)\b|(?:as an?|make it an?) (?:pie|line|bar|scatter)\b`)
	appCue     = words(`(?:an?|interactive) (?:\w+ ){0,2}(?:dashboard|app|calculator|widget|explorer)\b`)
	saveOrder  = order(`save|export|convert|write|put|extract|store|turn`)
	formatCue  = words(`(?:to|into|as) (?:an? )?(csv|xlsx|excel)s?(?:[^.\w]|\.?$)`)
	// sumCue asks for arithmetic. countCue does too, unless one row holds the answer.
	sumCue = words(`(?:totals?|sum|average|mean|median|count|number of|most|least|fewest|top|best|worst|max|min|maximum|minimum|` +
		`(?:high|low|larg|small|bigg|cheap|old|new|long|short|earli|lat)est|per|each|percent\w*|share|altogether|` +
		`(?:more|less|fewer) than|over \W?\d+|under \W?\d+|above|below|between|breakdown)\b`)
	countCue = words(`how (?:many|much|often)\b`)
	// sumLead is a question without the form of one, such as "total sales in 2024".
	sumLead     = order(`total|sum|add up|average|top \d+|number of|calculate|compute|work out|break down|rank`)
	statingCue  = words(`(?:is|are|was|now|should|wrong)\b`)
	overviewCue = words(`summari[sz]e|describe|overview|what(?:.s| is) in\b|(?:what|which|many) (?:columns|sheets|tabs)\b`)
	followCue   = order(`and|what about|how about|only|now|by|(?:day|month) first|decimal`)
	programCue  = words(`an? (?:\w+ )?(?:script|function|parser|macro|component)\b`)
	sheetCue    = words(`spreadsheet|workbook|excel\b|the (?:sheet|csv)\b`)
)

// tableRequest is a request that a query answers.
type tableRequest struct {
	path    string
	schemas []sheetapi.Schema
	chart   string // the kind that was asked for or chosen
	save    string
	sql     string
	asked   int // how often the model has written it
}

// lastQuery is the latest query or chart of the turn before.
type lastQuery struct{ Path, SQL, Kind, Save, Dates, Decimal string }

func (g *Guide) recallQuery(last []transcript.Entry) {
	for _, entry := range last {
		for _, one := range entry.Calls {
			if one.Name == queryTool || one.Name == chartTool {
				_ = json.Unmarshal(one.Args, &g.queried) // a malformed call leaves nothing to follow up
			}
		}
	}
}

func isNoTable(name string) bool { return !filetype.IsTable(name) }

// onlyTables is false of "write plot.py to chart sales.csv".
func (g *Guide) onlyTables() bool {
	return !slices.ContainsFunc(g.named, isNoTable) && !slices.ContainsFunc(g.newFiles, isNoTable) && !programCue.MatchString(g.request)
}

func (g *Guide) wantsChart() bool {
	if !g.onlyTables() || g.wantsNewFile() || questionStart.MatchString(g.request) && !politeOrder.MatchString(g.request) {
		return false
	}
	edits := addOrder.MatchString(g.request) || removeCue.MatchString(g.request) || alterOrder.MatchString(g.request) && g.queried.Path == ""
	return !edits && (chartOrder.MatchString(g.request+" ") || chartNoun.MatchString(g.request))
}

func (g *Guide) wantsApp() bool {
	return appCue.MatchString(g.request) && g.onlyTables() && g.tools.Has(appTool)
}

func (g *Guide) asksForSum() bool {
	lead := sumLead.FindString(g.request)
	return startsWith(g.request, sumLead) && !statingCue.MatchString(g.request) && !changeOrder.MatchString(g.request[len(lead):])
}

// saveTarget gives the file that a result should go to. "Put Ann in people.csv" has none, since that is an edit.
func (g *Guide) saveTarget() string {
	if !saveOrder.MatchString(g.request) || !g.onlyTables() {
		return ""
	}
	target := ""
	for _, name := range g.named {
		if strings.Contains(g.request, " as "+name) {
			target = name
		}
	}
	if len(g.newFiles) == 1 && !strings.Contains(g.request, "from "+g.newFiles[0]) {
		target = g.newFiles[0]
	}
	if format := formatCue.FindStringSubmatch(g.request); format != nil && len(g.newFiles) == 0 && len(g.named) == 1 && target == "" {
		from := g.named[0]
		target = strings.TrimSuffix(from, path.Ext(from)) + "." + strings.Replace(strings.ToLower(format[1]), "excel", "xlsx", 1)
	}
	if ending := strings.ToLower(path.Ext(target)); ending != ".csv" && ending != ".xlsx" {
		return ""
	}
	return target
}

// findTable settles which table the request needs a query of, if any.
func (g *Guide) findTable(ctx context.Context) {
	target := g.saveTarget()
	name := g.likeliestTable(ctx, target)
	if name == "" || g.env.Withheld(name) || !g.tools.Has(queryTool) || target == "" && !g.wantsChart() && !g.wantsApp() && g.linesSuffice(name) {
		return
	}
	g.table = tableRequest{path: name, save: target}
}

func (g *Guide) likeliestTable(ctx context.Context, target string) string {
	named := slices.DeleteFunc(slices.Clone(g.named), func(name string) bool { return name == target })
	switch {
	case !g.onlyTables() || len(named) > 1 || len(g.newFiles) > 0 && target == "":
		return ""
	case len(named) == 1:
		return named[0]
	}
	share := g.best.share(g.terms)
	if g.followsQuery() && (share <= mostOfRequest || g.best.inPath == 0 && (g.wantsChart() || target != "")) {
		return g.queried.Path
	}
	// A new file's name is among the words, so its source must show in more than that.
	if filetype.IsTable(g.best.path) && target == "" {
		return g.best.path
	}
	tables := slices.DeleteFunc(slices.Clone(g.files), func(name string) bool { return isNoTable(name) || name == target })
	// "Graph traversal is slow" and "where is the CSV parsed?" are about the files that hold their words.
	plainChart := g.wantsChart() && (g.onlyWords(chartWords, periodWords) || g.best.path == "" && !statingCue.MatchString(g.request))
	if len(tables) == 1 && (plainChart || sheetCue.MatchString(g.request) && (share <= mostOfRequest || sumCue.MatchString(g.request))) {
		return tables[0]
	}
	if target != "" && g.best.path != target && filetype.IsTable(g.best.path) {
		tables, share = []string{g.best.path}, 0
	}
	if len(tables) > maxOpened || share > mostOfRequest || target == "" && !g.wantsChart() && !g.asksForSum() && g.intentByForm() == change {
		return ""
	}
	return g.bestBySchema(ctx, tables, share, target)
}

// followsQuery is true of "and in March?" and "save that as march.csv", after a query.
func (g *Guide) followsQuery() bool {
	return g.queried.Path != "" && !slices.ContainsFunc(g.named, func(name string) bool { return name != g.saveTarget() }) &&
		!folderCue.MatchString(g.request) && (refersBackCue.MatchString(g.request) || startsWith(g.request, followCue))
}

// bestBySchema gives the table whose names and samples have the most words of the request, if that beats a share.
// A workbook's text is packed, so the ranking has not seen it.
func (g *Guide) bestBySchema(ctx context.Context, tables []string, toBeat float64, target string) (best string) {
	terms := without(termsOf(g.request), target)
	for _, name := range tables {
		if !filetype.IsWorkbook(name) && target == "" && !g.wantsChart() {
			continue
		}
		schemas, _ := g.env.Tables(ctx, name) // one that cannot be read is not chosen
		var held strings.Builder
		for _, schema := range schemas {
			held.WriteString(schema.Table + "\n")
			for _, column := range schema.Columns {
				held.WriteString(column.Name + " " + strings.Join(column.Samples, " ") + "\n")
			}
		}
		if share := (candidate{inContent: termsIn(terms, []byte(held.String()))}).share(terms); share > toBeat {
			best, toBeat = name, share
		}
	}
	return best
}

// linesSuffice reports whether a question needs only some lines of a small CSV file, and no arithmetic.
func (g *Guide) linesSuffice(name string) bool {
	at := slices.IndexFunc(g.shown, func(one excerpt) bool { return one.Path == name })
	if at < 0 || filetype.IsWorkbook(name) || len(g.shown[at].Bytes()) > smallTable || sumCue.MatchString(g.request) || g.asksForSum() || name == g.queried.Path {
		return false
	}
	if !countCue.MatchString(g.request) {
		return true
	}
	lines := g.shown[at].Lines(1, g.shown[at].LineCount())
	header := slices.IndexFunc(lines, func(line string) bool { return strings.ContainsAny(strings.Trim(line, ",;\t"), ",;\t") })
	return len(bestLines(name, lines[header+1:], without(g.terms, name))) == 1
}

// without drops the terms that a text accounts for.
func without(terms []term, text string) []term {
	var known []string
	for word := range strings.FieldsSeq(text) {
		known = append(known, wordsOf(termsOf(word))...)
	}
	return slices.DeleteFunc(slices.Clone(terms), func(one term) bool { return slices.Contains(known, one.text) })
}
